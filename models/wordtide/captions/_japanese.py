"""Finds the words of Japanese speech, and the phrases between which its lines may break.

Recognisers cut Japanese in different places or not at all, and cut it again with each partial. So
a feed's backlog holds characters, and the words are found afresh whenever some are to be shown.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from wordtide import spacing
from wordtide.captions._figures.kanji import NUMERALS, digits_of
from wordtide.japanese import Kind, Token, locate
from wordtide.live import Heard
from wordtide.punctuation import Word
from wordtide.spacing import JAPANESE, LETTER

# Kinsoku: the characters that no line may start with, and those that none may end in.
CLOSING = (
    "、。，．・：；？！‼⁉…‥〜～ー―゛゜ﾞﾟヽヾゝゞ々）〕］｝〉》」』】’”％℃｡､｣･ｰ,.:;?!%)]}"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶｧｨｩｪｫｬｭｮｯ"
)
OPENING = "（〔［｛〈《「『【‘“｢￥＄＃([{¥$#"
HESITATION = "えー+っ?と?ー*|ええっ?とー*|えっとー*|[あそ]のー+|[あん]ー+|うーんと?"

_MARKS = re.escape("".join(each for each in CLOSING if not each.isalpha()))
_OPEN = re.escape(OPENING)
# A kana or a kanji, or else a run of another script, with the signs around it.
_CHARACTER = re.compile(
    rf"[{_OPEN}]*(?:[{LETTER}]|\w[^{LETTER}、。？！「」『』]*(?<![{_OPEN}]))[^\w{_OPEN}]*"
    rf"|[{_OPEN}]+|[^\w{_OPEN}]+"
)
# What belongs to the character before it, despite a space: a mark, or the rest of "3 . 5".
_ATTACHED = re.compile(rf" [{_MARKS}]+$|\d[.:] \d|\d, \d{{3}}(?!\d)")
_SPELLED_OUT = re.compile(rf"[^\W{LETTER}],? [^\W{LETTER}]")  # the "N H K" of single characters
_NUMERAL = f"[0-9０-９{NUMERALS}]"
# A number or a drawn-out まあ, with a line end where the analyser may cut it.
_GOES_ON = re.compile(f"{_NUMERAL}点?\n{_NUMERAL}|{_NUMERAL}\n点{_NUMERAL}|[まゃさ]\nあー")
_HESITATION = re.compile(f"(?:{HESITATION})(?![ーっ])")
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_SILENT = re.compile(r"[^\w.]|\.$")
_APART = 0.5  # no word runs across a silence of this many seconds
_LONGEST = 40  # characters of a word that the analyser does not know
_LEANING = ("助詞", "助動詞", "接尾辞")
_NOMINAL = (Kind.NOUN, Kind.NAME, Kind.NUMBER, Kind.SUFFIX)
_HELPERS = ("い", "し", "おり", "おか", "なく", "こ", "き")  # forms of auxiliary verbs
_FORMAL_NOUNS = ("事", "物", "訳", "為", "筈", "所", "時", "積もり")
# Each has a bar where the analyser cuts it.
_SET_PHRASE = re.compile(
    r"(?:に\|(?:つい|よ[っりる]|対[しす]|関[しす]|お[いけ]|とっ)|(?:と|[こそあど]う)\|(?:い[うっ]|し$|とも)|"
    r"で[はも]\|(?:あ[りるっ]|な[いくか])|かも\|しれ|(?:ば|きゃ|ては|ないと)\|(?:いけ|な[らり]))"
)

# These are the costs of breaks, on the scale of `_breaks`.
_AFTER_CLAUSE, _AFTER_TOPIC, _AFTER_PHRASE, _BEFORE_HEAD, _IN_COMPOUND = 0.4, 0.6, 1.0, 1.8, 5.0
_IN_PHRASE = 25.0


def characters(words: Sequence[Word]) -> list[Word]:
    """Cut words into characters, which share their time. A mark stays with its neighbour."""
    cut: list[Word] = []
    singly = all(len(word.word) == 1 for word in words)
    for word in words:
        parts = _CHARACTER.findall(word.word)
        edges = list(accumulate(map(len, parts), initial=0))
        for part, (start, stop) in zip(parts, pairwise(edges), strict=True):
            own = word._replace(word=part)
            if word.start is not None and word.end is not None and len(parts) > 1:
                pace = (word.end - word.start) / edges[-1]
                own = own._replace(start=word.start + pace * start, end=word.start + pace * stop)
            pair = f"{cut[-1].word[-2:]} {part}" if cut else ""
            if _ATTACHED.search(pair):
                cut[-1] = cut[-1]._replace(word=cut[-1].word + part)
            elif singly and _SPELLED_OUT.search(pair) and cut[-1].speaker == own.speaker:
                cut[-1] = cut[-1]._replace(word=cut[-1].word + part, end=own.end)
            else:
                cut.append(own)
    return cut


def sounds(cut: Sequence[Word]) -> list[str]:
    """Return each character's share of its word's reading. A number is read as its digits."""
    texts = [unicodedata.normalize("NFKC", each.word) for each in cut]
    text = "".join(texts)
    shares = [""] * len(text)
    for is_number, run in groupby(locate(text), lambda span: span.token.kind is Kind.NUMBER):
        spans = list(run)
        for group in [spans] if is_number else ([span] for span in spans):
            start, end = group[0].start, group[-1].end
            written = text[start:end]
            sound = (digits_of(written) if is_number else group[0].token.reading) or written
            edges = (-(-n * len(sound) // len(written)) for n in range(len(written) + 1))
            shares[start:end] = (sound[left:right] for left, right in pairwise(edges))
    places = pairwise(accumulate(map(len, texts), initial=0))
    read = ("".join(shares[start:end]).replace("%", "パーセント") for start, end in places)
    return [_SILENT.sub("", each).translate(_KATAKANA).casefold() for each in read]


def words_of(heard: Sequence[Heard], before: str) -> tuple[list[Heard], list[int]]:
    """Return the words of some characters, and the index of each one's last character.

    The committed text `before` them helps the analyser. A number is one word.
    """
    texts = [each.said.word for each in heard]
    starts = _starts(spacing.joined(before.split(), JAPANESE), texts, _gaps(heard))
    stops = [*starts[1:], len(heard)][: len(starts)]
    words = []
    for start, stop in zip(starts, stops, strict=True):
        first, last = heard[start], heard[stop - 1]
        said = first.said._replace(word="".join(texts[start:stop]), end=last.said.end)
        words.append(Heard(said, first.start, last.end))
    return words, [stop - 1 for stop in stops]


def may_break(left: str, right: str) -> bool:
    """Tell whether kinsoku lets a line end between two texts."""
    return left[-1:] not in OPENING and right[:1] not in CLOSING


def break_cost(left: str, right: str) -> float:
    """Return the cost of a break between a text and the word after it."""
    spans = locate(left + spacing.space(left, right, JAPANESE) + right)
    words = [span for span in spans if span.token.kind is not Kind.SYMBOL or span.end > len(left)]
    at = next((n for n, span in enumerate(words) if span.end > len(left)), 0)
    if not at or words[at].start < len(left) or left[-1] == right[0] == "*":  # or both are masked
        return _IN_PHRASE
    last, word = words[at - 1].token, words[at].token
    if left[-1] in CLOSING and not left[-1].isalpha() and word.pos[0] not in _LEANING:
        return _AFTER_TOPIC
    if _leans(last, word) or _SET_PHRASE.search(f"{left}|{right}"):
        return _IN_PHRASE
    if word.lemma in _FORMAL_NOUNS and (last.inflection or last.surface == "の"):
        return _IN_COMPOUND
    if last.kind in _NOMINAL and word.kind in _NOMINAL:
        return _BEFORE_HEAD if last.pos[2] == "副詞可能" else _IN_COMPOUND
    if last.pos[1] == "接続助詞" or last.pos[0] in ("接続詞", "感動詞"):
        return _AFTER_CLAUSE
    if last.pos[1] == "係助詞":
        return _AFTER_TOPIC
    describes = last.surface == "の" or last.pos[0] == "連体詞" or last.inflection
    return _BEFORE_HEAD if describes else _AFTER_PHRASE


def _leans(last: Token, word: Token) -> bool:
    """Tell whether a word is in one phrase with the word before it."""
    if word.pos[0] in _LEANING or word.pos[1] == "助動詞語幹" or last.kind is Kind.PREFIX:
        return True
    if last.kind is Kind.NUMBER or (last.pos[2] == word.pos[2] == "人名"):
        return True
    helps = word.pos[1] == "非自立可能" or word.surface in _HELPERS
    return helps and (last.pos[0] != "助詞" or last.surface in ("て", "で"))


def _gaps(heard: Sequence[Heard]) -> set[int]:
    """Return the characters that follow a silence or a change of speaker."""
    return {
        n
        for n, (one, other) in enumerate(pairwise(heard), 1)
        if one.said.speaker != other.said.speaker
        or (one.said.end is not None and (other.said.start or 0) - one.said.end >= _APART)
    }


def _starts(before: str, texts: list[str], gaps: set[int]) -> list[int]:
    """Return the characters that start a word."""
    lefts = [before, *texts]
    spaces = [
        "\n" if n in gaps else spacing.space(lefts[n], text, JAPANESE)
        for n, text in enumerate(texts)
    ]
    text = before + "".join(space + own for space, own in zip(spaces, texts, strict=True))
    edges = set(_edges(text))
    starts, at = list[int](), len(before)
    for n, own in enumerate(texts):
        at += len(spaces[n])
        free = at in edges and may_break(lefts[n], own)
        goes_on = _GOES_ON.search(f"{text[max(at - 2, 0) : at]}\n{text[at : at + 2]}")
        if not n or spaces[n] or (free and not goes_on) or n - starts[-1] >= _LONGEST:
            starts.append(n)
        at += len(own)
    return starts


def _edges(text: str) -> Iterator[int]:
    """Yield where words start. A hesitation is one word, however the analyser reads it."""
    done = 0
    for span in locate(text):
        if span.start >= done:
            yield span.start
            if hesitation := _HESITATION.match(text, span.start):
                yield (done := hesitation.end())
