"""What every format's writer does, and the writers of SRT and WebVTT."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from wordtide.captions._settings import Layout
from wordtide.captions._values import Cue

# SRT has no escapes. So what a player would read as markup becomes a sign that looks like it, and
# that the older encodings have too.
_MARKUP = re.compile(r"<(?! )|(?<=[^\s>])>|[{}]|\\(?=[Nnh])")
_LOOKALIKES = {"<": "‹", ">": "›", "{": "(", "}": ")", "\\": "/"}


class CueWriter(ABC):
    r"""Writes one file of captions, a few cues at a time. `FORMATS` has one for each format.

    >>> from wordtide.captions import FORMATS
    >>> writer = FORMATS["vtt"]("en")
    >>> writer.add([Cue(1, 2.5, ("Good morning.",))]) + writer.close()
    'WEBVTT\n\n00:00:01.000 --> 00:00:02.500\nGood morning.\n\n'
    """

    media_type: ClassVar[str]

    def __init__(self, lang: str = "") -> None:
        self.lang = lang
        self._count = 0

    @staticmethod
    def fit(layout: Layout) -> Layout:
        """Return the nearest layout that suits the format."""
        return layout

    def add(self, cues: Iterable[Cue]) -> str:
        """Return the next part of the file. The first cue brings the file's head with it."""
        parts = []
        for cue in cues:
            self._count += 1
            parts += [self._head() if self._count == 1 else "", self._block(cue)]
        return "".join(parts)

    def close(self) -> str:
        """Return the rest of the file, which is well formed even if it has no cue."""
        return ("" if self._count else self._head()) + self._tail()

    def _head(self) -> str:
        return ""

    @abstractmethod
    def _block(self, cue: Cue) -> str: ...

    def _tail(self) -> str:
        return ""


class SrtWriter(CueWriter):
    media_type = "application/x-subrip"

    def _block(self, cue: Cue) -> str:
        return to_srt(cue, self._count)


class WebVttWriter(CueWriter):
    media_type = "text/vtt"

    def _head(self) -> str:
        return "WEBVTT\n\n"

    def _block(self, cue: Cue) -> str:
        return to_webvtt(cue)


def to_webvtt(cue: Cue) -> str:
    r"""Return a cue's block. Its text stays text, and its speaker is a voice.

    >>> to_webvtt(Cue(1, 2.5, ("AT&T <3",), speaker="Ann"))
    '00:00:01.000 --> 00:00:02.500\n<v Ann>AT&amp;T &lt;3\n\n'
    """
    speaker = "" if cue.speaker is None else html.escape(" ".join(str(cue.speaker).split()), False)
    text = html.escape("\n".join(cue.lines), quote=False)
    return f"{_timing(cue, '.')}\n{speaker and f'<v {speaker}>'}{text}\n\n"


def to_srt(cue: Cue, number: int) -> str:
    r"""Return a cue's block. The first has the number 1.

    >>> to_srt(Cue(1, 2.5, ("Good", "morning.")), 1)
    '1\n00:00:01,000 --> 00:00:02,500\nGood\nmorning.\n\n'
    """
    text = _MARKUP.sub(lambda sign: _LOOKALIKES[sign[0]], "\n".join(cue.lines))
    return f"{number}\n{_timing(cue, ',')}\n{text}\n\n"


def clock(seconds: float, point: str = ".") -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _timing(cue: Cue, point: str) -> str:
    return f"{clock(cue.start, point)} --> {clock(cue.end, point)}"
