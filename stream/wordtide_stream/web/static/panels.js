// One language's figures.

import { showChart } from "./chart.js";
import { ago, count, counted, date, decimal, empty, html, moment, percent, show } from "./dom.js";

const ROWS = 8;
const EVENTS = 5;
const SIGNALS = { vocabulary: "vocabulary changed", error: "errors rose", unknown: "unknown words rose" };

export function showLanguage(lang, figures, now) {
  for (const card of document.querySelectorAll("[data-kind]")) card.hidden = card.dataset.kind !== figures.kind;
  document.body.className = figures.kind;
  const word = (text) => html("bdi", { lang }, text);
  const own = figures.kind === "chooser" ? showChooser(figures, word) : showCapitalizer(figures, word);
  show("tiles", ...own, ...sharedTiles(figures, now));
  showMoves("rising", figures.shift, word);
  showMoves("fading", figures.shift, word);
  showEvents(figures, word);
}

function showCapitalizer(figures, word) {
  const { recent, history, events, shift } = figures;
  show("chart-title", "Slot error rate, scored before learning");
  show("chart-note", frozenNote(figures));
  showChart(history, [
    { name: "Learning", style: "main", value: (period) => period.ser },
    { name: "Frozen", style: "frozen", value: (period) => period.frozen_ser },
  ], events, renewals(figures));
  show("recased", list(shift?.recased, shift ? "No word has changed case." : "Too few pages to tell yet.",
    ({ before, now }) => [html("span", { class: "was" }, word(before)), html("span", {}, "→ ", word(now))], "pairs"));
  return [
    tile("Slot error rate", percent(recent.ser), frozenFigure(recent, "ser")),
    tile("Precision", percent(recent.precision), `recall ${percent(recent.recall)}`),
    ...("marks_f1" in recent ? [tile("Punctuation F1", percent(recent.marks_f1), frozenFigure(recent, "marks_f1"))] : []),
  ];
}

function frozenFigure(recent, name) {
  const value = recent[`frozen_${name}`];
  return `frozen model ${recent.estimated && value != null ? "about " : ""}${percent(value)}`;
}

// The copies that took the place of an earlier one.
const renewals = ({ frozen_at: frozen, frozen_earlier: earlier }) => [...earlier, frozen].slice(1).filter(Boolean);

const stopped = ({ learned, time }) => `after ${counted(learned, "page")}${time == null ? "" : `, on ${date(time)}`}`;

// Says which copy of the model the tiles, and each stretch of the chart, are compared with.
function frozenNote({ history, frozen_at: frozen, frozen_earlier: earlier, marks_frozen_at: marks }) {
  const estimates = history.filter((period) => period.estimated);
  const exactUpTo = history[history.indexOf(estimates[0]) - 1]?.page ?? 0;
  return [
    frozen && `The frozen model is a copy that stopped learning ${stopped(frozen)}. The gap is what learning has gained since.`,
    marks && marks.learned !== frozen?.learned && `For punctuation, the copy stopped ${stopped(marks)}.`,
    frozen && earlier.length && "Before each renewal, the chart shows the copy that was then in use.",
    earlier[0]?.cut && `The copy that stopped after ${counted(earlier[0].learned, "page")} held only part of the model, so its line overstates the gain.`,
    estimates.length && `From page ${count(exactUpTo + 1)} to ${count(estimates.at(-1).page)}, the frozen line is estimated from a sample of the pages.`,
  ].filter(Boolean).join(" ");
}

function showChooser(figures, word) {
  const { recent, history, events, topics, flips, flip_count } = figures;
  const error = (right) => (right == null ? null : 1 - right);
  show("chart-title", "Error, scored before learning");
  show("chart-note", "Topic error is measured on the pages that come with a topic. ", frozenNote(figures));
  showChart(history, [
    { name: "Topic error", style: "main", value: (period) => error(period.topic_accuracy) },
    { name: "Frozen", style: "frozen", value: (period) => error(period.frozen_topic_accuracy) },
    { name: "Unknown words", style: "other", value: (period) => period.unknown },
  ], events, renewals(figures));
  const styles = ["written", "spoken", "ambiguous"].filter((style) => style in recent);
  show("styles", list(styles, "No pages yet.", (style) => share(style, recent[style])));
  show("topics", list(topics, "No page has come with a topic yet.", (row) => share(html("bdi", {}, row.topic), row.share)));
  show("flips", list(flips.toReversed(), "No verdict has changed.", (flip) => [
    word(flip.word),
    html("span", { class: flip.appropriate ? "fit" : "unfit" }, flip.appropriate ? "now suits speech" : "now unfit for speech"),
  ], "pairs"));
  return [
    tile("Topic accuracy", percent(recent.topic_accuracy), frozenFigure(recent, "topic_accuracy")),
    tile("Spoken pages", percent(recent.spoken), `${counted(flip_count, "verdict")} changed`),
  ];
}

function sharedTiles({ recent, shift, requests, event_count, learned, newest_page: newest }, now) {
  return [
    tile("Unknown words", percent(recent.unknown), requests.count ? `in requests ${percent(requests.unknown)}` : "no requests yet"),
    tile("Vocabulary distance", decimal(shift?.distance), counted(event_count, "drift event")),
    tile("Pages learned", count(learned), newest == null ? "no dated page seen" : `newest ${ago(now - newest)}`),
  ];
}

const tile = (name, value, detail) =>
  html("div", { class: "card" }, html("dt", {}, name), html("dd", { class: "value" }, value), html("dd", { class: "note" }, detail));

function list(rows, whenEmpty, cells, style = "bars") {
  if (!rows?.length) return empty(whenEmpty);
  return html("ul", { class: style }, ...rows.slice(0, ROWS).map((row) => html("li", {}, ...cells(row))));
}

function bar(length) {
  const filled = html("i");
  filled.style.width = `${100 * length}%`;
  return html("span", { class: "bar", "aria-hidden": true }, filled);
}

const share = (name, value) => [html("span", {}, name), bar(value), html("small", {}, percent(value))];

function showMoves(direction, shift, word) {
  const moves = shift?.[direction].slice(0, ROWS) ?? [];
  const change = ({ before, now }) => Math.abs(now - before);
  const greatest = Math.max(...moves.map(change));
  show(direction,
    list(moves, shift ? `No word is ${direction} by more than chance.` : "Too few pages to tell yet.", (move) => [
      word(move.word),
      bar(change(move) / greatest),
      html("small", {}, `${move.before.toFixed(1)} → ${move.now.toFixed(1)}`),
    ]),
    moves.length && html("p", { class: "note" }, "Per thousand words: long run → recent pages"));
}

function showEvents({ events }, word) {
  const words = (moves, style) => moves.slice(0, 5).map((move) => html("span", { class: style }, word(move.word ?? `${move.before} → ${move.now}`)));
  show("events", list(events.slice(-EVENTS).toReversed(), "No lasting change has been detected.", (event) => [
    html("span", {}, html("b", {}, moment(event)), " ", html("small", {}, event.signals.map((signal) => SIGNALS[signal]).join(", "))),
    html("span", { class: "chips" }, ...words(event.rising, "up"), ...words(event.recased.slice(0, 2), "recased"), ...words(event.fading.slice(0, 3), "down")),
  ], "events"));
}
