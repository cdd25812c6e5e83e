"""The table of learned names, and the rule for which of them may go on air.

Each spelling has a record of its own, so a name never gains by the sources of another spelling.
"""

import numpy as np

from wordtide._kernels.maxent import exp, log
from wordtide._kernels.native import Record, Records, entry, kernel, prefetch
from wordtide._kernels.table import claim, mix, search, to_key
from wordtide._text.tokens import LOWER, is_blank
from wordtide.names._mentions import LONGEST_NAME
from wordtide.names._usage import pair_key, word_key

WITNESSES = 3
"""The sources with a record that it takes to put a name on air, if none is believed."""
OWN = 1
"""The number of the source of the operator's own pages."""
LASTING, KEPT = range(2)  # the indexes of a record's `values`

NAME = np.dtype(
    [
        ("key", "i4"),
        ("values", "f4", 4),  # its uses, fading slowly; and a head start against eviction
        ("recent", "f4"),  # its uses, fading fast, as they were on `day`
        ("day", "f4"),
        ("pages", "i4", 4),  # the latest that had it, by which names are known to share a page
        ("trusted", "i4", 3),  # the latest trusted sources
        ("witnesses", "i4", 5),  # the latest strangers with a record
        ("text", "u2", LONGEST_NAME),
        ("own", "i1"),
        ("used", "i1"),
        ("spare", "i1", 2),  # in place of padding, which NumPy would not copy
    ]
)
VISIT = np.dtype(  # what is known of the page that is being learned
    [("page", "i4"), ("source", "i4"), ("believed", "i4"), ("day", "f4"), ("lateness", "f4")]
)
PAIR_SLOTS = 1 << 20
"""The slots that count pairs of words. Each has a byte that tells whose it is, and the count."""

FADING = 0.6931 / 4  # the daily rate at which recent uses fade: a half-life of four days
_REPEAT = 0.25  # the worth of another use on the same page
_AHEAD = 12  # a slot is prefetched this many words before it is read
_ASIDE = 0.1  # the worth of a use in brackets
_HEAD_START = 2.0
_CURLY, _APOSTROPHE = map(ord, "’'")


@kernel
def is_on_air(name: Record) -> bool:
    return bool(name.own or name.trusted[0] or name.witnesses[WITNESSES - 1])


@entry
def count_names(
    table: Records, tally: Records, codes: Records, mentions: Records, visit: Records, new: Records
) -> int:
    """Count a page's mentions. Return how many names go on air, with their keys in `new`."""
    page, count = visit[0], 0
    for mention in mentions:
        digest = widest = 0
        for at in range(mention.start, mention.end):
            digest, widest = mix(digest, _plain(codes[at])), widest | codes[at]
        if widest >> 16:  # it has markup inside, or a character that the record cannot hold
            continue
        name = claim(table, tally, to_key(digest))
        if name.text[0] == 0:
            for n in range(mention.end - mention.start):
                name.text[n] = _plain(codes[mention.start + n])
        elif not _is_spelled(name, codes, mention):
            continue
        was_on_air = is_on_air(name)
        _count(name, page, _ASIDE if mention.aside else 1.0)
        if is_on_air(name):
            name.values[KEPT] = _HEAD_START
            new[count], count = name.key, count + (not was_on_air)
    return count


@kernel
def _plain(code: int) -> int:
    return _APOSTROPHE if code == _CURLY else code


@kernel
def _is_spelled(name: Record, codes: Records, mention: Record) -> bool:
    """Return True if a record holds this very spelling, and not another with the same key."""
    size = mention.end - mention.start
    same = size == LONGEST_NAME or name.text[size] == 0
    for n in range(size):
        same &= name.text[n] == _plain(codes[mention.start + n])
    return bool(same)


@kernel
def _count(name: Record, page: Record, worth: float) -> None:
    """Count one use. A stranger's counts only if another source has had the name since its last."""
    again = name.pages[0] == page.page
    if page.source == OWN:
        name.own = 1
    elif page.believed:
        _put_first(name.trusted, page.source)
    else:
        latest = name.witnesses[0] == page.source
        seated = _put_first(name.witnesses, page.source)
        if latest or (seated and not is_on_air(name)):
            return
    _put_first(name.pages, page.page)
    worth *= _REPEAT if again else 1.0
    name.values[LASTING] += worth
    name.recent = recent_uses(name, page.day) + worth * exp(-FADING * page.lateness)
    name.day = page.day


@kernel
def _put_first(seats: Records, number: int) -> bool:
    """Move a number to the front of a list, or add it there. Return whether the list had it."""
    moved = number
    for seat in range(len(seats)):
        seats[seat], moved = moved, seats[seat]
        if moved == number:
            return True
    return False


@kernel
def recent_uses(name: Record, day: float) -> float:
    return float(name.recent * exp(FADING * min(name.day - day, 0.0)))


@entry
def count_pairs(slots: Records, tokens: Records) -> int:
    """Count each pair of words, and each word in lower case as a pair with nothing."""
    for i in range(1, len(tokens)):
        before, token, later = tokens[i - 1], tokens[i], min(i + _AHEAD, len(tokens) - 1)
        coming = word_key(tokens[later].hash)
        prefetch(slots, pair_key(word_key(tokens[later - 1].hash), coming) & PAIR_SLOTS - 1)
        prefetch(slots, pair_key(coming, 0) & PAIR_SLOTS - 1)
        if not is_blank(token):
            key = word_key(token.hash)
            _count_pair(slots, pair_key(word_key(before.hash), key))
            if token.written == LOWER:
                _count_pair(slots, pair_key(key, 0))
    return 0


@kernel
def _count_pair(slots: Records, key: int) -> None:
    """A pair wears down the count of another in its slot, so that old pairs give way."""
    at, owner = key & PAIR_SLOTS - 1, key // PAIR_SLOTS
    held, count = slots[at] >> 8, slots[at] & 0xFF
    if held == owner:
        slots[at] += count < 0xFF
    else:
        slots[at] = slots[at] - 1 if count > 1 else owner << 8 | 1


def pair_count(slots: memoryview, first: int, second: int) -> int:
    owner, at = divmod(pair_key(first, second), PAIR_SLOTS)
    return slots[at] & 0xFF if len(slots) and slots[at] >> 8 == owner else 0


@entry
def unseat(table: Records, source: int) -> int:
    """Cancel a source's support for every name."""
    for name in table:
        _drop(name.trusted, source)
        _drop(name.witnesses, source)
        name.values[KEPT] *= is_on_air(name)
    return 0


@kernel
def _drop(seats: Records, number: int) -> None:
    gone = False
    for seat in range(len(seats)):
        gone |= seats[seat] == number
        if gone:
            seats[seat] = seats[seat + 1] if seat + 1 < len(seats) else 0


@entry
def rank(
    table: Records, hits: Records, day: float, least: float, pages: Records, weights: Records
) -> int:
    """Add to each hit's merit if its name is current, or on a page that the feed points to.

    It is left with what it has beyond `least`, and a name that is not on air with none.
    """
    for hit in hits:
        name, company = search(table, hit.key), 0.0
        if name.key != hit.key or not is_on_air(name):
            hit.merit = 0
            continue
        for n in range(len(pages)):
            for page in name.pages:
                company = max(company, weights[n] * (page == pages[n]))
        uses = 0.1 + name.values[LASTING] / 16 + recent_uses(name, day)
        hit.merit += min(log(uses * (1 + 4 * company) / 8), 0.0) - least
    return 0


@entry
def locate(table: Records, keys: Records, found: Records) -> int:
    """Copy out the records of those keys whose names are on air, and count them."""
    count = 0
    for key in keys:
        name = search(table, key)
        if name.key == key and is_on_air(name):
            found[count], count = name, count + 1
    return count


def disown(table: Records, spelling: str) -> None:
    """Take a name off the air if only one page has had it, and that was the operator's own."""
    text = np.array([spelling.replace("’", "'")], f"U{LONGEST_NAME}").view(np.uint32)
    slots = np.flatnonzero((table["text"][:, 0] == text[0]) & (table["pages"][:, 1] == 0))
    slots = slots[(table["text"][slots] == text).all(axis=1) & (table["own"][slots] != 0)]
    table["own"][slots] = table["pages"][slots] = table["values"][slots, KEPT] = 0


def spellings(records: Records) -> list[str]:
    return list(records["text"].astype(np.uint32).view(f"U{LONGEST_NAME}").ravel().tolist())
