"""What could be said instead in a sentence, and whether it should be."""

import re
from collections.abc import Callable
from typing import NamedTuple

from wordtide.japanese._paraphrase.comparison import Usages, compare, rank
from wordtide.japanese._paraphrase.dictionary import OWN, VERBS, Entry, Wording
from wordtide.japanese._paraphrase.grammar import Fitted
from wordtide.japanese._paraphrase.matching import Match
from wordtide.japanese._paraphrase.sentences import Sentence
from wordtide.japanese._results import Comparison, Reason

_UNCOUNTED = ("functional", "ending")  # their words are too common elsewhere to tell anything
_VERBAL_NOUN = re.compile("[にをご]?([一-鿿]{2,})(?:する|される)?")


class Proposal(NamedTuple):
    """Other wordings for the tokens from `first` to just before `end`, best first."""

    match: Match
    first: int
    end: int
    wordings: list[Fitted]
    reason: Reason
    evidence: Comparison | None

    @property
    def applies(self) -> bool:
        return self.reason in ("stiff", "own")

    @property
    def names(self) -> list[str]:
        return _names(self.match.entry)

    @property
    def offsets(self) -> tuple[int, int]:
        spans = self.match.sentence.spans
        return spans[self.first].start, spans[self.end - 1].end


class Judge(NamedTuple):
    """Gives the verdicts for one topic."""

    usages: Usages
    labelled: Callable[[list[str]], bool | None]
    """Whether a user has called the word with these names appropriate, or inappropriate."""
    leads: Callable[[str, list[str]], list[int]]
    """How far editors' acceptances of each wording for a word outnumber their refusals."""

    def wordings(self, entry: Entry) -> tuple[Wording, ...]:
        """Return an entry's wordings, with those that editors have promoted made sure."""
        return entry.wordings

    def decide(self, match: Match, wordings: list[Fitted], end: int) -> Proposal | None:
        """Rank the wordings that fit a place, and say whether the best of them applies."""
        entry, sentence = match.entry, match.sentence
        appropriate = None if entry.source == OWN else self.labelled(_names(entry))
        first = min(wording.first for wording in wordings)
        if appropriate or _shares_a_character(sentence, first, end):
            return None
        sure = [wording for wording in wordings if wording.sure]
        bases = [wording.base for wording in sure or wordings]
        evidence = None
        if entry.category not in _UNCOUNTED:
            tokens = sentence.tokens[match.first : match.end]
            term = entry.category not in ("conjunction", "adnominal")
            evidence = compare(tokens, bases, self.usages, term=term)
            places = rank(bases, self.usages, ordered=entry.source != OWN)
            best = [(sure or wordings)[place] for place in places]
            wordings = best + [wording for wording in wordings if wording not in best]
        else:
            wordings = sure + [wording for wording in wordings if not wording.sure]

        reason: Reason = "own" if entry.source == OWN else "stiff"
        said = "spoken" in entry.conditions or (evidence and not evidence.preferred)
        if reason == "stiff" and appropriate is None and said:
            reason = "spoken"
        elif not sure:
            reason = "unsure"
        if self.leads(entry.expression, [wordings[0].base])[0] < 0:
            reason = "refused"
        padded = [_padded(sentence, wording, first, end) for wording in wordings]
        return Proposal(match, first, end, padded, reason, evidence)


def _padded(sentence: Sentence, wording: Fitted, first: int, end: int) -> Fitted:
    """Widen a wording to the tokens that the others for its place replace."""
    if (wording.first, wording.end) == (first, end):
        return wording
    before, after = sentence.text(first, wording.first), sentence.text(wording.end, end)
    return wording._replace(text=before + wording.text + after)


def _names(entry: Entry) -> list[str]:
    """Return what a label may call an expression: に就任する, 就任する or 就任."""
    word = entry.expression
    if entry.category in (*VERBS, "request") and (noun := _VERBAL_NOUN.fullmatch(word)):
        return [word, f"{noun[1]}する", noun[1]]
    return [word, word.removesuffix("だ"), word.removesuffix("に"), word.removesuffix("な")]


def _shares_a_character(sentence: Sentence, first: int, end: int) -> bool:
    """Normalising makes several tokens of some characters, such as ㍿, which cannot be cut."""
    spans = sentence.spans
    return any(0 < at < len(spans) and spans[at - 1].end > spans[at].start for at in (first, end))
