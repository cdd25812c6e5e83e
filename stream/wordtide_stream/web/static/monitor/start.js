// Stands in for the figures of a language that has had no page through the service, and offers one.

import { linkQuery } from "../shared/access.js";
import { html, show } from "../shared/dom.js";
import { counted, languageName } from "../shared/format.js";
import { command, quoted } from "./parts.js";

// These are model-written.
const SAMPLES = {
  de: "Die Firma QuorVex hat am Montag ein neues Werk in Leipzig eröffnet.",
  en: "Shares in QuorVex rose after QuorVex opened a plant in Lisbon.",
  es: "Las acciones de QuorVex subieron después de que QuorVex abriera una fábrica en Sevilla.",
  fr: "L'action de QuorVex a grimpé après l'ouverture d'une usine QuorVex à Lyon.",
  it: "Le azioni di QuorVex sono salite dopo l'apertura di uno stabilimento QuorVex a Torino.",
  ja: "当該会社は、新たな工場を建設すると発表した。",
  nl: "De aandelen van QuorVex stegen nadat QuorVex een fabriek in Utrecht had geopend.",
  pt: "As ações da QuorVex subiram depois que a QuorVex abriu uma fábrica em Lisboa.",
};
export const STARTERS = Object.keys(SAMPLES);

// The page that is sent is learned, so it must be in its language. For one that has no sample, the
// browser knows at least how to write a date and a list of countries.
function sample(lang) {
  if (SAMPLES[lang]) return SAMPLES[lang];
  const regions = new Intl.DisplayNames(lang, { type: "region" });
  const countries = new Intl.ListFormat(lang).format(["PT", "JP", "CA"].map((code) => regions.of(code)));
  return `QuorVex: ${countries}, ${new Date().toLocaleDateString(lang, { dateStyle: "full" })}.`;
}

export async function showStart(lang, { languages, health }) {
  const name = languageName(lang);
  const learned = languages[lang]?.learned;
  const others = Object.entries(languages).filter(([, each]) => each.learned)
    .map(([code, each]) => `${counted(each.learned, "page")} in ${languageName(code)}`);
  const [heading, reason] =
    learned ? [`${counted(learned, "page")} learned in ${name}`,
      ["There is no chart yet, because ", html("code", {}, "wordtide learn"), " loads pages without scoring them."]]
    : others.length ? [`Nothing learned in ${name}`, `It has learned ${new Intl.ListFormat("en").format(others)}.`]
    : [`No pages yet in ${name}`, ""];
  show("nothing-title", heading);
  show("nothing-reason", reason, " The figures start with the first page that the service is sent.");
  const hasToken = (await linkQuery()).has("token");
  show("sending", health.roles.includes("ingest") ? howToSend(lang, hasToken) : html("p", {},
    "This process takes no pages. Send them to one that ingests, or with ", html("code", {}, "wordtide feed"), "."));
}

// The command names the token by its variable, since others may see this screen.
function howToSend(lang, hasToken) {
  const page = JSON.stringify({ lang, text: sample(lang) });
  const token = hasToken ? ' -H "Authorization: Bearer ${WORDTIDE_TOKEN:?set it to the full token}"' : "";
  return [
    command(`curl${token} -d ${quoted(page)} ${quoted(new URL("v1/pages", location.href).href)}`),
    html("p", { class: "note" }, hasToken && "First set WORDTIDE_TOKEN to the service's full token. ",
      "The page is really learned, so you may prefer a sentence of your own."),
  ];
}
