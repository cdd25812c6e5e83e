// Lets the operator pick a run of the transcript's words, by pointer or by keyboard.

import { byId, show } from "../shared/dom.js";
import { goToEnd, hold, indexOf, onReset, units } from "./transcript.js";

const MOST_UNITS = 16; // a correction may have no more words

const scroller = byId("transcript");
let anchor = null; // the index of the unit that was picked first
let reach = null; // and that of the other end
let pressed;
let listener;

export const picked = () => (anchor === null ? [] : units.slice(Math.min(anchor, reach), Math.max(anchor, reach) + 1));

// Calls a function whenever the picked words change, with whether they have only been widened or narrowed.
export const onPick = (given) => (listener = given);

// No name runs across a change of speaker.
function canPick(from, to) {
  const run = units.slice(Math.min(from, to), Math.max(from, to) + 1);
  return Boolean(units[from] && units[to]) && run.length <= MOST_UNITS && run.every((unit) => unit.speaker === run[0].speaker);
}

function pick(from, to = from, widened = false) {
  if (from !== null && !canPick(from, to)) return;
  for (const { node } of picked()) node.classList.remove("picked");
  [anchor, reach] = [from, to];
  for (const { node } of picked()) node.classList.add("picked");
  hold(anchor !== null);
  units[reach]?.node.scrollIntoView({ block: "nearest" });
  show("picked", picked().map(({ text, heard }) => (heard ? `${text}, mended from ${heard}` : text)).join(" "));
  listener(widened);
}

export const letGo = () => pick(null);

export function editName() {
  byId("name").focus();
  byId("name").select();
}

// `step` is -1 for the word before, and 1 for the word after.
const widerBy = (step) => (step < 0 ? [Math.max(anchor, reach), Math.min(anchor, reach) - 1] : [Math.min(anchor, reach), Math.max(anchor, reach) + 1]);
export const widen = (step) => anchor !== null && pick(...widerBy(step), true);

// Returns the index of the last unit that is not below the transcript's window.
function lastInView() {
  const { bottom } = scroller.getBoundingClientRect();
  let [low, high] = [0, units.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (units[middle].node.getBoundingClientRect().bottom <= bottom) low = middle;
    else high = middle - 1;
  }
  return low;
}

// The text stands still from the press to the release, so that a click gets the word that was aimed at.
scroller.onpointerdown = (event) => {
  pressed = indexOf(event.target);
  hold(true);
};
// With Shift, the browser would select text as well.
scroller.addEventListener("mousedown", (event) => event.shiftKey && anchor !== null && event.preventDefault());
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(() => hold(anchor !== null)));

scroller.onclick = (event) => {
  const index = indexOf(event.target) ?? pressed;
  const selection = getSelection();
  if (!selection.isCollapsed && scroller.contains(selection.anchorNode)) {
    // The selection may be for copying, so it keeps the focus.
    return pick(indexOf(selection.anchorNode) ?? index ?? null, indexOf(selection.focusNode) ?? index);
  }
  if (index === undefined) return;
  if (event.shiftKey && anchor !== null) pick(anchor, index, true);
  else pick(index);
  editName();
};

scroller.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const types = event.key === "Enter" || /^\S$/u.test(event.key);
  if (event.key === "End") toEnd();
  else if (anchor === null && (step || event.key === "Enter")) pick(lastInView());
  else if (step && event.shiftKey) pick(anchor, reach + step, true);
  else if (step) pick(reach + step);
  if (types && anchor !== null) editName();
  if (step || ["Enter", "End"].includes(event.key)) event.preventDefault();
};

function toEnd() {
  if (anchor !== null) pick(null, null, true);
  goToEnd();
  scroller.focus();
}

byId("to-end").onclick = toEnd;
onReset((opened) => pick(null, null, !opened));
