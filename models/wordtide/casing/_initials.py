"""Initials are tagged one by one, but nearly always share a case: "N.H.S.", "H&M"."""

from functools import cache

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._text.alphabet import plain_codes
from wordtide._text.tokens import CONTEXT, LOWER, MODEL, TITLE, UPPER
from wordtide.casing._words import scan

_SURE = 0.75  # a letter this sure may differ from the rest, as in "e.V."
_LONGEST_ODDS = 1e30


def agree(words: Records) -> None:
    """After tagging, give a doubtful letter the case that its abbreviation favours as a whole."""
    _agree(words, _gap("a.b"), _gap("a&b"))


@cache
def _gap(text: str) -> int:
    return int(scan(plain_codes(text))["gap"][CONTEXT + 1])


@entry
def _agree(words: Records, dot: int, ampersand: int) -> int:
    start = 0
    for i in range(1, len(words)):  # the last is a blank
        if words[i].gap == ampersand or not words[i].gap:  # "&amp;" is markup, and leaves no gap
            _follow(words[i - 1], words[i])
            _follow(words[i], words[i - 1])
        if not (words[i].gap == dot and _is_letter(words[i - 1]) and _is_letter(words[i])):
            if i - start > 1:
                _vote(words[start:i])
            start = i
    return 0


@kernel
def _is_letter(word: Record) -> bool:
    return bool(word.letters == 1 and word.cased != 0)


@kernel
def _follow(word: Record, other: Record) -> None:
    """Raise half of a name such as "H&M", if the model has raised the other half."""
    initials = 0 < word.letters <= 2 and _is_letter(other) and other.case != LOWER
    known = word.letters == 1 or word.counts[UPPER] > 0
    if initials and known and word.decider == MODEL and not other.first:
        word.case = UPPER


@kernel
def _vote(letters: Records) -> None:
    odds = 1.0  # the odds that the letters are capitals
    for letter in letters:
        letter.initial = True
        if letter.decider == MODEL and not letter.first:
            sure = min(max(letter.confidence, 0.5), 0.99)
            odds *= (1 - sure) / sure if letter.case == LOWER else sure / (1 - sure)
            odds = min(max(odds, 1 / _LONGEST_ODDS), _LONGEST_ODDS)
    for letter in letters:
        if letter.decider == MODEL and not letter.first and letter.confidence < _SURE:
            letter.case = TITLE if odds > 1 else LOWER
            letter.confidence = max(odds, 1) / (odds + 1)
