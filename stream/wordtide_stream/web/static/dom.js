// Building elements and writing numbers. A string given to these only ever becomes text.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Leaves an element alone if it would look the same, so that a poll disturbs no selection.
export function show(id, ...children) {
  const target = byId(id);
  const next = fill(target.cloneNode(), {}, children);
  if (!next.isEqualNode(target)) target.replaceChildren(...next.childNodes);
}

export const empty = (text) => html("p", { class: "empty" }, text);

export const fact = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));

const NO_DATA = "–";
const orDash = (format) => (value) => (value == null ? NO_DATA : format(value));

export const percent = orDash((share) => `${(100 * share).toFixed(1)}%`);
export const decimal = orDash((number) => number.toFixed(2));
export const count = orDash((number) => number.toLocaleString("en"));
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const DAY = { day: "numeric", month: "short", year: "numeric" };
export const date = (seconds, parts = DAY) =>
  new Date(1000 * seconds).toLocaleString("en-GB", { ...parts, timeZone: "UTC" });

// When something happened in a stream, whose pages may have no dates.
export const moment = ({ time, page }) => (time == null ? `page ${count(page)}` : date(time));

const UNITS = { year: 31_557_600, day: 86_400, hour: 3_600, minute: 60, second: 1 };
export const ago = orDash((seconds) => {
  const [unit, length] = Object.entries(UNITS).find(([, each]) => seconds >= 2 * each) ?? [];
  return unit ? `${counted(Math.floor(seconds / length), unit)} ago` : "just now";
});

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });
export function languageName(code) {
  try {
    return LANGUAGES.of(code);
  } catch {
    return code;
  }
}
