"""Rewrites written Japanese so that it can be spoken."""

from collections.abc import Iterable
from functools import partial

from wordtide.japanese._chooser import LexicalChooser
from wordtide.japanese._edits import apply, compose, without_overlap
from wordtide.japanese._paraphrase.notation import notation_edits
from wordtide.japanese._paraphrase.proposals import Proposal
from wordtide.japanese._paraphrase.splitting import split_sentences
from wordtide.japanese._paraphrase.verbatim import quoted, titles_and_terms
from wordtide.japanese._results import Edit, Rewrite
from wordtide.japanese._script import script_edits
from wordtide.japanese._synonyms import Synonyms
from wordtide.japanese._tokens import Span, locate
from wordtide.japanese.wrapping import Unwrapped

_SHOWN_WITH_A_VERB = ("ない", "た", "て", "ます", "たい", "ず", "です", "ば")


class Rewriter:
    """Replaces stiff expressions where the chooser's counts favour a plainer wording.

    It holds nothing of its own: it follows what `chooser` learns and is taught, and any thread may
    use it meanwhile. The two-column pairs of `synonyms` always apply.

    >>> rewriter = Rewriter()
    >>> rewriter.rewrite("本日、会議が開始した。資料は購入されなかった。").text
    '今日、会議が始まった。資料は買われなかった。'
    >>> rewriter.rewrite("会議を開始する。", polite=True).text
    '会議を始めます。'
    """

    def __init__(
        self, chooser: LexicalChooser | None = None, *, synonyms: Synonyms | None = None
    ) -> None:
        self.chooser = LexicalChooser() if chooser is None else chooser
        self.synonyms = synonyms

    def rewrite(self, text: str, topic: str | None = None, *, polite: bool = False) -> Rewrite:
        """Rewrite a text for a topic, which is guessed if not given.

        With `polite`, it becomes a script: sentences are completed, end in です or ます, and are
        split if they are long. Quotations are left as they are.
        """
        lines = Unwrapped(text)
        topic, edits = (self._polite_edits if polite else self._word_edits)(lines.text, topic)
        edits = list(map(lines.restore, edits))
        return Rewrite(apply(text, edits), topic, edits)

    def _polite_edits(self, text: str, topic: str | None) -> tuple[str | None, list[Edit]]:
        """Sentences are reshaped first, so that the dictionary inflects its wordings to suit."""
        spans = locate(text)
        edits = list(script_edits(text, spans))
        # A title or a user's word may take a polite ending, but is not unpacked or made a joint.
        inner = _marks(text, (edit for edit in edits if edit.reason == "sentence"))
        sentences = split_sentences(text, spans)
        asked = [each for each in sentences if 1 in inner[each.spans[0].start : each.spans[-1].end]]
        found, _ = self.chooser._propose(spans, asked, topic, self.synonyms)
        kept = _marks(text, (s.spans[at] for s in asked for at in s.kept | titles_and_terms(s)))
        edits = [e for e in edits if e.reason == "polite" or 1 not in kept[e.start : e.end]]
        settle = partial(self.chooser._settle, topic=found)
        edits = without_overlap(map(settle, edits), quoted(text))
        topic, reworded = self._word_edits(draft := apply(text, edits), topic)
        edits = compose(text, edits, draft, reworded)  # which may rename an edit after its word
        return topic, [settle(e) if e.reason in ("polite", "sentence") else e for e in edits]

    def _word_edits(self, text: str, topic: str | None) -> tuple[str | None, list[Edit]]:
        spans = locate(text)
        sentences = list(split_sentences(text, spans))
        topic, proposed = self.chooser._propose(spans, sentences, topic, self.synonyms)
        edits: list[Edit] = []
        for sentence, proposals in zip(sentences, proposed, strict=True):
            limits = [proposal.first for proposal in proposals[1:]] + [len(sentence.tokens)]
            edits += map(partial(_edit, text), proposals, limits)
        kept = _marks(text, (each.spans[at] for each in sentences for at in each.kept))
        noted = without_overlap(notation_edits(text, spans), kept)
        noted = [self.chooser._settle(edit, topic) for edit in noted]
        own = [edit for edit in edits if edit.reason == "own"]
        return topic, without_overlap([*own, *noted, *edits], quoted(text))


def _marks(text: str, places: Iterable[Edit | Span]) -> bytearray:
    """Return 1 for each character in one of the places."""
    marks = bytearray(len(text))
    for place in places:
        marks[place.start : place.end] = b"\1" * (place.end - place.start)
    return marks


def _edit(text: str, proposal: Proposal, limit: int) -> Edit:
    """An editor reads 購入した → 買った more easily than 購入し → 買っ."""
    sentence, at = proposal.match.sentence, proposal.end
    while at < limit and sentence[at - 1].inflection and sentence[at].lemma in _SHOWN_WITH_A_VERB:
        at += 1
    (start, word_end), end = proposal.offsets, sentence.spans[at - 1].end
    bases = {each.text + text[word_end:end]: each.base for each in proposal.wordings}
    wordings = list(bases)
    return Edit(
        start,
        end,
        before=text[start:end],
        after=wordings[0] if wordings else text[start:end],
        applied=proposal.applies,
        alternatives=wordings,
        reason=proposal.reason,
        evidence=proposal.evidence,
        word=proposal.match.entry.expression,
        wordings=list(bases.values()),
        basis=proposal.basis,
        comparisons=proposal.comparisons,
    )
