// Sends corrections and refusals, and lists those that are in force.

import { ask } from "../shared/access.js";
import { byId, empty, html, show } from "../shared/dom.js";
import { entriesOf, feed, isDefault, onFeed, ownGlossary, refresh, route, say, setOptions } from "./feed.js";
import { editName, letGo, onPick, picked, widen } from "./picking.js";
import { unmarked, wordingOf } from "./words.js";

const MOST_LISTED = 200;
const HINT = "Click a word to correct it, or a mended name to refuse it.";
const AIRED = "Words already aired are unchanged.";
const NAMES_OFF = "Mending is off in this feed’s options, so no correction applies until it is on.";

const [form, heardBox, nameBox] = ["correcting", "heard", "name"].map(byId);
let wording = null; // of the picked words
let typed = false; // whether the operator has changed the name

function advice(units) {
  if (!units.length) return HINT;
  if (wording.heard.includes("*")) return "These words are masked. Type what the recogniser wrote.";
  return feed.options.names === "off" ? NAMES_OFF : "If the name was heard as more words, add them.";
}

onPick((widened) => {
  const units = picked();
  typed &&= widened;
  wording = units.length ? wordingOf(units, feed.lang) : null;
  if (wording || !typed) heardBox.value = wording?.heard ?? "";
  if (!typed) nameBox.value = wording?.aired ?? "";
  for (const id of ["before", "after"]) byId(id).disabled = !units.length;
  byId("refuse").disabled = !(units.length === 1 && units[0].heard);
  say("outcome", advice(units));
});

// Where the service takes no corrections, as in Japanese, an entry in the feed's glossary does the
// same. An entry of the heard words themselves stands for a refusal.
async function teach(of, { heard, name, refuse }) {
  const glossary = ownGlossary(of);
  const error = glossary !== of.options.glossary && (await setOptions(of, { glossary }));
  if (error) return { error };
  const entry = { lang: of.lang, glossary, spelling: refuse ? heard : name, heard_as: [heard] };
  return { ...(await ask("v1/feedback", entry)), glossary };
}

// Returns the service's last answer.
async function post(of, correction, inGlossary) {
  let answer;
  for (const heard of new Set([unmarked(correction.heard), correction.heard])) {
    const each = { ...correction, heard };
    answer = await (inGlossary ? teach(of, each) : ask(route("/corrections", of.feed), { ...each, lang: of.lang }));
    if (answer.error) break;
  }
  return answer;
}

// Returns a sentence that says what now holds, or else shows why the service refused.
async function send(correction, inGlossary) {
  const { heard, name, refuse } = correction;
  const of = feed;
  if (!of.lang) return say("outcome", "This feed has no language yet. Choose one under Options.", true);
  if (heard.includes("*")) return say("outcome", "Type the words that the asterisks stand for.", true);
  const { error, glossary } = await post(of, correction, inGlossary);
  if (of.feed !== feed?.feed) return;
  if (error) return say("outcome", error, true);
  const rule = refuse ? `“${heard}” stays as heard` : `“${heard}” is written “${name}”`;
  const where = glossary ? `, on feeds with the glossary “${glossary}”` : "";
  refresh();
  return `From now on, ${rule}${where}. ${of.options.names === "off" ? NAMES_OFF : AIRED}`;
}

async function submit(refusing) {
  const units = picked();
  const [heard, given] = [heardBox.value.trim(), nameBox.value.trim()];
  const name = heard === wording?.heard ? wording.trim(given) : given;
  const aired = wording?.aired ?? name;
  // A stray Enter on a sentence's first word would otherwise give it a capital everywhere.
  if (!refusing && !typed && heard === wording?.heard) return say("outcome", "That is what went on air. Type what it should be.", true);
  // A correction cannot take capitals away, but a glossary can.
  const lowers = !refusing && name === heard && aired !== name && aired.toLowerCase() === name;
  const refuse = refusing || (name === heard && !lowers);
  const outcome = await send({ heard, name: refuse ? aired : name, refuse }, lowers || feed.corrections === null);
  if (!outcome) return;
  for (const { node } of units) node.classList.add("corrected");
  if (heardBox.value.trim() === heard) finish(); // or the operator has gone on to another word
  say("outcome", outcome);
}

function finish() {
  const hadFocus = form.contains(document.activeElement);
  letGo();
  if (hadFocus) byId("transcript").focus({ preventScroll: true });
}

function change({ heard, name }) {
  letGo();
  [heardBox.value, nameBox.value] = [heard, name];
  say("outcome", "The new spelling replaces the earlier one.");
  editName();
}

// Turns a correction into a refusal, or a refusal into a correction.
async function reverse(correction) {
  const outcome = await send({ ...correction, refuse: !correction.refuse }, feed.corrections === null);
  if (outcome) say("outcome", outcome);
}

function row(correction) {
  const { heard, name, refuse } = correction;
  const action = refuse ? "Restore" : "Withdraw";
  const hasNoName = refuse && name === heard;
  // The row moves to the top, so the second of a double click would meet another.
  const onclick = (event) => hasNoName || event.detail > 1 || reverse(correction);
  return html("li", { "data-key": heard },
    html("span", {}, html("bdi", { class: "heard" }, heard),
      refuse ? " stays as heard" : [" → ", html("b", {}, html("bdi", {}, name))]),
    html("button", { "aria-label": `Change the correction of ${heard}`, onclick: () => change(correction) }, "Change"),
    html("button", { "aria-label": `${action} the correction of ${heard}`, "aria-disabled": hasNoName, onclick }, action));
}

async function glossaryCorrections(of) {
  if (!of.lang || isDefault(of.options.glossary)) return [];
  return (await entriesOf(of))?.flatMap(({ spelling, heard_as }) => heard_as.map((heard) => ({ heard, name: spelling, refuse: heard === spelling })));
}

onFeed(async (fresh) => {
  const corrections = fresh.corrections ?? (await glossaryCorrections(fresh));
  if (fresh !== feed || !corrections) return;
  const twins = new Set(corrections.map(({ heard }) => heard !== unmarked(heard) && unmarked(heard)));
  const listed = corrections.filter(({ heard }) => !twins.has(heard));
  show("corrections", listed.length ? html("ul", { class: "pairs" }, listed.slice(-MOST_LISTED).reverse().map(row))
    : empty("None. A correction holds on this feed from its next word."));
});

form.onsubmit = (event) => {
  event.preventDefault();
  submit(false);
};
nameBox.oninput = () => (typed = true);
byId("refuse").onclick = () => submit(true);
for (const [id, step] of [["before", -1], ["after", 1]]) {
  byId(id).onclick = (event) => {
    widen(step);
    if (event.detail) editName(); // it was a pointer's click, and the hands go back to the keyboard
  };
}
byId("text").addEventListener("click", ({ target }) =>
  target.matches(".provisional") && say("outcome", "Grey words may still change. Pick them once they have settled."));
byId("cancel").onclick = finish;
byId("programme").addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && finish());
