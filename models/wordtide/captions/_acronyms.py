"""Joins spelled letters that make an acronym."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from wordtide.captions._figures.locales import word_letters
from wordtide.casing import Capitalizer
from wordtide.names import Replacement

_LETTER = re.compile(r"[^\W\d_]\.?")
_LONGEST = 8  # letters


def join_letters(
    words: Sequence[str], capitalizer: Capitalizer, lang: str, before: str = ""
) -> list[Replacement]:
    """Return each run of letters that the capitalizer knows as a word, and writes in capitals.

    Any other run of three or more is put in capitals and left apart, as it may be several things.

    >>> from wordtide import starter
    >>> [each[:3] for each in join_letters("a b b c film".split(), starter.capitalizer("en"), "en")]
    [('BBC', 1, 4)]
    """
    small = word_letters(lang)
    around = [before, *words, ""]
    found = []
    for first, last in _runs(words):
        # A word such as "a" or "I" may stand at either end of the run.
        starts = [first, first + 1][: 1 + (words[first].lower() in small)]
        stops = [last, last - 1][: 1 + (words[last - 1].lower() in small)]
        for start, stop in ((start, stop) for start in starts for stop in stops):
            spelled = [word.lower() for word in words[start:stop]]
            if len(spelled) < 2 + any(word in small for word in spelled) or set(spelled) <= small:
                continue
            joined, lead = "".join(spelled).replace(".", ""), f"{around[start]} "
            caption = capitalizer.caption(f"{lead}{joined} {around[stop + 1]}")
            known = not capitalizer.caption(joined).unknown
            if known and caption.text[len(lead) :].startswith(joined.upper()):
                found.append(Replacement(joined.upper(), start, stop))
                break
        else:
            start, stop = starts[-1], stops[-1]
            if stop - start > 2 and not {word.lower() for word in words[start:stop]} <= small:
                found.append(Replacement(" ".join(words[start:stop]).upper(), start, stop))
    return found


def _runs(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    at = 0
    for letters, run in groupby(words, lambda word: bool(_LETTER.fullmatch(word))):
        size = len(list(run))
        if letters and 1 < size <= _LONGEST:
            yield at, at + size
        at += size
