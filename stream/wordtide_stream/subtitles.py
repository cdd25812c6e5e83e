"""Finds the spoken text in SRT, WebVTT and SBV subtitles, so that nothing else is touched.

A parser would write the file out again in its own way. Here the text is changed where it stands.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

_TIME = r"\d+:\d+(?::\d+)?(?:[.,]\d+)?"
_TIMING = re.compile(rf"[\s\ufeff]*{_TIME}(?:\s*--?>\s*{_TIME}|,\d+:\d+:\d+\.\d+\s*$)")
_WEBVTT = re.compile(r"[\s\ufeff]*WEBVTT\b", re.IGNORECASE)
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")
_SOUND = re.compile(r"\[[^\[\]]*\]")  # [APPLAUSE]
_NEW_SPEAKER = re.compile(r"(?:\s|<[^<>]*>|\{[^{}]*\})*(?:[-–—](?![-\d])|>>|&gt;&gt;)")
_VOICE = re.compile(r"<v[ .][^<>]*>")
_OPENING_LINES = 10


def is_subtitles(opening: str) -> bool:
    """Tell from the start of a file whether it holds subtitles."""
    lines = opening.lstrip()[:2000].splitlines()[:_OPENING_LINES]
    return bool(_WEBVTT.match(opening)) or any(map(_TIMING.match, lines))


def spoken_text(subtitles: str) -> str:
    """Return what is said, as running text with an empty line wherever the speaker changes."""
    return "".join(joint + subtitles[span] for joint, span in _speech(subtitles))


def recase(subtitles: str, truecase: Callable[[str], str]) -> str:
    """Pass all that is said to `truecase`, which must keep its length, and put the result back."""
    cased = truecase(spoken_text(subtitles))
    pieces: list[str] = []
    copied = taken = 0
    for joint, span in _speech(subtitles):
        start = taken + len(joint)
        taken = start + span.stop - span.start
        pieces += subtitles[copied : span.start], cased[start:taken]
        copied = span.stop
    return "".join([*pieces, subtitles[copied:]])


def _speech(subtitles: str) -> Iterator[tuple[str, slice]]:
    """Yield each stretch of speech, with the space that joins it to the one before."""
    voice = None
    for line in _cue_lines(subtitles):
        tag = _VOICE.search(line[1])
        turn = _NEW_SPEAKER.match(line[1]) or (tag and tag[0] != voice)
        voice = tag[0] if tag else voice
        joint, start = "\n\n" if turn else " ", line.start()
        for sound in _SOUND.finditer(subtitles, start, line.end(1)):
            yield joint, slice(start, sound.start())
            joint, start = " ", sound.end()
        yield joint, slice(start, line.end(1))


def _cue_lines(subtitles: str) -> Iterator[re.Match[str]]:
    # In WebVTT an empty line ends a cue, and notes and names may follow. SRT has neither.
    webvtt = _WEBVTT.match(subtitles)
    lines = list(_LINE.finditer(subtitles))
    filled = [line for line in lines if line[1].strip()]
    labels = {
        a.start()
        for a, b in pairwise(filled)
        if _TIMING.match(b[1]) and a[1].strip("\ufeff \t").isdigit()
    }
    inside = said = False
    for line in lines:
        if _TIMING.match(line[1]):
            inside, said = True, False
        elif not line[1].strip():
            inside = inside and not (webvtt and (said or not line[1]))
        elif inside and line.start() not in labels:
            said = True
            yield line
