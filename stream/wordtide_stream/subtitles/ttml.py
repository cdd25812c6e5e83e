"""TTML and its profiles (DFXP, EBU-TT, IMSC, iTT). Expat parses it, and says where the text is."""

import math
import re
from typing import NamedTuple
from xml.parsers import expat

from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.subtitles.cue import NEW_LINE, NEW_SENTENCE, Piece, SourceCue, seconds, shown

_OPENING = re.compile(
    r"[\s\ufeff]*+(?:(?><!--.*?-->|<[?!][^>]*+>)\s*+)*+<(?:\w+:)?tt(?:\s|>\s*<(?:head|body))",
    re.DOTALL,
)
_TIME = re.compile(
    r"(?P<clock>\d+:\d+:\d+(?:[.,]\d+)?)(?::(?P<frames>\d+(?:\.\d+)?))?"
    r"|(?P<count>\d+(?:\.\d+)?)(?P<unit>h|ms|m|s|f|t)?"
)


class _Element(NamedTuple):
    """The times and the speaker that apply inside an element, and whether its text is spoken."""

    begin: float = 0.0
    end: float = math.nan
    agent: str = ""
    spoken: bool = False


def opens(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def cues(source: str) -> list[SourceCue]:
    reader = _Reader(source)
    try:
        reader.read()
    except expat.ExpatError as error:
        raise RejectedError(Reason.MALFORMED, f"the TTML is damaged: {error}") from error
    return reader.cues


class _Reader:
    def __init__(self, source: str) -> None:
        self.cues: list[SourceCue] = []
        self._source, self._offset = source, source.index("<")
        self._data, self._byte = source[self._offset :].encode(errors="surrogatepass"), 0
        self._parser = expat.ParserCreate("utf-8")
        self._open = [_Element()]
        self._text_start: int | None = None
        self._agent = ""
        self._units = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001, "f": 1 / 30, "t": 1.0}

    def read(self) -> None:
        parser = self._parser
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.DefaultHandler = self._text, self._end_text
        parser.Parse(self._data, True)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._end_text()
        name, parent = _local(name), self._open[-1]
        given = {_local(key): value for key, value in attributes.items()}
        for unit, rate in ("f", "frameRate"), ("t", "tickRate"):
            if given.get(rate, "").isdecimal() and float(given[rate]):
                self._units[unit] = 1 / float(given[rate])
        begin = parent.begin + self._seconds(given.get("begin", "0"))
        end = parent.begin + self._seconds(given["end"]) if "end" in given else parent.end
        end = begin + self._seconds(given["dur"]) if "dur" in given else end
        spoken = name == "p" or (name == "span" and parent.spoken)
        self._open.append(_Element(begin, end, given.get("agent", parent.agent), spoken))
        if name == "p":
            self.cues.append(SourceCue(math.nan, math.nan, []))
        elif name == "br" and parent.spoken:
            self.cues[-1].pieces.append(Piece(NEW_LINE))

    def _end(self, _name: str) -> None:
        self._end_text()
        self._open.pop()

    def _text(self, _text: str) -> None:
        if self._text_start is None and self._open[-1].spoken:
            self._text_start = self._here()

    def _end_text(self, _markup: str = "") -> None:
        if self._text_start is None:
            return
        pieces = list(shown(self._source, self._text_start, self._here()))
        cue, element, self._text_start = self.cues[-1], self._open[-1], None
        if any(piece.text.strip() for piece in pieces):  # a span may have times of its own
            start = element.begin if math.isnan(cue.start) else cue.start
            self.cues[-1] = cue._replace(start=start, end=element.end)
            cue.pieces.extend([Piece(NEW_SENTENCE)] * (element.agent != self._agent))
            self._agent = element.agent
        cue.pieces.extend(pieces)

    def _here(self) -> int:
        """Return the parser's offset in characters. Expat gives it in bytes."""
        byte = self._parser.CurrentByteIndex
        self._offset += len(self._data[self._byte : byte].decode())
        self._byte = byte
        return self._offset

    def _seconds(self, time: str) -> float:
        if not (match := _TIME.fullmatch(time.strip())):
            return math.nan
        if match["clock"]:
            return seconds(match["clock"]) + float(match["frames"] or 0) * self._units["f"]
        return float(match["count"]) * self._units[match["unit"] or "s"]


def _local(name: str) -> str:
    return name.rpartition(":")[2]
