"""The features that describe a word. None looks more than two words ahead."""

from wordtide._kernels.maxent import PATTERN_SLOTS, feature, pack
from wordtide._kernels.native import Record, Records, kernel
from wordtide._kernels.table import ODD
from wordtide._text.tokens import PLAIN_GAP, is_blank
from wordtide.casing import _templates as kinds

LEFT_BIGRAM, RIGHT_BIGRAM = range(2)  # the places of the bigrams among a word's keys
PAPER_FEATURES = 3  # the two bigrams and the word
FEATURES = 14
PATTERNS = 12
STOP_FEATURES = 7

# These are the places of the keys that `finish_features` alters.
_WITH_LAST, _WITH_WORD, _WITH_SHARE, _WITH_EARLIER = range(8, 12)
_RARE = 4  # a `frequency` below which a word is judged by its form


@kernel
def _joins(one: Record, other: Record) -> int:
    """Return a bit for each of two words: whether only space comes before it."""
    return int((one.gap == PLAIN_GAP) << 1 | (other.gap == PLAIN_GAP))


@kernel
def paper_features(words: Records, i: int, keys: Records) -> None:
    keys[LEFT_BIGRAM] = feature(kinds.LEFT_BIGRAM, words[i - 1].hash, words[i].hash, 0)
    keys[RIGHT_BIGRAM] = feature(kinds.RIGHT_BIGRAM, words[i].hash, words[i + 1].hash, 0)
    keys[2] = feature(kinds.WORD, words[i].hash, 0, 0)


@kernel
def word_features(words: Records, i: int, keys: Records) -> None:
    """Find the features that name a word. They come first, so that they can be prefetched."""
    far_left, left, word = words[i - 2], words[i - 1], words[i]
    right, far_right = words[i + 1], words[i + 2]
    paper_features(words, i, keys)
    keys[2] = feature(kinds.WORD, word.hash, word.gap, right.gap)
    keys[3] = feature(kinds.WORD_AND_NEXT_TWO, word.hash, right.hash, far_right.hash)
    keys[4] = feature(kinds.LAST_TWO, far_left.hash, left.hash, word.gap)
    keys[5] = feature(kinds.NEXT_TWO, right.hash, far_right.hash, right.gap)
    keys[6] = feature(kinds.NEXT, right.hash, right.gap, 0)
    keys[7] = feature(kinds.NEXT_AND_SHARES, right.hash, word.share >> 1, far_right.share >> 1)
    keys[_WITH_LAST] = feature(kinds.LAST_AND_ITS_CASE, left.hash, word.gap, 0)
    keys[_WITH_WORD] = feature(kinds.WORD_AND_LAST_CASE, word.hash, word.gap, 0)
    keys[_WITH_SHARE] = feature(kinds.LAST_AND_SHARE, left.hash, word.share >> 1, 0)
    if word.frequency < _RARE:
        keys[11] = feature(kinds.RARE_SHAPE, word.shape, min(word.letters, 8), word.frequency > 0)
        keys[12] = feature(kinds.RARE_SUFFIX, word.suffix, 0, 0)
        keys[13] = feature(kinds.RARE_ENDING, word.ending, word.frequency > 0, 0)
    else:
        keys[_WITH_EARLIER] = feature(kinds.WORD_AND_EARLIER_CASE, word.hash, 0, 0)
        keys[12] = feature(kinds.SKIP_LEFT, word.hash, far_left.hash, 0)
        keys[13] = feature(kinds.SKIP_RIGHT, word.hash, far_right.hash, 0)


@kernel
def keep_context(keys: Records) -> int:
    """Move the features that name only a word's neighbours to the front. Return how many."""
    for k in range(5):
        keys[k] = keys[4 + k]
    keys[5] = keys[_WITH_SHARE]
    return 6


@kernel
def finish_features(words: Records, i: int, keys: Records, earlier: int) -> None:
    """Add the decisions made since: `earlier` is how the word was last cased in this text.

    They go into a key's lowest bits, which all but never change the bucket that has been fetched.
    """
    keys[_WITH_LAST] = keys[_WITH_LAST] ^ words[i - 1].case or 1
    keys[_WITH_WORD] = keys[_WITH_WORD] ^ words[i - 1].case or 1
    keys[_WITH_SHARE] = keys[_WITH_SHARE] ^ words[i - 2].case or 1
    keys[_WITH_EARLIER] = keys[_WITH_EARLIER] ^ earlier * (words[i].frequency >= _RARE) or 1


@kernel
def _slot(template: int, a: int, b: int, share: int) -> int:
    """Place a pattern. Those that differ in the word's share alone lie side by side."""
    return (feature(template, a, b, 0) + share) & (PATTERN_SLOTS - 1)


@kernel
def pattern_slots(
    words: Records, i: int, slots: Records, before: int, after: int, earlier: int
) -> None:
    """The features that name no word. `before` and `after` are the histories of its bigrams."""
    far_left, left, word = words[i - 2], words[i - 1], words[i]
    right, far_right = words[i + 1], words[i + 2]
    share, rough = word.share, word.share >> 1
    bare = (word.quiet > 6) + (word.quiet > 30)
    form = pack(word.frequency < _RARE, min(word.letters, 6), bare, 0)
    farthest_case = words[i - 3].case * (not is_blank(far_left))  # not of another paragraph
    lead_up = pack(left.belief, far_left.belief, farthest_case, _joins(left, word))
    leftward = pack(word.name_before, left.name_after, left.case, word.gap == PLAIN_GAP)
    rightward = pack(word.name_after, right.name_before, right.share >> 1, right.gap == PLAIN_GAP)
    cases_before = pack(left.case, far_left.case, right.share, _joins(word, right))
    shares_after = pack(right.share, far_right.share, _joins(right, far_right), 0)
    slots[0] = _slot(kinds.HISTORY, pack(word.usual, word.frequency, word.history, 0), 0, share)
    slots[1] = _slot(kinds.BIGRAM_HISTORIES, pack(before, after, 0, 0), 0, 0)
    slots[2] = _slot(kinds.LEFT_HISTORY, pack(before, left.case, 0, 0), 0, share)
    slots[3] = _slot(kinds.CASES_BEFORE, cases_before, 0, share)
    slots[4] = _slot(kinds.EARLIER_CASE, earlier, 0, share)
    slots[5] = _slot(kinds.TREND, left.trend, 0, share)
    slots[6] = _slot(kinds.FORM_AND_GAPS, form, word.gap * ODD + right.gap, 0)
    slots[7] = _slot(kinds.LEAD_UP, lead_up, 0, rough)
    slots[8] = _slot(kinds.NAME_TO_LEFT, leftward, 0, rough)
    slots[9] = _slot(kinds.NAME_TO_RIGHT, rightward, 0, rough)
    slots[10] = _slot(kinds.NEXT_SHARE, pack(right.share, right.usual, bare, 0), right.gap, share)
    slots[11] = _slot(kinds.NEXT_TWO_SHARES, shares_after, 0, share)


@kernel
def stop_features(words: Records, i: int, keys: Records) -> None:
    """The features that tell whether the punctuation before a word ends a sentence."""
    far_left, left, word, right = words[i - 2], words[i - 1], words[i], words[i + 1]
    last_form = pack(min(left.letters, 5), left.case, left.spaced, 0)
    keys[0] = feature(kinds.STOP, word.gap, 0, 0)
    keys[1] = feature(kinds.STOP_AND_LAST, word.gap, left.hash, 0)
    keys[2] = feature(kinds.STOP_AND_LAST_TWO, word.gap, left.hash, far_left.hash)
    keys[3] = feature(kinds.STOP_AND_LAST_FORM, word.gap, last_form, 0)
    keys[4] = feature(kinds.OPENING_WORD, word.hash, left.letters < 3, word.stop)
    keys[5] = feature(kinds.ACROSS_STOP, left.hash, word.hash, 0)
    keys[6] = feature(kinds.OPENING_TWO, word.hash, right.hash, left.letters < 3)
