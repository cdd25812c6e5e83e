// Shows the current programme from its first word, and follows its end. Committed words are only
// ever appended, so a new one costs the same however long the programme is.

import { linkQuery } from "../shared/access.js";
import { byId, empty, html, show } from "../shared/dom.js";
import { follow } from "../shared/events.js";
import { onFeed, route } from "./feed.js";
import { partsOf, unitsOf } from "./words.js";

const PAUSE_SECONDS = 3; // after a sentence, which starts a paragraph
const USUAL_UNITS = 50; // in a paragraph, which then ends with its sentence
const MOST_UNITS = 300;
const PARAGRAPHS_IN_BLOCK = 20; // the browser lays out only the blocks that are in view
const NEAR_END_PX = 8;
const BUSY_RESULTS = 100; // in a batch, after which more are likely to follow at once
const BUSY_MS = 500;
const MOST_MENDED = 6;

const [scroller, text] = [byId("transcript"), byId("text")];
const indexes = new WeakMap(); // of each unit's element
const resetListeners = [];

export const units = [];
const mended = new Map(); // by name, the latest last
let source = null; // holds the id of the programme that is shown
const waiting = []; // results that have not been drawn
let timer = null;
let stop = null;
let line = null; // the last paragraph's text
let lineUnits = 0;
let provisional = []; // the elements that show provisional words
let atEnd = true;
let held = false;
let scrolledTo = 0;

export const indexOf = (node) => indexes.get((node.closest ? node : node.parentElement).closest(".word"));
export const onReset = (listener) => resetListeners.push(listener);

// Stops the transcript from following its end, or lets it go on.
export function hold(holding) {
  held = holding;
  keepUp();
}

export function goToEnd() {
  atEnd = true;
  hold(false);
}

function keepUp() {
  if (atEnd && !held) {
    scroller.scrollTop = scroller.scrollHeight;
    scrolledTo = scroller.scrollTop;
  }
  byId("to-end").hidden = distanceToEnd() < NEAR_END_PX;
}

const distanceToEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;

function noteScroll() {
  if (distanceToEnd() < NEAR_END_PX) atEnd = true;
  else if (scroller.scrollTop < scrolledTo) atEnd = false; // the reader has gone back
  scrolledTo = scroller.scrollTop;
  byId("to-end").hidden = (atEnd && !held) || distanceToEnd() < NEAR_END_PX;
}

scroller.onscroll = noteScroll;
const resizing = new ResizeObserver(() => {
  noteScroll(); // the reader may have scrolled since the last scroll event
  keepUp();
});
resizing.observe(text);
resizing.observe(scroller);

function clock(seconds) {
  const twoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:` : ""}${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
}

function paragraph(speaker, start) {
  const label = speaker != null && html("bdi", {}, /^\d+$/.test(speaker) ? `Speaker ${speaker}` : speaker);
  return html("div", { class: "turn" }, html("div", { class: "who" }, label, start != null && html("time", {}, clock(start))), html("p"));
}

function startsParagraph(unit, last) {
  if (!last || unit.speaker !== last.speaker || lineUnits >= MOST_UNITS) return true;
  const due = lineUnits >= USUAL_UNITS || unit.start - last.end >= PAUSE_SECONDS;
  return due && /[.?!。？！]["”’」]?$/.test(last.text + unit.gap.trim() + (last.rest ?? ""));
}

function append(unit) {
  if (unit.gap) line?.append(unit.gap);
  if (startsParagraph(unit, units.at(-1))) {
    if (!line || text.lastChild.childElementCount >= PARAGRAPHS_IN_BLOCK) text.append(html("div", { class: "block" }));
    [line, lineUnits] = [text.lastChild.appendChild(paragraph(unit.speaker, unit.start)).lastChild, 0];
  }
  unit.node = line.appendChild(document.createElement("span"));
  unit.node.className = "word";
  if (unit.heard) {
    const [before, name, after] = partsOf(unit);
    unit.node.append(before, html("ruby", {}, html("mark", {}, name), html("rt", {}, unit.heard)), after);
    const uses = 1 + (mended.get(name)?.uses ?? 0);
    mended.delete(name);
    mended.set(name, { heard: unit.heard, uses });
  } else {
    unit.node.textContent = unit.text;
  }
  indexes.set(unit.node, units.push(unit) - 1);
  lineUnits += 1;
}

function showProvisional({ provisional: words, turns = [{ speaker: units.at(-1)?.speaker, text: words }] }) {
  provisional = turns.filter((turn) => turn.text).map((turn, n) => {
    const span = html("span", { class: "provisional" }, turn.text);
    if (!n && line && (turn.speaker ?? null) === (units.at(-1).speaker ?? null)) return line.appendChild(span);
    const own = text.appendChild(paragraph(turn.speaker));
    own.lastChild.append(span);
    return own;
  });
}

function showMended() {
  const latest = [...mended].slice(-MOST_MENDED).reverse();
  show("mended", latest.length ? html("ul", { class: "pairs" }, latest.map(([name, { heard, uses }]) =>
    html("li", { "data-key": name },
      html("span", {}, html("bdi", { class: "heard" }, heard), " → ", html("b", {}, html("bdi", {}, name))),
      html("small", {}, `${uses}×`))))
    : empty("None yet. Names are mended from the news and from the briefing."),
  mended.size > MOST_MENDED && html("p", { class: "note" }, `These are the latest of ${mended.size} names.`));
}

function take(results) {
  for (const node of provisional) node.remove();
  for (const result of results.filter((each) => each.committed)) {
    const { units: fresh, rest } = unitsOf(result);
    fresh.forEach(append);
    if (rest && line) line.append((units.at(-1).rest = rest));
  }
  showProvisional(results.at(-1));
  byId("waiting").hidden = text.hasChildNodes();
  if (results.some((each) => each.mended)) showMended();
}

// Drawing each batch of a long programme's past would take most of the time that opening it does.
function queue(results) {
  waiting.push(...results);
  if (results.length < BUSY_RESULTS) flush();
  else timer ??= setTimeout(flush, BUSY_MS);
}

function flush() {
  clearTimeout(timer);
  timer = null;
  if (waiting.length) take(waiting.splice(0));
}

// Events do not say where a programme begins or that it was deleted, so the feed's description does.
onFeed(async ({ feed, lang, programmes }, opened) => {
  const [programme] = programmes;
  if (text.lang !== (lang ?? "")) text.lang = lang ?? "";
  if (!opened && programmes.length === 1) source.programme ??= programme; // the first, which it has followed from its start
  if (!opened && source.programme === programme) return;
  const own = (source = { programme });
  stop?.();
  [units.length, waiting.length, line, provisional, stop] = [0, 0, null, [], null];
  mended.clear();
  text.replaceChildren();
  byId("waiting").hidden = false;
  show("waiting", empty("No words yet. Brief the programme and set its options now, and have the recogniser post to:"),
    html("pre", {}, new URL(route("", feed), location.href).href));
  showMended();
  for (const listener of resetListeners) listener(opened);
  goToEnd();
  const query = await linkQuery();
  if (own === source) stop = follow(feed, { query, after: programme ? programme - 1 : 0, onResults: queue, onState() {} });
});
