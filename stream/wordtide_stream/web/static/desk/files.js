// Downloads a programme's transcript and tracks, and gives the overlay's address.

import { linkQuery } from "../shared/access.js";
import { byId, copy, html, show } from "../shared/dom.js";
import { choices, feed, fetchBlob, onFeed, route, say } from "./feed.js";

const FORMAT_NAMES = { txt: "Transcript", vtt: "WebVTT" };

// Returns those of a feed's options that the overlay has too, unless they are its defaults.
function layoutOf({ lang, options }) {
  const usual = { width: lang === "ja" ? 16 : 42, lines: 2, speakers: "dash" };
  return Object.keys(usual).filter((name) => options[name] !== usual[name]).map((name) => [name, options[name]]);
}

// A programme's id is the time at which it began. Swedish writes one as 2026-12-31 18:00.
const began = (programme) => new Date(programme).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

async function download(format) {
  const programme = Number(byId("programmes").value);
  const stem = feed.feed.replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60) || "feed";
  const name = `${stem}-${began(programme).replace(" ", "-").replace(":", "")}.${format}`;
  const { blob, error } = await fetchBlob(route(`/${format === "txt" ? "transcript" : `captions.${format}`}?programme=${programme}`));
  if (error) return say("downloaded", error, true);
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say("downloaded", `Downloaded ${name}`);
}

onFeed(async (fresh, opened) => {
  const { feed: name, programmes } = fresh;
  const followsLatest = opened || byId("programmes").selectedIndex <= 0;
  show("programmes", programmes.length ? programmes.map((id, n) =>
    html("option", { value: id, "data-key": id }, `${n ? "From" : "The latest, from"} ${began(id)}`)) : html("option", {}, "None yet"));
  if (followsLatest && byId("programmes").selectedIndex) byId("programmes").selectedIndex = 0;
  show("downloads", ["txt", ...choices.formats].map((format) =>
    html("button", { "data-key": format, disabled: !programmes.length, onclick: () => download(format) }, FORMAT_NAMES[format] ?? format.toUpperCase())));
  if (opened) for (const id of ["downloaded", "overlay-copied"]) say(id, "");

  const address = new URL(`feeds/${encodeURIComponent(name)}`, location.href);
  address.search = new URLSearchParams([...layoutOf(fresh), ...(await linkQuery())]);
  byId("overlay").href = address;
  show("overlay", html("bdi", {}, address.href));
});

byId("copy-overlay").onclick = async () => {
  const copied = await copy(byId("overlay").href);
  say("overlay-copied", copied ? "Copied." : "The browser refused to copy.", !copied);
};
