// The text in hand, the notes that are tied to places in it, and the history of both. It uses
// nothing of the page.
//
// A place has a `start` and an `end`, in UTF-16 units. A note is a place with an `id`. It is an
// editor's decision, or else it is `lasting`: it records teaching, which undo does not take back.
// A splice says that the text from `start` to `oldEnd` was replaced, and now reaches `newEnd`.

const MAX_STEPS = 200;
const MAX_STORED = 1_500_000; // characters of JSON, which is well within a tab's storage
const NO_SPLICE = { start: 0, oldEnd: 0, newEnd: 0 };

export const overlap = (one, other) => one.start < other.end && other.start < one.end;

const shifted = (place, by) => ({ ...place, start: place.start + by, end: place.end + by });
const inverse = ({ start, oldEnd, newEnd }) => ({ start, oldEnd: newEnd, newEnd: oldEnd });

// Returns the places as they lie after a splice. A place lasts as long as its first character, so a
// decision outlives a change to its word's ending.
export function follow(places, { start, oldEnd, newEnd }) {
  return places
    .filter((place) => place.start < start || place.start >= oldEnd)
    .map((place) => (place.start < start ? place : shifted(place, newEnd - oldEnd)));
}

// Returns one splice that covers two in a row.
export function join(first, second) {
  const reach = Math.max(first.newEnd, second.oldEnd);
  return {
    start: Math.min(first.start, second.start),
    oldEnd: reach + first.oldEnd - first.newEnd,
    newEnd: reach + second.newEnd - second.oldEnd,
  };
}

// Two texts alone cannot tell which of two equal lines is the new one, nor whether shared words were
// kept or typed again. The selection's start before the change, and the caret after it, can.
function spliceBetween(old, text, from, caret) {
  const known = from !== undefined;
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (tail < Math.min(shorter, known ? text.length - caret : shorter) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (head < Math.min(shorter - tail, from ?? shorter) && old[head] === text[head]) head++;
  if (!known && 2 * (head + tail) < shorter) [head, tail] = [0, 0]; // most of it is another text
  return { start: head, oldEnd: old.length - tail, newEnd: text.length - tail };
}

export class Draft {
  text = "";
  notes = [];
  past = []; // each step has a splice, the text that it `removed`, and the `notes` before it
  future = [];
  cut = null; // the passage that was last cut out, with its notes
  lastId = 0;

  constructor(stored) {
    Object.assign(this, stored);
  }

  // Returns what to store for a reload, with as much of the history as fits.
  stored() {
    for (let steps = MAX_STEPS; ; steps >>= 2) {
      const last = (list) => list.slice(Math.max(0, list.length - steps));
      const stored = { ...this, past: last(this.past), future: last(this.future) };
      if (!steps || JSON.stringify(stored).length < MAX_STORED) return stored;
    }
  }

  // Takes a new text, and returns the splice that made it. `by` is "key" for a character that was
  // typed or erased, and "ime" for a conversion. Anything else moves a whole passage.
  write(text, { from, caret, by } = {}) {
    const splice = spliceBetween(this.text, text, from, caret);
    const { start, oldEnd, newEnd } = splice;
    const [removed, added] = [this.text.slice(start, oldEnd), text.slice(start, newEnd)];
    const notes = follow(this.notes, splice);
    if (!by && !added) {
      const inside = this.notes.filter((note) => note.start >= start && note.start < oldEnd);
      this.cut = { text: removed, notes: inside.map((note) => shifted(note, -start)) };
    } else if (!by && added === this.cut?.text) {
      const present = new Set(notes.map((note) => note.id));
      notes.push(...this.cut.notes.filter((note) => !present.has(note.id)).map((note) => shifted(note, start)));
    } else if (removed && removed === this.text) {
      this.cut = null; // this is another notice, which may well share a sentence with the last
    }
    const run = by !== "key" ? null : added ? "typing" : "erasing";
    this.#record({ ...splice, removed, notes: this.notes, run: /[。\n]/.test(added) ? null : run }, run);
    Object.assign(this, { text, notes });
    return splice;
  }

  // Puts a decision, if one is given, in place of those with some ids.
  decide(replaced, decision) {
    const { start, end } = decision ?? this.notes.find((note) => replaced.includes(note.id));
    this.#record({ ...NO_SPLICE, removed: "", notes: this.notes, decided: { start, end } });
    this.notes = this.notes.filter((note) => !replaced.includes(note.id));
    if (decision) this.notes.push({ ...decision, id: ++this.lastId });
  }

  // Adds a lasting note, and returns its id.
  keep(note) {
    this.notes = [...this.notes, { ...note, lasting: true, id: ++this.lastId }];
    return this.lastId;
  }

  // Removes a lasting note, from the history too.
  forget(id) {
    for (const holder of [this, this.cut, ...this.past, ...this.future]) {
      if (holder) holder.notes = holder.notes.filter((note) => note.id !== id);
    }
  }

  // These return the splice that they made, with the place if they changed a decision, or null.
  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  // Keys that are pressed in a row make one step, up to the end of a sentence.
  #record(step, run) {
    const last = this.past.at(-1);
    const adjoins = run === "typing" ? step.oldEnd === step.start && step.start === last?.newEnd
      : last?.start === step.start || last?.start === step.oldEnd;
    if (run && last?.run === run && adjoins && !this.future.length) {
      const removed = step.start < last.start ? step.removed + last.removed : last.removed + step.removed;
      Object.assign(last, join(last, step), { removed, run: step.run });
    } else {
      this.past = [...this.past.slice(1 - MAX_STEPS), step];
    }
    this.future = [];
  }

  #travel(from, to) {
    const step = from.pop();
    if (!step) return null;
    const back = { ...inverse(step), decided: step.decided };
    to.push({ ...back, removed: this.text.slice(step.start, step.newEnd), notes: this.notes });
    const known = new Set(step.notes.map((note) => note.id));
    const since = this.notes.filter((note) => note.lasting && !known.has(note.id));
    this.notes = [...step.notes, ...follow(since, back)];
    this.text = this.text.slice(0, step.start) + step.removed + this.text.slice(step.newEnd);
    return back;
  }
}
