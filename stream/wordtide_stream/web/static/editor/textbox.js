// Turns what happens in the text box into changes of the draft. It writes to the box only for undo
// and redo, and reads nothing while an IME is composing.

const KEYS = /^(insertText|insertLineBreak|deleteContent(Backward|Forward))$/;

// `onWrite` gets the arguments of `Draft.write`, and `onTravel` gets "undo" or "redo".
export function watchBox(box, draft, { onWrite, onTravel }) {
  let from; // where the selection started before the change
  let selected = false;
  let composing = false;

  // A passage that replaces an equal one is still a change, since it brings no decisions.
  function read(by, replaces) {
    if (replaces || box.value !== draft.text) onWrite(box.value, { from, caret: box.selectionEnd, by });
    from = undefined;
  }

  function prepare() {
    from = undefined;
    read(); // an extension may have changed the text without an event
    [from, selected] = [box.selectionStart, box.selectionEnd > box.selectionStart];
  }

  box.value = draft.text;
  box.addEventListener("beforeinput", () => composing || prepare());
  box.addEventListener("change", () => composing || read());
  box.addEventListener("compositionstart", () => {
    prepare();
    composing = true;
  });
  box.addEventListener("compositionend", () => {
    composing = false;
    read("ime");
  });
  box.addEventListener("input", ({ inputType = "" }) => {
    if (composing) return;
    if (inputType.startsWith("history")) { // from the browser's menu, whose history has no decisions
      box.value = draft.text;
      return onTravel(inputType === "historyUndo" ? "undo" : "redo");
    }
    if (inputType === "insertFromDrop") from = box.selectionStart;
    read(KEYS.test(inputType) && !(selected && inputType.startsWith("delete")) ? "key" : undefined, selected && from !== undefined);
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    const hasOwnHistory = event.target.matches("input:not([type=checkbox])");
    if (!(event.ctrlKey || event.metaKey) || event.altKey || composing || hasOwnHistory || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    onTravel(key === "y" || event.shiftKey ? "redo" : "undo");
  });
}

// Shows in the box a splice that the draft has made.
export function showSplice(box, text, { start, oldEnd, newEnd }) {
  box.setRangeText(text.slice(start, newEnd), start, oldEnd, "end");
}

// Keeps two panes scrolled to the same share of their length. Returns a function that brings the
// second into line with the first.
export function scrollTogether(first, second) {
  const range = (pane) => pane.scrollHeight - pane.clientHeight;
  const placed = new Map(); // where each pane was last put, so that its scroll event is not passed back
  function align(pane, other) {
    if (!range(pane)) return;
    other.scrollTop = (range(other) * pane.scrollTop) / range(pane);
    placed.set(other, other.scrollTop).delete(pane);
  }
  for (const [pane, other] of [[first, second], [second, first]]) {
    pane.addEventListener("scroll", () => pane.scrollTop !== placed.get(pane) && align(pane, other));
  }
  return () => align(first, second);
}
