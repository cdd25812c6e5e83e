// Says in an editor's words why the service proposes an edit, or flags a word. Counts are given only
// where they decided, and only those of the wording in question.

const REASONS = {
  own: "This is your newsroom's own wording.",
  polite: "A presenter would end it politely.",
  sentence: "The sentence is easier to follow by ear this way.",
  notation: "The script spells out how this is read aloud.",
  reading: "A listener could take it for a word that sounds the same.",
  accepted: "Editors have accepted this change.",
  refused: "Editors have refused this change, so it is only suggested.",
  unsure: "The sense or the grammar is in doubt here, so a change is only suggested.",
  spoken: "The word suits speech, so a change is only suggested.",
  unlisted: "The dictionary has no wording for this stiff word.",
  gloss: "The dictionary has no wording for this stiff word, so it is offered what pages explain it as.",
};

const rounded = (number) => number.toLocaleString("en", { maximumSignificantDigits: 2 });
const times = (count) => (Math.round(count) === 1 ? "once" : `${Math.round(count).toLocaleString("en")} times`);
const moreOften = (ratio) => (ratio < 1.15 ? "a little more often than" : `${rounded(ratio)} times as often as`);

function compared({ word, wording, preferred, counts, heard, heard_instead, spoken_ratio, written_ratio }) {
  if (counts === "topic") return `Speakers on this topic said ${word} ${times(heard)}, and ${wording} ${times(heard_instead)}.`;
  if (!preferred) return `People say ${word} ${moreOften(1 / spoken_ratio)} ${wording}.`;
  if (spoken_ratio >= 1) return `People say ${wording} ${moreOften(spoken_ratio)} ${word}.`;
  return `In speech, people choose ${wording} over ${word} ${moreOften(spoken_ratio / written_ratio)} in writing.`;
}

function grounds({ basis, reason, wordings, comparisons }, wording) {
  const stiff = reason !== "spoken";
  if (basis === "label") return `A label marks the word as ${stiff ? "stiff" : "fit for speech"}.`;
  if (basis === "dictionary") return `The dictionary lists the word as ${stiff ? "written style" : "one that people say too"}.`;
  if (basis === "counts") return comparisons[wording] ? compared(comparisons[wording]) : "The dictionary offers this wording too.";
  return reason === "unlisted" && (wordings.length ? "It is offered synonyms that are said more often." : "It is seldom heard in speech.");
}

// Takes pairs of a phrase and the word that was counted for it. Returns a sentence about those that
// differ by more than an ending, such as 前もって and 前.
function countedAs(...pairs) {
  const stem = (text) => text.replace(/(する|[だのに])$/, "");
  const listed = pairs.filter(([phrase, word]) => stem(phrase) !== stem(word)).map(([phrase, word]) => `${word} for ${phrase}`);
  return listed.length > 0 && `A phrase is counted by its rarest word: ${listed.join(", and ")}.`;
}

// Returns the sentences that explain an edit, with one of its wordings.
export function explainEdit(edit, wording) {
  const { reason, applied, wordings } = edit;
  if (reason === "polite" && !applied) return ["The sentence needs an ending, but its tense or voice cannot be told."];
  if (reason === "accepted" || reason === "refused") return [wording === wordings[0] ? REASONS[reason] : `Editors have ${reason} ${wordings[0]}.`];
  const verdict = reason === "stiff" ? "The word sounds stiff when it is spoken." : REASONS[reason];
  const counted = edit.basis === "counts" && edit.comparisons[wording];
  return [verdict, grounds(edit, wording), counted && countedAs([edit.word, counted.word], [wording, counted.wording])].filter(Boolean);
}

// Returns the sentences that explain a verdict of /v1/choose, to follow the word itself.
export function explainVerdict({ lemma, appropriate, labelled, thin, evidence, comparison }) {
  const verdict = appropriate ? "suits speech." : "sounds stiff.";
  if (labelled) return [verdict, "A label, a pair or editors' decisions say so."];
  if (comparison) return [verdict, compared(comparison)];
  if (thin) return [`is too rare to be sure of, but probably ${verdict}`];
  // A phrase may come with the counts of a neighbouring word, or with counts that did not decide.
  if (!evidence || !lemma.includes(evidence.word[0]) || (evidence.ratio < 1) === appropriate) return [verdict];
  const [spoken, written] = [evidence.p_spoken, evidence.p_written].map((share) => rounded(1e6 * share));
  return [verdict, `In a million words, ${evidence.word} is said ${spoken} times and written ${written} times.`];
}
