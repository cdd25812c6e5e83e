// What is changing in one language's pages: its words, styles and topics, and the drift events.

import { byId, empty, html, show } from "../shared/dom.js";
import { moment, percent } from "../shared/format.js";

const ROWS = 8;
const EVENTS = 5;
const TOO_FEW = "Too few pages to tell yet.";
const SIGNALS = { vocabulary: "vocabulary changed", error: "errors rose", unknown: "unknown words rose" };

export function showTrends(lang, figures) {
  byId("figures").className = `stack ${figures.kind}`;
  for (const card of document.querySelectorAll("[data-kind]")) card.hidden = card.dataset.kind !== figures.kind;
  const word = (text) => html("bdi", { lang }, text);
  (figures.kind === "chooser" ? showJapanese : showRecased)(figures, word);
  showMoves("rising", figures.shift, word);
  showMoves("fading", figures.shift, word);
  showEvents(figures, word);
}

function showRecased({ shift }, word) {
  show("recased", list(shift?.recased, shift ? "No word has changed case." : TOO_FEW, ({ before, now }) =>
    [html("span", { class: "was" }, word(before)), html("span", {}, "→ ", word(now))], "pairs"));
}

function showJapanese({ recent, topics, flips }, word) {
  const styles = ["written", "spoken", "ambiguous"].filter((style) => style in recent);
  show("styles", list(styles, TOO_FEW, (style) => share(style, recent[style])));
  show("topics", list(topics, "No page has come with a topic yet.", (row) => share(html("bdi", {}, row.topic), row.share)));
  show("flips", list(flips.toReversed(), "No verdict has changed.", (flip) => [
    word(flip.word),
    html("span", { class: flip.appropriate ? "fit" : "unfit" }, flip.appropriate ? "now suits speech" : "now unfit for speech"),
  ], "pairs"));
}

function showMoves(direction, shift, word) {
  const moves = shift?.[direction].slice(0, ROWS) ?? [];
  const change = ({ before, now }) => Math.abs(now - before);
  const greatest = Math.max(...moves.map(change));
  show(direction, list(moves, shift ? `No word is ${direction} by more than chance.` : TOO_FEW, (move) => [
    word(move.word),
    bar(change(move) / greatest),
    html("small", {}, `${move.before.toFixed(1)} → ${move.now.toFixed(1)}`),
  ]));
}

function showEvents({ events }, word) {
  const words = (moves, most, style) =>
    moves.slice(0, most).map((move) => html("span", { class: style }, word(move.word ?? `${move.before} → ${move.now}`)));
  show("events", list(events.slice(-EVENTS).toReversed(), "No lasting change has been detected.", (event) => [
    html("span", {}, html("b", {}, moment(event)), " ", html("small", {}, event.signals.map((signal) => SIGNALS[signal]).join(", "))),
    html("span", { class: "chips" }, words(event.rising, 5, "up"), words(event.recased, 2, "recased"), words(event.fading, 3, "down")),
  ], "events"));
}

function list(rows, whenEmpty, cells, style = "bars") {
  if (!rows?.length) return empty(whenEmpty);
  return html("ul", { class: style }, rows.slice(0, ROWS).map((row) => html("li", {}, cells(row))));
}

const bar = (length) => html("span", { class: "bar", "aria-hidden": true }, html("i", { style: `width: ${100 * length}%` }));

const share = (name, value) => [html("span", {}, name), bar(value), html("small", {}, percent(value))];
