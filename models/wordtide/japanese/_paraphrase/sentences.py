"""A sentence's tokens, and what can be told about a word from its neighbours."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from wordtide.japanese._tokens import BLANK, Kind, Span, Token

_REACH = 40  # tokens: how far back a verb's subject and object are looked for
_NOMINAL = (Kind.NOUN, Kind.NAME, Kind.NUMBER, Kind.PREFIX, Kind.SUFFIX)
_READING = re.compile(r"\([ぁ-ゖー]+\)")


class Clause(NamedTuple):
    """What stands before a verb."""

    object: bool
    """A phrase with を is the verb's own."""
    subject: bool
    """A phrase with が, は or も is."""
    stray_object: bool
    """A phrase with を stands further back, and may be the verb's."""


class Sentence:
    """Tokens are numbered from zero. Outside the sentence there is only `BLANK`."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = spans
        self.tokens = [span.token for span in spans]

    def __getitem__(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else BLANK

    @cached_property
    def is_polite(self) -> bool:
        return any(token.lemma in ("です", "ます", "下さる") for token in self.tokens)

    def text(self, first: int, end: int) -> str:
        """Return some tokens as normalised text."""
        return "".join([token.surface for token in self.tokens[max(first, 0) : end]])

    def touches(self, at: int) -> bool:
        """Whether there is a token here and one before it, with no space between them."""
        return 0 < at < len(self.spans) and self.spans[at - 1].end >= self.spans[at].start

    def has_reading(self, end: int) -> bool:
        """Whether the word before a place has its reading after it: 赴く(おもむく)."""
        return self[end].surface == "(" and bool(_READING.match(self.text(end, end + _REACH)))

    def clause(self, at: int) -> Clause:
        """Read the clause that ends in the word at a place."""
        subject = crossed = False
        for place in range(at - 1, max(at - _REACH, 0) - 1, -1):
            token = self.tokens[place]
            if _ends_clause(token):
                if subject:
                    break
                crossed = True
            elif token.surface == "を" and token.pos[0] == "助詞":
                if not crossed:
                    return Clause(True, subject, False)
                if Kind.VERB not in (self[place + 1].kind, self[place + 2].kind):
                    return Clause(False, False, True)
            elif not crossed and token.surface in "がはも" and token.pos[0] == "助詞":
                noun = self[place - 1]
                subject |= is_nominal(noun) and not is_adverbial(noun)
        return Clause(False, subject, False)

    def has_subject(self, at: int) -> bool:
        """Whether any phrase before a place, in whichever clause, may be a subject."""
        before = self.tokens[max(at - _REACH, 0) : at]
        return at > _REACH or any(t.surface in "がはも" and t.pos[0] == "助詞" for t in before)

    def predicate_end(self, end: int) -> int:
        """Return where a predicate's auxiliaries end, given where its main word does."""
        limit = end + _REACH
        while end < limit and (
            self[end].pos[0] == "助動詞"
            or (self[end].lemma == "て" and self[end + 1].pos[1] == "非自立可能")
            or (self[end - 1].lemma == "て" and self[end].pos[1] == "非自立可能")
        ):
            end += 1
        return end


def is_nominal(token: Token) -> bool:
    """Whether a token would form a compound with a noun next to it."""
    return token.kind in _NOMINAL or (token.surface.isalnum() and token.kind is Kind.SYMBOL)


def is_adverbial(token: Token) -> bool:
    """Whether a noun can tell when or how much, with no particle: 来月, 3人."""
    return token.pos[2] == "副詞可能" or "助数詞" in token.pos[2] or token.kind is Kind.NUMBER


def _ends_clause(token: Token) -> bool:
    """Adjectives that only describe the next word, as in 大きく and 新たな, end none."""
    if token.kind is Kind.VERB or token.pos[1] == "接続助詞":
        return True
    return token.inflection.startswith(("終止形", "仮定形")) or token.surface in ("あり", "なく")
