"""Rewrites written Japanese so that it can be spoken."""

from functools import partial

from wordtide.japanese._chooser import LexicalChooser
from wordtide.japanese._edits import apply, compose, without_overlap
from wordtide.japanese._paraphrase.polite import polite_ending
from wordtide.japanese._paraphrase.proposals import Proposal
from wordtide.japanese._paraphrase.splitting import split_sentences
from wordtide.japanese._paraphrase.verbatim import quoted
from wordtide.japanese._results import Edit, Rewrite
from wordtide.japanese._synonyms import Synonyms
from wordtide.japanese._tokens import locate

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

        With `polite`, sentences end in です or ます. Quotations are left as they are.
        """
        if not polite:
            topic, edits = self._word_edits(text, topic)
            return Rewrite(apply(text, edits), topic, edits)
        # Sentences are reshaped first, so that the dictionary inflects its wordings to suit.
        reshaped = self._sentence_edits(text)
        made = [edit for edit in reshaped if edit.applied]
        draft = apply(text, made)
        topic, reworded = self._word_edits(draft, topic)
        suggested = [edit for edit in reshaped if not edit.applied]
        edits = [*compose(text, made, draft, reworded), *suggested]
        edits = without_overlap(edits, bytearray(len(text)))
        return Rewrite(apply(text, edits), topic, edits)

    def _sentence_edits(self, text: str) -> list[Edit]:
        endings = filter(None, map(polite_ending, split_sentences(text, locate(text))))
        edits = [Edit.of(text, start, end, [said], "polite") for start, end, said in endings]
        return without_overlap(edits, quoted(text))

    def _word_edits(self, text: str, topic: str | None) -> tuple[str | None, list[Edit]]:
        spans = locate(text)
        sentences = list(split_sentences(text, spans))
        topic, proposed = self.chooser._propose(spans, sentences, topic, self.synonyms)
        edits = []
        for sentence, proposals in zip(sentences, proposed, strict=True):
            limits = [proposal.first for proposal in proposals[1:]] + [len(sentence.tokens)]
            edits += map(partial(_edit, text), proposals, limits)
        return topic, without_overlap(edits, quoted(text))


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
        after=wordings[0],
        applied=proposal.applies,
        alternatives=wordings,
        reason=proposal.reason,
        evidence=proposal.evidence,
        word=proposal.match.entry.expression,
        wordings=list(bases.values()),
    )
