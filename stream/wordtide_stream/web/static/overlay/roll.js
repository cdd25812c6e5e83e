// Decides which lines are on screen. It reads no clock: each method is given the time in seconds.

import { isJapanese, lengthOf, linesOf, textOf, wordsOf } from "./lines.js";

const WIDTH = { latin: 42, japanese: 16 };
const CHARACTERS_A_SECOND = { latin: 20, japanese: 9 };
const HURRY = { most: 1.5, perLine: 0.1 }; // how much faster lines roll while others wait
const GLANCE_SECONDS = 0.7; // for which the top line stays after it has gained a word
const MOST_WAITING = 100; // lines, past which the oldest are skipped
const MOST_MATCHED = 500; // provisional words that are remembered after they have left the screen

const scriptOf = (text) => (isJapanese(text) ? "japanese" : "latin");

function secondsToRead(lines) {
  return lines.map(textOf).reduce((sum, text) => sum + lengthOf(text) / CHARACTERS_A_SECOND[scriptOf(text)], 0);
}

// Returns how many of the first `words` are the `earlier` ones, which a recogniser may have revised.
// It picks the count that needs the fewest words added and removed.
function countRepeated(earlier, words) {
  const candidates = words.slice(0, 2 * earlier.length);
  let costs = Array.from({ length: candidates.length + 1 }, (_, n) => n);
  for (const { key } of earlier) {
    const next = [costs[0] + 1];
    candidates.forEach((word, n) => next.push(word.key === key ? costs[n] : 1 + Math.min(next[n], costs[n + 1])));
    costs = next;
  }
  return costs.lastIndexOf(Math.min(...costs));
}

export class Roll {
  #options;
  #lines = []; // those on screen, and then those that wait
  #rows = 0; // only a clearing lowers this, so a partial that shrinks pulls no line back down
  #gone = []; // words that left the screen while they were provisional, and will be sent again
  #speaker; // of the last committed word that had one
  #above; // the speaker of the last line that left the screen
  #rollAt = 0; // the earliest time for the next roll
  #unread = 0; // the seconds that a viewer still needs for what is on screen
  #time = 0;
  #clearAt = 0;

  // The options are `lines`, `clear`, `provisional`, the `sign` of a new speaker, and maybe `width`.
  constructor(options) {
    this.#options = options;
  }

  // The lines on screen, each with `words` that have `text` and `provisional`, and maybe a `sign`.
  get rows() {
    return Array.from({ length: this.#rows }, (_, n) => this.#lines[n] ?? { words: [] });
  }

  widthFor(text) {
    return this.#options.width ?? WIDTH[scriptOf(text)];
  }

  hear(result, now) {
    this.advance(now);
    const settled = this.#lines.flatMap((line) => line.words).filter((word) => !word.provisional);
    const fresh = this.#withoutGone(this.#wordsOf(result));
    // A new programme's first word comes with no space before it.
    if (/^\p{Lu}/u.test(fresh[0]?.text ?? "") && /[a-z.?]$/.test(settled.at(-1)?.text ?? "")) fresh[0].text = ` ${fresh[0].text}`;
    const before = this.rows;
    this.#lines = linesOf([...settled, ...fresh], {
      places: this.#lines.map((line) => line.speaker),
      above: this.#above,
      sign: this.#options.sign,
      fits: (line) => lengthOf(textOf(line)) <= this.widthFor(textOf(line)),
    });
    this.#drop(this.#lines.length - this.#options.lines - MOST_WAITING);
    this.#rows = Math.max(this.#rows, Math.min(this.#lines.length, this.#options.lines));
    this.#unread = Math.max(this.#unread + secondsToRead(this.rows) - secondsToRead(before), 0);
    if (before.length > 1 && this.rows[0].words.length > before[0].words.length) this.#rollAt = now + GLANCE_SECONDS;
    this.#clearAt = now + this.#options.clear;
  }

  // Rolls up a line once the top one has been read, or clears the screen after a silence.
  advance(now) {
    const waiting = Math.max(this.#lines.length - this.#options.lines, 0);
    const pace = Math.min(1 + HURRY.perLine * waiting, HURRY.most);
    this.#unread = Math.max(this.#unread - pace * (now - this.#time), 0);
    this.#time = now;
    if (waiting && now >= this.#rollAt && this.#unread <= secondsToRead(this.rows.slice(1))) {
      this.#drop(1);
      this.#unread += secondsToRead(this.rows.slice(-1));
      this.#clearAt = now + this.#options.clear;
    } else if (!waiting && !this.#unread && now >= this.#clearAt) {
      this.#drop(this.#lines.length);
      this.#rows = 0;
    }
  }

  #drop(count) {
    const words = this.#lines.splice(0, count).flatMap((line) => line.words);
    this.#above = words.at(-1)?.speaker ?? this.#above;
    this.#gone = [...this.#gone, ...words.filter((word) => word.provisional)].slice(0, MOST_MATCHED);
  }

  // Overlapping speakers' words grow apart, so each speaker's are matched by themselves. If a speaker
  // has none left, the recogniser may have given them to another.
  #withoutGone(words) {
    const repeated = new Set();
    for (const speaker of new Set(this.#gone.map((word) => word.speaker))) {
      const [earlier, own] = [this.#gone, words].map((all) => all.filter((word) => word.speaker === speaker));
      const later = own.length ? own : words;
      for (const word of later.slice(0, countRepeated(earlier, later))) repeated.add(word);
    }
    this.#gone = [...repeated].filter((word) => word.provisional);
    return words.filter((word) => !repeated.has(word));
  }

  #wordsOf({ committed, words, provisional, turns = [{ text: provisional }] }) {
    const { width = WIDTH.latin } = this.#options;
    let [latest, done] = [this.#speaker, 0];
    const said = (text, speaker, isProvisional) => wordsOf(text, width).map((word) => {
      if (word.key && speaker != null) {
        word.turn ||= latest != null && speaker !== latest;
        latest = speaker;
      }
      return { ...word, speaker: latest ?? null, provisional: isProvisional };
    });
    // `committed` has the spaces, and any full stop that closes the words of an earlier result.
    const settled = words.flatMap(({ word, speaker }) => {
      const start = done;
      done = committed.indexOf(word, done) + word.length;
      return said(committed.slice(start, done), speaker, false);
    });
    settled.push(...said(committed.slice(done), latest, false));
    this.#speaker = latest;
    return [...settled, ...(this.#options.provisional ? turns.flatMap(({ text, speaker }) => said(text, speaker, true)) : [])];
  }
}
