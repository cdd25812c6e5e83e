// Draws the script, with each spot marked in its place. The marks are one tab stop.

import { byId, html, show } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { piecesOf, say } from "./spots.js";

const PER_MINUTE = 300; // characters
const UNBROKEN = 12; // characters in a mark that is kept on one line
const KINDS = { changed: "Changed", suggested: "Suggested", stiff: "Stiff, no wording", kept: "Kept as written" };

const isDecided = ({ word, ending }) => Boolean(word?.decision || ending?.decision);

// Returns what is offered at a spot and has been neither made nor turned down.
function suggestion(spot) {
  const open = (choice) => choice && !choice.decision && !choice.wording && choice.edit.wordings[0];
  if (open(spot.word)) return say(spot, open(spot.word));
  return open(spot.ending) && say(spot, null, open(spot.ending));
}

export function kindOf(spot) {
  if (suggestion(spot)) return "suggested";
  if (spot.word && !spot.word.decision && !spot.word.edit.wordings.length) return "stiff";
  return spot.said === spot.before ? "kept" : "changed";
}

function mark(spot, at, current) {
  const { said, before } = spot;
  const [kind, offered] = [kindOf(spot), suggestion(spot)];
  const above = offered ? `${offered.replace(/[。、]$/, "")}？` : said !== before && before;
  const isShort = Math.max(said.length, (above || "").length) <= UNBROKEN;
  return html("span", {
    class: ["mark", kind, isDecided(spot) && "decided", said !== before && "differs", isShort && "whole"].filter(Boolean).join(" "),
    role: "button",
    tabindex: at === Math.max(current, 0) ? 0 : -1,
    "aria-current": at === current ? "true" : null,
    "aria-label": said || before,
    "aria-description": [KINDS[kind], above].filter(Boolean).join(": "),
    "data-at": at,
  }, html("ruby", {}, html("span", {}, said), above && html("rt", {}, above.replace(/\s/g, ""))));
}

// Each line is a block of its own, so that a change lays out only that line.
export function showScript(text, spots, current) {
  const lines = [[]];
  for (const [at, piece] of piecesOf(text, spots).entries()) {
    const [first, ...rest] = piece.split?.("\n") ?? [mark(piece, (at - 1) / 2, current)];
    lines.at(-1).push(first);
    for (const line of rest) lines.push([line]);
  }
  show("script", text && lines.map((line) => html("p", {}, line)));
  const kinds = Object.groupBy(spots, kindOf);
  show("legend", Object.entries(KINDS).map(([kind, name]) =>
    html("li", {}, html("span", { class: `mark ${kind}` }, html("span", {}, name)), html("b", {}, String(kinds[kind]?.length ?? 0)))));
}

export const markAt = (at) => byId("script").querySelector(`[data-at="${at}"]`);

// Moving between marks is frequent, and needs no new drawing of a long script.
export function showCurrent(current) {
  const [old, stop] = [byId("script").querySelector('[tabindex="0"]'), markAt(Math.max(current, 0))];
  old?.removeAttribute("aria-current");
  old?.setAttribute("tabindex", -1);
  stop?.setAttribute("tabindex", 0);
  if (current >= 0) stop.setAttribute("aria-current", "true");
}

export function showReadingTime(script) {
  const characters = [...script.replace(/\s/g, "")].length;
  const seconds = Math.ceil((60 * characters) / PER_MINUTE);
  const time = [seconds >= 60 && `${Math.floor(seconds / 60)} min`, seconds % 60 && `${seconds % 60} s`].filter(Boolean).join(" ");
  show("time", characters && [html("b", {}, `About ${time}`), ` for ${counted(characters, "character")}, at the ${PER_MINUTE} a minute that is usual on air`]);
}
