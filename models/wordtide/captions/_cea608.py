"""Text as CEA-608 carries it: in its own characters, on rows of 32, and two bytes to a code."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest

from anyascii import anyascii

COLUMNS, ROWS = 32, 4

# A control code is sent twice, in case one is lost.
SHOW, ERASE = (0x142F,) * 2, (0x142C,) * 2
_POP_ON, _CLEAR_BUFFER = (0x1420,) * 2, (0x142E,) * 2
_ROW_CODES = 0x1350, 0x1370, 0x1450, 0x1470  # of the last four rows; add 2 for each four columns
_TAB = 0x1720  # add 1 to 3 columns

_NO_BREAK = "\xa0"
_ASCII = "".join(map(chr, range(0x20, 0x7F))).translate(str.maketrans("*\\^_`{|}~", "áéíóúç÷Ññ"))
_BASIC = {sign: code for code, sign in enumerate(_ASCII, 0x20)} | {_NO_BREAK: 0x20}
_SPECIAL = {sign: code for code, sign in enumerate("®°½¿™¢£♪à èâêîôû", 0x1130) if sign != " "}
# Each of these overwrites a basic character, which is what a decoder that lacks it shows. The
# gaps are signs on which decoders disagree.
_EXTENDED = {
    sign: (code, fallback)
    for first, signs, fallbacks in [
        (0x1220, "ÁÉÓÚÜü ¡*  ©  “”ÀÂÇÈÊËëÎÏïÔÙùÛ«»", 'AEOUUu !#  c  ""AACEEEeIIiOUuU""'),
        (0x1320, "ÃãÍÌìÒòÕõ{}\\^_|~ÄäÖöß¥¤ ÅåØø", "AaIIiOoOo()/ -/-AaOosY  AaOo"),
    ]
    for code, (sign, fallback) in enumerate(zip(signs, fallbacks, strict=True), first)
    if sign != " "
}
# These are where plain transliteration would mislead: it has "=" for "≠", and "1o" for "1º".
_STAND_INS = {"≠": "=/=", "±": "+/-", "×": "x", "‰": "o/oo", "º": "°", "—": "--"}
_STAND_INS |= {"‹": "'", "›": "'", "`": "'", "♫": "♪", "\u202f": _NO_BREAK}
_POWER = re.compile(r"(?<=[0-9])(?=[⁰¹²³⁴-⁹⁺⁻])")
_APART = re.compile(r"(?<=[0-9])(?=[¼¾⅐-⅞₀-₉₠-₿‰])|(?<=[₠-₿])(?=[0-9])")  # 1¼ is not 11/4
_BOUND = re.compile(r" (?=[?!:;»%₠-₿](?![0-9]))|(?<=«) ")
_TURN = re.compile(r"(-+|>>+) ")


def rows_of(lines: Iterable[str]) -> list[str]:
    r"""Return a cue's lines in CEA-608's characters, wrapped again if one is too long.

    >>> rows_of(["The œuvre sold for about €5 million", "in Łódź…"])
    ['The oeuvre sold for about', 'EUR\xa05 million in Lódz...']
    """
    rows = [row for line in lines if (row := _transliterated(line).strip())]
    if all(len(row) <= COLUMNS for row in rows):
        return rows
    turns: list[str] = []
    for row in rows:
        turns.append(f"{turns.pop()} {row}" if turns and not _TURN.match(row) else row)
    return [row for turn in turns for row in _wrapped(turn)]


def loading(rows: Sequence[str]) -> Iterator[tuple[int, ...]]:
    """Yield the codes that load rows off screen, in groups that nothing may come between."""
    yield _CLEAR_BUFFER + _POP_ON
    stops, columns = divmod((COLUMNS - max(map(len, rows))) // 2, 4)
    for row, place in zip(rows, _ROW_CODES[-len(rows) :], strict=True):
        yield (place + 2 * stops,) * 2 + ((_TAB + columns,) * 2 if columns else ())
        yield from _codes(row)


def _transliterated(line: str) -> str:
    line = _POWER.sub("^", unicodedata.normalize("NFC", line))
    line = _APART.sub(_NO_BREAK, _BOUND.sub(_NO_BREAK, line))
    return "".join(map(_stand_in, line))


def _stand_in(sign: str) -> str:
    if _is_carried(sign):
        return sign
    spelled = _STAND_INS.get(sign) or anyascii(sign)
    return "".join(each if _is_carried(each) else " " for each in spelled)


def _is_carried(sign: str) -> bool:
    return sign in _BASIC or sign in _SPECIAL or sign in _EXTENDED


def _wrapped(text: str) -> list[str]:
    """Return the fewest rows that hold a text, as even as they can be."""
    rows = textwrap.wrap(text, COLUMNS, break_on_hyphens=False)
    least = max(len(text) // len(rows) - 1, *map(len, text.split(" ")))
    tries = (textwrap.wrap(text, width, break_on_hyphens=False) for width in range(least, COLUMNS))
    return next((even for even in tries if len(even) <= len(rows)), rows)


def _codes(row: str) -> Iterator[tuple[int, ...]]:
    plain = ""
    for before, sign in pairwise(" " + row):
        if sign in _BASIC:
            plain += sign
            continue
        code, fallback = _EXTENDED.get(sign) or (_SPECIAL[sign], "")
        # Some decoders take any run of one code for a single one, unless another comes between.
        *pairs, last = _pairs(plain + fallback) or [_POP_ON if sign == before else ()]
        yield from [*pairs, (*last, code, code)]
        plain = ""
    yield from _pairs(plain)


def _pairs(plain: str) -> list[tuple[int, ...]]:
    codes = [_BASIC[sign] for sign in plain]
    return [(high << 8 | low,) for high, low in zip_longest(codes[::2], codes[1::2], fillvalue=0)]
