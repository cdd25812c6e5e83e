"""The events that describe a word. None looks more than two words ahead."""

from wordtide.casing._native import Records, kernel
from wordtide.casing._table import mix, to_key

PAPER_EVENTS = 3  # the word and its two bigrams, which come first
NGRAM_EVENTS = 9
EVENTS = 28
STOP_EVENTS = 7

_RARE = 4


@kernel
def _event(template: int, a: int, b: int, c: int) -> int:
    return to_key(mix(mix(mix(template << 56, a), b), c))


@kernel
def _pack(a: int, b: int, c: int, d: int) -> int:
    return a | b << 8 | c << 16 | d << 24


@kernel
def ngram_events(words: Records, i: int, keys: Records) -> None:
    """The events that depend on the text alone. They are scattered, so are fetched early."""
    far_left, left, word, right, far_right = (
        words[i - 2], words[i - 1], words[i], words[i + 1], words[i + 2],
    )  # fmt: skip
    keys[0] = _event(0, word.hash, 0, 0)
    keys[1] = _event(1, left.hash, word.hash, 0)
    keys[2] = _event(2, word.hash, right.hash, 0)
    keys[3] = _event(3, left.hash, word.hash, right.hash)
    keys[4] = _event(4, far_left.hash, left.hash, word.hash)
    keys[5] = _event(5, word.hash, right.hash, far_right.hash)
    keys[6] = _event(6, far_left.hash, left.hash, word.gap)
    keys[7] = _event(7, right.hash, far_right.hash, right.gap)
    keys[8] = _event(8, word.hash, word.gap, right.gap)


@kernel
def context_events(
    words: Records, i: int, keys: Records, before: int, after: int, earlier: int
) -> None:
    """The events that depend on the lexicon and on decisions already made.

    `before` and `after` are the histories of the word's bigrams, and `earlier` is how it was last
    cased in this text.
    """
    far_left, left, word, right, far_right = (
        words[i - 2], words[i - 1], words[i], words[i + 1], words[i + 2],
    )  # fmt: skip
    bare = (word.quiet > 6) + (word.quiet > 30)
    kind = word.share | word.usual << 4
    gaps = word.gap << 32 ^ right.gap
    keys[9] = _event(9, _pack(kind, word.frequency, word.history, 0), 0, 0)
    keys[10] = _event(10, _pack(before, after, 0, 0), 0, 0)
    keys[11] = _event(11, _pack(before, word.share, left.case, 0), 0, 0)
    keys[12] = _event(12, _pack(after, word.share, right.share, 0), 0, 0)
    keys[13] = _event(13, _pack(kind, left.belief, bare, 0), word.gap, 0)
    keys[14] = _event(14, _pack(word.share, right.share, right.usual, bare), right.gap, 0)
    keys[15] = _event(
        15, _pack(word.share, left.case, far_left.case, right.share), word.gap == 1, right.gap == 1
    )
    keys[16] = _event(
        16, _pack(word.share, right.share, far_right.share, 0), right.gap == 1, far_right.gap == 1
    )
    keys[17] = _event(17, _pack(earlier, word.share, 0, 0), 0, 0)
    keys[18] = _event(18, left.hash, word.gap, left.case)
    keys[19] = _event(19, right.hash, right.gap, 0)
    keys[20] = _event(20, word.hash, left.case, word.gap)
    keys[21] = _event(21, word.hash, right.share, right.gap)
    keys[22] = _event(22, left.hash, _pack(word.share >> 1, far_left.case, 0, 0), 0)
    keys[23] = _event(23, right.hash, _pack(word.share >> 1, far_right.share >> 1, 0, 0), 0)
    keys[24] = _event(24, gaps, _pack(word.frequency < _RARE, min(word.letters, 6), bare, 0), 0)
    if word.frequency < _RARE:
        keys[25] = _event(25, word.suffix, 0, 0)
        keys[26] = _event(26, word.ending, word.frequency > 0, 0)
        keys[27] = _event(27, word.shape, min(word.letters, 8), word.frequency > 0)
    else:
        keys[25] = _event(28, word.hash, far_left.hash, 0)
        keys[26] = _event(29, word.hash, far_right.hash, 0)
        keys[27] = _event(30, word.hash, earlier, 0)


@kernel
def stop_events(words: Records, i: int, keys: Records) -> None:
    """The events that tell whether the punctuation before a word ends a sentence."""
    far_left, left, word, right = words[i - 2], words[i - 1], words[i], words[i + 1]
    keys[0] = _event(40, word.gap, 0, 0)
    keys[1] = _event(41, word.gap, left.hash, 0)
    keys[2] = _event(42, word.gap, left.hash, far_left.hash)
    keys[3] = _event(43, word.gap, _pack(min(left.letters, 5), left.case, left.spaced, 0), 0)
    keys[4] = _event(44, word.hash, left.letters < 3, word.stop)
    keys[5] = _event(45, left.hash, word.hash, 0)
    keys[6] = _event(46, word.hash, right.hash, left.letters < 3)
