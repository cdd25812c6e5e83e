"""Rewrites written Japanese so that it can be spoken."""

from dataclasses import replace

from wordtide.japanese._chooser import LexicalChooser
from wordtide.japanese._paraphrase.polite import last_word, polite_ending
from wordtide.japanese._paraphrase.proposals import Proposal
from wordtide.japanese._paraphrase.sentences import Sentence
from wordtide.japanese._paraphrase.splitting import split_sentences
from wordtide.japanese._paraphrase.verbatim import quoted
from wordtide.japanese._results import Edit, Rewrite
from wordtide.japanese._synonyms import Synonyms
from wordtide.japanese._tokens import locate

_CONTEXT = 12  # characters before an ending that help the analyser to read it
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
        spans = locate(text)
        sentences = list(split_sentences(text, spans))
        topic, proposed = self.chooser._propose(spans, sentences, topic, self.synonyms)
        in_quotes = quoted(text)
        edits = []
        for sentence, proposals in zip(sentences, proposed, strict=True):
            limits = [proposal.first for proposal in proposals[1:]] + [len(sentence.tokens)]
            found = [
                _edit(text, proposal, limit)
                for proposal, limit in zip(proposals, limits, strict=False)
                if not any(in_quotes[slice(*proposal.offsets)])
            ]
            ending = polite and (polite_ending(sentence) or _new_ending(sentence, found))
            if ending and not in_quotes[ending[0]]:
                found = _with_polite_ending(text, sentence, found, *ending)
            edits += [edit for edit in found if edit.after != edit.before]
        return Rewrite(_apply(text, edits), topic, edits)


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


def _new_ending(sentence: Sentence, edits: list[Edit]) -> tuple[int, int, str] | None:
    """An edit may give a sentence a plain ending where it had none: 不明。 is 分からない。"""
    end = sentence.spans[last_word(sentence)].end
    return next(((e.start, end, e.before) for e in edits if e.applied and e.end == end), None)


def _with_polite_ending(
    text: str, sentence: Sentence, edits: list[Edit], start: int, end: int, ending: str
) -> list[Edit]:
    """Add the edit of an ending. Where another edit reaches into it, the two become one."""
    apart = [edit for edit in edits if edit.end <= start]
    inside = [edit for edit in edits if edit.end > start and edit.start < end]
    in_note = [edit for edit in edits if edit.start >= end]
    if not inside:
        edit = Edit.of(text, start, end, [ending], "polite")
        return [*apart, edit, *in_note]
    edit = inside[0]
    first, last = min(edit.start, start), max(edit.end, end)
    lead = text[max(first - _CONTEXT, sentence.spans[0].start) : first]
    wordings = [
        _polite(lead, text[first : edit.start] + wording + text[edit.end : last])
        for wording in edit.alternatives
    ]
    if not edit.applied:
        wordings.insert(0, text[first:start] + ending + text[end:last])
        edit = replace(edit, applied=True, reason="polite")
    wordings = list(dict.fromkeys(wordings))
    merged = replace(edit, start=first, end=last, before=text[first:last], after=wordings[0])
    return [*apart, replace(merged, alternatives=wordings), *in_note]


def _polite(lead: str, wording: str) -> str:
    text = lead + wording
    found = polite_ending(Sentence(locate(text + "。")))
    if not found or found[0] < len(lead):
        return wording
    start, end, ending = found
    return text[len(lead) : start] + ending + text[end:]


def _apply(text: str, edits: list[Edit]) -> str:
    pieces, done = [], 0
    for edit in edits:
        if edit.applied:
            pieces += [text[done : edit.start], edit.after]
            done = edit.end
    return "".join([*pieces, text[done:]])
