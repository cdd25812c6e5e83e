// Puts the script editor together. The draft and the settings are all its state: the script is made
// from them and from the service's answers for exactly that text, and is drawn in place.

import { byId, copy, html, recall, remember, show } from "../shared/dom.js";
import { onStatus } from "../shared/shell.js";
import { fetchAnswers, forgetAnswers, withAnswers } from "./answers.js";
import { mainPart, optionsOf, showChoices } from "./choices.js";
import { Draft, follow, join, overlap } from "./draft.js";
import { holdsFor, lessonsOf } from "./lessons.js";
import { watchSelection } from "./lookup.js";
import { markAt, showCurrent, showReadingTime, showScript } from "./marks.js";
import { decisionOn, scriptOf, spotsOf } from "./spots.js";
import { showLessons, teach } from "./teaching.js";
import { scrollTogether, showSplice, watchBox } from "./textbox.js";

const PAUSE_MS = 200;
const STARTER_TOPICS = ["business", "general", "health"];

const [box, polite, topicBox] = ["text", "polite", "topic"].map(byId);
const stored = recall("editor") ?? {};
const draft = new Draft(stored.draft);
const alignScript = scrollTogether(box, byId("script"));
let shown = { text: "", spots: [] }; // the script on the page, which lags while an answer is awaited
let lag = null; // the splice from the shown text to the draft's
let current = -1; // the spot that is open
let turn = 0; // changes whenever another spot is opened
let retries = false; // whether a request failed that may yet succeed
let timer, fetching;

const topic = () => topicBox.value.trim();
const save = () => remember("editor", { draft: draft.stored(), polite: polite.checked, topic: topic() });
const inDraft = (place) => (lag ? follow([place], lag)[0] : place);
const spotAt = (place) => shown.spots.findIndex((spot) => place && overlap(spot, place));

// Makes the script from the draft. Teaching needs the polite edits even while polite endings are off.
function compose(answerTo, teaching) {
  const { text, notes } = draft;
  const rewrite = (passage, polite) => (passage.trim() ? answerTo({ text: passage, topic: topic(), polite }) : { edits: [] });
  const plain = rewrite(text, false);
  const edits = { plain: plain.edits, polite: (polite.checked || teaching) && rewrite(text, true).edits };
  const inForce = { ...edits, polite: polite.checked && edits.polite };
  return { text, edits, topic: plain.topic, spots: spotsOf(text, notes, inForce, (passage) => rewrite(passage, true).edits) };
}

// Brings the script up to date, and returns whether it could. One round of requests runs at a time.
async function update({ teaching = false } = {}) {
  clearTimeout(timer);
  for (;;) {
    const { result, missing } = withAnswers((answerTo) => compose(answerTo, teaching));
    showProgress(missing.length > 0);
    if (!missing.length) {
      draw(result);
      return true;
    }
    if (fetching) {
      await fetching;
      continue;
    }
    const asked = draft.text;
    const refusal = await (fetching = fetchAnswers(missing).finally(() => (fetching = null)));
    if (refusal && asked === draft.text) {
      showProblem(refusal);
      return false;
    }
  }
}

function showProgress(busy) {
  byId("script").setAttribute("aria-busy", busy);
  byId("start").hidden = busy || Boolean(draft.text);
  byId("undo").setAttribute("aria-disabled", !draft.past.length);
  byId("redo").setAttribute("aria-disabled", !draft.future.length);
  show("copied");
}

function showProblem(refusal) {
  byId("script").classList.toggle("failed", Boolean(refusal));
  retries = refusal && refusal.reason !== "too_large";
  show("problem", refusal && `The script is not up to date: ${refusal.error}`);
  save();
}

function draw(script) {
  const open = current >= 0 && inDraft(shown.spots[current]);
  [shown, lag] = [script, null];
  current = spotAt(open);
  topicBox.placeholder = shown.topic && !topic() ? `${shown.topic} (guessed)` : "Automatic";
  showScript(shown.text, shown.spots, current);
  if (document.activeElement === box) alignScript();
  showReadingTime(scriptOf(shown.text, shown.spots));
  showLessons(lessonsOf(shown.spots, draft.notes), shown.spots);
  showPanel();
  showProblem(null);
}

function showPanel() {
  byId("panel").classList.toggle("open", current >= 0);
  show("position", current < 0 ? "Edits" : `Edit ${current + 1} of ${shown.spots.length}`);
  showChoices(shown.spots[current], turn, decide);
}

function open(at) {
  if (at === current || at >= shown.spots.length) return;
  [current, turn] = [at, turn + 1];
  showCurrent(at);
  showPanel();
  markAt(at)?.scrollIntoView({ block: "nearest" });
}

function step(by) {
  open((Math.max(current, by < 0 ? 0 : -1) + by + shown.spots.length) % shown.spots.length);
  if (byId("script").contains(document.activeElement)) markAt(current).focus();
}

// A decision on a script that lags is moved to where its place now is. Null restores the service's.
function decide(part, chosen) {
  const spot = shown.spots[current];
  const decision = inDraft(decisionOn(spot, part, chosen));
  const replaced = draft.notes.filter((note) => note.id === spot[part].decision?.id || (decision && rivals(note, decision)));
  if (!decision || !(chosen || replaced.length)) return;
  draft.decide(replaced.map((note) => note.id), chosen && decision);
  update();
}

// Whether a note is an earlier decision on the same word or ending, which a new one replaces.
const rivals = (note, decision) =>
  !note.lasting && overlap(note, decision) && (decision.ending ? note.ending : note.names?.some((name) => decision.names.includes(name)));

function onSplice(splice) {
  lag = lag ? join(lag, splice) : splice;
  showProgress(true);
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE_MS);
}

// Takes one step of "undo" or "redo". If that changes a decision, its spot is opened.
async function travel(direction) {
  const made = draft[direction]();
  if (made && !made.decided) {
    showSplice(box, draft.text, made);
    onSplice(made);
  }
  if (made && (await update()) && made.decided && spotAt(made.decided) >= 0) {
    open(spotAt(made.decided));
    step(0);
  }
}

function onScriptKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !event.target.matches(".mark")) return;
  open(Number(event.target.dataset.at));
  const spot = shown.spots[current];
  const moves = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Home: -current, End: -1 - current };
  const option = /^\d$/.test(event.key) && optionsOf(spot, mainPart(spot))[event.key];
  if (event.key in moves) {
    step(moves[event.key]);
  } else if (event.key === "Enter" || event.key === " ") {
    (byId("choices").querySelector('[aria-pressed="true"]') ?? byId("own")).focus();
  } else if (option) {
    decide(mainPart(spot), { wording: option.wording });
  } else {
    return;
  }
  event.preventDefault();
}

function close() {
  markAt(current)?.focus();
  open(-1);
}

polite.checked = Boolean(stored.polite);
topicBox.value = stored.topic ?? "";
watchBox(box, draft, { onWrite: (text, how) => onSplice(draft.write(text, how)), onTravel: travel });
watchSelection(box, topicBox);
for (const setting of [polite, topicBox]) setting.onchange = () => update();
for (const action of ["focusin", "click"]) {
  byId("script").addEventListener(action, ({ target }) => target.closest(".mark") && open(Number(target.closest(".mark").dataset.at)));
}
box.onfocus = () => getComputedStyle(byId("panel")).position === "fixed" && open(-1); // it would cover the text
byId("script").onkeydown = onScriptKey;
byId("panel").onkeydown = (event) => {
  if (event.key === "Escape" && !event.isComposing) markAt(current)?.focus();
};
byId("previous").onclick = () => shown.spots.length && step(-1);
byId("next").onclick = () => shown.spots.length && step(1);
byId("close").onclick = close;
byId("undo").onclick = () => travel("undo");
byId("redo").onclick = () => travel("redo");
byId("example").onclick = () => {
  box.value = box.placeholder;
  onSplice(draft.write(box.value));
  box.focus();
};
byId("copy").onclick = async () => {
  const ready = (await update()) && shown.text;
  show("copied", ready && (await copy(scriptOf(shown.text, shown.spots))) ? "Copied" : "Not copied");
};
byId("teach").onclick = async () => {
  const lessons = (await update({ teaching: true })) ? lessonsOf(shown.spots, draft.notes) : [];
  if (!lessons.length) return;
  for (const hold of holdsFor(lessons, shown.text, draft.notes, shown.edits)) draft.keep(hold);
  await teach(lessons, topic(), draft, update);
  forgetAnswers();
};
addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save);
onStatus(({ languages }) => {
  byId("ingesting").hidden = Boolean(languages);
  const learned = languages?.ja?.topics?.map((each) => each.topic) ?? [];
  show("topics", [...new Set([...STARTER_TOPICS, ...learned])].map((value) => html("option", { value })));
  if (retries && !fetching) update();
});
update();
