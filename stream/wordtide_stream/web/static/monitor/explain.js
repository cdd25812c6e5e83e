// The caption box, which says why each word has its case and which names would be mended.

import { TRIAL, ask } from "../shared/access.js";
import { byId, html, show } from "../shared/dom.js";
import { percent } from "../shared/format.js";
import { ORIGINS } from "./output.js";
import { onStanding, sourceLinks } from "./standing.js";

const PAUSE_MS = 80;
const UNSURE_BELOW = 0.8;
const REASONS = {
  taught: "was taught",
  sentence_start: "starts a sentence",
  learned: "was learned",
  guessed: "was guessed from its form and its neighbours",
};

const box = byId("caption");
let lang = null;
let cased = null; // the answer on display
let picked = null; // the index of the word that is being explained
let turn = 0;
let timer;

export function explainIn(language) {
  if (language === lang) return;
  [lang, picked] = [language, null];
  byId("try").hidden = lang === "ja"; // which has no case
  refreshExplanation();
}

export async function refreshExplanation() {
  const [own, text] = [++turn, box.value];
  if (!text.trim() || lang === "ja") return showNothing();
  const [result, { mendings, error }] = await Promise.all([
    ask("v1/truecase", { text, lang, confidence: true, punctuate: byId("punctuate").checked }, TRIAL),
    ask("v1/explain", { text, lang }),
  ]);
  if (own !== turn) return;
  if (result.error ?? error) return showNothing(result.error ?? error);
  cased = { words: [], ...result };
  showWords();
  show("mended", mendings.map(mending));
  showWhy();
}

function showNothing(problem) {
  cased = null;
  show("cased", problem && html("p", { class: "problem", role: "alert" }, problem));
  for (const id of ["cased-note", "mended", "why"]) show(id);
}

// The words are one tab stop. Offsets count code points, which a JavaScript string does not.
function showWords() {
  const { text, words } = cased;
  const characters = [...text];
  const slice = (start, end) => characters.slice(start, end).join("");
  const isUnsure = (word) => word.confidence < UNSURE_BELOW;
  show("cased", html("bdi", { lang },
    words.flatMap((word, n) => [
      slice(words[n - 1]?.end ?? 0, word.start),
      html("button", { type: "button", class: isUnsure(word) && "unsure", tabindex: n === (picked ?? 0) ? 0 : -1, "aria-pressed": n === picked, onclick: () => pick(n) },
        slice(word.start, word.end)),
    ]),
    slice(words.at(-1)?.end ?? 0)));
  show("cased-note", "Pick a word to see why it has its case.", words.some(isUnsure) && " The model is unsure of the dotted words.");
}

function pick(index) {
  picked = Math.min(Math.max(index, 0), cased.words.length - 1);
  showWords();
  byId("cased").querySelectorAll("button")[picked].focus();
  showWhy();
}

async function showWhy() {
  const asked = cased?.words[picked];
  if (!asked) return show("why");
  const { words, error } = await ask("v1/explain", { text: cased.text, lang });
  if (asked !== cased?.words[picked]) return;
  const word = words?.find((each) => each.start === asked.start);
  if (!word) return show("why", html("p", {}, error ?? "This word has no case."));
  show("why",
    html("p", {}, html("b", {}, html("bdi", { lang }, word.word)), ` ${REASONS[word.reason]}. The model is ${percent(word.confidence)} sure.`),
    html("ul", {}, word.spellings.map(({ spelling, uses, sources }) =>
      html("li", { "data-key": spelling }, html("bdi", { lang }, spelling),
        html("small", {}, uses ? ` has ${uses.toFixed(1)} recent uses` : " is not believed", lastFrom(sources))))));
}

const lastFrom = (sources) => (sources.length ? [", last from ", ...sourceLinks(sources)] : []);

const mending = ({ heard, name, origin, probability, likeness, sources }) =>
  html("p", { "data-key": name },
    "A caption mends ", html("bdi", { lang, class: "was" }, heard), " → ", html("b", {}, html("bdi", { lang }, name)), " ",
    html("small", {}, `${percent(probability)} sure, sounds ${percent(likeness)} alike; known ${ORIGINS[origin]}`, lastFrom(sources)));

box.addEventListener("input", () => {
  picked = null;
  clearTimeout(timer);
  timer = setTimeout(refreshExplanation, PAUSE_MS);
});
byId("punctuate").addEventListener("change", refreshExplanation);
byId("cased").addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!step || event.altKey) return;
  event.preventDefault();
  pick((picked ?? 0) + step);
});
onStanding(refreshExplanation);
