"""ASS and SSA: each `Dialogue:` line has fields, of which the last is its text."""

import re
from collections.abc import Iterator

from wordtide.tags import BRACES, ESCAPE
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.subtitles.cue import NEW_LINE, NEW_SENTENCE, Piece, SourceCue, seconds, shown

_OPENING = re.compile(r"[\s\ufeff]*+(?:;.*\s++)*+\[script info\]", re.IGNORECASE)
_LINE = re.compile(r"(?<![^\r\n])[ \t]*(format|dialogue):([^\r\n]*)", re.IGNORECASE)
_USUAL_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_CLOCK = re.compile(r"\d+:\d+:\d+(?:\.\d+)?")
_TAG = re.compile(rf"{BRACES}|{ESCAPE}|\\n")
_DRAWING = re.compile(r"\\p(\d+)")  # all that follows is a shape, until \p0


def opens(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def cues(source: str) -> Iterator[SourceCue]:
    """Yield the cues in order of time, which need not be that of the file."""
    last = None
    for cue, speaker in sorted(_dialogue(source), key=lambda event: event[0].start):
        if any(piece.text.strip() for piece in cue.pieces):
            turn, last = [Piece(NEW_SENTENCE)] * (speaker != last), speaker
            yield cue._replace(pieces=turn + cue.pieces)


def _dialogue(source: str) -> Iterator[tuple[SourceCue, object]]:
    """Yield each cue with its speaker. A style stands for one too, or for signs or a song."""
    names = _USUAL_FIELDS.split(",")
    for line in _LINE.finditer(source):
        if line[1].lower() == "format":
            listed = [name.strip() for name in line[2].lower().split(",")]
            names = listed if listed[-1] == "text" else names  # styles have a format too
            continue
        values = line[2].split(",", len(names) - 1)
        fields = dict(zip(names, map(str.strip, values), strict=False))
        times = fields.get("start", ""), fields.get("end", "")
        if "text" not in fields or not all(map(_CLOCK.fullmatch, times)):
            number = source.count("\n", 0, line.start()) + 1
            problem = f"line {number} does not have the fields {', '.join(names)}"
            raise RejectedError(Reason.MALFORMED, f"the ASS is damaged: {problem}")
        pieces = list(_pieces(source, line.end() - len(values[-1]), line.end()))
        speaker = fields.get("style"), fields.get("name", fields.get("actor"))
        yield SourceCue(seconds(times[0]), seconds(times[1]), pieces), speaker


def _pieces(source: str, at: int, stop: int) -> Iterator[Piece]:
    drawing = False
    for tag in _TAG.finditer(source, at, stop):
        yield from () if drawing else shown(source, at, tag.start())
        at = tag.end()
        if tag[0][0] == "\\":
            yield Piece(" " if tag[0] == r"\h" else NEW_LINE)
        elif scales := _DRAWING.findall(tag[0]):
            drawing = bool(scales[-1].strip("0"))
    yield from () if drawing else shown(source, at, stop)
