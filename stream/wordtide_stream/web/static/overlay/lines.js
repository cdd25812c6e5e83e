// Divides a feed's text into words, and sets them in lines. In Japanese, a word is one character.

const LETTER = "\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Han}ー";
const OPENING = "「『（【〈《［";
const CLOSING = "、。，．・：；？！」』）】〉》］…ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ"; // no line starts with these
const JAPANESE = new RegExp(`[${LETTER}]`, "u");
const HALF_WIDTH = /[\x20-\u024f\uff61-\uff9f]/g;
const ENDS_PHRASE = /[\p{sc=Hiragana}、。？！」』）]$/u;
const CONTINUES_PHRASE = new RegExp(`^[\\p{sc=Hiragana}${CLOSING}]`, "u");
const OWN_SIGN = /^\s*>>$/; // with which some recognisers mark a new speaker

export const isJapanese = (text) => JAPANESE.test(text);

// Counts full-width characters in Japanese, where a Latin letter is a half, and else any.
export const lengthOf = (text) => [...text].length - (isJapanese(text) ? (text.match(HALF_WIDTH)?.length ?? 0) / 2 : 0);

export const textOf = ({ sign = "", words }) => sign + words.map((word) => word.text).join("").trimStart();

// Returns the words of a text, each with any space before it. `key` is a word without its case and
// marks, and is empty for a mark alone. `turn` says that it begins a speaker's turn, and `signed`
// that it is the recogniser's own sign for that. A word that is longer than a line is cut.
export function wordsOf(text, width) {
  const word = new RegExp(`\\s*[${OPENING}]*(?:[${LETTER}]|[^\\s${LETTER}${OPENING}]{1,${width}})[${CLOSING}]{0,3}`, "gu");
  return (text.match(word) ?? []).map((each) => ({
    text: each,
    key: each.toLowerCase().replace(/[\s.,?!、。？！]/g, ""),
    turn: OWN_SIGN.test(each),
    signed: OWN_SIGN.test(each),
  }));
}

function startsPhrase(word, before) {
  if (word.turn) return true;
  if (!word.key) return false;
  if (/^\s/.test(word.text) || /[、。？！]$/.test(before.text)) return true;
  return ENDS_PHRASE.test(before.text) && !CONTINUES_PHRASE.test(word.text);
}

function phrasesOf(words) {
  const phrases = [];
  words.forEach((word, n) => (n && !startsPhrase(word, words[n - 1]) ? phrases.at(-1).push(word) : phrases.push([word])));
  return phrases;
}

// Returns each speaker's words in the pieces that a line takes whole. A phrase is split only if no
// line could hold it.
function piecesBySpeaker(words, sign, fits) {
  const split = (phrase) => (fits({ sign, words: phrase }) ? [phrase] : phrase.map((word) => [word]));
  const speakers = new Set(words.filter((word) => word.key).map((word) => word.speaker));
  return new Map([...speakers].map((speaker) => {
    const own = words.filter((word) => word.speaker === speaker);
    const first = own.findIndex((word) => word.key); // a full stop whose sentence has gone is left out
    return [speaker, phrasesOf(own.slice(first)).flatMap(split)];
  }));
}

// Returns lines, each with a `speaker`, `words`, and a `sign` if the line above is another's.
//
// `places` holds the speaker of each line as they were last set, and `above` that of the line before
// them. Speakers keep their places, so when two talk at once each fills their own line and goes on
// at the bottom, and no line is pushed down.
export function linesOf(words, { places, above, sign, fits }) {
  const order = new Map(words.map((word, n) => [word, n]));
  const waiting = piecesBySpeaker(words, sign, fits);
  const lines = [];
  places = [...places];
  while (waiting.size) {
    const [earliest] = [...waiting.values()].map(([piece]) => piece[0]).sort((a, b) => order.get(a) - order.get(b));
    const isNewcomer = earliest.turn && !places.includes(earliest.speaker);
    const speaker = places.length && !isNewcomer ? places.shift() : earliest.speaker;
    const pieces = waiting.get(speaker);
    if (!pieces) continue;
    const line = { speaker, words: pieces.shift() };
    if (above != null && above !== speaker && !line.words[0].signed) line.sign = sign;
    const takes = (piece) => !piece[0].turn && (!piece[0].key || fits({ ...line, words: [...line.words, ...piece] }));
    while (pieces.length && takes(pieces[0])) line.words.push(...pieces.shift());
    lines.push(line);
    above = speaker;
    if (!pieces.length) waiting.delete(speaker);
  }
  return lines;
}
