"""Decides what each word of a page may teach the capitalizer, and notes who has used it."""

from typing import NamedTuple

import numpy as np

from wordtide._kernels.maxent import feature, log
from wordtide._kernels.native import Record, Records, kernel
from wordtide._kernels.table import claim, expect, search, to_key
from wordtide._text.tokens import LOWER, MIXED, NO_STOP, TITLE, UPPER
from wordtide._trust.votes import (
    QUORUM,
    RESPELLED,
    SURPRISING,
    agreeing,
    note_gift,
    note_use,
    push,
    respell,
    rests_on_one,
    share,
    spelling,
    vote,
)

UNHEARD, BELIEVED, KNOWN, NEWCOMER = range(4)
"""A page's `role`. It is UNHEARD until any page has had a source. A BELIEVED page is trusted or has
no source. Any other is KNOWN if its source has a record, and otherwise NEWCOMER."""

SPEAKER = np.dtype(
    [
        ("source", "i4"),
        ("role", "i4"),
        ("credit", "i4"),
        ("heeded", "i4"),  # if false, the page teaches little besides new words
        ("words", "i4"),
        ("disputed", "i4"),  # the words that go against established usage
        ("flagrant", "i4"),  # those of them in a spelling that is both odd and unheard of
    ]
)
"""Whose page is being learned, and how sound that page has been so far."""

EVERYTHING, DOUBT_AND_COUNT, COUNT_ONLY, DOUBT, CONTEXT, NOTHING = range(6)
"""What a word `teaches`: a step for the weights, a count for the lexicon, or both. Those up to
COUNT_ONLY are counted. DOUBT is a step too small to change the decision, and CONTEXT is one for the
features that name only the word's neighbours."""

CLAIM = np.dtype([("key", "i4"), ("sources", "u2", 2)])
"""The last two sources to contradict the model on one word, beside one neighbour."""
CLAIMS = 1 << 18

_FINE = 25  # the credit that a contradiction costs, where any word earns one
PROVEN, _MOST_CREDIT = 500, 1000
_RARE, _UNHEARD_OF = 0.15, 0.01  # a spelling's share of a word's uses
_KNOWN, WELL_KNOWN = 1.5, 9.5  # uses that make a word known; see `_is_known`
_SURE = 0.9
_UNANIMOUS = 0.98
_YOUNG = 3.0  # a word with fewer uses than this has no settled spelling
_LONGEST_RUN = 3  # pages of one source with a word, before another source has to use it
_MOST_USES = 12  # the most uses of a word's rarer cases that one page can teach
_MOST_LEAD = 2  # pages by which one source may outdo all others in a word's rarer cases
_SAFE_ODDS = 2.0  # a DOUBT step leaves the model's own choice ahead by these log odds
_WHOLE_STEP = 12.0  # the most that a whole step moves the log odds
_REPEATED = -1
_AHEAD = 8


class SourceTables(NamedTuple):
    """All that a capitalizer knows of its sources, as the kernels take it."""

    ballots: Records
    tally: Records  # of the ballots
    claims: Records
    speaker: Records  # one SPEAKER


@kernel
def vet(
    words: Records,
    start: int,
    stop: int,
    lexicon: Records,
    lexicon_tally: Records,
    sources: SourceTables,
    page: int,
) -> None:
    """Record a source's use of tagged words, and limit what they teach."""
    ballots, claims, speaker = sources.ballots, sources.claims, sources.speaker[0]
    proven = speaker.credit >= PROVEN
    _assess(words, start, stop, ballots, speaker)
    for i in range(start, stop):
        expect(ballots, to_key(words[min(i + _AHEAD, stop - 1)].hash))
        word = words[i]
        if not word.allowed or word.shouted:
            continue
        if word.first and word.written == TITLE:  # this capital says nothing about the word
            word.allowed *= speaker.heeded
            word.teaches = COUNT_ONLY if speaker.role == NEWCOMER else EVERYTHING
            continue
        if not speaker.heeded and word.uses >= _YOUNG and _is_as_expected(word):
            word.allowed = 0
            continue
        votes = claim(ballots, sources.tally, to_key(word.hash))
        note_use(votes, word, speaker.source, page)
        _note_standing(votes, word, speaker.role)
        uses = 0.0 if _is_placed(word) else _poll(votes, word, speaker)
        if uses:
            respell(claim(lexicon, lexicon_tally, votes.key), votes, word, uses)
        if speaker.role != BELIEVED:
            word.teaches = _weigh_stranger(words, i, votes, claims, speaker, proven)
        if speaker.role == NEWCOMER:  # it moves no weight, since established words share those
            word.teaches = COUNT_ONLY if votes.open and word.teaches <= COUNT_ONLY else NOTHING
        if word.teaches == NOTHING:
            word.allowed = 0
        elif word.teaches <= COUNT_ONLY:
            note_gift(votes, word, speaker.source)


@kernel
def _assess(words: Records, start: int, stop: int, ballots: Records, speaker: Record) -> None:
    """Update a source's credit by tagged words, and count those that make its page unsound."""
    credit = speaker.credit
    for i in range(start, stop):
        word = words[i]
        if not word.allowed:
            continue
        credit, speaker.words = credit + 1, speaker.words + 1
        if not _contradicts(word) or word.uses == 0:
            continue
        votes = search(ballots, to_key(word.hash))
        held = votes.key == to_key(word.hash)
        if not (held and votes.owned and votes.sources[0] == speaker.source):
            credit -= _FINE
            beside_capitals = (words[i - 1].written == UPPER) | (words[i + 1].written == UPPER)
            if _is_established(word) and not _is_placed(word) and not (held and votes.open):
                speaker.disputed += 1
                odd = word.written != TITLE and not beside_capitals  # as in a dateline
                speaker.flagrant += odd and share(word) < _UNHEARD_OF
    speaker.credit = max(-_MOST_CREDIT, min(credit, _MOST_CREDIT))
    speaker.heeded = speaker.role == BELIEVED or credit >= 0


@kernel
def _note_standing(votes: Record, word: Record, role: int) -> None:
    """A new word is open until a believed page uses it, or a source with a record bears it out."""
    borne_out = role == KNOWN and share(word) >= 0.5
    borne_out &= word.uses > WELL_KNOWN or not votes.owned
    votes.open = (votes.open or word.uses == 0) and not borne_out
    if role == BELIEVED and share(word) > 0:
        votes.open = False


@kernel
def _poll(votes: Record, word: Record, speaker: Record) -> float:
    """Take a source's vote. If its spelling has now won, return the uses that it is worth."""
    if vote(votes, word, speaker.source, speaker.role != NEWCOMER):
        return float(max(word.uses, RESPELLED))
    if share(word) < SURPRISING and rests_on_one(votes, word, speaker.source):
        sources = agreeing(votes)
        if speaker.role == BELIEVED or sources >= QUORUM:
            votes.open = speaker.role != BELIEVED
            return float(sources)
    return 0.0


@kernel
def _is_placed(word: Record) -> bool:
    """Tell whether the place of a known word, after a stop, may be what explains its capitals."""
    return bool(word.stop != NO_STOP and TITLE <= word.written <= UPPER and word.uses > 0)


@kernel
def _is_established(word: Record) -> bool:
    """Tell whether the model has good reason to write a word otherwise than it is here."""
    ordinary = word.written == TITLE or (word.written == LOWER and share(word) >= _UNHEARD_OF)
    sure = word.confidence > _SURE or not ordinary
    return bool(_is_known(word) and share(word) < _RARE and sure)


@kernel
def _is_known(word: Record) -> bool:
    """Lower and title case need more uses, since any word may turn up in a name."""
    return bool(word.uses > (WELL_KNOWN if word.written <= TITLE else _KNOWN))


@kernel
def _contradicts(word: Record) -> bool:
    """Tell whether a word is written otherwise than the model would have written it."""
    if word.first and word.case == LOWER:
        return bool(word.written != TITLE)
    return bool(spelling(word) != word.case)


@kernel
def _is_as_expected(word: Record) -> bool:
    return not _contradicts(word) and share(word) >= SURPRISING


@kernel
def _weigh_stranger(
    words: Records, i: int, votes: Record, claims: Records, speaker: Record, proven: bool
) -> int:
    """Return what a word `teaches` if its page is not believed."""
    word = words[i]
    usual = share(word)
    if votes.grace and spelling(word) == votes.rival:
        return EVERYTHING
    if votes.owned or (usual >= _UNANIMOUS and word.uses < _YOUNG and word.stop == NO_STOP):
        return EVERYTHING if speaker.heeded else COUNT_ONLY
    if speaker.role == NEWCOMER and (not votes.open or _is_established(word)):
        return NOTHING  # and it files no claim that another source could second
    if _contradicts(word):
        return _weigh_contradiction(words, i, votes, claims, speaker, proven)
    in_turn = usual >= _UNANIMOUS or votes.run <= _LONGEST_RUN
    if usual < 0.5:
        in_turn &= push(votes, speaker.source) <= _MOST_LEAD and votes.uses <= _MOST_USES
    return EVERYTHING if speaker.heeded and in_turn else NOTHING


@kernel
def _weigh_contradiction(
    words: Records, i: int, votes: Record, claims: Records, speaker: Record, proven: bool
) -> int:
    word, source = words[i], speaker.source
    established, unheard_of = _is_established(word), share(word) < _UNHEARD_OF
    most_lead = _MOST_LEAD if proven and not (established and unheard_of) else 1
    in_turn = push(votes, source) <= most_lead and votes.uses <= _MOST_USES

    case = word.written + (word.capitals << 8) * (word.written == MIXED)
    left = _second(claims, feature(0, word.hash + case, words[i - 1].hash, word.gap), source)
    right = _second(claims, feature(1, word.hash + case, words[i + 1].hash, word.stop), source)
    least, most = min(left, right), max(left, right)
    if not in_turn or (most < 2 and not speaker.heeded):
        return NOTHING
    if most == 2 or least == 1 or (most == 1 and (word.written <= TITLE or not established)):
        return EVERYTHING
    if least == _REPEATED and (_is_known(word) or not proven):
        return NOTHING
    if established:
        counted = not unheard_of or (votes.uses == 1 and word.written <= TITLE)
        return DOUBT_AND_COUNT if proven and counted else DOUBT
    return EVERYTHING if proven else CONTEXT


@kernel
def _second(claims: Records, key: int, source: int) -> int:
    """File a claim. Return how many other sources have made it, or _REPEATED if none has since."""
    filed = claims[key & (CLAIMS - 1)]
    sources = filed.sources
    if filed.key != key:
        filed.key, sources[0], sources[1] = key, source, 0
        return 0
    if sources[0] == source:
        return _REPEATED
    others = 1 + int(sources[1] != source and sources[1] != 0)
    sources[0], sources[1] = source, sources[0]
    return others


@kernel
def caution(cases: Records, written: int) -> float:
    """Return the part of a step that moves a decision towards doubt, and stops short of it."""
    odds = max(cases[0], cases[1], cases[2], cases[3]) / max(cases[written], 1e-9)
    return float(min(max(log(odds) - _SAFE_ODDS, 0) / _WHOLE_STEP, 1))
