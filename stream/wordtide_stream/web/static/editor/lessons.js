// What the editor's decisions would teach the service. It uses nothing of the page.

import { overlap } from "./draft.js";
import { editsInHand } from "./spots.js";

// Picking a wording accepts it, and keeping the word refuses the wording that was offered first. A
// typed wording is none of the service's, so there is nothing to vote on.
function lessonOf(spot, part) {
  const { edit, proposed, decision } = spot[part] ?? {};
  if (!edit?.wordings.length || !decision || decision.typed !== undefined) return [];
  const wording = decision.wording ?? proposed ?? edit.wordings[0];
  const { word } = [edit, spot.plain].find((each) => each?.wordings.includes(wording)) ?? {};
  const { start, end } = decision;
  return word ? [{ start, end, part, message: { word, wording, accepted: decision.wording !== null } }] : [];
}

// Returns the lessons that differ from what was last sent for their place.
export function lessonsOf(spots, notes) {
  const receipts = notes.filter((note) => note.message).sort((one, other) => one.id - other.id);
  return spots.flatMap((spot) => [...lessonOf(spot, "word"), ...lessonOf(spot, "ending")]).filter((lesson) => {
    const sent = receipts.findLast((each) => each.part === lesson.part && overlap(each, lesson))?.message;
    return sent?.accepted !== lesson.message.accepted || (sent.accepted && sent.wording !== lesson.message.wording);
  });
}

// Once it is taught, the service edits these words otherwise. Returns notes that hold their edits as
// they stand, with and without polite endings. A note lapses if the character after its edit changes,
// since the wording may no longer fit.
export function holdsFor(lessons, text, notes, edits) {
  const words = new Set(lessons.map(({ message }) => message.word));
  return [false, true].flatMap((polite) => {
    const answered = new Set(polite ? edits.polite : edits.plain);
    return editsInHand(text, notes, answered, polite)
      .filter((edit) => answered.has(edit) && [edit, ...edit.parts].some(({ word }) => words.has(word)))
      .map((held) => ({ start: held.start, end: held.end, before: text.slice(held.start, held.end + 1), held, polite }));
  });
}
