// The panel in which the editor decides on one spot.

import { byId, html, show } from "../shared/dom.js";
import { explainEdit } from "./reasons.js";
import { inflected, say } from "./spots.js";

export const japanese = (text) => html("bdi", { lang: "ja" }, text);

// Returns the options for a spot's "word" or "ending". The first leaves it as it is written.
export function optionsOf(spot, part) {
  if (part === "ending" && spot.bare !== undefined) {
    const { wordings, alternatives } = spot.ending.edit;
    return [{ wording: null, said: spot.bare }, { wording: wordings[0], said: alternatives[0] }];
  }
  if (!spot[part].edit) return [{ wording: null, said: spot[part].decision.before }];
  const [base, { wordings }] = [spot.under ?? spot, spot[part].edit];
  const saying = (wording) => (part === "word" ? say(base, wording) : say(base, undefined, wording) ?? base.before);
  return [null, ...wordings.slice(0, part === "ending" && base.word ? 1 : undefined)]
    .map((wording) => ({ wording, said: saying(wording) }))
    .filter(({ said }) => said !== undefined);
}

// An editor's wording is typed as the text has its word, and is made polite afterwards.
function ownWording(spot, part, decide) {
  const { plain, under = spot } = spot;
  const { wording, decision } = spot[part];
  const options = part === "word" && plain
    ? [null, ...plain.wordings].map((each) => ({ wording: each, said: inflected(plain, each) ?? plain.before }))
    : optionsOf(spot, part);
  const value = decision?.typed ?? options.find((each) => each.wording === wording)?.said ?? under.before;
  function submit(event) {
    event.preventDefault();
    const typed = event.currentTarget.elements.own.value.trim();
    const offered = [...options, ...optionsOf(spot, part)].find(({ said }) => said === typed);
    decide(part, offered ? { wording: offered.wording } : { typed });
  }
  return html("form", { onsubmit: submit },
    html("label", { for: "own", class: "note" }, "Your own wording"),
    html("div", { class: "row" },
      html("input", { id: "own", lang: "ja", autocomplete: "off", required: true, value }),
      html("button", {}, "Use")));
}

function group(spot, part, isMain, decide) {
  const { edit, decision, wording, proposed } = spot[part];
  const typed = decision?.typed !== undefined;
  const title = part === "word" ? "Word" : edit?.reason === "sentence" ? "Sentence" : "Ending";
  const why = typed ? ["This is your own wording."] : explainEdit(edit, wording ?? proposed ?? edit.wordings[0]);
  return html("div", { id: part, role: "group", "aria-label": title, "data-key": part },
    html("div", { class: "heading" },
      html("h3", {}, title),
      html("button", { class: "restore", "aria-disabled": !decision, onclick: () => decision && decide(part, null) }, "Restore")),
    html("div", { class: "options" }, optionsOf(spot, part).map((option, number) =>
      html("button", { "aria-pressed": !typed && option.wording === wording, onclick: () => decide(part, { wording: option.wording }) },
        isMain && html("kbd", { "aria-hidden": true }, String(number)),
        japanese(option.said),
        !option.wording && html("small", {}, part === "word" ? "keep the word" : "leave it")))),
    html("p", { class: "why note" }, why.join(" ")),
    isMain && ownWording(spot, part, decide));
}

export const mainPart = (spot) => (spot.word ? "word" : "ending");

// `turn` changes with each spot that is opened, so what was half typed for one never shows in another.
export function showChoices(spot, turn, decide) {
  const offered = byId("own")?.defaultValue;
  show("choices", spot && html("div", { "data-key": turn },
    html("p", { id: "outcome", "aria-live": "polite" },
      spot.said !== spot.before && [html("del", {}, japanese(spot.before)), " → "], japanese(spot.said)),
    ["word", "ending"].map((part) => spot[part] && group(spot, part, part === mainPart(spot), decide))));
  if (byId("own")?.defaultValue !== offered) byId("own")?.form.reset();
}
