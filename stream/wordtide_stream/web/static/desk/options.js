// Shows a feed's current options, whoever set them, and sends those that the operator changes.

import { askForFullToken } from "../shared/access.js";
import { byId, html, show } from "../shared/dom.js";
import { entriesOf, feed, isDefault, KAFKA, languageOptions, onFeed, refresh, say, setOptions } from "./feed.js";

const NOTE = "Options hold from the next word until the end of that programme.";
// Each option's label, and its choices or else the keyboard that it needs.
const FIELDS = {
  lang: ["Language", {}],
  glossary: ["Glossary", "text"],
  names: ["Misheard names", { on: "Mend", off: "Keep" }],
  numbers: ["Figures", { false: "As heard", true: "In digits" }],
  fillers: ["Hesitations", { keep: "Keep", drop: "Drop" }],
  profanity: ["Swear words", { keep: "Keep", mask: "Mask" }],
  mask: ["Other words to mask, divided by commas", "text"],
  delay: ["Delay, in words", "numeric"],
  silence: ["Silence, in seconds", "decimal"],
  width: ["Characters a line", "numeric"],
  lines: ["Lines a cue", "numeric"],
  speed: ["Characters a second", "decimal"],
  gap: ["Cue gap, in seconds", "decimal"],
  speakers: ["New speaker’s sign", { dash: "Dash", chevrons: "Chevrons", none: "None" }],
};

const changed = new Set(); // the options that the operator has edited and not yet applied
const boxOf = (name) => byId(`option-${name}`);

function field([name, [label, kind]]) {
  const own = { id: `option-${name}`, name, "aria-describedby": "applied" };
  return html("label", { class: name === "mask" && "wide" }, label, typeof kind === "string"
    ? html("input", { ...own, inputmode: kind, spellcheck: "false" })
    : html("select", own, Object.entries(kind).map(([value, text]) => html("option", { value }, text))));
}

function draw() {
  const { options, kafka } = feed;
  show(boxOf("lang"), !options.lang && html("option", { value: "" }, "Guess it"), languageOptions(options.lang));
  for (const name of Object.keys(FIELDS)) {
    const value = name === "glossary" && isDefault(options.glossary) ? "" : String(options[name] ?? "");
    if (!changed.has(name) && boxOf(name).value !== value) boxOf(name).value = value;
    boxOf(name).classList.toggle("unsaved", changed.has(name));
  }
  // Typing into a list that is hidden would replace its words unseen.
  boxOf("mask").hidden = options.mask === null;
  byId("unlock").hidden = options.mask !== null;
  for (const id of ["option-fields", "apply", "revert"]) byId(id).disabled = kafka;
  show("options-note", kafka ? KAFKA : NOTE);
}

function report(text, error) {
  // The service's reason begins with the name of the option.
  const wrong = Object.keys(FIELDS).find((name) => error?.startsWith(`${name} `));
  for (const name of Object.keys(FIELDS)) boxOf(name).ariaInvalid = name === wrong;
  say("applied", error ? `Nothing was changed: ${error}` : text, Boolean(error));
  draw();
}

async function unlock() {
  if (!(await askForFullToken())) return;
  await refresh();
  boxOf("mask").focus();
}

function discard() {
  changed.clear();
  report("");
}

show("option-fields", Object.entries(FIELDS).map(field));
boxOf("mask").parentElement.after(html("button", { id: "unlock", type: "button", class: "wide", onclick: unlock }, "Show them with the full token"));
onFeed((_, opened) => (opened ? discard() : draw()));
byId("revert").onclick = discard;
byId("options").oninput = ({ target }) => {
  changed.add(target.name);
  report("Not applied yet.");
};
byId("options").onsubmit = async (event) => {
  event.preventDefault();
  if (!changed.size) return report("No option has been changed.");
  const of = feed;
  const typed = [...changed].map((name) => [name, boxOf(name).value]);
  const options = Object.fromEntries(typed.map(([name, value]) => [name, value.trim()]));
  if (options.glossary === "") options.glossary = "default";
  const error = await setOptions(of, options);
  const isEmpty = !error && feed?.lang && !isDefault(feed.options.glossary) && (await entriesOf(feed))?.length === 0;
  if (of.feed !== feed?.feed) return;
  for (const [name, value] of error ? [] : typed) if (boxOf(name).value === value) changed.delete(name);
  report(isEmpty ? `Applied, but the glossary “${feed.options.glossary}” has no names in this language.` : "Applied.", error);
};
