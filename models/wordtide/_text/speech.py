"""Finds what captions hold besides speech: sounds, and the signs of a new speaker or a song.

Only prediction uses this module. A page is learned as it is written.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from wordtide._kernels.native import Records
from wordtide._text.alphabet import AS_HIDDEN, AS_TURN, CODE_MASK, encode, occurrences
from wordtide.tags import TAG, VOICE

_TAGS = rf"(?:[ \t\ufeff]|{TAG}){{0,20}}+"
_DASH = r"[-–—‐](?![-\d])|\#(?=[ \t])"  # some broadcasters open a line of song with #
_CHEVRONS = r"(?:>|&gt;){2,3}"
_INSIDE = r"(?:[^\[\]()\n]|\n(?![^\S\n]*\n)|\([^()\n]{0,50}\)){1,200}+"  # no empty line
_WORD = r"[^\W\d][\w.'’#-]{0,30}+"

# Most lines cannot open with any of this, and the regular expression alone dismisses them.
_MAY_OPEN = rf"{_TAGS}(?:{_DASH}|\(|[^\n:]{{1,80}}+:(?![^\s<{{]))"
_FIRST_LINE, _LATER_LINE = re.compile(_MAY_OPEN), re.compile(rf"\n(?={_MAY_OPEN})")
_OPENING = re.compile(
    rf"""{_TAGS} (?P<dash> {_DASH} )? {_TAGS}
    (?P<sound> \( {_INSIDE} \) :? | \[ {_INSIDE} \] )? {_TAGS}
    (?P<label> (?P<name> {_WORD} (?:[ ]{_WORD}){{0,2}} ) (?:[ ]\#?\d{{1,3}})?
        (?P<manner> [ ]? [(\[] [^()\[\]\n]{{1,40}} [)\]] )? {_TAGS} : (?![^\s<{{]) )?""",
    re.VERBOSE,
)
_ANCHORS = ("[", ">>", "&gt;&gt;", "♪", "♫", "♬", "<v")
_ANYWHERE = re.compile(
    rf"""(?P<sound> \[ {_INSIDE} \] :? )
       | (?<![\w-]) (?P<chevrons> {_CHEVRONS} )
       | (?P<note> [♪♫♬] )
       | {VOICE}""",
    re.VERBOSE,
)
_INITIALS = re.compile(r"\. (?<=(?<![\w'’-])[^\W\d_]\. )(?=[^\W\d_]\.(?!\w))")
_LINE_END = re.compile(rf"{_TAGS}(?![^\r\n])")
_SPEECH = re.compile(rf"{_TAGS}[^\s\-–—.,;]")  # not the dash after a news agency's name
_SPEAKER = re.compile(r".\s*(?:speaker|spk)(?![a-z])|.*:$", re.IGNORECASE | re.DOTALL)
_WORDS_OF_A_SOUND = 4  # more of them in round brackets are an aside, unless all in capitals

# A speaker's name has none of these words, as "he said:" has. The list is model-written.
_NO_NAME = frozenset(Path(__file__).with_name("not_names.txt").read_text("utf-8").split())


@dataclass
class Directions:
    """What a text holds besides speech, by offset."""

    sounds: list[tuple[int, int]] = field(default_factory=list)
    """[APPLAUSE], and names in brackets. They are left as they are, and sentences run past them."""
    labels: list[tuple[int, int]] = field(default_factory=list)
    """ANN: and MAN 2:, with the colon. Each is a sentence of its own."""
    turns: list[int] = field(default_factory=list)
    """The offsets of characters, outside any word, after which a sentence is sure to start."""
    voice: str = ""
    """The last WebVTT voice."""


def directions(text: str, start: int = 0, *, voice: str = "", opens: bool = True) -> Directions:
    """Read text[start:]. It `opens` a line, unless it goes on from words that came before.

    >>> found = directions("we left [MUSIC] early\\nMAN 2: wait")
    >>> found.sounds, found.labels, found.turns
    ([(8, 15)], [(22, 28)], [21, 27])
    """
    found, done = Directions(voice=voice), start
    for at in sorted(occurrences(_ANCHORS, text, start)):
        if at >= done and (match := _ANYWHERE.match(text, at)):
            done = match.end()
            if match["sound"]:
                _add_sound(found, text, at, done)
            elif not match["voice"] or match["voice"] != found.voice:
                found.turns.append(at)
                found.voice = match["voice"] or found.voice
            if match["chevrons"]:
                _read_opening(found, text, done)
    if opens and _FIRST_LINE.match(text, start):
        _read_opening(found, text, start)
    for line in _LATER_LINE.finditer(text, start):
        _read_opening(found, text, line.end())
    return found


def hear(text: str, found: Directions) -> Records:
    """Return what `encode` does, with the sounds hidden and a paragraph's end at each turn."""
    codes = join_initials(text, encode(text))
    for start, end in found.sounds:
        codes[start:end] = codes[start:end] & CODE_MASK | AS_HIDDEN
    if found.turns:
        codes[found.turns] = codes[found.turns] & CODE_MASK | AS_TURN
    return codes


def join_initials(text: str, codes: Records) -> Records:
    """Hide the spaces of "n. h. s." in a text's codes, since pages write "N.H.S."."""
    for dot in _INITIALS.finditer(text):
        codes[dot.end() - 1] = ord(" ") | AS_HIDDEN
    return codes


def _add_sound(found: Directions, text: str, start: int, end: int) -> None:
    found.sounds.append((start, end))
    if _SPEAKER.match(text[start:end]):
        found.turns.append(start)


def _read_opening(found: Directions, text: str, at: int) -> None:
    """Read what may stand before the speech on a line."""
    match = _opening(text, at)
    aside = not _read_brackets(found, text, match)
    labelled = not aside and match["label"] and _is_name(match["name"])
    if at and (match["dash"] or labelled):
        found.turns.append(at - 1)
    if labelled:
        found.labels.append(match.span("label"))
        found.sounds += [match.span("manner")] if match["manner"] else []
        found.turns.append(match.end("label") - 1)
        _read_brackets(found, text, _opening(text, match.end()))


def _opening(text: str, at: int) -> re.Match[str]:
    match = _OPENING.match(text, at)
    assert match  # every part is optional
    return match


def _read_brackets(found: Directions, text: str, opening: re.Match[str]) -> bool:
    """Note a sound in round brackets. Return False if they hold speech."""
    start, end = opening.span("sound")
    if start < 0 or text[start] == "[":  # those are read wherever they stand
        return True
    if sound := _is_sound(text, start, end):
        _add_sound(found, text, start, end)
    return sound


def _is_sound(text: str, start: int, end: int) -> bool:
    """Tell (LAUGHS) from an aside, or the (a) of a list, at the start of a line."""
    inside = text[start:end]
    if sum(map(str.isalpha, inside)) < 3 or inside.strip("()ivxIVX") == "":
        return False
    if _LINE_END.match(text, end):
        return inside.isupper() or len(inside.split()) <= 2 * _WORDS_OF_A_SOUND
    return len(inside.split()) <= _WORDS_OF_A_SOUND and bool(_SPEECH.match(text, end))


def _is_name(name: str) -> bool:
    first, *rest = name.lower().replace("’", "'").split()
    if any(word.endswith(".") and len(word) > 5 for word in (first, *rest)):  # a sentence's end
        return False
    if first == "the":  # THE PRESIDENT:
        return len(rest) == 1 and rest[0] not in _NO_NAME
    initials = [word for word in rest if len(word) == 1]  # SPEAKER A:
    if not rest:
        return len(first) == 1 or first == "all" or first not in _NO_NAME  # Q: and ALL:
    return _NO_NAME.isdisjoint({first, *rest}.difference(initials))
