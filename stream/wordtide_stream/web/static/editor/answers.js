// Asks the service about texts. An answer is filed under the whole question, so it can only ever be
// used for the text that it is about.

import { TRIAL, ask } from "../shared/access.js";

const KEPT = 8; // answers beyond those that the script in hand needs

const answers = new Map();
const keyOf = (question) => JSON.stringify(question);

// The service counts code points, and a JavaScript string counts UTF-16 units.
export function inUnits(text, places) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return places.map((place) => ({ ...place, start: offsets[place.start], end: offsets[place.end] }));
}

export const askAbout = (route, { text, topic, ...options }) =>
  ask(route, { text: text.toWellFormed(), topic: topic || null, ...options }, TRIAL);

// Calls `work` with a function that returns the rewrite for a question, or an empty one if that has
// yet to be asked. Returns its `result`, which holds only if no question is `missing`.
export function withAnswers(work) {
  const [used, missing] = [new Set(), []];
  const result = work((question) => {
    const key = keyOf(question);
    if (!answers.has(key) && !used.has(key)) missing.push(question);
    used.add(key);
    return answers.get(key) ?? { edits: [] };
  });
  if (!missing.length) for (const key of [...answers.keys()].filter((each) => !used.has(each)).slice(0, -KEPT)) answers.delete(key);
  return { result, missing };
}

// Asks some questions, and returns the service's first refusal, if there is one.
export async function fetchAnswers(questions) {
  const replies = await Promise.all(questions.map(async (question) => {
    const reply = await askAbout("v1/rewrite", question);
    if (!reply.error) answers.set(keyOf(question), { topic: reply.topic, edits: inUnits(question.text, reply.edits) });
    return reply;
  }));
  return replies.find((reply) => reply.error);
}

// Teaching changes what the service answers.
export const forgetAnswers = () => answers.clear();
