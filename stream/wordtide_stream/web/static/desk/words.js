// Turns a feed's results into the units that the transcript shows, and those back into what was heard.

const MARKS = /^[\p{P}\s]*?(?=[\p{L}\p{N}\p{S}*#@&%])|(?:(?![*#%&])[\p{P}\s])+$/gu;
const PAUSES = /\s*[,.;:?!…]+(?= )|[、。？！]/gu;
const POSSESSIVE = /(?<=[\p{L}\p{N}])['’]s$/iu;
const ELISION = /^(?:[cdjlmnst]|un|\p{L}*(?:qu|ll))['’](?=\p{L})/iu; // as in French and Italian
const JAPANESE_SPACE = /(?<=[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}ー]) | (?=[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Han}])/gu;

// Returns a result's units, and any mark that follows them. A unit is a word, a whole mended name or
// a whole figure, with the `gap` of spaces and marks before it.
export function unitsOf({ committed, words, mended = [] }) {
  const units = [];
  let at = 0;
  let room = 0; // how many more words the last unit may take
  for (const { word, start, end, speaker, heard, said } of words) {
    const gap = committed.slice(at, Math.max(at, committed.indexOf(word, at)));
    const last = units.at(-1);
    at += gap.length + word.length;
    if (room-- > 0 && last.heard === heard && last.said === said) {
      Object.assign(last, { text: last.text + gap + word, end });
      continue;
    }
    const name = mended.find((each) => each.heard === heard)?.name;
    units.push({ gap, text: word, start, end, speaker, heard, said, name });
    room = name ? name.split(" ").length - 1 : heard || said ? Infinity : 0;
  }
  return { units, rest: committed.slice(at) };
}

const bare = (text) => text.replace(MARKS, "");

// Returns a unit's text in three parts: what stands before its name or word, that, and the rest.
export function partsOf({ text, name }) {
  const at = name ? text.toLowerCase().indexOf(name.toLowerCase()) : -1;
  const [start, length] = at < 0 ? [text.indexOf(bare(text)), bare(text).length] : [at, name.length];
  return [text.slice(0, start), text.slice(start, start + length), text.slice(start + length)];
}

// The transcript does not tell the recogniser's marks from those that the service has added, so
// words with a mark between them are corrected both with it and without.
export const unmarked = (heard) => heard.replace(PAUSES, "");

// Returns what the recogniser wrote for a unit, with the marks and any ending that stand round it.
function heardOf(unit) {
  if (!unit.heard && !unit.said) return unit.text;
  const [before, , after] = partsOf(unit);
  if (!unit.heard) return bare(unit.said) + after;
  // A mending by sound counts a possessive among the heard words.
  return before + unit.heard + (POSSESSIVE.test(unit.heard) ? after.replace(/^['’]s/i, "") : after);
}

// Returns what the recogniser wrote for some units, and what went on air without its marks. A
// possessive or an elided article that both have is left out, so that a correction also holds without
// it. `trim` takes the same off another text.
export function wordingOf(units, lang) {
  const join = (texts) => (lang === "ja" ? texts.join(" ").replace(JAPANESE_SPACE, "") : texts.join(" "));
  const heard = bare(join(units.map((unit, n) => heardOf(unit) + (units[n + 1]?.gap.trim() ?? "")))).toLowerCase();
  const aired = join(units.map((unit) => bare(unit.text)));
  const affixes = [POSSESSIVE, ...(["fr", "it"].includes(lang) ? [ELISION] : [])].filter((each) => each.test(heard) && each.test(aired));
  const trim = (text) => affixes.reduce((rest, each) => rest.replace(each, ""), text);
  return { heard: trim(heard), aired: trim(aired), trim };
}
