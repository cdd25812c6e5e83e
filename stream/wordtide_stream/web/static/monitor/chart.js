// The error chart, which can be read with a mouse, a finger or the arrow keys.

import { byId, empty, html, show, svg } from "../shared/dom.js";
import { counted, moment, percent } from "../shared/format.js";
import { linear, timeTicks, valueScale } from "./scales.js";

const HEIGHT = 230;
const [TOP, BOTTOM] = [14, HEIGHT - 26];
const RIGHT_MARGIN = 8;

const chart = byId("chart");
let shown = { periods: [] }; // the periods, series, events and renewals on display
let reading = null; // the page that the reader has picked
let x = null; // places a point across the chart, or is null while there is too little to draw

export function showChart(history, series, events, renewals) {
  const periods = history.filter((period) => series.some(({ value }) => value(period) != null));
  const within = ({ page }) => page >= periods[0]?.page && page <= periods.at(-1).page;
  if (series !== shown.series) reading = null;
  shown = { periods, series, events: events.filter(within), renewals: renewals.filter(within) };
  draw();
}

function draw() {
  const { periods, series, events, renewals } = shown;
  chart.tabIndex = periods.length > 1 ? 0 : -1;
  if (periods.length < 2) {
    x = null;
    show("legend");
    show("readout");
    return show(chart, empty("The chart starts once two pages have been scored."));
  }

  const width = chart.clientWidth;
  const { levels, y, knee } = valueScale(series.map(({ value }) => periods.map(value).filter((v) => v != null)), BOTTOM, TOP);
  const labels = levels.map((level) => `${(+(100 * level).toPrecision(3)).toLocaleString("en")}%`);
  const [left, right] = [18 + 7.5 * Math.max(...labels.map((label) => label.length)), width - RIGHT_MARGIN];
  // Pages are spaced evenly and labelled by date, so a silence takes no room and a burst is not crushed.
  const across = linear(periods[0].page, periods.at(-1).page, left, right);
  x = (point) => across(point.page);

  const grid = levels.flatMap((level, n) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: y(level), y2: y(level) }),
    svg("text", { x: left - 8, y: y(level) + 4, "text-anchor": "end" }, labels[n]),
  ]);
  const ticks = timeTicks(periods, Math.floor(width / 160)).map(({ period, label }) => {
    const anchor = period === periods[0] ? "start" : period === periods.at(-1) ? "end" : "middle";
    return svg("text", { x: x(period), y: HEIGHT - 6, "text-anchor": anchor }, label);
  });
  const renewed = renewals.map((copy) =>
    svg("line", { class: "renewal", x1: x(copy), x2: x(copy), y1: TOP, y2: BOTTOM },
      svg("title", {}, `The frozen copy was renewed after ${counted(copy.learned, "page")}`)));
  const drifts = events.map((event) =>
    svg("g", { class: "event", transform: `translate(${x(event)} ${TOP})` },
      svg("line", { y2: BOTTOM - TOP }), svg("path", { d: "M-5-9h10L0 0z" })));
  const lines = series.toReversed().map(({ style, value }) => svg("polyline", {
    class: style,
    points: periods.filter((period) => value(period) != null).map((period) => `${x(period)},${y(value(period))}`).join(" "),
  }));
  const picked = pickedPeriod();
  const cursor = picked && svg("g", { class: "cursor", transform: `translate(${x(picked)})` },
    svg("line", { y1: TOP, y2: BOTTOM }),
    series.map(({ style, value }) => value(picked) != null && svg("circle", { class: style, cy: y(value(picked)), r: 4 })));
  show(chart, svg("svg", { width, height: HEIGHT, "aria-hidden": true },
    knee && svg("rect", { class: "spikes", x: left, y: TOP, width: right - left, height: knee - TOP }),
    grid, ticks, renewed, drifts, lines, cursor));

  show("legend", [
    ...series.map((each) => [each.style, periods.some((period) => isEstimate(each, period)) ? `${each.name} (estimated)` : each.name]),
    events.length && ["event", "Drift event"],
    renewals.length && ["renewal", "Copy renewed"],
    knee && ["spikes", "Compressed scale"],
  ].filter(Boolean).map(([style, name]) => html("li", { class: style }, name)));
  showReadout(picked ?? periods.at(-1));
}

function showReadout(period) {
  const { periods, series, events } = shown;
  const values = series.map((each) => `${each.name.toLowerCase()} ${isEstimate(each, period) ? "about " : ""}${percent(each.value(period))}`);
  const drifted = events.some((event) => periods.find(({ page }) => page >= event.page) === period);
  // Only what the reader asked for is announced, and not every poll.
  byId("readout").ariaLive = reading == null ? "off" : "polite";
  show("readout", html("b", {}, moment(period)), `: ${values.join(", ")}`, drifted && ", drift event");
}

const isEstimate = (series, period) => series.style === "frozen" && period.estimated && series.value(period) != null;

const nearest = (distance) => shown.periods.reduce((a, b) => (Math.abs(distance(b)) < Math.abs(distance(a)) ? b : a));

// Periods are joined as the history grows, so the pick is kept as a page.
const pickedPeriod = () => (reading == null ? null : nearest(({ page }) => page - reading));

function pick(period) {
  if (!x || reading === (period?.page ?? null)) return;
  reading = period?.page ?? null;
  draw();
}

function point({ clientX }) {
  if (x) pick(nearest((period) => x(period) + chart.getBoundingClientRect().left - clientX));
}

new ResizeObserver(() => x && chart.clientWidth && draw()).observe(chart);
chart.addEventListener("pointerdown", point);
chart.addEventListener("pointermove", point);
// A finger hides what it points at, so its pick stays when it is lifted. Scrolling cancels it.
chart.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && pick(null));
for (const end of ["pointercancel", "blur"]) chart.addEventListener(end, () => pick(null));
chart.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!step || !x || event.altKey) return;
  event.preventDefault();
  const { periods } = shown;
  const index = periods.indexOf(pickedPeriod() ?? periods.at(-1)) + step;
  pick(periods[Math.min(Math.max(index, 0), periods.length - 1)]);
});
