// Shows a feed word by word, on lines that roll up.

import { byId, html, show } from "../shared/dom.js";
import { follow } from "../shared/events.js";
import { isJapanese, textOf } from "./lines.js";
import { Roll } from "./roll.js";

const TICK_MS = 100;
const SIGNS = new Map([["dash", "- "], ["chevrons", ">> "], ["none", ""]]);
const MARGIN = 0.02; // of the window's width
const LEAST_FIT = 0.1;

const query = new URLSearchParams(location.search);
const number = (name, most) => (Number(query.get(name)) >= 1 ? Math.min(Math.floor(query.get(name)), most) : undefined);
const roll = new Roll({
  width: number("width", 1000),
  lines: number("lines", 100) ?? 2,
  clear: Number(query.get("clear")) >= 1 ? Number(query.get("clear")) : 5,
  provisional: !["0", "false"].includes(query.get("provisional")),
  sign: SIGNS.get(query.get("speakers")) ?? SIGNS.get("dash"),
});

const box = byId("captions");
const now = () => performance.now() / 1000;
let fit = 1;

// A line has a number of characters, and its width depends on the font. The text therefore shrinks
// if it does not fit, and stays so until it is cleared.
function shrinkToFit(from = fit) {
  for (fit = from; fit > LEAST_FIT; fit *= 0.95) {
    box.style.setProperty("--fit", fit);
    const { right, top } = box.getBoundingClientRect();
    if (right <= (1 - MARGIN) * innerWidth && top >= 0) return;
  }
}

function draw() {
  const { rows } = roll;
  if (rows.length && !box.children.length) {
    // The box is placed for the first words after a clearing, so that later ones do not move it.
    const text = rows.map(textOf).join("");
    box.lang = isJapanese(text) ? "ja" : "";
    document.documentElement.style.setProperty("--width", roll.widthFor(text) * (isJapanese(text) ? 2 : 1));
    fit = 1;
  }
  show(box, rows.map(({ sign = "", words }) => html("p", {}, words.map(({ text, provisional }, n) =>
    html("span", { class: provisional ? "provisional" : "committed" }, n ? text : sign + text.trimStart())))));
  shrinkToFit();
}

follow(decodeURIComponent(location.pathname.split("/").at(-1)), {
  query: new URLSearchParams(query.has("token") ? { token: query.get("token") } : {}),
  resumes: () => roll.rows.length > 0, // once the screen is clear, what was missed is too old to show
  onState: (state) => (box.dataset.state = state),
  onResults(results) {
    for (const result of results) roll.hear(result, now());
    draw();
  },
});
setInterval(() => {
  if (!roll.rows.length) return;
  roll.advance(now());
  draw();
}, TICK_MS);
addEventListener("resize", () => shrinkToFit(1));
