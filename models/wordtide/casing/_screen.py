"""Keeps headlines and shouting from teaching case."""

from wordtide._kernels.native import Records, entry, kernel
from wordtide._text.tokens import LOWER, NO_STOP, TITLE, UPPER, is_blank
from wordtide.casing._lexicon import is_ordinary


@entry
def screen(words: Records, lexicon: Records) -> int:
    """Allow each word of a line of prose its written case. Return whether any has a capital."""
    start = capitals = 0
    for i in range(len(words)):
        capitals |= words[i].written
        if is_blank(words[i]):
            if start < i and _is_prose(words, start, i, lexicon):
                for n in range(start, i):
                    words[n].allowed = words[n].cased << words[n].written
            start = i + 1
    return capitals != 0


@kernel
def _is_prose(words: Records, start: int, stop: int, lexicon: Records) -> bool:
    small = long_small = long_capital = 0
    for i in range(start + 1, stop):
        word = words[i]
        counts, lower, long = word.cased & word.spaced, word.written == LOWER, word.letters > 3
        small += counts & lower
        long_small += counts & lower & long
        long_capital += counts & (not lower) & long
    ends_in_stop = words[stop + 1].stop != NO_STOP
    if long_small:
        return ends_in_stop or long_capital < 3 * long_small
    # Only the lexicon can tell "We saw Anna McLaren." from "Trains Are Late in the Rain."
    ordinary = 0
    for i in range(start + 1, stop):
        ordinary += words[i].written == TITLE and is_ordinary(lexicon, words[i])
    return small > 0 and ordinary < 2 and long_capital < (4 if ends_in_stop else 2)


@kernel
def is_shouted(words: Records, i: int) -> bool:
    """Return True for an ordinary word in a run of capitals, unless it may be in a dateline."""
    word = words[i]
    ordinary = word.written == UPPER and word.counts[UPPER] < word.counts[LOWER]
    in_run = words[i - 1].written == UPPER or words[i + 1].written == UPPER
    return bool(ordinary and in_run and not is_blank(words[i - 1]) and not is_blank(words[i - 2]))
