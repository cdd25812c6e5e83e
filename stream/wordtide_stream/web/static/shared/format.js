// Writes numbers, times and languages for people to read.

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
