// The chart's two axes.

import { count, date } from "../shared/format.js";

const DAY = 86_400;
const SPIKE = 3; // times the usual value
const SPIKES_SHARE = 0.25; // of the height

export const linear = (from, to, start, end) => (value) => start + ((end - start) * (value - from)) / (to - from);

// Returns round `levels` from zero, and `y`, which places any of the lines' values. Spikes would flatten
// the rest, so they get a band of their own at the top, which begins at the height `knee`.
export function valueScale(lines, bottom, top) {
  const values = lines.flat();
  const usual = Math.max(...lines.map((line) => median(line.filter(Boolean))));
  const levels = roundLevels(Math.max(0, ...values.filter((value) => value <= SPIKE * usual)) || 0.04);
  const [ceiling, peak] = [levels.at(-1), Math.max(...values)];
  if (peak <= 1.5 * ceiling) {
    const all = peak > ceiling ? roundLevels(peak) : levels;
    return { levels: all, y: linear(0, all.at(-1), bottom, top) };
  }
  const knee = top + SPIKES_SHARE * (bottom - top);
  const highest = roundLevels(peak).at(-1);
  const [below, above] = [linear(0, ceiling, bottom, knee), linear(ceiling, highest, knee, top)];
  return { levels: [...levels, highest], y: (value) => (value > ceiling ? above : below)(value), knee };
}

const median = (values) => values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;

function roundLevels(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = [1, 2, 5, 10].map((n) => n * power).find((each) => 5 * each >= most);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, n) => n * step);
}

// Returns up to `most` evenly spaced periods, each with a label that no other has.
export function timeTicks(periods, most) {
  const times = periods.map((period) => period.time).filter((time) => time != null);
  const span = Math.max(...times) - Math.min(...times);
  const parts =
    span > 400 * DAY ? { month: "short", year: "numeric" }
    : span > 7 * DAY ? undefined
    : { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  const label = ({ time, page }) => (time == null || !span ? `page ${count(page)}` : date(time, parts));
  const length = Math.min(Math.max(most, 2), periods.length);
  return Array.from({ length }, (_, n) => periods[Math.round(((periods.length - 1) * n) / (length - 1))])
    .map((period) => ({ period, label: label(period) }))
    .filter((tick, n, all) => all.findIndex((other) => other.label === tick.label) === n);
}
