"""Cues as SRT and WebVTT."""

import html
import re

from wordtide.captions._values import Cue

WEBVTT_HEADER = "WEBVTT\n\n"
"""What a WebVTT file starts with."""

# SRT has no escapes. So what a player would read as markup becomes a sign that looks like it, and
# that the older encodings have too.
_MARKUP = re.compile(r"<(?! )|(?<=[^\s>])>|[{}]|\\(?=[Nnh])")
_LOOKALIKES = {"<": "‹", ">": "›", "{": "(", "}": ")", "\\": "/"}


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


def _timing(cue: Cue, point: str) -> str:
    def clock(seconds: float) -> str:
        whole, milliseconds = divmod(round(seconds * 1000), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"

    return f"{clock(cue.start)} --> {clock(cue.end)}"
