// The dialog in which a source is blocked, trusted or reset, and which says what a block has undone.

import { ask } from "../shared/access.js";
import { byId, html, show } from "../shared/dom.js";
import { count, counted } from "../shared/format.js";
import { onStatus } from "../shared/shell.js";
import { clockTime, command, quoted } from "./parts.js";

const COVERED = 50; // the most sources that are fetched with one name
const ACTIONS = {
  blocked: ["Block", "Keeps its pages out, and takes back the spellings that only it gave and the names that need it to stay on air. A reset will not restore those."],
  trusted: ["Trust", "Believes its next pages in full, like your own: they can set the house style, and put a name on air at once."],
  normal: ["Reset", "Treats its next pages as any stranger's. It does not restore what a block took, or undo what trust let in."],
};

const dialog = byId("standing");
const listeners = [];
let history = null; // what a rebuild can start from
let subject = null; // the open `name`, the service's `answer` about it, and the state of a change

// Calls a function after each change, with the sources that it covers.
export const onStanding = (listener) => listeners.push(listener);

// The names of some sources, each of which opens the dialog. "" stands for pages with no source.
export const sourceLinks = (names) => names.flatMap((name, n) => [
  n && ", ",
  name ? html("button", { type: "button", class: "link", "data-key": name, title: "Block, trust or reset this source", onclick: () => openSource(name) },
    html("bdi", {}, name)) : "your own pages",
]);

export async function openSource(name) {
  const own = (subject = { name });
  await load(own);
  if (own !== subject) return;
  show(dialog); // so that the focus starts on Close, and not where it last was
  render();
  dialog.showModal();
}

async function load(own) {
  const answer = await ask(`v1/sources?${new URLSearchParams({ source: own.name, limit: COVERED })}`);
  own.problem = answer.error;
  if (!answer.error) own.answer = answer;
}

async function setStanding(standing) {
  const own = subject;
  Object.assign(own, { sending: true, problem: null });
  render();
  const { position, error } = await ask("v1/feedback", { source: own.answer.sources[0].source, standing });
  Object.assign(own, { sending: false, problem: error && `The change was not confirmed: ${error}`, position });
  await settle(own);
  if (own === subject && !own.problem) byId("verdict").focus();
}

// Shows a change once the models have it. A learner that is behind takes a few polls to reach it.
async function settle(own) {
  if (own.position) await load(own);
  if (own.answer.model >= own.position) {
    own.position = null;
    for (const listener of listeners) listener(own.answer.sources);
  }
  if (own === subject) render();
}

function render() {
  const { name, answer, problem, position } = subject;
  const [source] = answer?.sources ?? [];
  show(dialog,
    html("div", { class: "heading" },
      html("h2", { id: "standing-title" }, html("bdi", {}, source?.source ?? name)),
      html("button", { id: "close", type: "button", autofocus: true, onclick: () => dialog.close() }, "Close")),
    source && [
      html("p", { id: "verdict", tabindex: -1, role: "status" },
        position ? "The change is stored. It holds once the records before it have been learned." : verdict(answer)),
      !position && source.standing === "blocked" && undone(answer),
      !position && actions(source),
    ],
    html("p", { class: "problem", role: "alert" }, problem));
}

const pagesOf = (sources) => sources.reduce((sum, each) => sum + each.pages, 0);

function verdict({ sources, total }) {
  const [{ source, standing, set_by: setBy, blocked }, ...others] = sources;
  const pages = pagesOf(sources);
  return [
    "Its standing is ", html("b", { class: standing }, standing),
    ...(setBy && setBy !== source ? [", through ", ...sourceLinks([setBy]), ". "] : [". "]),
    pages ? `${total > COVERED ? "At least " : ""}${counted(pages, "page")} learned` : "No page learned under this name",
    blocked && `, ${count(blocked)} kept out`, ". ",
    others.length && html("b", {}, `This name covers ${counted(total - 1, "other source")}, such as `, html("bdi", {}, others[0].source), "."),
  ];
}

function undone({ sources }) {
  const [blocked] = sources;
  return html("div", { id: "undone" }, pagesOf(sources) ? [
    html("h3", {}, "Taken back"),
    html("p", {}, takenBack(blocked)),
    html("h3", {}, "Needs a rebuild"),
    ...howToRebuild(blocked.source, "Its share in words that others also use, and all that it taught of punctuation and Japanese, stay until a rebuild."),
  ] : [
    html("h3", {}, "Nothing to undo"),
    html("p", {}, "The models hold no pages under this name."),
    html("details", {},
      html("summary", {}, "If it is one host of a larger source"),
      howToRebuild(blocked.source, "A host's pages are counted under that source, and any that it sent stay until a rebuild.")),
  ]);
}

function takenBack({ source, taken_back: taken, set_by: setBy }) {
  if (!taken) return "The spellings that only it gave, and the names that needed it. They were not counted at the time.";
  const { spellings, names, examples } = taken;
  return [
    setBy === source ? "The block" : "That block, over all that it covers,",
    ` took back ${counted(spellings, "spelling")} that no other source gave. `,
    ...(names
      ? [`It took ${counted(names, "name")} off the air: `, html("bdi", {}, examples.join(", ")), names > examples.length && " and more", "."]
      : ["No name on air depended on it."]),
  ];
}

const howToRebuild = (source, reason) => [
  html("p", {}, reason, " Stop the service, run this, and start it again:"),
  command(`wordtide rebuild --without ${quoted(source)}${history ? ` --state ${quoted(history.state)}` : ""}`),
  html("p", { class: "note" },
    history?.kafka && "Add this service's --kafka options, and copy the new snapshot to the other replicas. ",
    history?.since && `History reaches back to ${clockTime(history.since)}. `,
    "Older pages, and those from wordtide learn, cannot be undone. If it has any, add --partly to undo the rest."),
];

function actions({ source, standing, set_by: setBy }) {
  // Only the name that was given a standing can be reset, and a block from above outranks the rest.
  const inherited = setBy && setBy !== source;
  if (inherited && standing === "blocked") return html("p", { class: "note" }, "To let its pages in again, reset the name that was blocked.");
  const offered = Object.keys(ACTIONS).filter((each) => each !== standing && !(inherited && each === "normal"));
  return html("ul", { class: "actions" }, offered.map((each) => {
    const [name, meaning] = ACTIONS[each];
    // The second half of a double click would land on a button that was not there for the first.
    const onclick = ({ detail }) => detail < 2 && !subject.sending && setStanding(each);
    return html("li", { "data-key": each },
      html("button", { type: "button", value: each, "aria-disabled": Boolean(subject.sending), "aria-describedby": `about-${each}`, onclick }, name),
      html("span", { id: `about-${each}`, class: "note" }, meaning));
  }));
}

onStatus(({ health }) => {
  history = health.history;
  if (subject?.position) settle(subject);
});
