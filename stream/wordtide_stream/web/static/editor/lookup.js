// Says whether the words that are selected in the text suit speech. They are judged in their place,
// as the edits are.

import { html, show } from "../shared/dom.js";
import { askAbout, inUnits } from "./answers.js";
import { japanese } from "./choices.js";
import { overlap } from "./draft.js";
import { explainVerdict } from "./reasons.js";

const LONGEST = 20; // characters in a selection that is looked up
const MOST_WORDS = 2;
const HINT = "Select any word to see whether it suits speech.";

export function watchSelection(box, topicBox) {
  let asked = {};
  const selection = () => JSON.stringify([box.selectionStart, box.selectionEnd, box.value, topicBox.value]);

  async function lookUp() {
    const place = { start: box.selectionStart, end: box.selectionEnd };
    if (place.end === place.start || place.end - place.start > LONGEST) return show("verdict", HINT);
    const [text, topic, wanted] = [box.value, topicBox.value, selection()];
    if (asked.text !== text || asked.topic !== topic) asked = { text, topic, answer: askAbout("v1/choose", { text, topic }) };
    const { words, error } = await asked.answer;
    if (error) asked = {};
    if (wanted !== selection()) return;
    const found = inUnits(text, words ?? []).filter((word) => overlap(word, place)).slice(0, MOST_WORDS);
    show("verdict", error ?? (found.length
      ? found.map((word) => html("span", {}, japanese(word.lemma), ` ${explainVerdict(word).join(" ")} `))
      : "Names, numbers, particles and endings are not judged."));
  }

  show("verdict", HINT);
  for (const action of ["selectionchange", "select", "input"]) box.addEventListener(action, lookUp);
}
