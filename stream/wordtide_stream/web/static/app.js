// Polls the service, and shows its health and the chosen language.

import { ago, byId, count, fact, html, languageName, percent, show } from "./dom.js";
import { showLanguage } from "./panels.js";
import { truecaseIn } from "./tryit.js";

const POLL_MS = 2000;
const PATIENCE_MS = 10_000;

let status = null;
let chosen = location.hash.slice(1);

async function poll() {
  const fresh = await fetch("v1/status", { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  // A hidden tab is given no frames, and so asks for nothing.
  setTimeout(() => requestAnimationFrame(poll), POLL_MS);
  if (!fresh) return showState("down", status ? "No answer: these figures are old" : "No answer from the service");
  status = fresh;
  render();
}

function showState(style, text) {
  byId("state").className = style;
  show("state", text);
}

function render() {
  const { health, languages, now } = status;
  const codes = Object.keys(languages ?? {});
  const busiest = codes.toSorted((a, b) => languages[b].watched - languages[a].watched)[0];
  const lang = codes.includes(chosen) ? chosen : busiest;
  if (languages?.[lang]?.watched) chosen = lang; // and stays, even if another overtakes it

  if (health.ready) showState("up", "Live");
  else showState("waiting", `Waiting for ${health.waiting_for.join(", ")}`);
  showTabs(codes, lang);
  showHealth(health, languages?.[lang]);
  byId("figures").hidden = !lang;
  byId("nothing").hidden = Boolean(lang);
  byId("try").hidden = !languages;
  if (lang) {
    showLanguage(lang, languages[lang], now);
    truecaseIn(languages[lang].kind === "capitalizer" ? lang : null);
  } else if (languages) {
    show("nothing", html("h2", {}, "No pages yet"),
      "Post one to ", html("code", {}, "/v1/pages"), ", or send files with ", html("code", {}, "wordtide feed"), ".");
  } else {
    show("nothing", html("h2", {}, "This process only ingests"), "It holds no models. Open a replica's page to see them.");
  }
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
poll();
