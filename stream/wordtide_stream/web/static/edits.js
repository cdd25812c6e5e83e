// The rewriter's edits, each to accept or refuse, and the text that the choices give.

import { byId, decimal, html, show } from "./dom.js";

const REASONS = {
  stiff: "Stiff",
  own: "Your own pair",
  polite: "A polite ending",
  sentence: "For the whole sentence",
  notation: "Written as it is said",
  reading: "A listener could mistake it",
  accepted: "Editors have accepted it",
  refused: "Editors have refused it",
  unlisted: "Stiff, and not in the dictionary",
  gloss: "Pages explain it so",
  unsure: "Unsure of the sense or grammar",
  spoken: "Speakers use it as it is",
};

// What the editor has decided. Typing moves offsets, so an edit goes by its words and their turn.
let decisions = new Map();

export function dropEdits(problem) {
  if (!problem) decisions = new Map(); // the box is empty
  byId("rewriting").hidden = true;
}

export function showEdits({ edits }, text) {
  const turns = new Map();
  const choices = edits.map((edit) => {
    turns.set(edit.before, (turns.get(edit.before) ?? 0) + 1);
    const key = `${turns.get(edit.before)} ${edit.before}`;
    const { accepted = edit.applied, wording } = decisions.get(key) ?? {};
    return { edit, key, accepted, wording: edit.alternatives.includes(wording) ? wording : edit.after };
  });
  const update = () => show("spoken", ...rewritten(text, choices));
  byId("edits").replaceChildren(...choices.map((choice) => row(choice, update)));
  byId("rewriting").hidden = false;
  update();
}

// Offsets count code points, which a JavaScript string does not.
function rewritten(text, choices) {
  const characters = [...text];
  const pieces = [];
  let done = 0;
  for (const { edit, wording } of choices.filter((choice) => choice.accepted)) {
    pieces.push(characters.slice(done, edit.start).join(""), html("ins", {}, wording));
    done = edit.end;
  }
  return [...pieces, characters.slice(done).join("")];
}

function row(choice, update) {
  const { before, alternatives, reason, evidence } = choice.edit;
  if (!alternatives.length) return html("li", {}, html("span", { lang: "ja" }, before), html("small", {}, `${REASONS[reason]}.`));
  const box = html("input", { type: "checkbox" });
  const menu = html("select", { lang: "ja", "aria-label": `What to say for ${before}` },
    ...alternatives.map((wording) => new Option(wording, wording)));
  box.checked = choice.accepted;
  menu.value = choice.wording;
  function decide() {
    decisions.set(choice.key, Object.assign(choice, { accepted: box.checked, wording: menu.value }));
    update();
  }
  box.addEventListener("change", decide);
  menu.addEventListener("change", () => {
    box.checked = true;
    decide();
  });
  return html("li", {},
    html("label", { lang: "ja" }, box, `${before} →`),
    menu,
    html("small", {}, `${REASONS[reason]}.`, evidence && ` ${comparison(evidence)}`));
}

function comparison({ word, wording, counts, heard, heard_instead, spoken_ratio, written_ratio }) {
  if (counts === "topic") return `On this topic ${word} was heard ${Math.round(heard)} times, and ${wording} ${Math.round(heard_instead)}.`;
  return `For each ${word}, speech has ${decimal(spoken_ratio)} ${wording}, and writing ${decimal(written_ratio)}.`;
}
