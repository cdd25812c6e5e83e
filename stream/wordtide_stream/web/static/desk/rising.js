// Shows the names that a recogniser should expect, and copies them in its own form.

import { byId, copy, empty, html, show } from "../shared/dom.js";
import { onStatus } from "../shared/shell.js";
import { choices, feed, fetchBlob, onFeed, say } from "./feed.js";

const MOST_SHOWN = 16;
const REFRESH_MS = 10_000; // ranking all of a language's names is too much work for every poll

const [which, recogniser] = [byId("which-names"), byId("recogniser")];
let loaded = { query: null, at: 0 };
let stale = false;

function queryOf({ lang, options: { glossary } }) {
  const chosen = which.value === "rising" ? { rising: true } : glossary && { glossary };
  return `v1/names?${new URLSearchParams({ ...(lang && { lang }), ...chosen })}`;
}

async function load() {
  const query = queryOf(feed);
  if (query === loaded.query && !(stale && Date.now() > loaded.at + REFRESH_MS && !byId("names").hidden)) return;
  const own = (loaded = { query, at: Date.now() });
  const learns = feed.corrections !== null || !feed.lang;
  stale = false;
  const { blob, error } = await fetchBlob(query);
  const names = ((await blob?.text()) ?? "").split("\n").filter(Boolean);
  if (own !== loaded) return;
  stale ||= Boolean(error);
  const none = learns ? "None yet. Names come from the pages that the service learns." : "Names are not learned from pages in this language.";
  show("rising", names.length ? html("ul", { class: "chips" },
    names.slice(0, MOST_SHOWN).map((name) => html("li", { "data-key": name }, html("bdi", {}, name))),
    names.length > MOST_SHOWN && html("li", { class: "more" }, "and more")) : empty(error ?? none));
  byId("copy-names").disabled = !names.length;
}

onStatus((_, changed) => (stale ||= changed));
onFeed(() => {
  show(recogniser, html("option", { value: "" }, "One a line"),
    choices.recognisers.map((name) => html("option", { value: name }, `For ${name}`)));
  load();
});
which.onchange = load;
byId("copy-names").onclick = async () => {
  say("names-copied", "");
  const { blob, error } = await fetchBlob(`${queryOf(feed)}&for=${encodeURIComponent(recogniser.value)}`);
  const problem = error ?? (!(await copy(await blob.text())) && "The browser refused to copy.");
  say("names-copied", problem || "Copied.", Boolean(problem));
};
