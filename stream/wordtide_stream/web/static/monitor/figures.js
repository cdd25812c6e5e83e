// How well one language's models predict its pages: the tiles and the chart.

import { show } from "../shared/dom.js";
import { ago, count, counted, date, decimal, percent } from "../shared/format.js";
import { showChart } from "./chart.js";
import { HIGHER, LOWER, tile } from "./parts.js";

const error = (right) => (right == null ? null : 1 - right);
const CHARTS = {
  capitalizer: {
    title: "Slot error rate (lower is better)",
    series: [
      { name: "Learning", style: "main", value: (period) => period.ser },
      { name: "Frozen", style: "frozen", value: (period) => period.frozen_ser },
    ],
  },
  chooser: {
    title: "Error (lower is better)",
    note: "Topic error is measured on the pages that come with a topic. ",
    series: [
      { name: "Topic error", style: "main", value: (period) => error(period.topic_accuracy) },
      { name: "Frozen", style: "frozen", value: (period) => error(period.frozen_topic_accuracy) },
      { name: "Unknown words", style: "other", value: (period) => period.unknown },
    ],
  },
};

export function showFigures(figures, now) {
  const { title, note, series } = CHARTS[figures.kind];
  const { frozen_at: frozen, frozen_earlier: earlier } = figures;
  show("window", `Over the latest ${counted(figures.recent.pages, "page")}, each scored before it was learned`);
  show("tiles", tiles(figures, now));
  show("chart-title", title);
  show("chart-note", note, frozenNote(figures));
  showChart(figures.history, series, figures.events, [...earlier, frozen].slice(1).filter(Boolean));
}

function tiles({ kind, recent, shift, requests, learned, newest_page: newest, ...figures }, now) {
  function compared(name, key, meaning, judgement) {
    const frozen = recent[`frozen_${key}`];
    const about = recent.estimated && frozen != null ? "about " : "";
    return tile(name, percent(recent[key]), meaning, judgement, `frozen model ${about}${percent(frozen)}`);
  }
  return [
    ...(kind === "chooser" ? [
      compared("Topic accuracy", "topic_accuracy", "Pages whose stated topic it guessed.", HIGHER),
      tile("Spoken pages", percent(recent.spoken), "Pages that read like speech.", "It needs both kinds.",
        `${counted(figures.flip_count, "verdict")} changed`),
    ] : [
      compared("Slot error rate", "ser", "Mistakes in case, as a share of the words that have a capital.", LOWER),
      tile("Precision", percent(recent.precision), "Its capitals that were right. Recall is the pages' capitals that it found.", HIGHER,
        `recall ${percent(recent.recall)}`),
    ]),
    figures.punctuator && compared("Punctuation F1", "marks_f1", "How well its marks match the pages' own.", HIGHER),
    tile("Unknown words", percent(recent.unknown), "Words that it had never seen.", LOWER,
      requests.count && `in requests ${percent(requests.unknown)}`),
    tile("Vocabulary distance", decimal(shift?.distance), "How far the words have moved, from 0 to 1.", "Lower is steadier.",
      counted(figures.event_count, "drift event")),
    tile("Pages learned", count(learned), "All that this state has read.", "Recent pages are better.",
      newest == null ? "no dated page seen" : `newest ${ago(now - newest)}`),
  ];
}

const stopped = ({ learned, time }) => `after ${counted(learned, "page")}${time == null ? "" : `, on ${date(time)}`}`;

// Says which copy of the model the tiles, and each stretch of the chart, are compared with.
function frozenNote({ history, frozen_at: frozen, frozen_earlier: earlier, marks_frozen_at: marks }) {
  const estimates = history.filter((period) => period.estimated);
  const exactUpTo = history[history.indexOf(estimates[0]) - 1]?.page ?? 0;
  return [
    frozen && `The frozen model is a copy that stopped learning ${stopped(frozen)}. The gap is what learning has gained since.`,
    marks && marks.learned !== frozen?.learned && `For punctuation, the copy stopped ${stopped(marks)}.`,
    frozen && earlier.length && "Before each renewal, the chart shows the copy that was then in use.",
    earlier[0]?.cut && `The copy that stopped after ${counted(earlier[0].learned, "page")} held only part of the model, so its line overstates the gain.`,
    estimates.length && `From page ${count(exactUpTo + 1)} to ${count(estimates.at(-1).page)}, the frozen line is estimated from a sample of the pages.`,
  ].filter(Boolean).join(" ");
}
