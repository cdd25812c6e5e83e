// What learning has done for one language's captions or scripts, since the process started.

import { byId, empty, html, show } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { LOWER, clockTime, isInUse, tile } from "./parts.js";
import { sourceLinks } from "./standing.js";

export const ORIGINS = { pages: "from pages", glossary: "from a glossary", correction: "from a correction" };
const KINDS = {
  mendings: Object.fromEntries(Object.entries(ORIGINS).map(([origin, words]) => [origin, `mended ${words}`])),
  corrections: { correction: "corrected by hand", refusal: "mending refused" },
  decisions: { accepted: "accepted by an editor", refused: "refused by an editor", taught: "taught by an editor" },
};

let shownIn = null;

export function showOutput(lang, { output, examples, started }) {
  const total = (name, kind) => output[name]
    .filter((row) => row.lang === lang && (!kind || (row.kind ?? row.origin) === kind))
    .reduce((sum, row) => sum + row.count, 0);
  const figure = (name, kind) => count(total(name, kind));

  const mended = tile("Names mended", figure("mendings"), "Misheard names replaced in captions.",
    "Higher is better, while few are refused.",
    Object.entries(ORIGINS)
      .filter(([origin]) => lang !== "ja" || origin === "glossary")
      .map(([origin, words]) => `${figure("mendings", origin)} ${words}`).join(", "));
  show("period", `Since this process started: ${clockTime(started)}`);
  show("counts", lang === "ja" ? [
    tile("Edits made", figure("edits", "applied"), "Wordings changed for speech, not counting drafts in the script editor.",
      "Higher is better, while few are refused.", `${figure("edits", "suggested")} only suggested`),
    tile("Editors' decisions", figure("decisions"), "Edits that someone judged, which it has learned.", "Fewer refusals are better.",
      Object.keys(KINDS.decisions).map((kind) => `${figure("decisions", kind)} ${kind}`).join(", ")),
    mended,
  ] : [
    mended,
    tile("Corrections", figure("corrections", "correction"), "Names that it missed, and someone put right. It has learned them.", LOWER),
    tile("Refusals", figure("corrections", "refusal"), "Mendings that someone said were wrong. It does not repeat them.", LOWER),
  ]);

  if (shownIn === lang && isInUse(byId("examples"), "button:is(:hover, :focus-visible)")) return;
  shownIn = lang;
  show("examples", examples[lang] ? html("ul", {}, examples[lang].map((each) => example(lang, each))) : lang === "ja"
    ? empty(["Nothing yet. Rewrite a text in the ", html("a", { href: "editor" }, "script editor"), ", and teach it your decisions."])
    : empty(["Nothing yet. Mendings show here once a feed is running: see the ", html("a", { href: "desk" }, "caption desk"), "."]));
}

function example(lang, { name, kind, before, after, sources }) {
  const refused = kind.startsWith("refus");
  return html("li", { "data-key": `${kind} ${before} ${after}` },
    html("span", { lang }, html("bdi", { class: !refused && "was" }, before), " → ", html(refused ? "s" : "b", {}, html("bdi", {}, after))),
    html("small", {}, KINDS[name][kind], sources.some(Boolean) && [": ", ...sourceLinks(sources.filter(Boolean).slice(0, 1))]));
}
