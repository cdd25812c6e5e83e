// Makes the script from the service's edits and the editor's decisions. It uses nothing of the page.
//
// A spot is a place where the script may differ from the text, and `said` is what stands there. It
// has a choice of `word`, of `ending`, or both. A choice has its `edit`, the wording that the service
// `proposed`, the editor's `decision`, and the `wording` that results. Null means as it is written.
// `plain` is the word's edit without polite endings, which inflects a wording if the ending is refused.
// Where the editor's wording is none of the edit's, `under` is the spot that it has displaced, and
// `bare` is that wording before it was made polite.

import { overlap } from "./draft.js";

const BY_RULE = ["polite", "sentence"];
const BY_VOTE = ["accepted", "refused"];
// An ending that splits a long sentence. If it is refused, its clause stays polite: 降りましたが、
const SPLIT = /[。．]しかし、$/;
const REACH = 200; // characters round a wording that are sent with it to be made polite

export const inflected = (edit, wording) => edit.alternatives[edit.wordings.indexOf(wording)];
const offers = (edit, wording) => Boolean(edit?.wordings.includes(wording));
const isIntact = (note, text) => text.startsWith(note.before, note.start);

// Returns the places that overlap one, from a list that is in order.
function within(places, place) {
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (places[middle].end <= place.start) low = middle + 1;
    else high = middle;
  }
  while (places[high]?.start < place.end) high++;
  return places.slice(low, high);
}

// Returns places in order. Of two that overlap, the one that was given first stays.
function withoutOverlap(places, text) {
  const taken = new Uint8Array(text.length);
  return places
    .filter(({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end))
    .sort((one, other) => one.start - other.start);
}

// Returns an answer's edits, but for those that were held as they stood before teaching.
export function editsInHand(text, notes, edits, polite) {
  const held = notes.filter((note) => note.held && note.polite === polite && isIntact(note, text));
  return withoutOverlap([...held.map(({ held, start, end }) => ({ ...held, start, end })), ...edits], text);
}

// A decision holds only while its wording is still on offer.
function choice(edit, proposed, decision) {
  const holds = decision && (decision.wording === null || offers(edit, decision.wording));
  return { edit, proposed, decision, wording: holds ? decision.wording : proposed };
}

// Returns the ending's edit and the word's, of which one may be missing.
function split(edit, plains) {
  if (edit.parts.length) return edit.parts;
  const same = plains.find((each) => each.before === edit.before && each.after === edit.after);
  if (BY_RULE.includes(edit.reason)) return same ? [null, same] : [edit, null];
  return BY_VOTE.includes(edit.reason) && !edit.basis && !same ? [edit, null] : [null, edit];
}

function spotOf(edit, plainEdits, decisions) {
  const { start, end, before } = edit;
  const plains = within(plainEdits, edit);
  const [rule, word] = split(edit, plains);
  const spot = { start, end, before };
  const decided = decisions.filter((each) => overlap(each, edit));
  if (rule) spot.ending = choice(rule, edit.applied ? rule.wordings[0] : null, decided.findLast((each) => each.ending));
  if (word) {
    spot.plain = plains.find((each) => each.word === word.word) ?? plains.find((each) => each.start >= start && each.end <= end);
    spot.names = [...new Set([word.word, spot.plain?.word ?? word.word])];
    const lead = rule ? edit : word;
    const proposed = lead.applied && offers(word, lead.wordings[0]) ? lead.wordings[0] : null;
    const promoted = proposed && !word.applied && { reason: "accepted" };
    const decision = decided.findLast((each) => each.names?.some((name) => spot.names.includes(name)));
    spot.word = choice({ ...word, ...promoted }, proposed, decision);
  }
  return { ...spot, said: say(spot) ?? before };
}

// Returns what a spot would say with a wording and an ending, or undefined if they do not go together.
export function say(spot, wording = spot.word?.wording, ending = spot.ending?.wording) {
  const { start, end, before, word, plain } = spot;
  if (!ending && SPLIT.test(spot.ending?.edit.after)) return say(spot, wording, spot.ending.edit.wordings[0]).replace(SPLIT, "が、");
  if (!wording) return ending ? inflected(spot.ending.edit, ending) : before;
  if (ending || !spot.ending) return inflected(word.edit, wording);
  if (!plain || plain.start < start || plain.end > end) return undefined;
  return before.slice(0, plain.start - start) + (inflected(plain, wording) ?? plain.after) + before.slice(plain.end - start);
}

// Returns what an editor has put at a place where the edits in hand cannot say it: a wording of their
// own, or one that is offered only without polite endings.
function insisted(decision, spots, plainEdits) {
  const { start, before, typed, wording, names } = decision;
  if (typed !== undefined) return { start, end: start + before.length, said: typed };
  const spot = within(spots, decision).find((each) => each.word?.decision === decision);
  const plain = within(plainEdits, decision).find((each) => names?.includes(each.word));
  return offers(plain, wording) && !offers(spot?.word.edit, wording) && { start: plain.start, end: plain.end, said: inflected(plain, wording) };
}

// Asks for the polite form of a sentence with the editor's wording in it, and returns the ending that
// this gives to the wording, as a place in the text. `reach` is the end of the ending that it displaced.
function politeEnding(text, { start, end, said }, reach, politely) {
  const head = text.slice(Math.max(0, start - REACH), start).match(/[^。\n]*$/)[0];
  const tail = /[。\n]$/.test(said) ? "" : text.slice(end, end + REACH).match(/^[^。\n]*。?/)[0];
  const [passage, stop] = [head + said + tail, head.length + said.length];
  const edit = politely(passage).find((each) =>
    each.end > head.length && each.start < stop + reach - end && BY_RULE.includes((each.parts[0] ?? each).reason) && each.applied);
  if (!edit) return null;
  const rule = edit.parts[0] ?? edit;
  const [first, last] = [Math.min(edit.start, head.length), Math.max(edit.end, stop)];
  const worded = (middle) => passage.slice(first, edit.start) + middle + passage.slice(edit.end, last);
  return {
    start: start + first - head.length,
    end: end + last - stop,
    said: worded(edit.before),
    edit: { ...rule, alternatives: [worded(rule.after)], wordings: [rule.wordings[0]] },
  };
}

// Returns a text's spots, in order. `edits.plain` holds the service's edits without polite endings, and
// `edits.polite` those with them, if they are on. `politely` returns the polite edits of any passage.
export function spotsOf(text, notes, edits, politely) {
  const decisions = notes
    .filter((note) => !note.lasting && (edits.polite || !note.ending))
    .filter((note) => note.typed === undefined || isIntact(note, text)); // it cannot be inflected
  const plain = editsInHand(text, notes, edits.plain, false);
  const spotAt = (edit) => spotOf(edit, plain, decisions);
  const spots = (edits.polite ? editsInHand(text, notes, edits.polite, true) : plain).map(spotAt);
  const [own, uncovered] = [[], []];
  for (const decision of decisions.toReversed()) {
    const place = insisted(decision, spots, plain);
    if (!place) continue;
    const displaced = within(spots, place);
    const plainSpots = [place, ...displaced].flatMap((each) => within(plain, each)).map(spotAt);
    const part = decision.ending ? "ending" : "word";
    const under = [...displaced, ...plainSpots].find((spot) => spot[part]?.decision === decision);
    const reach = !decision.ending && displaced.findLast((spot) => spot.ending)?.end;
    const found = reach && politeEnding(text, place, Math.max(reach, place.end), politely);
    const { start, end, said } = found || place;
    const spot = { start, end, before: text.slice(start, end), said, under, plain: under?.plain, names: decision.names };
    spot[part] = { edit: under?.[part].edit, proposed: under?.[part].proposed ?? null, decision, wording: decision.wording };
    if (found) {
      spot.ending = choice(found.edit, found.edit.wordings[0], decisions.findLast((each) => each.ending && overlap(each, spot)));
      spot.bare = said;
      if (spot.ending.wording) spot.said = found.edit.alternatives[0];
    }
    own.push(spot);
    uncovered.push(...plainSpots);
  }
  return withoutOverlap([...own, ...spots, ...uncovered], text);
}

// Returns the decision for a spot's "word" or "ending". `chosen` has a `wording`, or what was `typed`.
export function decisionOn(spot, part, chosen) {
  const { start, end, before } = (part === "word" && spot.plain) || spot.under || spot;
  return { start, end, before, ...(part === "word" ? { names: spot.names } : { ending: true }), ...chosen };
}

// Returns the script as stretches of plain text, and spots.
export function piecesOf(text, spots) {
  const pieces = spots.flatMap((spot, at) => [text.slice(spots[at - 1]?.end ?? 0, spot.start), spot]);
  return [...pieces, text.slice(spots.at(-1)?.end ?? 0)];
}

export const scriptOf = (text, spots) => piecesOf(text, spots).map((piece) => piece.said ?? piece).join("");
