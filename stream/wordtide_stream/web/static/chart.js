// The error chart, which can be read with the pointer or the arrow keys.

import { byId, count, counted, date, empty, html, moment, percent, show, svg } from "./dom.js";

const HEIGHT = 250;
const MARGIN = { top: 14, right: 8, bottom: 26, left: 46 };
const DAY = 86_400;

let shown = null; // the periods, series, events and renewals on display
let cursor = null; // the index of the period being read
let x, marker;

export function showChart(periods, series, events, renewals) {
  const next = { periods: periods.filter((period) => series.some((s) => s.value(period) != null)), series, events, renewals };
  if (JSON.stringify(next) === JSON.stringify(shown)) return;
  shown = next;
  draw();
}

function draw() {
  const { periods, series, events, renewals } = shown;
  const chart = byId("chart");
  const drawable = periods.length > 1;
  const within = ({ page }) => drawable && page >= periods[0].page && page <= periods.at(-1).page;
  const keys = [
    ...series.map((s) => [s.style, periods.some((period) => isEstimate(s, period)) ? `${s.name} (estimated)` : s.name]),
    ["event", "Drift event"],
    ...(renewals.some(within) ? [["renewal", "Copy renewed"]] : []),
  ];
  show("legend", ...(drawable ? keys : []).map(([style, name]) => html("li", { class: style }, name)));
  chart.toggleAttribute("data-drawn", drawable);
  chart.tabIndex = drawable ? 0 : -1;
  if (!drawable) {
    show("readout");
    return show("chart", empty("The chart starts once two pages have been scored."));
  }

  const width = chart.clientWidth;
  // Pages are spaced evenly and labelled by date, so a silence takes no room and a burst is not crushed.
  const [first, last] = [periods[0].page, periods.at(-1).page];
  const across = linear(first, last, MARGIN.left, width - MARGIN.right);
  const levels = levelsFor(periods.flatMap((p) => series.map((s) => s.value(p))).filter((v) => v != null));
  const y = linear(0, levels.at(-1), HEIGHT - MARGIN.bottom, MARGIN.top);
  x = (point) => across(point.page);

  const label = dateLabels(periods);
  const tickCount = Math.min(Math.max(Math.floor(width / 160), 2), periods.length);
  const ticks = Array.from({ length: tickCount }, (_, n) => periods[Math.round(((periods.length - 1) * n) / (tickCount - 1))])
    .filter((period, n, all) => all.findIndex((other) => label(other) === label(period)) === n)
    .map((period) => {
      const anchor = period.page === first ? "start" : period.page === last ? "end" : "middle";
      return svg("text", { x: x(period), y: HEIGHT - 6, "text-anchor": anchor }, label(period));
    });
  const grid = levels.flatMap((level) => [
    svg("line", { class: "grid", x1: MARGIN.left, x2: width - MARGIN.right, y1: y(level), y2: y(level) }),
    svg("text", { x: MARGIN.left - 8, y: y(level) + 4, "text-anchor": "end" }, `${+(100 * level).toPrecision(3)}%`),
  ]);
  const marks = events
    .filter(within)
    .map((event) =>
      svg("g", { class: "event", transform: `translate(${x(event)} ${MARGIN.top})` },
        svg("title", {}, `Drift, ${moment(event)}: ${event.rising.slice(0, 5).map((move) => move.word).join(", ")}`),
        svg("line", { y2: y(0) - MARGIN.top }),
        svg("path", { d: "M-5-9h10L0 0z" })));
  const renewed = renewals
    .filter(within)
    .map((copy) =>
      svg("line", { class: "renewal", x1: x(copy), x2: x(copy), y1: MARGIN.top, y2: y(0) },
        svg("title", {}, `The frozen copy was renewed after ${counted(copy.learned, "page")}`)));
  const lines = series.toReversed().map(({ style, value }) => {
    const points = periods.filter((p) => value(p) != null).map((p) => `${x(p)},${y(value(p))}`);
    return svg("polyline", { class: style, points: points.join(" ") });
  });
  marker = svg("line", { class: "cursor", y1: MARGIN.top, y2: y(0) });
  const description = `${series.map((s) => s.name).join(" and ")} over time. The arrow keys step through it.`;
  // The frame cuts off a spike that the scale leaves out.
  const frame = svg("svg", { y: MARGIN.top - 1, viewBox: `0 ${MARGIN.top - 1} ${width} ${HEIGHT}`, width, height: HEIGHT }, ...lines);
  chart.replaceChildren(
    svg("svg", { width, height: HEIGHT, role: "img", "aria-label": description }, ...grid, ...ticks, ...renewed, ...marks, frame, marker));
  read(cursor);
}

const isEstimate = (series, period) => series.style === "frozen" && period.estimated && series.value(period) != null;

function dateLabels(periods) {
  const times = periods.map((period) => period.time).filter((time) => time != null);
  const span = Math.max(...times) - Math.min(...times);
  const parts =
    span > 400 * DAY ? { month: "short", year: "numeric" }
    : span > 7 * DAY ? undefined
    : { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  return ({ time, page }) => (time == null || !span ? `page ${count(page)}` : date(time, parts));
}

// Round levels from zero. A new model's first few errors are left off, as they would flatten the rest.
function levelsFor(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const most = Math.min(sorted.at(-1), 1.25 * sorted[Math.floor(0.95 * sorted.length)]) || 0.04;
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((n) => n * power).find((each) => 5 * each >= most);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, n) => n * step);
}

const linear = (from, to, start, end) => (value) => start + ((end - start) * (value - from)) / (to - from);

function read(index) {
  if (!byId("chart").hasAttribute("data-drawn")) return;
  const { periods, series } = shown;
  cursor = index == null ? null : Math.min(Math.max(index, 0), periods.length - 1);
  const period = periods.at(cursor ?? -1);
  marker.setAttribute("transform", `translate(${x(period)})`);
  marker.setAttribute("visibility", cursor == null ? "hidden" : "visible");
  // Only what the reader asked for is announced, not every poll.
  byId("readout").setAttribute("aria-live", cursor == null ? "off" : "polite");
  const values = series.map((s) => `${s.name.toLowerCase()} ${isEstimate(s, period) ? "about " : ""}${percent(s.value(period))}`);
  show("readout", html("b", {}, moment(period)), `: ${values.join(", ")}`);
}

const chart = byId("chart");
new ResizeObserver(() => shown && chart.clientWidth && draw()).observe(chart);
chart.addEventListener("pointermove", ({ clientX }) => {
  if (!chart.hasAttribute("data-drawn")) return;
  const pointer = clientX - chart.getBoundingClientRect().left;
  const gaps = shown.periods.map((period) => Math.abs(x(period) - pointer));
  read(gaps.indexOf(Math.min(...gaps)));
});
chart.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  read((cursor ?? shown.periods.length - 1) + step);
});
for (const leaving of ["pointerleave", "blur"]) chart.addEventListener(leaving, () => read(null));
