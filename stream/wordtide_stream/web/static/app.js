// Polls the service, and shows its health and the chosen language.

import { request } from "./access.js";
import { ago, byId, count, fact, html, languageName, percent, show } from "./dom.js";
import { showLanguage } from "./panels.js";
import { showSources } from "./sources.js";
import { askAgain, truecaseIn } from "./tryit.js";

const POLL_MS = 2000;
const PATIENCE_MS = 10_000;
const STATES = {
  ok: ["up", "Live"],
  degraded: ["waiting", "Degraded"],
  compiling: ["waiting", "Compiling"],
  unready: ["down", "Waiting for"],
};
const SAMPLES = {
  en: "Shares in QuorVex rose after QuorVex opened a plant in Lisbon.",
  de: "Die Firma QuorVex hat am Montag ein neues Werk in Leipzig eröffnet.",
  ja: "当該会社は、新たな工場を建設すると発表した。",
  pt: "As ações da QuorVex subiram depois que a QuorVex abriu uma fábrica em Lisboa.",
};

let status = null;
let silent = false;
let heardAt = null;
let chosen = location.hash.slice(1);

async function poll() {
  const fresh = await request("v1/status", { patience: PATIENCE_MS })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  // A hidden tab is given no frames, and so asks for nothing.
  setTimeout(() => requestAnimationFrame(poll), POLL_MS);
  if (!fresh) return showSilence();
  const changed = silent || fresh.health.position !== status?.health.position;
  [status, silent, heardAt] = [fresh, false, new Date()];
  render();
  if (changed) askAgain();
  if (changed && status.languages) showSources();
}

function showSilence() {
  silent = true;
  showState("down", status ? "No answer: these figures are old" : "No answer from the service",
    [`The service does not answer.${status ? ` The figures below are from ${heardAt.toLocaleTimeString()}.` : ""}`]);
}

function showState(style, text, reasons) {
  byId("state").className = style;
  show("state", text);
  byId("trouble").hidden = !reasons.length;
  show("trouble", ...reasons.map((reason) => html("p", {}, reason)));
}

// Among the languages that have had pages, or else among all: the reader's, English, or the busiest.
function likeliest(languages) {
  const codes = Object.keys(languages).toSorted((a, b) => languages[b].watched - languages[a].watched);
  const watched = codes.filter((code) => languages[code].watched);
  const among = watched.length ? watched : codes;
  const wanted = [...navigator.languages, "en"].map((tag) => tag.split("-")[0].toLowerCase());
  return wanted.find((code) => among.includes(code)) ?? among[0];
}

function render() {
  const { health, languages, now } = status;
  const codes = Object.keys(languages ?? {});
  const lang = codes.includes(chosen) ? chosen : likeliest(languages ?? {});
  const watched = Boolean(languages?.[lang]?.watched);
  if (watched) chosen = lang; // and stays, even if another overtakes it

  const [style, text] = STATES[health.status];
  showState(style, health.status === "unready" ? `${text} ${health.waiting_for.join(", ")}` : text,
    health.reasons.map(({ part, detail }) => `${part}: ${detail}`));
  showTabs(codes, lang);
  showHealth(health, languages?.[lang]);
  byId("figures").hidden = !watched;
  byId("nothing").hidden = watched;
  byId("try").hidden = byId("sources-card").hidden = !languages;
  truecaseIn(languages?.[lang]?.kind === "capitalizer" ? lang : null);
  if (watched) showLanguage(lang, languages[lang], now);
  else if (languages) showHowToSend(lang);
  else show("nothing", html("h2", {}, "This process only ingests"), "It holds no models. Open a replica's page to see them.");
}

function showHowToSend(lang) {
  const page = JSON.stringify({ text: SAMPLES[lang] ?? SAMPLES.en });
  show("nothing", html("h2", {}, `No pages yet${lang ? ` in ${languageName(lang)}` : ""}`),
    html("p", {}, "The figures start with the first page. Send one:"),
    html("pre", {}, html("code", {}, `curl -d '${page}' ${new URL("v1/pages", location.href)}`)),
    html("p", { class: "note" }, "If the service has a token, add -H \"Authorization: Bearer TOKEN\". With Kafka, wordtide feed sends whole files."));
}

function showTabs(codes, lang) {
  show("languages", ...codes.map((code) =>
    html("label", {}, html("input", { type: "radio", name: "language", value: code }), languageName(code))));
  for (const tab of byId("languages").querySelectorAll("input")) tab.checked = tab.value === lang;
}

function showHealth(health, figures) {
  const listed = (counts) =>
    Object.entries(counts)
      .filter(([, n]) => n)
      .map(([name, n]) => `${name.replaceAll("_", " ")} ${count(n)}`)
      .join(", ") || "none";
  show("health",
    fact("Log position", count(health.position)),
    fact("Records waiting", listed(health.lag)),
    fact("Last snapshot", ago(health.snapshot_age_seconds)),
    fact("Rejected", listed(health.rejections)),
    fact("Skipped", listed(health.skipped)),
    ...(figures ? [
      fact("Model entries", count(figures.size)),
      fact("Evictions", count(figures.evictions)),
      fact("Confidence in requests", percent(figures.requests.confidence)),
    ] : []));
}

byId("languages").addEventListener("change", ({ target }) => {
  chosen = target.value;
  history.replaceState(null, "", `#${chosen}`);
  render();
});
addEventListener("hashchange", () => {
  chosen = location.hash.slice(1);
  if (status) render();
});
poll();
