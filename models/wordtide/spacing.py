"""Where words have spaces between them, and how wide they are. Japanese differs in both."""

import re
from collections.abc import Iterable
from itertools import pairwise

__all__ = ["JAPANESE", "LETTER", "closed_up", "is_japanese", "joined", "space", "width"]

JAPANESE = "ja"
LETTER = "ぁ-ゖァ-ヺー々〆〇㐀-鿿\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003134f"
"""Kana and kanji, as they stand in a character class of a regular expression."""

_WIDE = f"{LETTER}\u3000-\u303f・\uff01-\uff60"
_LETTERS = re.compile(f"[{LETTER}]")
_NEEDLESS_SPACE = re.compile(rf"(?<=[{_WIDE}])\s+|\s+(?=[{_WIDE}])")
_LATIN_END = re.compile(rf"[^\W{_WIDE}][\u0300-\u036f!-/:-@\]]*$")
_LATIN_START = re.compile(rf"[(\[$#&]?[^\W{_WIDE}]|&")
_HALF_WIDTH = re.compile("[\x20-\xa0\xc0-\u024f\uff61-\uff9f]")
_NO_WIDTH = re.compile("[\u0300-\u036f\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_LETTERS_A_KANA = 4  # Latin letters that one kana or kanji outweighs, as Japanese quotes many


def is_japanese(text: str) -> bool:
    """Tell whether a text is mostly in kana and kanji.

    >>> is_japanese("NHKの台風情報"), is_japanese("the word 東京 means Tokyo")
    (True, False)
    """
    own = len(_LETTERS.findall(text))
    return _LETTERS_A_KANA * own > sum(map(str.isalpha, text)) - own


def space(left: str, right: str, lang: str) -> str:
    """Return what goes between two words. In Japanese only words in another script have a space."""
    if lang != JAPANESE:
        return " " * bool(left)
    return " " * bool(_LATIN_START.match(right) and _LATIN_END.search(left[-8:]))


def joined(words: Iterable[str], lang: str) -> str:
    """Make a text of words.

    >>> joined(["New", "York", "へ", "行く"], "ja")
    'New Yorkへ行く'
    """
    return "".join(space(left, right, lang) + right for left, right in pairwise(["", *words]))


def closed_up(text: str) -> str:
    """Return a text without the spaces that stand beside Japanese characters."""
    return text if text.isascii() else _NEEDLESS_SPACE.sub("", text)


def width(text: str, lang: str) -> float:
    """Count a text's characters. In Japanese they are full-width ones, of which "A" is a half."""
    if lang != JAPANESE:
        return len(text)
    return len(text) - len(_HALF_WIDTH.findall(text)) / 2 - len(_NO_WIDTH.findall(text))
