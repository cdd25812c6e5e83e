// Opens the feed that the address names, and keeps the list of feeds and the tabs.

import { ask } from "../shared/access.js";
import { byId, html, recall, remember, show } from "../shared/dom.js";
import { ago, languageName } from "../shared/format.js";
import { poll } from "../shared/shell.js";
import "./briefing.js";
import "./correcting.js";
import { feed, isDefault, onFeed, open, refresh } from "./feed.js";
import "./files.js";
import "./options.js";
import "./rising.js";

const named = () => new URLSearchParams(location.search).get("feed") || null;
let feeds = [];

function go(name, method = "pushState") {
  if (name !== named()) history[method](null, "", `?${new URLSearchParams({ feed: name })}`);
  return openNamed();
}

function openNamed() {
  if (named() !== feed?.feed) {
    open(named());
    byId("desk").inert = true; // what it shows is still the last feed's
  }
  document.title = [named(), "Caption desk", "wordtide"].filter(Boolean).join(" · ");
  showFeeds();
  byId("feeds").value = named();
  return update();
}

async function update() {
  const name = named();
  const [listed, error] = await Promise.all([ask("v1/feeds"), refresh()]);
  if (name !== named()) return;
  feeds = listed.feeds ?? feeds;
  if (!name && listed.feeds?.length) {
    const idle = (each) => each.idle_seconds ?? Number.MAX_VALUE;
    return go(feeds.toSorted((a, b) => b.live - a.live || idle(a) - idle(b))[0].feed, "replaceState");
  }
  const onlyIngests = listed.reason === "not_found";
  show("feed-problem", onlyIngests ? "This process only ingests pages, so it has no feeds. Open the desk of a replica." : !feed && error);
  byId("opening").hidden = onlyIngests;
  byId("no-feed").hidden = Boolean(name || error);
  byId("desk").hidden = !feed;
  showFeeds();
  showAir(error ? null : feed);
}

function showFeeds() {
  const live = new Set(feeds.filter((each) => each.live).map((each) => each.feed));
  const names = [...new Set([named(), ...feeds.map((each) => each.feed)])].filter(Boolean).sort((a, b) => a.localeCompare(b));
  byId("feeds").hidden = !names.length;
  show("feeds", names.map((name) =>
    html("option", { value: name, "data-key": name }, name, live.has(name) && name !== named() && " (live)")));
}

function showAir(known) {
  const { live, idle_seconds: idle, lang, options, kafka } = known ?? {};
  byId("air").dataset.live = Boolean(live);
  show("air", known && (live ? "Live" : idle == null ? "No words yet" : "Silent"));
  show("about", known && html("bdi", {}, [
    lang && languageName(lang),
    !isDefault(options.glossary) && `glossary ${options.glossary}`,
    kafka && "over Kafka",
    !live && idle != null && `last word ${ago(idle)}`,
  ].filter(Boolean).join(" · ")));
}

const tabs = [...document.querySelectorAll("[role=tab]")];

function choose(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  remember("desk-tab", chosen.id);
}

tabs.forEach((tab, n) => {
  tab.onclick = () => choose(tab);
  tab.onkeydown = (event) => {
    const to = { ArrowLeft: n - 1, ArrowRight: (n + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    choose(tabs.at(to));
    tabs.at(to).focus();
  };
});
choose(byId(recall("desk-tab")) ?? tabs[0]);

onFeed((fresh) => {
  Object.assign(byId("desk"), { hidden: false, inert: false });
  showAir(fresh);
});
byId("feeds").onchange = (event) => go(event.target.value);
byId("opening").onsubmit = (event) => {
  event.preventDefault();
  const name = byId("feed-name").value.trim();
  if (name) go(name).then(() => feed?.feed === name && event.target.reset());
};
show("first-command", `curl -d '{"text": "good evening and welcome"}' '${new URL("v1/feeds/studio?lang=en", location.href)}'`);
addEventListener("popstate", openNamed);
openNamed().then(() => poll(update));
