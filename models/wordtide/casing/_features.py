"""The events that describe a word. None looks more than two words ahead."""

from wordtide.casing._maxent import PATTERN_SLOTS
from wordtide.casing._native import Record, Records, kernel
from wordtide.casing._table import ODD, to_key
from wordtide.casing._words import PLAIN_GAP, is_blank

LEFT_BIGRAM, RIGHT_BIGRAM = range(2)
PAPER_EVENTS = 3  # the two bigrams and the word
EVENTS = 14
PATTERNS = 12
STOP_EVENTS = 7

_RARE = 4  # a `frequency` below which a word is judged by its form


@kernel
def _event(template: int, a: int, b: int, c: int) -> int:
    return to_key((((a + (template << 40)) * ODD + b) * ODD + c) * ODD)


@kernel
def _pack(a: int, b: int, c: int, d: int) -> int:
    return a | b << 8 | c << 16 | d << 24


@kernel
def _joins(one: Record, other: Record) -> int:
    """Return a bit for each of two words: whether only space comes before it."""
    return int((one.gap == PLAIN_GAP) << 1 | (other.gap == PLAIN_GAP))


@kernel
def paper_events(words: Records, i: int, keys: Records) -> None:
    keys[LEFT_BIGRAM] = _event(0, words[i - 1].hash, words[i].hash, 0)
    keys[RIGHT_BIGRAM] = _event(1, words[i].hash, words[i + 1].hash, 0)
    keys[2] = _event(2, words[i].hash, 0, 0)


@kernel
def word_events(words: Records, i: int, keys: Records) -> None:
    """The events that name a word. They are scattered in memory, so are made and fetched early."""
    far_left, left, word, right, far_right = (
        words[i - 2], words[i - 1], words[i], words[i + 1], words[i + 2],
    )  # fmt: skip
    paper_events(words, i, keys)
    keys[2] = _event(2, word.hash, word.gap, right.gap)
    keys[3] = _event(3, word.hash, right.hash, far_right.hash)
    keys[4] = _event(4, far_left.hash, left.hash, word.gap)
    keys[5] = _event(5, right.hash, far_right.hash, right.gap)
    keys[6] = _event(6, right.hash, right.gap, 0)
    keys[7] = _event(7, right.hash, word.share >> 1, far_right.share >> 1)
    keys[8] = _event(8, left.hash, word.gap, 0)
    keys[9] = _event(9, word.hash, word.gap, 0)
    keys[10] = _event(10, left.hash, word.share >> 1, 0)
    if word.frequency < _RARE:
        keys[11] = _event(11, word.shape, min(word.letters, 8), word.frequency > 0)
        keys[12] = _event(12, word.suffix, 0, 0)
        keys[13] = _event(13, word.ending, word.frequency > 0, 0)
    else:
        keys[11] = _event(31, word.hash, 0, 0)
        keys[12] = _event(32, word.hash, far_left.hash, 0)
        keys[13] = _event(33, word.hash, far_right.hash, 0)


@kernel
def finish_events(words: Records, i: int, keys: Records, earlier: int) -> None:
    """Add the decisions made since: `earlier` is how the word was last cased in this text.

    They go into a key's lowest bits, which all but never change the bucket that has been fetched.
    """
    keys[8] = keys[8] ^ words[i - 1].case or 1
    keys[9] = keys[9] ^ words[i - 1].case or 1
    keys[10] = keys[10] ^ words[i - 2].case or 1
    keys[11] = keys[11] ^ earlier * (words[i].frequency >= _RARE) or 1


@kernel
def _slot(template: int, a: int, b: int, share: int) -> int:
    """Place a pattern. Those that differ in the word's share alone lie side by side."""
    return (_event(template, a, b, 0) + share) & (PATTERN_SLOTS - 1)


@kernel
def pattern_slots(
    words: Records, i: int, slots: Records, before: int, after: int, earlier: int
) -> None:
    """The events that name no word. `before` and `after` are the histories of its bigrams."""
    far_left, left, word, right, far_right = (
        words[i - 2], words[i - 1], words[i], words[i + 1], words[i + 2],
    )  # fmt: skip
    share, rough = word.share, word.share >> 1
    bare = (word.quiet > 6) + (word.quiet > 30)
    form = _pack(word.frequency < _RARE, min(word.letters, 6), bare, 0)
    farthest_case = words[i - 3].case * (not is_blank(far_left))  # not of another paragraph
    lead_up = _pack(left.belief, far_left.belief, farthest_case, _joins(left, word))
    leftward = _pack(word.name_before, left.name_after, left.case, word.gap == PLAIN_GAP)
    rightward = _pack(word.name_after, right.name_before, right.share >> 1, right.gap == PLAIN_GAP)
    slots[0] = _slot(14, _pack(word.usual, word.frequency, word.history, 0), 0, share)
    slots[1] = _slot(15, _pack(before, after, 0, 0), 0, 0)
    slots[2] = _slot(16, _pack(before, left.case, 0, 0), 0, share)
    slots[3] = _slot(
        17, _pack(left.case, far_left.case, right.share, _joins(word, right)), 0, share
    )
    slots[4] = _slot(18, earlier, 0, share)
    slots[5] = _slot(19, left.trend, 0, share)
    slots[6] = _slot(20, form, word.gap * ODD + right.gap, 0)
    slots[7] = _slot(21, lead_up, 0, rough)
    slots[8] = _slot(22, leftward, 0, rough)
    slots[9] = _slot(23, rightward, 0, rough)
    slots[10] = _slot(24, _pack(right.share, right.usual, bare, 0), right.gap, share)
    slots[11] = _slot(
        25, _pack(right.share, far_right.share, _joins(right, far_right), 0), 0, share
    )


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
