"""Reads the recognisers that write lines of text."""

import re
from collections.abc import Iterator

from wordtide.captions._fields import probability
from wordtide.captions._timed import spread
from wordtide.live import Result
from wordtide.punctuation import Word

_NUMBER = r"-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_NOISE = re.compile(r"<.*>|!sil|@", re.IGNORECASE)
_TAGS = re.compile(r"(?<!\\);+\w.*")  # SCTK lets a word have tags, each after a semicolon


def _ctm(rows: list[list[str]]) -> Iterator[Result]:
    """Read rows of recording, channel, start, duration, word, confidence. Channels are speakers."""
    recordings: dict[str, list[Word]] = {}
    several = len({row[1] for row in rows}) > 1
    until = taken = 0.0
    for recording, channel, start, duration, text, *rest in rows:
        if start == "*":  # after <ALT> comes another reading of the time that is already taken
            taken = until if text.upper() == "<ALT>" else 0
        elif not _NOISE.fullmatch(text) and not (taken and float(start) < taken):
            until = round(float(start) + float(duration), 6)
            text = _TAGS.sub("", text).replace("\\;", ";")
            confidence = probability(rest[0]) if rest else None
            word = spread(text, start, until, channel if several else None, confidence)
            recordings.setdefault(recording, []).extend(word)
    for n, words in enumerate(recordings.values(), 1):
        yield Result(sorted(words, key=lambda word: word.start or 0), end=n < len(recordings))


def _whisper_streaming(rows: list[list[str]]) -> Iterator[Result]:
    """Read rows of start, end and words. The time at which a row was written may come first."""
    for row in rows:
        start, end, *words = row[1:] if "." in row[0] else row
        yield Result(spread(" ".join(words), start, end, unit=1e-3))


LINE_FORMATS = (
    ("whisper_streaming", re.compile(r"\d+\.\d+ \d+ \d+( .+)?"), _whisper_streaming),
    ("CTM", re.compile(rf"\S+ \S+ ({_NUMBER} {_NUMBER}|\* \*) \S+( \S+){{0,3}}"), _ctm),
    ("whisper_streaming", re.compile(r"\d+ \d+ .+"), _whisper_streaming),
)
"""The name, the pattern and the reader of each format. The first that fits a first line is used."""
