"""Which sources have lately written each word, and how. Enough of them together can respell it."""

import numpy as np

from wordtide._kernels.native import Record, kernel
from wordtide._text.tokens import MIXED, SPELLED

SEATS = 8
VOTES = np.dtype(
    [
        ("key", "i4"),
        ("page", "i4"),  # the last page that used the word
        ("mixed", "i4"),  # the capitals that OTHER_MIXED stands for
        ("sources", "u2", SEATS),  # the last sources to use the word, newest first
        ("cases", "i1", SEATS),  # how each of them wrote it, or OTHER_MIXED
        ("pages", "i1", SEATS),  # and on how many pages running: negative if it has no record
        ("givers", "u2", 4),  # for each case, the one source that gave it, SEATED, or 0
        ("pusher", "u2"),  # the source that does most to spread its rarer cases
        ("values", "i1", 4),  # the pages that have had it in each case
        ("lead", "i1"),  # the pusher's pages, less those of all others
        ("pushed", "i1"),  # whether the last page is in that, or -1 if it has not even voted
        ("run", "i1"),  # the newest source's pages since any other used the word
        ("uses", "i1"),  # how many unusual uses the last page had
        ("rival", "i1"),  # a case that some sources have taken up
        ("support", "i1"),  # how many pages those sources have given the rival
        ("grace", "i1"),  # pages for which a rival that has won is learned from anyone
        ("owned", "i1"),  # whether all that is known of the word comes from one source
        ("open", "i1"),  # whether its spelling has yet to be established
        ("withdrawn", "i1"),  # a bit for each case that was taken back, and not given since
        ("used", "i1"),
        ("spare", "i1", 3),  # NumPy would store mere padding with stray bytes
    ]
)
OTHER_MIXED = MIXED + 1  # a mixed-case spelling that is not the lexicon's
SEATED = 0xFFFF  # in place of a giver: several sources gave the case, and each still has its seat
RESPELLED = 12  # a rival case wins when it has this much support
SURPRISING = 0.3  # a case is surprising if it has less than this share of a word's uses
MOST = 100  # the limit of the counts that are stored in one byte

QUORUM = 3
_EACH = RESPELLED // QUORUM  # the most support that one source can give
_GRACE = 24
_LONGEST_LEAD = 24


@kernel
def spelling(word: Record) -> int:
    """Return the case that a word is written in, or OTHER_MIXED."""
    other = (word.written == MIXED) & (word.mixed != word.capitals & SPELLED)
    return int(word.written + other)


@kernel
def share(word: Record) -> float:
    """Return the share of a word's counted uses that were spelled as it is here."""
    if word.uses == 0:
        return 1.0
    return 0.0 if spelling(word) == OTHER_MIXED else float(word.counts[word.written] / word.uses)


@kernel
def note_use(votes: Record, word: Record, source: int, page: int) -> None:
    if votes.page == page:
        return
    again = votes.sources[0] == source
    votes.owned = word.uses == 0 or (votes.owned and again)
    votes.run = min(votes.run + 1, MOST) if again else 1
    votes.page, votes.uses, votes.pushed = page, 0, -1


@kernel
def vote(votes: Record, word: Record, source: int, has_record: bool) -> bool:
    """Record a source's spelling of a word in the first seat. Return True if it has now won."""
    case = spelling(word)
    if case == OTHER_MIXED and votes.mixed != word.capitals & SPELLED:
        _forget_other_mixed(votes, word.capitals & SPELLED)
    if votes.pushed >= 0 and votes.cases[0] == case:
        return False  # the source has already cast this vote on this page
    votes.pushed = max(votes.pushed, 0)
    votes.values[word.written] = min(votes.values[word.written] + 1, MOST)
    votes.grace -= votes.grace > 0

    seat = SEATS - 1
    for n in range(SEATS - 1):  # loops of a fixed length take no branch
        seat -= (SEATS - 1 - n) * (votes.sources[n] == source)
    seated = votes.sources[seat] == source
    ousted = min(votes.cases[seat], MIXED)
    if not seated and votes.pages[seat] and votes.givers[ousted] == SEATED:
        votes.givers[ousted] = 0
    former, pages = votes.cases[seat], abs(votes.pages[seat]) * seated
    for n in range(SEATS - 1, 0, -1):
        newer = n - (n <= seat)
        votes.sources[n], votes.cases[n] = votes.sources[newer], votes.cases[newer]
        votes.pages[n] = votes.pages[newer]
    votes.sources[0], votes.cases[0] = source, case
    running = min(pages * (former == case) + 1, MOST)
    votes.pages[0] = running if has_record else -running

    if votes.grace:
        return False
    if share(word) < SURPRISING and not has_record:
        return False
    if share(word) < SURPRISING and (case == votes.rival or votes.support == 0):
        votes.rival = case
        votes.support = min(votes.support + (running <= _EACH), RESPELLED)
        return bool(votes.support == RESPELLED and _carried(votes))
    if votes.support:  # a source that has been against it all along cannot keep on objecting
        objection = min(pages, _EACH) * (former == votes.rival) if seated else _EACH
        votes.support = max(votes.support - objection, 0)
    return False


@kernel
def _is_seated(votes: Record, source: int) -> bool:
    seats = 0
    for seat in range(SEATS):
        seats += votes.sources[seat] == source
    return seats > 0


@kernel
def _forget_other_mixed(votes: Record, capitals: int) -> None:
    votes.mixed = capitals
    votes.support *= votes.rival != OTHER_MIXED
    for seat in range(SEATS):
        votes.pages[seat] *= votes.cases[seat] != OTHER_MIXED


@kernel
def _carried(votes: Record) -> bool:
    """Tell whether the rival has a quorum, and outnumbers the sources that were heard meanwhile."""
    backers = against = others = 0
    for seat in range(SEATS):
        if not votes.pages[seat] or votes.cases[seat] != votes.rival:
            others += 1
        elif votes.pages[seat] > 0:
            backers, against = backers + 1, others
    return backers >= QUORUM and backers > against


@kernel
def rests_on_one(votes: Record, word: Record, source: int) -> bool:
    """Tell whether a word is open, and most of its counts came from one other source."""
    given = 0.0
    for case in range(4):
        if 0 < votes.givers[case] < SEATED and votes.givers[case] != source:
            given = max(given, word.counts[case])
    return bool(votes.open and 2 * given > word.uses)


@kernel
def agreeing(votes: Record) -> int:
    """Count the seated sources that write a word as the newest one does."""
    sources = 0
    for seat in range(SEATS):
        sources += (votes.pages[seat] != 0) & (votes.cases[seat] == votes.cases[0])
    return sources


@kernel
def note_gift(votes: Record, word: Record, source: int) -> None:
    """Note that a source's use of a word is to be counted."""
    giver = votes.givers[word.written]
    if word.counts[word.written] == 0 and not votes.grace:  # a respelling is newer than the counts
        votes.givers[word.written] = source
    elif 0 < giver < SEATED and giver != source and spelling(word) != OTHER_MIXED:
        votes.givers[word.written] = SEATED * _is_seated(votes, giver)
    votes.withdrawn &= ~(1 << word.written)


@kernel
def respell(entry: Record, votes: Record, word: Record, uses: float) -> None:
    """Replace all of a word's counts by `uses` of the spelling that it has here, which has won.

    The winners of an open word may be unable to move its weights, so its old cases are withdrawn.
    """
    votes.rival = spelling(word)
    for case in range(4):
        votes.withdrawn |= (votes.open and word.counts[case] > 0) << case
        entry.values[case], votes.givers[case] = (case == word.written) * uses, 0
    votes.withdrawn &= ~(1 << word.written)
    votes.givers[word.written] = votes.sources[0] if uses == 1 else SEATED
    if votes.rival == OTHER_MIXED:
        entry.mixed, entry.votes = votes.mixed, QUORUM
        for seat in range(SEATS):
            if votes.cases[seat] >= MIXED:
                votes.pages[seat] *= votes.cases[seat] == OTHER_MIXED
                votes.cases[seat] = MIXED
        votes.rival = MIXED
    votes.support, votes.grace = 0, _GRACE


@kernel
def push(votes: Record, source: int) -> int:
    """Note an unusual use. Return by how many pages the source leads all others in such uses."""
    votes.uses = min(votes.uses + 1, MOST)
    if votes.pushed <= 0:
        votes.pushed = 1
        if votes.pusher == source:
            votes.lead = min(votes.lead + 1, _LONGEST_LEAD)
        elif votes.lead > 1:
            votes.lead -= 1
        else:
            votes.pusher, votes.lead = source, 1
    return int(votes.lead * (votes.pusher == source))
