// The pieces that several of the monitor's cards are made of.

import { copy, html } from "../shared/dom.js";

export const HIGHER = "Higher is better.";
export const LOWER = "Lower is better.";

// A figure, with what it is and how to judge it. `detail` holds further figures.
export const tile = (name, value, meaning, judgement, detail) =>
  html("div", { "data-key": name },
    html("dt", {}, name),
    html("dd", { class: "value" }, value),
    detail && html("dd", { class: "detail" }, detail),
    html("dd", { class: "note" }, meaning, " ", html("b", {}, judgement)));

export const clockTime = (seconds) =>
  new Date(1000 * seconds).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

// Makes a text one word of a POSIX shell's command.
export const quoted = (text) => (/^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export function command(text) {
  async function onclick({ currentTarget: button }) {
    button.textContent = (await copy(text)) ? "Copied" : "Not copied";
  }
  const onblur = ({ currentTarget: button }) => (button.textContent = "Copy");
  return html("div", { class: "command" },
    html("pre", {}, html("code", {}, text)),
    html("button", { type: "button", onclick, onblur }, "Copy"));
}

// Tells whether the reader is pointing at, working in or selecting from what `selector` matches in an element.
export function isInUse(element, selector) {
  const selection = getSelection();
  return Boolean(element.querySelector(`${selector}:is(:hover, :focus-within)`))
    || (!selection.isCollapsed && element.contains(selection.anchorNode));
}

// Runs an update, and scrolls so that the card that is being worked in stays where it was in the window.
export function steadily(update) {
  const card = document.querySelector(":is(#sources-card, #try):hover")
    ?? document.querySelector(":is(#sources-card, #try):focus-within");
  const before = card?.getBoundingClientRect();
  update();
  if (before && before.top < innerHeight && card.checkVisibility()) scrollBy(0, card.getBoundingClientRect().top - before.top);
}
