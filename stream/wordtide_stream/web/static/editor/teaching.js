// Sends the editor's decisions to the service when they ask for that, and says what was sent.

import { ask } from "../shared/access.js";
import { byId, html, show } from "../shared/dom.js";
import { counted } from "../shared/format.js";
import { japanese } from "./choices.js";

const EFFECT = "A refused change is only suggested while refusals outnumber acceptances, and a suggestion is applied "
  + "once acceptances lead by two. This holds for new text from now on. The script in hand stays as it is.";

const listed = (lessons) => html("ul", {}, lessons.map(({ message: { word, wording, accepted } }) =>
  html("li", {}, accepted ? "Accept " : "Refuse ", japanese(`${word} → ${wording}`))));

export function showLessons(lessons, spots) {
  const typed = spots.some(({ word, ending }) => (word ?? ending).decision?.typed !== undefined);
  byId("teach").setAttribute("aria-disabled", !lessons.length);
  show("teach", lessons.length ? `Teach ${counted(lessons.length, "decision")}` : "Nothing to teach");
  show("lessons", lessons.length && listed(lessons), typed && html("p", {}, "Wordings that you typed are not sent."));
}

// Each lesson is noted as sent before it goes, so neither a second press nor a reload can send it again.
// `onChange` is called whenever the draft's notes have changed.
export async function teach(lessons, topic, draft, onChange) {
  const receipts = lessons.map((lesson) => draft.keep(lesson));
  onChange();
  let [sent, error] = [0, null];
  while (sent < lessons.length && !error) {
    ({ error } = await ask("v1/feedback", { ...lessons[sent].message, topic: topic || null }));
    if (!error) sent++;
  }
  for (const id of receipts.slice(sent)) draft.forget(id);
  onChange();
  show("taught",
    sent && [
      html("p", {}, `Sent ${counted(sent, "decision")}, for `, topic ? ["the topic ", html("bdi", {}, topic), ":"] : "all topics:"),
      listed(lessons.slice(0, sent)),
      html("p", {}, EFFECT)],
    error && html("p", { class: "problem" }, `${counted(lessons.length - sent, "decision")} not sent: ${error}`));
}
