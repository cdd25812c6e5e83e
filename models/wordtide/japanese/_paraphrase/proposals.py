"""What could be said instead in a sentence, and whether it should be."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple, cast

from wordtide.japanese._paraphrase import unlisted
from wordtide.japanese._paraphrase.comparison import Usages, compare, rank
from wordtide.japanese._paraphrase.dictionary import OWN, VERBS, Entry, Wording, shipped
from wordtide.japanese._paraphrase.matching import Fit, Fitted, Match
from wordtide.japanese._paraphrase.sentences import Sentence
from wordtide.japanese._prior import everyday_words
from wordtide.japanese._results import Basis, Comparison, Reason
from wordtide.japanese._votes import PROMOTED, forms_of
from wordtide.japanese._words import names_of

_UNCOUNTED = ("functional", "ending")  # their words are too common elsewhere to tell anything
_VERBAL_NOUN = re.compile("[にを]?([一-鿿]{2,})(?:する|される)?")


class Proposal(NamedTuple):
    """Other wordings for the tokens from `first` to just before `end`, best first."""

    match: Match
    first: int
    end: int
    wordings: list[Fitted]
    reason: Reason
    evidence: Comparison | None
    stiff: bool
    """The one verdict on the word: `choose` flags it if so, and only then may it be replaced."""
    basis: Basis | None
    comparisons: dict[str, Comparison]

    @property
    def applies(self) -> bool:
        return self.reason in ("stiff", "own", "accepted")

    @property
    def offsets(self) -> tuple[int, int]:
        spans = self.match.sentence.spans
        return spans[self.first].start, spans[self.end - 1].end


class Judge(NamedTuple):
    """Gives the verdicts for one topic."""

    usages: Usages
    labelled: Callable[[list[str]], bool | None]
    """Whether a label calls the word with these names appropriate, or inappropriate."""
    lead: Callable[[str, Sequence[str]], int]
    """How far editors' acceptances of a wording for a word, in any form, outnumber refusals."""

    def wordings(self, entry: Entry) -> list[Wording]:
        """Return an entry's wordings, with those that editors have promoted made sure.

        One that belongs to another sense of the word stays unsure: that may be what they accepted.
        """
        return [
            each._replace(sure=True)
            if not each.sure
            and self.lead(entry.expression, forms_of(each)) >= PROMOTED
            and (entry.expression, each.text) not in _sure_in_some_sense()
            else each
            for each in entry.wordings
        ]

    def decide(self, match: Match, wordings: list[Fitted], end: int) -> Proposal | None:
        """Rank the wordings that fit a place, and say whether the best of them applies."""
        entry, sentence = match.entry, match.sentence
        first = min(wording.first for wording in wordings)
        found = entry.source in unlisted.SOURCES
        if _shares_a_character(sentence, first, end) or (found and match.fit() is not Fit.SURE):
            return None
        basis: Basis | None = "label" if found and self.labelled(_names(match)) is False else None
        if found and not (wordings := [w for w in wordings if w.base != entry.expression]):
            return Proposal(match, first, end, [], "unlisted", None, True, basis, {})

        listed = {each.base: _as_listed(entry, each.base) for each in wordings}
        leads = {base: self.lead(entry.expression, forms_of(each)) for base, each in listed.items()}
        usual = self._ranked(entry, wordings)
        promoted = [each for each in usual if each.sure and leads[each.base] >= PROMOTED]
        best = max(promoted, key=lambda each: leads[each.base], default=usual[0])
        compared = {each.base: self._compare(match, each) for each in usual}
        stiff = True
        if not (match.is_own or found):
            stiff, basis = self._verdict(match, compared[best.base])
        reason: Reason
        if leads[best.base] < 0:
            reason = "refused"
        elif promoted and not (stiff and listed[best.base].sure and best == usual[0]):
            reason, stiff = "accepted", True
        elif found or match.is_own:
            reason = cast(Reason, entry.source if found or best.sure else "unsure")
        else:
            reason = "spoken" if not stiff else "stiff" if best.sure else "unsure"
        agreeing = {base: it for base, it in compared.items() if it and it.preferred == stiff}
        padded = [_padded(sentence, w, first, end) for w in dict.fromkeys([best, *usual])]
        evidence = agreeing.get(best.base)
        return Proposal(match, first, end, padded, reason, evidence, stiff, basis, agreeing)

    def _ranked(self, entry: Entry, wordings: list[Fitted]) -> list[Fitted]:
        """Put the sure wordings first, and the best for the topic's speech first among those."""
        best = [wording for wording in wordings if wording.sure] or wordings
        if entry.category not in _UNCOUNTED and entry.source not in unlisted.SOURCES:
            places = rank([each.base for each in best], self.usages, ordered=entry.source != OWN)
            best = [best[place] for place in places]
        return list(dict.fromkeys(best + wordings))

    def _compare(self, match: Match, wording: Fitted) -> Comparison | None:
        if (category := match.entry.category) in _UNCOUNTED:
            return None
        term = category not in ("conjunction", "adnominal")
        tokens = match.sentence.tokens[match.first : match.end]
        return compare(tokens, wording.base, self.usages, term=term)

    def _verdict(self, match: Match, evidence: Comparison | None) -> tuple[bool, Basis]:
        """Return whether a word is stiff, and what decided that.

        A label decides, or else the counts. Where they say nothing, being listed does.
        """
        entry = match.entry
        if (appropriate := self.labelled(_names(match))) is not None:
            return not appropriate, "label"
        if "spoken" in entry.conditions or not evidence:
            return "spoken" not in entry.conditions, "dictionary"
        doubted = not any(wording.sure for wording in entry.wordings)
        if evidence.preferred and doubted and evidence.word in everyday_words():
            return False, "dictionary"
        return evidence.preferred, "counts"


def _as_listed(entry: Entry, base: str) -> Wording:
    return next((each for each in entry.wordings if base in forms_of(each)), Wording(base))


@cache
def _sure_in_some_sense() -> set[tuple[str, str]]:
    return {(e.expression, w.text) for e in shipped().entries for w in e.wordings if w.sure}


def _padded(sentence: Sentence, wording: Fitted, first: int, end: int) -> Fitted:
    """Widen a wording to the tokens that the others for its place replace."""
    if (wording.first, wording.end) == (first, end):
        return wording
    before, after = sentence.text(first, wording.first), sentence.text(wording.end, end)
    return wording._replace(text=before + wording.text + after)


def _names(match: Match) -> list[str]:
    """Return what a label may call an expression: に就任する, 就任する or 就任."""
    word = match.entry.expression
    if match.entry.category in VERBS and (noun := _VERBAL_NOUN.fullmatch(word)):
        return [word, f"{noun[1]}する", noun[1]]
    spellings = names_of(match.sentence[match.first]) if match.end == match.first + 1 else []
    return [word, word[:-1] if word[-1] in "だにな" else word, *spellings]


def _shares_a_character(sentence: Sentence, first: int, end: int) -> bool:
    """Normalising makes several tokens of some characters, such as ㍿, which cannot be cut."""
    spans = sentence.spans
    return any(0 < at < len(spans) and spans[at - 1].end > spans[at].start for at in (first, end))
