"""SRT, WebVTT and SBV: a line of timing, and then lines of text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from wordtide.tags import ESCAPE, TAG, VOICE
from wordtide_stream.subtitles.cue import NEW_LINE, NEW_SENTENCE, Piece, SourceCue, seconds, shown

_TIME = r"\d+:\d+(?::\d+)?(?:[.,]\d+)?"
_TIMING = re.compile(rf"[\s\ufeff]*({_TIME})(?:\s*--?>\s*({_TIME})|,(\d+:\d+:\d+\.\d+)\s*$)")
_STRICT_TIMING = re.compile(r"[\d:]+\.\d{3}[ \t]+-->")
_WEBVTT = re.compile(r"[\s\ufeff]*WEBVTT\b", re.IGNORECASE)
_NOTE = re.compile(r"\s*(?:NOTE|STYLE|REGION)\b", re.IGNORECASE)
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")
_TAG = re.compile(rf"(?P<line_break>\\N|\[br\]|<(?i:br) ?/?>)|{VOICE}|{TAG}|(?P<space>{ESCAPE})")
_OPENING_LINES = 10

_Block = tuple[re.Match[str], list[re.Match[str]]]  # a timing, and the lines under it


def opens(opening: str) -> bool:
    lines = opening.lstrip()[:2000].splitlines()[:_OPENING_LINES]
    return bool(_WEBVTT.match(opening)) or any(map(_TIMING.match, lines))


def cues(source: str) -> Iterator[SourceCue]:
    voice = None
    for timing, lines in _blocks(source):
        pieces: list[Piece] = []
        for line in lines:
            at, stop = line.span(1)
            for tag in _TAG.finditer(source, at, stop):
                pieces += shown(source, at, tag.start())
                at = tag.end()
                if tag["voice"] and tag["voice"] != voice:
                    voice = tag["voice"]
                    pieces.append(Piece(NEW_SENTENCE))
                elif tag["line_break"] or tag["space"]:
                    pieces.append(Piece(NEW_LINE if tag["line_break"] else " "))
            pieces += *shown(source, at, stop), Piece(NEW_LINE)
        yield SourceCue(seconds(timing[1]), seconds(timing[2] or timing[3]), pieces)


def _blocks(source: str) -> list[_Block]:
    # In WebVTT an empty line ends a cue, and notes and names may follow. SRT has neither.
    webvtt = bool(_WEBVTT.match(source))
    lines = list(_LINE.finditer(source))
    filled = [line for line in lines if line[1].strip()]
    numbers = {
        a.start()
        for a, b in pairwise(filled)
        if _TIMING.match(b[1]) and a[1].strip("\ufeff \t").isdigit()
    }
    blocks: list[_Block] = []
    inside = noted = False
    for line in lines:
        text = line[1]
        if (timing := _TIMING.match(text)) and (not noted or _STRICT_TIMING.match(text)):
            blocks.append((timing, []))
            inside, noted = True, False
        elif not text.strip():
            inside, noted = inside and not (webvtt and (blocks[-1][1] or not text)), False
        elif not inside:
            noted |= webvtt and bool(_NOTE.match(text))
        elif line.start() not in numbers:
            blocks[-1][1].append(line)
    return blocks
