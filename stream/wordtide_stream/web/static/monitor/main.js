// Shows each status of the service: its health, and the chosen language.

import { byId, fact, html, show } from "../shared/dom.js";
import { ago, count, languageName, percent } from "../shared/format.js";
import { onStatus } from "../shared/shell.js";
import { explainIn, refreshExplanation } from "./explain.js";
import { showFigures } from "./figures.js";
import { showOutput } from "./output.js";
import { steadily } from "./parts.js";
import { refreshSources } from "./sources.js";
import { STARTERS, showStart } from "./start.js";
import { showTrends } from "./trends.js";

const tabs = new Set(); // in the order in which they came, so that a new one moves no other
let status = null;
let lang = linked(); // once it is set, only the reader changes it

function linked() {
  return location.hash.toLowerCase().match(/^#([a-z]{2,3})(?:[-_]|$)/)?.[1];
}

const isUsed = (code) => Boolean(status.languages[code]?.learned || status.health.examples[code]);

// Among the languages in use, or else among those with a starter: the reader's, English, or the busiest.
function likeliest() {
  const { languages } = status;
  const used = Object.keys(languages).filter(isUsed).toSorted((a, b) => languages[b].learned - languages[a].learned);
  const among = used.length ? used : STARTERS;
  const wanted = [...navigator.languages, "en"].map((tag) => tag.split("-")[0].toLowerCase());
  return wanted.find((code) => among.includes(code)) ?? among[0];
}

function render() {
  const { health, languages, now } = status;
  byId("ingests").hidden = Boolean(languages);
  byId("replica").hidden = !languages;
  if (!languages) return showHealth(health);

  lang ??= likeliest();
  const figures = languages[lang];
  showTabs();
  showHealth(health, figures);
  showOutput(lang, health);
  explainIn(lang);
  byId("figures").hidden = !figures?.watched;
  byId("nothing").hidden = Boolean(figures?.watched);
  if (!figures?.watched) return showStart(lang, status);
  showFigures(figures, now);
  showTrends(lang, figures);
}

function showTabs() {
  for (const code of [...Object.keys(status.languages), lang]) tabs.add(code);
  show("languages", [...tabs].map((code) =>
    html("label", { "data-key": code, class: isUsed(code) && "used", title: isUsed(code) && "In use" },
      html("input", { type: "radio", name: "language", value: code, checked: code === lang }), languageName(code))));
}

function showHealth(health, figures) {
  const listed = (counts) =>
    Object.entries(counts)
      .filter(([, n]) => n)
      .map(([name, n]) => `${name.replaceAll("_", " ")} ${count(n)}`)
      .join(", ") || "none";
  const noted = (name, value, note) => fact(name, [value, html("p", { class: "note" }, note)]);
  show("health",
    noted("Records waiting", listed(health.lag), "Not yet learned. Lower is better."),
    noted("Rejected", listed(health.rejections), "Bad messages. Lower is better."),
    noted("Skipped", listed(health.skipped), "Pages left out. Some are normal."),
    figures && [
      noted("Last snapshot", ago(health.snapshot_age_seconds), "When it last saved. Newer is better."),
      noted("Log position", count(health.position), "Records learned. Replicas should agree."),
      noted("Model entries", count(figures.size), "In this language. It grows up to a cap."),
      noted("Evictions", count(figures.evictions), "Entries dropped. Some are normal."),
      noted("Confidence in requests", percent(figures.requests.confidence), "How sure its answers were. Higher is better."),
    ]);
}

function choose(code) {
  lang = code ?? lang;
  if (status) render();
}

byId("languages").addEventListener("change", ({ target }) => {
  history.replaceState(null, "", `#${target.value}`);
  choose(target.value);
});
addEventListener("hashchange", () => choose(linked()));
onStatus((fresh, changed) => {
  status = fresh;
  steadily(render);
  if (!changed || !status.languages) return;
  refreshSources();
  refreshExplanation();
});
