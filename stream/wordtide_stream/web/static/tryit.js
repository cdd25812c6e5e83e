// The two boxes that ask the models as one types.

import { request } from "./access.js";
import { byId, decimal, fact, html, languageName, percent, show } from "./dom.js";
import { dropEdits, showEdits } from "./edits.js";
import { showWhy } from "./sources.js";

const PAUSE_MS = 80;
const UNSURE_BELOW = 0.8;
// With the second header, the service leaves a request out of its metrics.
const HEADERS = { "Content-Type": "application/json", "Wordtide-Trial": "1" };

const boxes = [];
let picked = null; // the word whose case is being explained
let lang = null; // with none, the service tells the language from the text

// Returns a function that posts the box's text and shows the answer, unless it is out of date.
export function connect(box, route, fields, showResult, showProblem) {
  let timer;
  let latest = 0;
  let shown = null;
  async function ask() {
    const turn = ++latest;
    const text = box.value;
    if (!text.trim()) return showProblem((shown = null));
    const body = JSON.stringify({ text, ...fields() });
    const answer = await request(route, { method: "POST", headers: HEADERS, body })
      .then((response) => response.json())
      .catch(() => ({ error: "The service did not answer." }));
    const gist = JSON.stringify([text, { ...answer, model: null }]);
    if (turn !== latest || gist === shown) return; // the same again would only disturb the reader
    shown = gist;
    if (answer.error) showProblem(html("span", { class: "problem" }, answer.error));
    else showResult(answer, text);
  }
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MS);
  });
  boxes.push(ask);
  return ask;
}

// Wraps each word of a text. Offsets count code points, which a JavaScript string does not.
function marked(text, words, wrap) {
  const characters = [...text];
  const pieces = [];
  let done = 0;
  for (const word of words.filter((each, n) => each.start >= (words[n - 1]?.end ?? 0))) {
    pieces.push(characters.slice(done, word.start).join(""), wrap(characters.slice(word.start, word.end).join(""), word));
    done = word.end;
  }
  return [...pieces, characters.slice(done).join("")];
}

function showCaption(result, asked) {
  const words = result.words ?? [];
  const buttons = new Map();
  function explain(start) {
    const own = (picked = { asked, start });
    for (const [each, button] of buttons) button.setAttribute("aria-pressed", each === start);
    showWhy(result, start, () => picked === own);
  }
  const focused = byId("cased").contains(document.activeElement);
  byId("cased").replaceChildren(...marked(result.text, words, (text, { start, confidence }) => {
    const unsure = confidence < UNSURE_BELOW && { class: "unsure", title: `${percent(confidence)} sure` };
    const button = html("button", { type: "button", ...unsure }, text);
    button.addEventListener("click", () => explain(start));
    buttons.set(start, button);
    return button;
  }));
  show("cased-note", `${languageName(result.lang)}. Click a word to see why it has its case.`,
    words.some((word) => word.confidence < UNSURE_BELOW) && " The model is unsure of the dotted words.");
  if (picked?.asked !== asked) return dropExplanation();
  explain(picked.start); // only the model has changed
  if (focused) buttons.get(picked.start)?.focus();
}

function dropExplanation() {
  picked = null;
  show("why");
}

function showChoice({ words, topic }, text) {
  const buttons = new Map();
  function explain(word) {
    for (const [each, button] of buttons) button.setAttribute("aria-pressed", each === word);
    show("evidence", ...(word ? evidence(word, topic) : ["No Japanese word here to judge."]));
  }
  byId("chosen").replaceChildren(...marked(text, words, (surface, word) => {
    const button = html("button", { type: "button", class: word.appropriate ? "" : "unfit" }, surface);
    for (const action of ["click", "focus"]) button.addEventListener(action, () => explain(word));
    buttons.set(word, button);
    return button;
  }));
  explain(words.find((word) => !word.appropriate) ?? words[0]);
}

function evidence(word, topic) {
  const japanese = (text) => html("b", { lang: "ja" }, text);
  const perMillion = (probability) => `${decimal(1e6 * probability)} per million`;
  const basis = word.labelled ? "by a label" : word.thin ? "on thin evidence" : "by the model";
  const { evidence: figures, alternatives = [] } = word;
  return [
    html("p", {}, japanese(word.lemma), ` ${word.appropriate ? "suits" : "is unfit for"} speech, ${basis}.`,
      topic && html("span", {}, " Topic: ", html("bdi", {}, topic), "."),
      alternatives.length && html("span", {}, " Try ", japanese(alternatives.map((other) => other.text).join("、")), ".")),
    html("dl", { class: "facts" },
      fact("Chance it is unfit", percent(word.p_inappropriate)),
      figures && fact("In writing", perMillion(figures.p_written)),
      figures && fact("In speech", perMillion(figures.p_spoken))),
  ];
}

const captionOptions = () => ({ lang, confidence: true, punctuate: byId("punctuate").checked });
const truecase = connect(byId("caption"), "v1/truecase", captionOptions, showCaption, (problem) => {
  show("cased", problem);
  show("cased-note");
  dropExplanation();
});
byId("punctuate").addEventListener("change", truecase);
connect(byId("sentence"), "v1/choose", () => ({}), showChoice, (problem) => {
  show("chosen", problem);
  show("evidence");
});
const rewrite = connect(byId("sentence"), "v1/rewrite", () => ({ polite: byId("polite").checked }), showEdits, dropEdits);
byId("polite").addEventListener("change", rewrite);

// For when the models have changed, or the service is back.
export function askAgain() {
  for (const ask of boxes) ask();
}

export function truecaseIn(language) {
  if (language === lang) return;
  lang = language;
  truecase();
}
