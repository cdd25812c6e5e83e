"""Drops hesitations and stammered repeats, by the lists in `fillers.toml`.

A repeat counts as a stammer only if it is of small words that grammar does not double, and its last
copy is the one that stays. So a word's fate depends on the words after it and on one before it.
"""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wordtide.captions._breaks import ends_sentence
from wordtide.captions._grammar import GRAMMARS, Grammar
from wordtide.captions._japanese import HESITATION
from wordtide.live import Heard

_LONGEST = 3  # words in a stammered phrase
_UNFINISHED = {"", ",", "-", "--", "—", "…", "..."}  # what may follow a stammered word
_FULL_STOP = re.compile(r"[.?!。？！](?![.])[\"”’»)」]*")


class _Habits(NamedTuple):
    hesitations: re.Pattern[str]
    """Matches from the start of a word in lower case, so it can look at the marks that follow."""
    meant: re.Pattern[str]
    """Matches the word before and the word, where that is no filler after all: "log in in"."""
    stammered: frozenset[str]
    """Words that may be stammered alone or in a phrase."""
    small: frozenset[str]
    """Those, and words that count only in a phrase with one, since grammar does double them."""
    set_off: frozenset[str]
    """Asides, and words that open a clause. A comma beside one outlasts a hesitation."""


def _habits(
    hesitations: str, meant: str = "(?!)", stammered: str = "", doubled: str = "", set_off: str = ""
) -> _Habits:
    return _Habits(
        re.compile(rf"(?:{hesitations}|[eu]+h+m+|h+m+(?![?])|mmm+)\W*"),
        re.compile(rf"(?<!\S)(?:{meant}|m+ h+m+)$"),
        *(frozenset(words.split()) for words in (stammered, f"{stammered} {doubled}", set_off)),
    )


_LISTS = tomllib.loads(Path(__file__).with_name("fillers.toml").read_text("utf-8"))
_HABITS = {lang: _habits(**lists) for lang, lists in _LISTS.items()} | {"ja": _habits(HESITATION)}
_NONE = _habits("u+h+")  # for a language that has no lists
_ANSWERS = {"huh", "oh", "hum"}  # which make "uh" a word of their own


class Fluent(NamedTuple):
    words: list[Heard]
    places: Sequence[int]
    """The index of each among the words that were heard."""
    unsure: int = 0
    """How many of the last ones may yet turn out to be stammered, or to lose a mark."""
    dropped: int = 0
    """How many words were left out."""


class _Token(NamedTuple):
    at: int
    heard: Heard
    opening: str
    key: str
    closing: str


def without_fillers(heard: list[Heard], lang: str, before: str, *, cased: bool) -> Fluent:
    """Return the words that stay. `before` is the last committed word.

    If the recogniser is `cased`, a word in capitals, such as "ER", is no hesitation.
    """
    habits = _HABITS.get(lang, _NONE)
    tokens = [_Token(n, word, *_parts(word.said.word)) for n, word in enumerate(heard)]
    keys = [_parts(before)[1], *(token.key for token in tokens), ""]
    spoken = [
        token
        for token, earlier, later in zip(tokens, keys, keys[2:], strict=False)
        if not _hesitates(token, earlier, later, habits, cased)
    ]
    spoken = [token for n, token in enumerate(spoken) if not _is_broken(spoken[n : n + 2])]
    kept: list[_Token] = []
    at = 0
    while at < len(spoken):
        earlier = kept[-1].key if kept else keys[0]
        if not (stammered := _stammered(spoken[at : at + 2 * _LONGEST], earlier, habits)):
            kept.append(spoken[at])
        at += stammered or 1
    words = _closed_up(tokens, kept, lang, before)
    unsure = _unsure(kept[-2 * _LONGEST :], habits)
    return Fluent(words, [token.at for token in kept], unsure, len(heard) - len(kept))


def _parts(word: str) -> tuple[str, str, str]:
    """Return a word's opening marks, its letters in lower case, and its closing marks."""
    letters = [n for n, each in enumerate(word) if each.isalnum()] or [len(word)]
    start, end = letters[0], letters[-1] + 1
    return word[:start], word[start:end].lower().replace("’", "'"), word[end:]


def _hesitates(token: _Token, earlier: str, later: str, habits: _Habits, cased: bool) -> bool:
    return bool(habits.hesitations.fullmatch(token.key + token.closing)) and not (
        (token.opening and token.closing.strip(",.…"))  # it is quoted
        or (cased and token.heard.said.word.isupper())
        or (later in _ANSWERS and token.key in ("uh", "um") and not token.closing)
        or (token.closing != "," and habits.meant.search(f"{earlier} {token.key}"))
    )


def _is_broken(pair: list[_Token]) -> bool:
    """Tell whether the first token is a false start of the second, as in "th- the"."""
    first, last = pair[0], pair[-1]
    broken = first is not last and first.key and first.closing in ("-", "--")
    return bool(broken) and last.key.startswith(first.key) and _same_speaker(pair)


def _same_speaker(tokens: list[_Token]) -> bool:
    return len({token.heard.said.speaker for token in tokens}) == 1


def _stammered(tokens: list[_Token], earlier: str, habits: _Habits) -> int:
    """Count the first tokens that are said again by those after them."""
    keys = [token.key for token in tokens]
    if len(keys[0]) == 1 and any(len(key) == 1 and key != keys[0] for key in [earlier, *keys[2:3]]):
        return 0  # it is spelled out
    for size in range(1, len(tokens) // 2 + 1):
        if tokens[size - 1].closing not in _UNFINISHED or not _same_speaker(tokens[: 2 * size]):
            break
        if keys[:size] == keys[size : 2 * size] and _may_be_stammered(keys[:size], earlier, habits):
            return size
    return 0


def _may_be_stammered(keys: list[str], earlier: str, habits: _Habits) -> bool:
    return (
        all(key in habits.small for key in keys)
        and not habits.stammered.isdisjoint(keys)
        and not habits.meant.search(" ".join([earlier, *keys]))
    )


def _unsure(last: list[_Token], habits: _Habits) -> int:
    """Count the last words that may begin a stammer, and the word before them."""
    keys = [token.key for token in last]
    while keys and last[len(keys) - 1].closing.endswith("-"):
        keys.pop()
    for at, key in enumerate(keys):
        rests = (keys[at + size :] for size in range(1, _LONGEST + 1))
        if key in habits.small and any(rest == keys[at : at + len(rest)] for rest in rests):
            return len(last) - at + 1
    return len(last) - len(keys) + 1


def _closed_up(tokens: list[_Token], kept: list[_Token], lang: str, before: str) -> list[Heard]:
    """Give the dropped tokens' marks, capitals and time to the words beside them."""
    words: list[Heard] = []
    at = 0
    for token in [*kept, None]:
        dropped = tokens[at : token.at if token else None]
        if words and (own := _said_by(dropped, words[-1])):
            words[-1] = _with_text(words[-1], _closed(words[-1].said.word, own, token, lang))
        if token:
            last = words[-1].said.word if words else before
            opens = not _parts(last)[1] or ends_sentence(last, lang)
            words.append(_opened(token, _said_by(dropped, token.heard), opens))
            at = token.at + 1
    return words


def _closed(text: str, dropped: list[_Token], following: _Token | None, lang: str) -> str:
    """Return a word with the mark that it has once the tokens after it are dropped."""
    (_, key, closing), habits = _parts(text), _HABITS.get(lang, _NONE)
    if not key or ends_sentence(text, lang):
        return text
    if stops := [token.closing for token in dropped if _FULL_STOP.fullmatch(token.closing)]:
        return text.rstrip(",;:.、") + stops[0]
    if not (closing.endswith(",") and habits.hesitations.fullmatch(dropped[0].key)):
        return text
    # The comma may have been there only for the hesitation. It stays if a clause starts after it.
    grammar, after = GRAMMARS.get(lang, Grammar()), following.key if following else ""
    small = key in habits.small or key in grammar.links
    clause = after.partition("'")[0] in habits.set_off
    figures = key[-1].isdigit() and after[:1].isdigit()
    stays = not small and (key in habits.set_off or clause or figures)
    return text if stays or dropped[0].opening or not dropped[-1].closing else text[:-1]


def _opened(token: _Token, dropped: list[_Token], opens: bool) -> Heard:
    """Return a word with the opening marks and the capital of the tokens dropped before it."""
    if not dropped:
        return token.heard
    said, at = token.heard.said, len(token.opening)
    text = said.word
    if opens and text.islower() and not all(each.heard.said.word.islower() for each in dropped):
        text = text[:at] + text[at:].capitalize()
    if said.start is not None:  # the time that they took was no pause, so it earns no mark
        taken = sum(each.heard.end - each.heard.start for each in dropped)
        said = said._replace(start=said.start - taken)
    text = ("" if token.opening else "".join(each.opening for each in dropped)) + text
    return _with_text(token.heard._replace(said=said), text)


def _said_by(tokens: list[_Token], word: Heard) -> list[_Token]:
    return [token for token in tokens if token.heard.said.speaker == word.said.speaker]


def _with_text(word: Heard, text: str) -> Heard:
    return word._replace(said=word.said._replace(word=text))
