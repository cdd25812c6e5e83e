// The table of sources. The service searches, sorts and pages it.

import { ask } from "../shared/access.js";
import { byId, empty, html, show } from "../shared/dom.js";
import { count, counted, percent } from "../shared/format.js";
import { isInUse, steadily } from "./parts.js";
import { onStanding, openSource } from "./standing.js";

const ROWS = 10;
const BUSY_PAGES = 5;
const FIGURES = {
  pages: ["Pages", count],
  share: ["Share", percent],
  disagreement: ["Disagrees", percent],
  over_share: ["Over share", count],
  blocked: ["Kept out", count],
};

const view = { order: "pages", reverse: false, offset: 0 };
let shown = null; // the answer on display, with its offset
let turn = 0;
let awaited = false; // whether the reader has asked for something that is not yet shown

export async function refreshSources() {
  const own = ++turn;
  const query = { ...view, limit: ROWS, search: byId("search").value, min_pages: byId("busy").checked ? BUSY_PAGES : 0 };
  const answer = await ask(`v1/sources?${new URLSearchParams(query)}`);
  if (own !== turn) return;
  if (answer.error) return showPaging(html("span", { class: "problem" }, answer.error));
  if (view.offset && !answer.sources.length) return change({ offset: 0 });

  const names = ({ sources }) => JSON.stringify(sources.map((each) => each.source));
  const inUse = byId("standing").open || isInUse(byId("sources"), "tbody");
  const held = !awaited && inUse && shown?.sources.length && names(answer) !== names(shown);
  // Rows that are held keep their figures too, so that those stay in order.
  if (held) restate(answer.sources);
  else shown = { ...answer, offset: query.offset };
  awaited = false;
  steadily(() => {
    showTable(query);
    showPaging(held && html("button", { type: "button", class: "link", onclick: () => change({}) }, "The order has changed: update the list"));
  });
}

function change(wanted) {
  Object.assign(view, wanted);
  awaited = true;
  refreshSources();
}

function restate(fresh) {
  for (const row of shown?.sources ?? []) row.standing = (fresh.find((each) => each.source === row.source) ?? row).standing;
}

function showTable({ search, min_pages }) {
  if (!shown.total) {
    return show("sources", empty(
      min_pages ? `No source with ${min_pages} pages or more matches. Untick the box to see the others.`
      : search.trim() ? "No source matches. You can still block or trust a name that has sent no page."
      : "No page has named a source or a URL yet. You can block or trust one beforehand: type its name above."));
  }
  const columns = [["source", "Source"], ...Object.entries(FIGURES).map(([order, [name]]) => [order, name]), ["standing", "Standing"]];
  show("sources", html("table", {},
    html("thead", {}, html("tr", {}, columns.map(header), html("td"))),
    html("tbody", {}, shown.sources.map(row))));
}

function header([order, name]) {
  const sorted = order === view.order;
  const ascending = view.reverse === order in FIGURES;
  const onclick = () => change({ order, reverse: sorted && !view.reverse, offset: 0 });
  return html("th", { scope: "col", "data-key": order, "aria-sort": sorted ? (ascending ? "ascending" : "descending") : null },
    html("button", { type: "button", onclick }, name));
}

function row(each) {
  const action = each.standing === "normal" ? "Block or trust" : "Review or reset";
  return html("tr", { "data-key": each.source },
    html("th", { scope: "row" }, html("bdi", {}, each.source)),
    Object.entries(FIGURES).map(([key, [name, format]]) => html("td", { "data-name": name }, format(each[key]))),
    html("td", { class: `standing ${each.standing}` }, each.standing),
    html("td", {}, html("button", { type: "button", "aria-label": `${action} ${each.source}`, onclick: () => openSource(each.source) }, `${action}…`)));
}

function showPaging(remark) {
  const { total = 0, offset = 0, sources = [] } = shown ?? {};
  // A disabled button would lose the focus.
  const step = (id, name, to, possible) =>
    html("button", { id, type: "button", "aria-disabled": !possible, onclick: () => possible && change({ offset: to }) }, name);
  show("paging",
    total > ROWS && [step("previous", "Previous", offset - ROWS, offset > 0), step("next", "Next", offset + ROWS, offset + ROWS < total)],
    html("small", {}, total > ROWS && `${count(offset + 1)} to ${count(offset + sources.length)} of `, total && counted(total, "source")),
    remark);
}

for (const id of ["search", "busy"]) byId(id).addEventListener("input", () => change({ offset: 0 }));
byId("named").addEventListener("click", () => (byId("search").value.trim() ? openSource(byId("search").value) : byId("search").focus()));
onStanding((covered) => {
  restate(covered);
  refreshSources();
});
