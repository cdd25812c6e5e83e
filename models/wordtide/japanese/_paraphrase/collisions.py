"""Drops wordings that would make two words one, or stutter with a word beside them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from wordtide.japanese._paraphrase.dictionary import VERBS
from wordtide.japanese._paraphrase.matching import Fitted, Match
from wordtide.japanese._paraphrase.sentences import is_adverbial
from wordtide.japanese._tokens import CONTENT, Kind, Token, locate

# How many tokens away a listener still notices the same noun or verb, another word, and a sound.
_SAME_NOUN_OR_VERB, _SAME_WORD, _SAME_SOUND = 30, 8, 3
_RIVALS = 5  # candidates on each side whose wordings are compared
_LIGHT = ("為る", "有る", "居る", "成る", "事", "物", "出来る", "無い")
_KANJI = re.compile("[一-鿿]")


class Rewording(NamedTuple):
    """A match, and those of its entry's wordings that fit the place."""

    match: Match
    wordings: list[Fitted]


def without_collisions(candidates: Sequence[Rewording]) -> Iterator[Rewording]:
    """Where two candidates collide, as in 名称又は氏名, both lose the wording."""
    for at, (match, wordings) in enumerate(candidates):
        if not match.is_own and match.entry.category not in ("functional", "ending"):
            rivals = candidates[max(at - _RIVALS, 0) : at + _RIVALS + 1]
            wordings = [each for each in wordings if not _collides(match, each.base, rivals)]
        if wordings:
            yield Rewording(match, wordings)


def _collides(match: Match, base: str, rivals: Sequence[Rewording]) -> bool:
    tokens, first, end = match.sentence.tokens, match.first, match.end
    alone = match.entry.category in ("noun", "conjunction", *VERBS) and len(_words(base)) < 2
    reach = _SAME_NOUN_OR_VERB if alone else _SAME_WORD
    heard = tokens[max(first - reach, 0) : first] + tokens[end : end + reach]
    beside = tokens[max(first - _SAME_SOUND, 0) : first] + tokens[end : end + _SAME_SOUND]
    for rival, (wording, *_) in rivals:
        gap = max(first - rival.end, rival.first - end)
        if gap < reach and rival.entry.expression != match.entry.expression:
            if wording.base == base and rival.entry.category == match.entry.category:
                return True
            heard += _words(wording.base)
            beside += _words(wording.base) if gap < _SAME_SOUND else []
    own, lemmas = [token.lemma for token in tokens[first:end]], [token.lemma for token in heard]
    return any(
        word.lemma in lemmas or any(_stutter(word, other) for other in beside)
        for word in _words(base)
        if word.lemma not in own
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
