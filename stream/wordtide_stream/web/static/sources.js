// Where pages come from, and why a word has its case.

import { request } from "./access.js";
import { byId, count, counted, empty, html, percent, show } from "./dom.js";

const ROWS = 10;
const REASONS = {
  taught: "was taught",
  sentence_start: "starts a sentence",
  learned: "was learned",
  guessed: "was guessed from its form and its neighbours",
};

const get = (route, options) => request(route, options)
  .then((response) => response.json())
  .catch(() => ({ error: "The service did not answer." }));

const row = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));

export async function showSources() {
  const order = byId("order").value;
  const { sources, total, error } = await get(`v1/sources?limit=${ROWS}&order=${order}`);
  if (error || order !== byId("order").value) return;
  if (!total) return show("sources", empty("No page has named a source or a URL yet."));
  show("sources",
    html("table", {},
      html("thead", {}, row("th", ["Source", "Pages", "Share", "Disagrees", "Standing"])),
      html("tbody", {}, ...sources.map((each) => row("td", [
        html("bdi", {}, each.source), count(each.pages), percent(each.share), percent(each.disagreement),
        html("span", { class: each.standing }, each.standing),
      ])))),
    html("p", { class: "note" }, `${counted(total, "source")} in all languages. To block one: wordtide sources block NAME`));
}

// Explains the word that starts at an offset, unless `wanted` says that another is wanted by then.
export async function showWhy({ text, lang }, start, wanted) {
  const body = JSON.stringify({ text, lang });
  const { words, error } = await get("v1/explain", { method: "POST", headers: { "Content-Type": "application/json" }, body });
  if (!wanted()) return;
  const word = words?.find((each) => each.start === start);
  if (!word) return show("why", error ?? "This word has no case.");
  const from = (sources) => sources.map((name) => name || "pages with no source").join(", ");
  show("why",
    html("p", {}, html("b", { lang }, word.word), ` ${REASONS[word.reason]}. The model is ${percent(word.confidence)} sure.`),
    word.spellings.length && html("table", {},
      html("thead", {}, row("th", ["Seen as", "Faded count", "Last from"])),
      html("tbody", {}, ...word.spellings.map(({ spelling, uses, sources }) =>
        row("td", [html("bdi", { lang }, spelling), uses.toFixed(1), html("bdi", {}, from(sources) || "–")])))));
}

byId("order").addEventListener("change", showSources);
