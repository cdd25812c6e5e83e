// Holds what the service last said of the open feed, and what all parts of the desk share.

import { ask, request } from "../shared/access.js";
import { byId, html, show } from "../shared/dom.js";
import { languageName } from "../shared/format.js";

export const KAFKA = "This feed is written over Kafka, so it refuses messages over HTTP. Send its options as headers there.";

export let feed = null; // as GET /v1/feeds/NAME describes it
export let choices = null; // as GET /v1/choices lists them

const listeners = [];
let name = null;
let asked = 0;
let shown = 0; // the number of the latest request whose answer was taken

// Calls a function with each description, and with whether it is that of another feed than before.
export const onFeed = (listener) => listeners.push(listener);

export const route = (rest = "", of = name) => `v1/feeds/${encodeURIComponent(of)}${rest}`;

// Makes a feed the open one, or with null none. Nothing is known of it until the next refresh.
export function open(wanted) {
  [name, feed, shown] = [wanted, null, ++asked];
}

// Returns why the service could not describe the feed, if it could not.
export async function refresh() {
  if (!choices) {
    const answer = await ask("v1/choices");
    if (answer.error) return answer.error;
    choices = answer;
  }
  if (name === null) return;
  // A browser would read these two as steps in the path.
  if (/\/|^\.\.?$/.test(name)) return "A feed’s name cannot hold a slash, or be one or two dots.";
  const number = ++asked;
  const answer = await ask(route());
  if (number < shown || answer.error) return answer.error;
  const opened = !feed;
  [feed, shown] = [answer, number];
  for (const listener of listeners) listener(feed, opened);
}

// Returns the service's reason if it refuses.
export async function setOptions(of, options) {
  const { error } = await ask(route("/options", of.feed), options);
  if (!error) await refresh();
  return error;
}

// Gets a route that does not answer in JSON. Like `ask`, it gives `{ error }` for any failure.
export async function fetchBlob(path) {
  try {
    const response = await request(path);
    return response.ok ? { blob: await response.blob() } : await response.json();
  } catch {
    return { error: "The service did not answer." };
  }
}

export const isDefault = (glossary) => ["", "default"].includes((glossary ?? "").normalize("NFKC").trim().toLowerCase());

// The default glossary holds on every feed, so the desk never writes to it.
export const ownGlossary = ({ feed: feedName, options }) =>
  [options.glossary, feedName, "default feed"].find((each) => !isDefault(each));

// Returns the entries of a feed's glossary, or undefined if the service does not give them.
export const entriesOf = async ({ lang, options: { glossary } }) =>
  (await ask(`v1/glossary?${new URLSearchParams({ lang, glossary })}`)).entries;

export const languageOptions = (also) => [...new Set([...choices.languages, also])].filter(Boolean)
  .map((code) => html("option", { value: code, "data-key": code }, languageName(code)));

// Shows the outcome of an action in a live region.
export function say(id, text, isProblem = false) {
  byId(id).className = isProblem ? "problem" : "note";
  show(id, text && html("bdi", {}, text));
}
