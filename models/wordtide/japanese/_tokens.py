"""Text to UniDic short units. The only module that talks to MeCab.

MeCab crashes on long input, stops at NUL, and overwrites its nodes at the next call. So it is
only ever given short, clean pieces, and asked for a string instead of nodes.
"""

import csv
import re
import threading
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple

_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
LINE_BREAK = re.compile(f"[{_LINE_ENDS}]")
_IN_LINE = f"[^{_LINE_ENDS}]"
# At most 500 characters of a line, cut at its end, else at a full stop, else at a pause.
_PIECE = re.compile(
    rf"{_IN_LINE}{{0,499}}(?:[{_LINE_ENDS}]|\Z)"
    rf"|{_IN_LINE}{{0,499}}[。！？]|{_IN_LINE}{{0,499}}[、，\s]|{_IN_LINE}{{500}}"
)
_UNREADABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# PDFs give radicals for the kanji that they look like. Each pair is a radical and its kanji, by
# Unicode's Equivalent_Unified_Ideograph, or the Japanese form where Unicode gives a rare or old
# one. NFKC folds the other radicals.
_RADICAL_PAIRS = (
    "⺁厂 ⺂乛 ⺃乚 ⺄乙 ⺅亻 ⺆冂 ⺈刀 ⺉刂 ⺊卜 ⺋㔾 ⺌小 ⺍小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺔彑"
    " ⺕彐 ⺖忄 ⺗心 ⺘扌 ⺙攵 ⺛旡 ⺜日 ⺝月 ⺞歺 ⺠民 ⺡氵 ⺢氺 ⺣灬 ⺤爫 ⺥爫 ⺦丬 ⺧牛 ⺨犭"
    " ⺩王 ⺫目 ⺬示 ⺭礻 ⺯糹 ⺰纟 ⺱罓 ⺲罒 ⺳㓁 ⺴冗 ⺶羊 ⺹耂 ⺺肀 ⺻聿 ⺼肉 ⺾艹 ⺿艹 ⻀艹"
    " ⻁虎 ⻂衤 ⻃覀 ⻄西 ⻅见 ⻆角 ⻈讠 ⻉贝 ⻋车 ⻌辶 ⻍辶 ⻎辶 ⻏邑 ⻐钅 ⻑長 ⻒镸 ⻓长 ⻔门"
    " ⻖阝 ⻗雨 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻟飠 ⻠饣 ⻡首 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦"
    " ⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻱龜 ⻲亀 ⼾戸 ⾭青 ⿈黄 ⿊黒"
)
_RADICALS = {ord(pair[0]): pair[1] for pair in _RADICAL_PAIRS.split()}
_RADICAL = re.compile("[\u2e80-\u2fdf]+")
_CLUSTER = re.compile(".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
_JAPANESE = re.compile("[ぁ-ゖァ-ヺ々㐀-鿿\uf900-\ufaff\U00020000-\U0003134f]")


class Kind(IntEnum):
    """The parts of speech that matter here."""

    NOUN = auto()
    NAME = auto()  # proper nouns, and words in another script
    NUMBER = auto()
    VERB = auto()
    ADJECTIVE = auto()  # both 形容詞 and 形状詞
    PREFIX = auto()
    SUFFIX = auto()
    GRAMMAR = auto()  # particles, auxiliaries, adverbs and the other closed classes
    SYMBOL = auto()


CONTENT = (Kind.NOUN, Kind.NAME, Kind.VERB, Kind.ADJECTIVE)
"""The kinds of word that are counted."""


class Token(NamedTuple):
    """One short unit of normalised text."""

    surface: str
    form: str  # the dictionary form as it was spelled: 帰る for 帰った
    lemma: str  # shared by all spellings of what is one word to the ear: 返る for 帰った
    kind: Kind
    pos: tuple[str, ...] = ("", "", "")  # UniDic's first three levels
    inflection: str = ""
    known: bool = False  # to the dictionary
    conjugation: str = ""
    reading: str = ""  # in katakana, if the dictionary has the word


class Span(NamedTuple):
    """A token, and where it stands in the text as it was sent."""

    token: Token
    start: int
    end: int


LINE_END = Token("\n", "\n", "\n", Kind.SYMBOL)
BLANK = Token("\0", "", "", Kind.SYMBOL)
"""Stands where there is no token."""


def normalize(text: str) -> str:
    """Fold widths, compose marks, drop what is invisible and blank what MeCab cannot read."""
    text = _RADICAL.sub(lambda found: found[0].translate(_RADICALS), text)
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", _UNREADABLE.sub(" ", text)))


def tokenize(text: str) -> Iterator[list[Token]]:
    """Yield the tokens of a text, a piece at a time, with `LINE_END` after each line."""
    for match in _PIECE.finditer(text):
        tokens = _parse(normalize(match[0]))
        if match[0].endswith(tuple(_LINE_ENDS)):
            tokens.append(LINE_END)
        yield tokens


def locate(text: str) -> list[Span]:
    """Return the tokens of a text with their offsets. White space belongs to no token."""
    spans = []
    for match in _PIECE.finditer(text):
        clean, starts, ends = _normalized(text, *match.span())
        end = 0
        for token in _parse(clean):
            start = clean.index(token.surface, end)
            end = start + len(token.surface)
            spans.append(Span(token, starts[start], ends[end - 1]))
    return spans


def token_ending(spans: Sequence[Span], end: int) -> Token:
    """Return the token that ends at an offset, or `BLANK`."""
    at = bisect_left(spans, end, key=lambda span: span.end)
    return spans[at].token if at < len(spans) and spans[at].end == end else BLANK


def _normalized(text: str, start: int, end: int) -> tuple[str, Sequence[int], Sequence[int]]:
    """Normalise a piece of a text, and tell where each character's cluster starts and ends."""
    clean = text[start:end].translate(_FOLDED)
    if _UNEVEN not in clean:
        return clean, range(start, end), range(start + 1, end + 1)
    clean, starts, ends = "", [], []
    for cluster in _CLUSTER.finditer(text, start, end):
        folded = normalize(cluster[0])
        clean += folded
        starts += [cluster.start()] * len(folded)
        ends += [cluster.end()] * len(folded)
    return clean, starts, ends


class _Folded(dict[int, str]):
    """Each character as it is normalised, or `_UNEVEN` if that can move the ones after it."""

    def __missing__(self, code: int) -> str:
        folded = normalize(char := chr(code))
        if len(folded) != 1 or _CLUSTER.fullmatch("a" + char):
            folded = _UNEVEN
        if code <= 0xFFFF:  # which bounds the table
            self[code] = folded
        return folded


_UNEVEN = "\0"  # which no normalised text holds
_FOLDED = _Folded()
_thread = threading.local()


def _parse(piece: str) -> list[Token]:
    if not piece.strip():
        return []
    if not hasattr(_thread, "tagger"):
        _thread.tagger = _new_tagger()
    return [_token(line) for line in _thread.tagger.parse(piece).split("\n") if line]


def _new_tagger() -> Any:
    import fugashi
    from unidic_lite import DICDIR

    line = r'"%m\t%H\n"'
    return fugashi.GenericTagger(
        f'-r "{DICDIR}/mecabrc" -d "{DICDIR}" -O "" -F {line} -U {line} -E ""'
    )


@lru_cache(maxsize=1 << 16)
def _token(line: str) -> Token:
    surface, _, features = line.rpartition("\t")
    fields = next(csv.reader([features]))
    pos = tuple(fields[:3])
    kind = _kind(surface, pos)
    known = len(fields) > 10
    reading = fields[17].strip("*") if known else ""
    if kind is Kind.NAME or not known:  # UniDic's lemma for a name is only its reading
        return Token(surface, surface, surface, kind, pos, known=known, reading=reading)
    lemma = fields[7].partition("-")[0] or surface  # ガス-gas
    conjugation, inflection = (field.strip("*") for field in fields[4:6])
    return Token(surface, fields[10], lemma, kind, pos, inflection, known, conjugation, reading)


_KINDS = {
    "名詞": Kind.NOUN,
    "動詞": Kind.VERB,
    "形容詞": Kind.ADJECTIVE,
    "形状詞": Kind.ADJECTIVE,
    "接頭辞": Kind.PREFIX,
    "接尾辞": Kind.SUFFIX,
}


def _kind(surface: str, pos: tuple[str, ...]) -> Kind:
    if pos[1] == "数詞":
        return Kind.NUMBER
    if not _JAPANESE.search(surface):
        return Kind.NAME if len(surface) > 1 and surface.isalpha() else Kind.SYMBOL
    if pos[1] == "固有名詞":
        return Kind.NAME
    if pos[0] in ("補助記号", "記号"):
        return Kind.SYMBOL
    if pos[1] == "助動詞語幹":  # よう, そう, みたい
        return Kind.GRAMMAR
    return _KINDS.get(pos[0], Kind.GRAMMAR)
