// Finds the names in a pasted text, and edits a glossary. Nothing reaches the service's glossary
// until it is saved, and the pasted text never does.

import { ask } from "../shared/access.js";
import { byId, empty, html, recall, remember, show } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { feed, isDefault, KAFKA, languageOptions, onFeed, ownGlossary, say, setOptions } from "./feed.js";

const MOST_ROWS = 200;

const [langBox, glossaryBox, pasted] = ["briefing-lang", "glossary", "pasted"].map(byId);
let saved = []; // the glossary's entries
// The unsaved rows. Each has a `key`, a `spelling` and what it is `heard` as. One that changes an
// entry has that as `was`, and may be `removed`. A search does not hide one that was `touched`.
let draft = [];
let edition = 0; // a part of each row's key, so that discarding also replaces what was typed
let saving = false;
let loads = 0;

const folded = (text) => text.trim().replace(/\s+/g, " ").replaceAll("’", "'").toLowerCase();
const mishearings = (heard) => heard.split(/[;,、]/).map((each) => each.trim()).filter(Boolean);
const rowOf = (entry) => ({ key: `saved ${entry.spelling}`, spelling: entry.spelling, heard: entry.heard_as.join("; "), uses: entry.uses, was: entry });
const newRow = (spelling, uses) => ({ key: `new ${Math.random()}`, spelling, heard: "", uses });

function rows() {
  const changed = new Map(draft.map((row) => [row.key, row]));
  return [...draft.filter((row) => !row.was), ...saved.map(rowOf).map((row) => changed.get(row.key) ?? row)];
}

function edit(row, changes) {
  if (!draft.includes(row)) draft.push(row);
  Object.assign(row, changes, { problem: null, touched: true });
  drafted();
}

function drafted() {
  remember(`desk-draft ${feed.feed}`, draft);
  say("saved", draft.length ? `${counted(draft.length, "change")} not saved yet.` : "");
  draw();
}

function drawRow(row) {
  const { key, spelling, heard, removed, problem } = row;
  const box = (field, label, placeholder, changes) => html("input", {
    class: field, value: row[field], "aria-label": label, placeholder, spellcheck: "false", readonly: removed || saving,
    oninput: (event) => edit(row, { [field]: event.currentTarget.value, ...changes }),
  });
  return html("li", { "data-key": `${edition} ${key}`, class: removed ? "removed" : draft.includes(row) && "unsaved" },
    box("spelling", "Name", "Name", { uses: 0 }), // a name that was typed counts as taught by hand
    box("heard", `What ${spelling} is heard as, divided by semicolons`, "Heard as"),
    html("button", { type: "button", "aria-label": `${removed ? "Keep" : "Remove"} ${spelling || heard}`, onclick: () => saving || edit(row, { removed: !removed }) }, removed ? "↩" : "✕"),
    problem && html("p", { class: "problem" }, problem));
}

function draw() {
  const wanted = folded(byId("search").value);
  const found = rows().filter((row) => row.touched || folded(`${row.spelling} ${row.heard}`).includes(wanted));
  show("entries", found.length ? html("ul", {}, found.slice(0, MOST_ROWS).map(drawRow))
    : empty(wanted ? "No name matches." : "This glossary is empty. Find names above, or add one."),
  found.length > MOST_ROWS && empty(`Search to see the other ${counted(found.length - MOST_ROWS, "name")}.`));
}

async function load() {
  const own = ++loads;
  if (!langBox.value) return;
  const { entries, glossaries, error } = await ask(`v1/glossary?${new URLSearchParams({ lang: langBox.value, glossary: glossaryBox.value })}`);
  if (own !== loads || !feed) return;
  if (error) return say("saved", error, true);
  saved = entries;
  show("glossaries", glossaries.filter((name) => !isDefault(name)).map((value) => html("option", { value })));
  draw();
}

async function find() {
  const of = feed.feed;
  say("found", "Looking for names…");
  const { names, error, reason } = await ask("v1/briefing", { text: pasted.value, lang: langBox.value });
  if (of !== feed?.feed) return;
  if (error) return say("found", reason === "no_model" ? "Names cannot be found in this language. Add them by hand, with what each is heard as." : error, true);
  const listed = new Set(rows().map((row) => folded(row.spelling)));
  const all = Object.entries(names);
  const fresh = all.filter(([name]) => !listed.has(folded(name)));
  draft.unshift(...fresh.map(([name, uses]) => newRow(name, uses)));
  say("found", `Found ${counted(all.length, "name")}. Add any that are missing, such as those that are also everyday words.`);
  drafted();
}

// Returns the feedback messages that make a row's change, with the removals last.
function lessonsOf({ spelling, heard, uses, was, removed }) {
  if (removed || !(spelling + heard).trim()) return was ? [{ spelling: was.spelling, remove: true }] : [];
  const heard_as = was?.heard_as.join("; ") === heard ? was.heard_as : mishearings(heard);
  const lesson = { spelling, heard_as, uses };
  if (was && folded(was.spelling) !== folded(spelling)) return [lesson, { spelling: was.spelling, remove: true }];
  const dropped = was?.heard_as.filter((each) => !heard_as.includes(each)) ?? [];
  // The service takes "core vex" and "corevex" for the same words, so the new ones are taught again.
  return dropped.length ? [lesson, { spelling, heard_as: dropped, remove: true }, lesson] : [lesson];
}

// Returns the service's refusal, if there is one.
async function saveRow(row, where) {
  for (const lesson of lessonsOf(row)) {
    const answer = await ask("v1/feedback", { ...where, ...lesson });
    if (answer.error) return answer;
  }
}

async function save() {
  const [of, own, lang, glossary] = [feed, draft, langBox.value, glossaryBox.value.trim()];
  if (isDefault(glossary)) return say("saved", "Give the glossary a name of its own. The default one holds on every feed.", true);
  const total = own.length;
  let error = null;
  // Removals go first, so that a name can be removed and added again.
  for (const [n, row] of own.toSorted((a, b) => !a.removed - !b.removed).entries()) {
    say("saved", `Saving ${n + 1} of ${total}…`);
    const refusal = await saveRow(row, { lang, glossary });
    if (!refusal) own.splice(own.indexOf(row), 1);
    else if (refusal.reason === "malformed") row.problem = refusal.error;
    else if ((error = refusal.error)) break;
  }
  remember(`desk-draft ${of.feed}`, own);
  const inUse = folded(of.options.glossary ?? "") === folded(glossary);
  if (!of.kafka) error ??= await setOptions(of, { glossary, ...(!of.options.lang && { lang }) });
  else if (!inUse) error ??= `The glossary is saved, but not in use. ${KAFKA}`;
  if (own.length) error ??= `${counted(own.length, "name")} could not be saved. The feed uses the rest.`;
  if (own !== draft) return; // another feed is open by now
  await load();
  say("saved", error ?? `Saved. This feed uses “${glossary}”, which has ${counted(saved.length, "name")}.`, Boolean(error));
}

onFeed((fresh, opened) => {
  if (opened) {
    [saved, draft, pasted.value, byId("search").value] = [[], recall(`desk-draft ${fresh.feed}`) ?? [], "", ""];
    edition += 1;
    say("found", "");
    drafted();
  }
  // A glossary holds in one language, and a list of names does not tell which, so the operator must.
  show(langBox, html("option", { value: "", disabled: true }, "Choose a language"), languageOptions(fresh.lang));
  langBox.hidden = Boolean(fresh.options.lang);
  if (opened || fresh.options.lang) langBox.value = fresh.lang ?? "";
  // The box follows the feed's own glossary until the operator types in it.
  if (opened || (glossaryBox.value === glossaryBox.defaultValue && !draft.length)) {
    glossaryBox.value = glossaryBox.defaultValue = ownGlossary(fresh);
  }
  if (opened || !(saving || byId("briefing").hidden)) load();
});

byId("tab-briefing").addEventListener("focus", load);
glossaryBox.onchange = langBox.onchange = () => {
  draft = draft.filter((row) => !row.was); // those rows were another glossary's
  drafted();
  load();
};
byId("search").oninput = draw;
byId("finding").onsubmit = (event) => {
  event.preventDefault();
  if (!saving) find();
};
byId("teaching").onsubmit = async (event) => {
  event.preventDefault();
  if (saving || !langBox.reportValidity()) return;
  saving = true;
  draw();
  await save();
  saving = false;
  draw();
};
byId("add").onclick = () => {
  if (saving) return;
  draft.unshift({ ...newRow("", 0), touched: true });
  drafted();
  byId("entries").querySelector("input").focus();
};
byId("discard").onclick = () => {
  if (saving) return;
  [draft, edition] = [[], edition + 1];
  drafted();
};
