"""Proposes the names that heard words sound like, where they are likely enough to be right."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeAlias

from wordtide.names._candidates import Candidate
from wordtide.names._hearing import TextMatch, is_same, sound_of
from wordtide.names._knowledge import Knowledge
from wordtide.names._rules import is_allowed, is_far_fetched
from wordtide.names._sounds import likeness
from wordtide.names._units import Passage
from wordtide.names._usage import RAREST
from wordtide.names._values import Mending
from wordtide.swearing import is_swear_word

Judge: TypeAlias = Callable[[Passage, Knowledge, list[Candidate]], list[float]]
"""Returns the probability that each candidate is right."""

SURE, SURE_ELSEWHERE = 0.45, 0.7
"""The probability that a mending needs: in English, on which it was fitted, and in the others."""
_SURE_IF_CORRECTED = 0.1
_LONGER = 0.1  # each word that a candidate covers adds this much to its claim
_AS_NEAR = 2.5  # the cost of one sound that is nearly right
_RANKS = {"correction": 2, "glossary": 1, "pages": 0}


def propose(
    passage: Passage, known: Knowledge, listed: Sequence[TextMatch], judge: Judge
) -> list[TextMatch]:
    """Return the `listed` matches and new ones. The earlier has the better claim to its words."""
    found = _candidates(passage, known)
    exact = sorted(filter(Candidate.is_exact, found), key=lambda each: each.start - each.stop)
    spelled = [(m, each.name) for each in exact if (m := _spelled(passage, known, each))]
    # A name of several words that was heard as it is gives way only to one that outranks it.
    firm = [(match, _RANKS["glossary"]) for match in listed]
    firm += [(match, _RANKS[known.origin(name)]) for match, name in spelled]
    firm = [(match, rank) for match, rank in firm if " " in match.text]

    doubted = [each for each in found if is_allowed(each, passage, known)]
    sure, mended = SURE if passage.lang == "en" else SURE_ELSEWHERE, []
    judged = list(zip(doubted, judge(passage, known, doubted), strict=True))
    likely = [(each, chance) for each, chance in judged if chance >= sure]
    for each, chance in judged:
        if (origin := known.origin(each.name)) != "pages":  # it takes the place of a like name
            chance = max([chance, *(theirs for other, theirs in likely if _rivals(each, other))])
        if chance < (_SURE_IF_CORRECTED if origin == "correction" else sure):
            continue
        if origin == "pages" and is_far_fetched(each, passage.lang):
            continue
        start, end = passage.spans[each.first][0], passage.spans[each.last - 1][1]
        if not any(m.start < end and start < m.end and rank >= _RANKS[origin] for m, rank in firm):
            claim = _RANKS[origin], chance + _LONGER * (each.stop - each.start), each.name
            mended.append((claim, _match(passage, known, each, chance)))
    mended.sort(key=lambda each: each[0], reverse=True)
    offers = [*(match for _, match in mended), *listed, *(match for match, _ in spelled)]
    return [each for each in offers if each in listed or not _swears(each.mending, passage.lang)]


def _rivals(one: Candidate, other: Candidate) -> bool:
    """Tell whether a name fits the same words about as well as another."""
    return (one.start, one.stop) == (other.start, other.stop) and one.cost <= other.cost + _AS_NEAR


def _candidates(passage: Passage, known: Knowledge) -> list[Candidate]:
    """Return each name that some units sound like, by its nearest reading."""
    best: dict[tuple[str, int, int], tuple[float, int, bool]] = {}
    for name, hit in known.search(*passage.spoken()) if passage.units else ():
        place, reading = (name, hit.start, hit.stop), (hit.cost, hit.sounds, bool(hit.ending))
        best[place] = min(best.get(place, reading), reading)
    found = [Candidate.of(passage, *place, *reading) for place, reading in sorted(best.items())]
    for _, group in groupby(found, lambda each: each.name):
        for each in (own := list(group)):
            near = [other for other in own if each.overlaps(other)]
            each.detour = each.cost - min(other.cost for other in near)
            each.is_padded = any(
                other.cost <= each.cost and each.start <= other.start and other.stop <= each.stop
                for other in near
                if other is not each
            )
    return found


def _spelled(passage: Passage, known: Knowledge, exact: Candidate) -> TextMatch | None:
    """Give a name that was heard rightly the accents, hyphens and capitals of its pages."""
    start, end = passage.spans[exact.start][0], passage.spans[exact.stop - 1][1] - len(exact.ending)
    end += exact.name.endswith(".") and passage.text.startswith(".", end)
    heard, name = passage.text[start:end], exact.name
    if all(unit.is_everyday for unit in exact.anchors):
        return None
    spellings = known.spellings(sound_of(name))
    if heard in spellings or (name.isascii() and not heard.isascii()):
        return TextMatch(start, end, heard, taught=False)
    if name not in spellings[:1]:
        return None
    if not is_same(heard, name):
        return _match(passage, known, exact, 1.0)
    # The capitalizer has learned the same pages, so it needs help only against the recogniser.
    settled = exact.anchors[0].usage.rarity == RAREST or known.facts(name).uses >= 2
    overrules = known.origin(name) != "pages" or (settled and not heard.islower())
    return TextMatch(
        start, end, heard, name * (overrules and len(exact.anchors) == 1), taught=False
    )


def _match(passage: Passage, known: Knowledge, candidate: Candidate, chance: float) -> TextMatch:
    first, stop, name = candidate.shown(passage, known)
    start, end = passage.spans[first][0], passage.end_of(stop - 1, name)
    heard, facts = passage.text[start:end], known.facts(candidate.name)
    mending = Mending(
        heard,
        name,
        known.origin(candidate.name),
        round(chance, 3),
        likeness(heard, name, passage.lang),
        round(facts.uses, 1),
        round(facts.recent, 1),
        facts.sources,
        any(known.memory.has_had(unit.letters) for unit in candidate.wanted),
    )
    return TextMatch(start, end, name + candidate.written_ending(passage.lang), name, mending)


def _swears(mending: Mending | None, lang: str) -> bool:
    """Tell whether a mending would show a swear word that the recogniser did not hear."""
    if mending is None:
        return False
    name, heard = ({text, *text.split()} for text in (mending.name.lower(), mending.heard.lower()))
    new = {text for text in name - heard if is_swear_word(text, lang)}
    return any(" " not in text or not is_swear_word(mending.heard, lang) for text in new)
