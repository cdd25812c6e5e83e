"""Japanese words and gaps. The words are UniDic's short units, and their classes its grammar."""

import re
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np

from wordtide._kernels.native import Records
from wordtide._text.alphabet import AS_HIDDEN, CODE_MASK, decode, encode
from wordtide.japanese import Kind, Token, locate
from wordtide.punctuation import _mix
from wordtide.punctuation._script import Script
from wordtide.punctuation._tagger import EVEN
from wordtide.punctuation._words import AHEAD, BEHIND, COMMA, NONE, PERIOD, QUESTION, WORD
from wordtide.spacing import JAPANESE, is_japanese

_SPOKEN = re.compile(r"[^\W_]|[%％\u3099\u309a]")
_MARKS = {QUESTION: "?？", PERIOD: "。｡.．!！", COMMA: "、､,，"}
# Speech has no asides in brackets, and a sentence goes on after 「はい。」と.
_UNSAID = re.compile(r"[(（][^()（）\n]*[)）]|[。．？！?!](?=[」』][ぁ-ん])")
_OPENING, _CLOSING = "「『（(【〈《〔［｢“‘", "」』）)】〉》〕］｣”’"
_NEVER_FIRST = "ーぁぃぅぇぉっゃゅょ々"
_FINAL_FORMS = ("終止形", "連体形", "命令形", "意志推量形")  # the analyser mixes up the first two
_POLITE = ("です", "ます")
_RECENT = 100  # characters for which です or ます shows that the speaker is polite


class JapaneseScript(Script):
    """The words of a Japanese text, however it is spaced.

    `before` is the `recent` speech that led up to it. With `spaced`, marks go only before spaces.
    """

    _tail = re.compile(rf"(?:[^\s\w<>{{\[\\♪♫♬{_OPENING}]|[^\S\n]*[{_CLOSING}])*")
    _closed = re.compile(r"[.,!?;:．，；：…‥—―–]")
    _joined = re.compile(r'[&+=/×("＆＋＝／（・]')
    _telling_mark = COMMA  # a sentence may have far more than LONGEST_RUN short units

    def __init__(self, text: str, before: str = "", *, spaced: bool = False) -> None:
        self._before = before
        super().__init__(text, JAPANESE)
        for n, (token, following) in enumerate(pairwise(self._tokens)):
            self.joined[n] |= following.surface[0] in _NEVER_FIRST
            self.joined[n] |= _is_foreign(token) and _is_foreign(following)
        for n, spot in enumerate(self.spots if spaced else ()):
            self.closed[n] |= bool(text[spot : spot + 1].strip())
        self._final = np.array([_is_final(token) for token in self._tokens], bool)
        plain = np.array([t.inflection.startswith(_FINAL_FORMS[:2]) for t in self._tokens], bool)
        polite = np.array([token.lemma in _POLITE for token in self._tokens], bool)
        polite[1:] |= polite[:-1]  # as is the た of ました
        self.own["prior"][plain & ~polite | ~self._final, PERIOD:] = _mix.UNFINISHED_ODDS
        self._odds = self.own["prior"].copy()  # from the grammar alone

    def _scan(self, codes: Records) -> Records:
        self._shown = _shown(codes)
        words, self._tokens = _analyse(self._shown, self._before)
        return words

    def recent(self, cut: int) -> str:
        return (self._before + "".join(_SPOKEN.findall(self._shown, 0, cut)))[-_RECENT:]

    def weigh_pauses(self, logits: Records) -> None:
        commas, ends = logits[:, COMMA], logits[:, PERIOD:]
        np.maximum(commas, _mix.WEIGHTY_PAUSE * ends[:, 0], out=commas, where=~self._final)
        ends *= np.where(self._final[:, None] & (ends > 0), _mix.WEIGHTY_PAUSE, _mix.UNSURE_PAUSE)

    def add_sure_ends(self, timing: Records, first: int) -> None:
        for n in np.flatnonzero(timing[:-1, PERIOD] >= _mix.CLEAR_BREAK).tolist():
            word, gap = self.own[n], self._shown[self.ends[n] : self.starts[n + 1]]
            if n < first or word["mark"] or self.closed[n] or self.joined[n] or gap.strip():
                continue
            odds = self._odds[n] * EVEN * np.exp(word["logits"] - word["logits"].max())
            if odds[PERIOD:].sum() > _mix.SURE_END * odds.sum():
                word["mark"], word["marks"] = odds.argmax(), odds / odds.sum()


def scan_page(text: str) -> Records:
    """Return the padded words of a written page, less what nobody would say."""
    return _analyse(_shown(encode(_UNSAID.sub("", text))), "")[0]


def _shown(codes: Records) -> str:
    return decode(np.where(codes & ~CODE_MASK == AS_HIDDEN, np.int32(ord(" ")), codes))


def _analyse(text: str, before: str) -> tuple[Records, list[Token]]:
    """Find the words with all marks and spaces left out, so that a page looks as speech does."""
    places = [found.start() for found in _SPOKEN.finditer(text)]
    tokens, rows, polite_until = [], [], _RECENT
    for token, start, end in locate(before + "".join([text[at] for at in places])):
        if token.lemma in _POLITE:
            polite_until = end + _RECENT
        if end > len(before):
            span = places[max(start - len(before), 0)], places[end - len(before) - 1] + 1
            tokens.append(token)
            rows.append((*span, *_classes(token, end < polite_until)))

    words = np.zeros(BEHIND + len(rows) + AHEAD, WORD)
    own = words[BEHIND:-AHEAD]
    own[["start", "end", "hash", "suffix", "narrow", "broad"]] = rows
    stops = np.append(own["start"], len(text))[1:]
    for n in np.flatnonzero(own["end"] < stops).tolist():
        gap, line_end, _ = text[own["end"][n] : stops[n]].partition("\n")
        signs = set(gap.lstrip(".,!?．，") if _is_foreign(tokens[n]) else gap)  # No.1, Yahoo!
        mark = next((mark for mark in _MARKS if signs.intersection(_MARKS[mark])), NONE)
        own["written"][n], own["dangling"][n] = mark, bool(line_end) and not mark
    return words, tokens


@lru_cache(maxsize=1 << 16)
def _classes(token: Token, polite: bool) -> tuple[int, int, int, int]:
    """Return a word's hash, suffix, narrow and broad class. Stored weights depend on all four.

    The suffix tells if the speaker has been polite, since a plain form then seldom ends a sentence.
    """
    narrow = "".join(token.pos) + token.inflection
    suffix = f"{narrow}{token.lemma if token.kind is Kind.GRAMMAR else ''}{polite}"
    broad = token.pos[0] + (token.inflection[:2] or token.pos[1])
    word = "0" if token.kind is Kind.NUMBER else token.surface
    return _hash(word), _hash(suffix), _hash(narrow), _hash(broad) % 255 + 1


def _hash(text: str) -> int:
    return crc32(text.encode()) >> 1 | 1


@lru_cache(maxsize=1 << 12)
def _is_foreign(token: Token) -> bool:
    """Tell whether a word is in another script, or may be part of a number such as 三点五."""
    return token.kind is Kind.NUMBER or token.surface == "点" or not is_japanese(token.surface)


def _is_final(token: Token) -> bool:
    """Tell whether a word has a form in which a sentence can end."""
    closing = token.pos[1] == "終助詞" or token.pos[:2] == ("感動詞", "一般")
    return closing or token.inflection.startswith(_FINAL_FORMS)
