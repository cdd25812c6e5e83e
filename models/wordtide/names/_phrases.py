"""Finds taught phrases among the words of a text, and fixes their case."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from wordtide._kernels.native import Record, Records
from wordtide._text.alphabet import plain_codes
from wordtide._text.speech import join_initials
from wordtide._text.tokens import CONTEXT, LOOKAHEAD, MIXED, MODEL, TAUGHT, tokenize
from wordtide.names._spelling import MOST_WORDS
from wordtide.names._usage import tokens_of

_FILTER_SIZE, _FILTER_SHIFT = 1 << 16, 48  # a place in the filter is the top bits of a hash
_NEGATIONS = ("'t", "’t", "'T", "’T")  # "Don" is not in "don't"


class Key(NamedTuple):
    """A phrase without its case."""

    hashes: tuple[int, ...]
    joints: tuple[int, ...]  # the gaps between its words
    lead: str  # the dot of .NET
    trail: str  # the pluses of C++


class Phrase(NamedTuple):
    key: Key
    spelling: str
    words: list[str]
    capitals: list[int]
    cases: list[int]
    heard_joints: tuple[int, ...]  # as in speech, where initials have no spaces between them


def parse(spelling: str) -> Phrase:
    spelling = " ".join(spelling.split())
    words = heard = tokens_of(spelling)
    if ". " in spelling:
        heard = tokenize(join_initials(spelling, plain_codes(spelling)))[CONTEXT:-LOOKAHEAD]
    starts, ends = words["start"].tolist(), words["end"].tolist()
    lead, trail = (spelling[: starts[0]], spelling[ends[-1] :]) if starts else ("", "")
    return Phrase(
        Key(tuple(words["hash"].tolist()), tuple(words["gap"][1:].tolist()), lead, trail),
        spelling,
        [spelling[start:end] for start, end in zip(starts, ends, strict=True)],
        words["capitals"].tolist(),
        words["written"].tolist(),
        tuple(heard["gap"][1:].tolist()),
    )


class Phrases:
    """An index of phrases by their words.

    One thread may change it while others apply it, since inner dictionaries are only ever replaced.
    """

    def __init__(self) -> None:
        self._phrases: dict[tuple[int, ...], dict[Key, Phrase]] = {}  # by their words' hashes
        # A word like QuorVex can only be a name, so it also holds outside its phrase.
        self._names: dict[int, dict[Key, int]] = {}  # the capitals that each phrase gives it
        # This filter has the length of the longest phrase whose first word's hash starts alike.
        self._longest = np.zeros(_FILTER_SIZE, np.int8)
        self._openings: Counter[tuple[int, ...]] = Counter()  # how many phrases start with each

    def add(self, phrase: Phrase, confined: tuple[str, ...]) -> None:
        """Add a phrase that is not there. The `confined` words are not to hold outside it."""
        key = phrase.key
        self._phrases[key.hashes] = self._phrases.get(key.hashes, {}) | {key: phrase}
        self._openings.update(_openings(key))
        slot = key.hashes[0] >> _FILTER_SHIFT
        self._longest[slot] = max(self._longest[slot], len(key.hashes))
        for n, word in enumerate(key.hashes):
            if phrase.cases[n] == MIXED and phrase.words[n] not in confined:
                self._names[word] = self._names.get(word, {}) | {key: phrase.capitals[n]}
                self._longest[word >> _FILTER_SHIFT] = max(self._longest[word >> _FILTER_SHIFT], 1)

    def remove(self, key: Key) -> None:
        _drop(self._phrases, key.hashes, key)
        for word in self._names.keys() & key.hashes:
            _drop(self._names, word, key)
        for opening in _openings(key):
            self._openings[opening] -= 1
            if not self._openings[opening]:
                del self._openings[opening]

    def naming(self, word: int) -> list[Key]:
        """Return the phrases that make the word with this hash hold on its own."""
        return list(self._names.get(word, ()))

    def unfinished(self, words: Records) -> int:
        """Count the last words of a text that more words could make into a phrase."""
        hashes = tuple(words["hash"][:-LOOKAHEAD][1 - MOST_WORDS :].tolist())
        return next((n for n in range(len(hashes), 0, -1) if hashes[-n:] in self._openings), 0)

    def apply(self, text: str, words: Records) -> None:
        """Fix the case of each taught phrase. Of two that overlap, the earlier and longer wins."""
        longest = self._longest[words["hash"] >> _FILTER_SHIFT]
        starts = np.flatnonzero(longest)
        if not len(starts):
            return
        hashes, done = words["hash"].tolist(), 0
        for start, most in zip(starts.tolist(), longest[starts].tolist(), strict=True):
            for stop in range(start + most, start, -1) if start >= done else ():
                alike = self._phrases.get(tuple(hashes[start:stop]))
                if alike and stop > CONTEXT and _fix(alike, text, words[start:stop]):
                    done = stop
                    break
            if (uses := self._names.get(hashes[start])) and start >= CONTEXT:
                _overrule(words[start], uses[min(uses)], MIXED)


def is_negated(text: str, end: int) -> bool:
    """Tell whether the word that ends here is only the first part of one like "don't"."""
    return text.startswith(_NEGATIONS, end) and not text[end + 2 : end + 3].isalnum()


def _openings(key: Key) -> list[tuple[int, ...]]:
    return [key.hashes[:n] for n in range(1, len(key.hashes))]


def _drop(index: dict[Any, dict[Key, Any]], at: object, key: Key) -> None:
    if rest := {other: value for other, value in index[at].items() if other != key}:
        index[at] = rest
    else:
        del index[at]


def _fix(alike: dict[Key, Phrase], text: str, span: Records) -> bool:
    joints = tuple(span["gap"][1:].tolist())
    start, end = span["start"][0], span["end"][-1]
    fitting = [
        key
        for key, phrase in alike.items()
        if joints in (key.joints, phrase.heard_joints)
        and text.endswith(key.lead, 0, start)
        and text.startswith(key.trail, end)
    ]
    if not fitting or is_negated(text, end):
        return False
    phrase = alike[max(fitting, key=lambda key: (len(key.lead + key.trail), key))]
    for word, capitals, case in zip(span, phrase.capitals, phrase.cases, strict=True):
        _overrule(word, capitals, case)
    return True


def _overrule(word: Record, capitals: int, case: int) -> None:
    if word["decider"] == MODEL:
        word["decider"], word["capitals"], word["case"] = TAUGHT, capitals, case
