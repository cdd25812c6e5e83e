"""Japanese words and gaps. The words are UniDic's short units, and their classes its grammar."""

import re
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np

from wordtide._kernels.native import Records
from wordtide._text.alphabet import AS_HIDDEN, CODE_MASK, decode, encode
from wordtide.japanese import Kind, Token, locate
from wordtide.punctuation._script import Script
from wordtide.punctuation._words import (
    AHEAD,
    BEHIND,
    COMMA,
    NONE,
    PERIOD,
    QUESTION,
    WORD,
    sentences_of,
)

_SPOKEN = re.compile(r"[^\W_]|[%％\u3099\u309a]")
_MARKS = {QUESTION: "?？", PERIOD: "。｡.．!！", COMMA: "、､,，"}
# Speech has no asides in brackets, and a sentence goes on after 「はい。」と.
_UNSAID = re.compile(r"[(（][^()（）\n]*[)）]|[。．？！?!](?=[」』][ぁ-ん])")
_OPENING, _CLOSING = "「『（(【〈《〔［｢“‘", "」』）)】〉》〕］｣”’"
_KEPT = 24  # characters of earlier speech with which the next is analysed


class JapaneseScript(Script):
    """The words of a Japanese text, however it is spaced. `before` is the speech that led to it."""

    _tail = re.compile(rf"(?:[^\s\w<>{{\[\\♪♫♬{_OPENING}]|[^\S\n]*[{_CLOSING}])*")
    _closed = re.compile(r"[;:；：…‥—―–]")
    _joined = re.compile(r"[&+=/×(（＆＋＝／・]")

    def __init__(self, text: str, before: str = "", *, whole_words: bool = False) -> None:
        self._before = before
        super().__init__(text, "ja")
        foreign = [t.surface.isascii() or t.kind is Kind.NUMBER for t in self._tokens]
        for n, pair in enumerate(pairwise(foreign)):
            self.joined[n] |= all(pair)
        if whole_words:
            for n, spot in enumerate(self.spots):
                self.closed[n] |= bool(text[spot : spot + 1].strip())

    def _scan(self, codes: Records) -> Records:
        words, self._tokens = _words(codes, self._before)
        return words

    def recent(self, cut: int) -> str:
        return "".join(_SPOKEN.findall(self._before + self.text[:cut]))[-_KEPT:]


def lesson(text: str) -> Records:
    """Return the words of a page's punctuated sentences, as `scan` does when it is teaching."""
    words, _ = _words(encode(_UNSAID.sub("", text)), "")
    return sentences_of(words)


def _words(codes: Records, before: str) -> tuple[Records, list[Token]]:
    """Analyse a text without its marks and spaces, so that a page looks just as speech does."""
    text = decode(np.where(codes & ~CODE_MASK == AS_HIDDEN, ord(" "), codes).astype(np.int32))
    places = [found.start() for found in _SPOKEN.finditer(text)]
    spans = locate(before + "".join([text[at] for at in places]))
    spans = [span for span in spans if span.end > len(before)]
    starts = [places[max(span.start - len(before), 0)] for span in spans]
    ends = [places[span.end - len(before) - 1] + 1 for span in spans]
    gaps = [text[a:b] for a, b in zip(ends, [*starts[1:], len(text)], strict=False)]

    words = np.zeros(BEHIND + len(spans) + AHEAD, WORD)
    own = words[BEHIND:-AHEAD]
    own["start"], own["end"] = starts, ends
    own[["hash", "narrow", "broad", "suffix"]] = [_classes(span.token) for span in spans]
    own["written"] = [_mark(gap) if gap else NONE for gap in gaps]
    own["dangling"] = np.array(["\n" in gap for gap in gaps], bool) & (own["written"] == NONE)
    return words, [span.token for span in spans]


def _mark(gap: str) -> int:
    line = set(gap.partition("\n")[0])
    return next((mark for mark, signs in _MARKS.items() if line.intersection(signs)), NONE)


@lru_cache(maxsize=1 << 16)
def _classes(token: Token) -> tuple[int, int, int, int]:
    word = "0" if token.kind is Kind.NUMBER else token.surface
    narrow = "".join(token.pos) + token.inflection + token.lemma * (token.kind is Kind.GRAMMAR)
    broad = "".join(token.pos[:2]) + token.inflection[:2]
    return _hash(word), _hash(narrow), _hash(broad) % 255 + 1, _hash(token.lemma)


def _hash(text: str) -> int:
    return crc32(text.encode()) >> 1 | 1
