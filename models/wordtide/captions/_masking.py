"""Writes swear words, and the operator's own list of words, as asterisks."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise

from wordtide import swearing
from wordtide.captions._values import TimedWord, Update
from wordtide.japanese import locate
from wordtide.names import Mending, Replacement
from wordtide.spacing import JAPANESE

_WORD = re.compile(r"\w+")
_HIDDEN = re.compile(r"(?![,.;:?!、。]+\s)\S")  # all but the marks between the words of a phrase


@dataclass(frozen=True)
class Mask:
    """Masks a text character for character, so that words keep their places and their widths.

    >>> Mask("en", profanity=True, entries=("project lark*",)).text("Shit, Project Larks is out!")
    '****, ******* ***** is out!'
    """

    lang: str = ""
    profanity: bool = False
    entries: tuple[str, ...] = ()

    @property
    def lookahead(self) -> int:
        """How many words must follow a word before it is known whether it begins a phrase."""
        lengths = (
            len(locate(entry) if self.lang == JAPANESE else entry.split()) for entry in self.entries
        )
        return max(1, swearing.LONGEST_PHRASE * self.profanity, *lengths) - 1

    def text(self, text: str, before: str = "", names: Container[str] = ()) -> str:
        """Mask a text that follows `before`. The `names` are words that are known to be names."""
        whole = before + text
        spans = swearing.find(whole, self.lang, names) if self.profanity else []
        if self.entries:
            spans += swearing.find_folded(_pattern(self.entries), whole)
        characters = list(whole)
        for start, end in spans:
            characters[start:end] = _HIDDEN.sub("*", whole[start:end])
        return "".join(characters[len(before) :])

    def words(
        self, words: list[TimedWord], before: str, pieces: list[Replacement], *, cased: bool
    ) -> list[TimedWord]:
        """Mask the words that were written for some pieces, and what was heard for them.

        A name is known by a glossary, or by the capital that a `cased` recogniser gave it.
        """
        if not (words and (self.profanity or self.entries)):
            return words
        names = [piece.text.title() for piece in pieces if piece.taught]
        if cased:
            pairs = pairwise([before, *(piece.text for piece in pieces)])
            names += (text for last, text in pairs if last[-1:].isalpha() or last[-1:] == ",")
        plain = (
            piece.text.title() for piece in pieces if not piece.taught and piece.text.islower()
        )
        known = set(_WORD.findall(" ".join(names))).difference(_WORD.findall(" ".join(plain)))
        masked = self.text(" ".join(word.word for word in words), before + " ", known)
        edges = accumulate((len(word.word) + 1 for word in words), initial=0)
        texts = [masked[start : stop - 1] for start, stop in pairwise(edges)]
        # The words of a figure would give away its masked digits.
        hidden = {word.said for word, text in zip(words, texts, strict=True) if text != word.word}
        return [
            word._replace(
                word=text,
                heard=word.heard and self.text(word.heard),
                said=None if word.said in hidden else word.said and self.text(word.said),
            )
            for word, text in zip(words, texts, strict=True)
        ]

    def provisional(self, shown: Update, before: str) -> Update:
        """Mask the provisional text that is on show."""
        if self.lang == JAPANESE:  # its words can no longer be told apart, so it awaits the next
            return Update()
        turns = tuple(turn._replace(text=self.text(turn.text)) for turn in shown.turns)
        text = "".join(turn.text for turn in turns) or self.text(shown.provisional, before)
        return Update(provisional=text, turns=turns)

    def mending(self, mending: Mending) -> Mending:
        """Mask what was heard, and the name that it was mended to."""
        name = self.text(mending.name, names=mending.name.split())
        return replace(mending, heard=self.text(mending.heard), name=name)


@lru_cache(maxsize=256)
def _pattern(entries: tuple[str, ...]) -> re.Pattern[str]:
    """Return what matches the entries as whole words, with any marks between those of a phrase."""
    patterns = []
    for entry in sorted(entries, key=lambda entry: -len(entry.split())):  # the longest match wins
        text = swearing.folded(entry).strip()
        words = map(re.escape, text.removesuffix("*").split())
        patterns.append(r"\W{1,4}".join(words) + r"\w*" * text.endswith("*"))
    return swearing.whole_words(patterns)
