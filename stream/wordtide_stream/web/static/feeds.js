// Lists the caption feeds, with links to each.

import { refreshLinks, request } from "./access.js";
import { ago, byId, counted, empty, html, languageName, show } from "./dom.js";

const POLL_MS = 2000;
const PATIENCE_MS = 10_000;
const MOST = 50;
const LIVE_SECONDS = 10;

function row({ feed, lang, glossary, idle_seconds, readers, latest }, query) {
  const name = encodeURIComponent(feed);
  const link = (text, path) => html("a", { href: path + query }, text);
  const facts = [
    languageName(lang),
    glossary && `glossary ${glossary}`,
    idle_seconds < LIVE_SECONDS ? "live" : `last heard ${ago(idle_seconds)}`,
    counted(readers, "reader"),
  ];
  return html("li", {},
    html("div", {}, html("b", {}, feed), " ", html("small", {}, facts.filter(Boolean).join(" · ")),
      html("p", { class: "note" }, latest)),
    html("div", {}, link("Overlay", `feeds/${name}`), " · ", link("WebVTT", `v1/feeds/${name}/captions.vtt`),
      " · ", link("Transcript", `v1/feeds/${name}/transcript`), " · ", link("Events", `v1/feeds/${name}/events`)));
}

async function refresh() {
  const query = await refreshLinks({ patience: PATIENCE_MS });
  const response = await request("v1/feeds", { patience: PATIENCE_MS });
  const { feeds, error } = await response.json();
  byId("feeds-card").hidden = response.status === 404; // a process that only ingests
  if (!feeds) return show("feeds", empty(error));
  if (!feeds.length) return show("feeds", empty("None. Send a recogniser's messages to /v1/feeds/NAME, by POST or WebSocket."));
  show("feeds", html("ul", { class: "events" }, ...feeds.slice(0, MOST).toSorted((a, b) => a.feed.localeCompare(b.feed)).map((feed) => row(feed, query))),
    feeds.length > MOST && empty(`And ${counted(feeds.length - MOST, "other")}, idle for longer.`));
}

async function poll() {
  await refresh().catch(() => {}); // the page's banner reports an outage
  setTimeout(() => requestAnimationFrame(poll), POLL_MS);
}

poll();
