"""Finds what is said in subtitles, so that it can be changed and nothing else is touched.

A subtitle library would write the file out again in its own way. Here each reader only says where
the text stands, and it is changed there.
"""

import re

from wordtide_stream.subtitles import ass, srt, ttml
from wordtide_stream.subtitles.speech import Transcript as Transcript

READABLE = "subtitles"
"""What `format_of` calls all the formats that can be read."""

SUFFIXES = (".srt", ".vtt", ".sbv", ".ass", ".ssa", ".ttml", ".dfxp", ".itt")
_FRAME = r"\d\d:\d\d:\d\d[:.]\d\d"
_UNSUPPORTED = {  # by how they start
    "SCC": r"scenarist_scc",
    "MCC": r"file format=maccaption",
    "SAMI": r"(?:(?><!--.*?-->|<[?!][^>]*+>)\s*+)*+<sami[\s>]",
    "MicroDVD": r"\{\d+\}\{\d*\}",
    "MPL2": r"(?:\[\d+\]\[\d+\][^\n]*+\n){2}",
    "EBU STL": r"\d{3}stl\d\d\.01",
    "Spruce STL": rf"(?:(?://|\$)[^\n]*+\s++)*+{_FRAME} ?, ?{_FRAME} ?,",
    "QuickTime": r"\{qttext\}",
    "RealText": r"<window\b[^>]*+>.*?<time\s",
}


def is_subtitles(opening: str) -> bool:
    """Tell from the start of a file whether it holds subtitles that can be read."""
    return any(form.opens(opening) for form in (ttml, ass, srt))


def format_of(opening: str) -> str | None:
    """Name the subtitles that a file starts as, whether or not they can be read."""
    # A web page may quote a cue's timing in its first lines.
    timed = ttml.opens(opening) if opening.lstrip().startswith("<") else is_subtitles(opening)
    return unsupported_format(opening) or (READABLE if timed else None)


def read(subtitles: str) -> Transcript:
    """Read a whole file. Raise RejectedError if it is damaged."""
    form = next((form for form in (ttml, ass) if form.opens(subtitles)), srt)
    return Transcript(subtitles, form.cues(subtitles))


def unsupported_format(opening: str) -> str | None:
    """Name the format, if a file starts like subtitles that are not read."""
    start = opening.lstrip("\ufeff \t\r\n")[:2000].lower()
    found = (name for name, mark in _UNSUPPORTED.items() if re.match(mark, start, re.DOTALL))
    return next((f"{name} subtitles" for name in found), None)
