"""Drops wordings that would make two words one, or stutter with a word beside them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from wordtide.japanese._paraphrase.matching import Fitted, Match
from wordtide.japanese._paraphrase.sentences import is_adverbial
from wordtide.japanese._tokens import CONTENT, Kind, Token, locate

# How many tokens away a listener still notices the same noun, the same word and the same sound.
_SAME_NOUN, _SAME_WORD, _SAME_SOUND = 30, 8, 3
_RIVALS = 5  # candidates on each side whose wordings are compared
_LIGHT = ("為る", "有る", "居る", "成る", "事", "物", "出来る", "無い")
_KANJI = re.compile("[一-鿿]")


class Candidate(NamedTuple):
    """A match, and those of its entry's wordings that fit the place."""

    match: Match
    wordings: list[Fitted]


def without_collisions(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """Where two candidates collide, as in 名称又は氏名, both lose the wording."""
    for at, (match, wordings) in enumerate(candidates):
        if not match.is_own and match.entry.category not in ("functional", "ending"):
            rivals = candidates[max(at - _RIVALS, 0) : at + _RIVALS + 1]
            wordings = [each for each in wordings if not _collides(match, each.base, rivals)]
        if wordings:
            yield Candidate(match, wordings)


def _collides(match: Match, base: str, rivals: Sequence[Candidate]) -> bool:
    sentence, first, end = match.sentence, match.first, match.end
    own = [token.lemma for token in sentence.tokens[first:end]]
    words = [word for word in _words(base) if word.lemma not in own]
    alone = match.entry.category in ("noun", "conjunction") and len(_words(base)) < 2
    reach = _SAME_NOUN if alone else _SAME_WORD
    others = [
        (max(first - at, at - end + 1), sentence[at])
        for at in (*range(first - reach, first), *range(end, end + reach))
    ]
    for rival, (wording, *_) in rivals:
        distance = max(first - rival.end, rival.first - end) + 1
        if rival.entry.expression != match.entry.expression and distance <= reach:
            if wording.base == base and rival.entry.category == match.entry.category:
                return True
            others += [(distance, word) for word in _words(wording.base)]
    return any(
        word.lemma == other.lemma or (distance <= _SAME_SOUND and _stutter(word, other))
        for word in words
        for distance, other in others
    )


def _stutter(word: Token, other: Token) -> bool:
    """Nouns stutter by sharing a kanji (名前, 氏名), others by starting alike (行い, 行う)."""
    if other.kind not in CONTENT or is_adverbial(word):
        return False
    if word.kind is other.kind is Kind.NOUN:
        return any(kanji in other.surface for kanji in _KANJI.findall(word.surface))
    alike = word.surface[0] == other.surface[0] and word.reading[:1] == other.reading[:1]
    return alike and bool(_KANJI.match(word.surface))


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> list[Token]:
    tokens = (span.token for span in locate(text) if span.token.lemma not in _LIGHT)
    return [token for token in tokens if token.kind in CONTENT or token.pos[0] == "副詞"]
