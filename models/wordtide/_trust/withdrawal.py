"""Takes back the spellings that only one source gave, and keeps them out of the answers."""

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._kernels.table import search, to_key
from wordtide._text.tokens import MIXED
from wordtide._trust.votes import SEATED, SEATS


@entry
def take_back(ballots: Records, lexicon: Records, source: int) -> int:
    """Remove a source's votes, and the counts that only it gave."""
    for votes in ballots:
        cases = _unseat(votes, source)
        for case in range(4):
            if votes.givers[case] == source or cases >> case & 1:
                cases, votes.givers[case] = cases | 1 << case, 0
        if not cases:
            continue
        counted = search(lexicon, votes.key)
        if counted.key == votes.key:
            for case in range(4):
                counted.values[case] *= not cases >> case & 1
            counted.mixed *= not cases >> MIXED
            counted.history = counted.streak = 0
        votes.withdrawn, votes.grace = votes.withdrawn | cases, 0
    return 0


@kernel
def _unseat(votes: Record, source: int) -> int:
    """Cancel a source's vote. Return the bit of its case if it was the last to stand for that."""
    gone = left = 0
    for seat in range(SEATS):
        case = min(votes.cases[seat], MIXED)
        bit = (votes.pages[seat] != 0) << case
        if votes.sources[seat] != source:
            left |= bit
        elif bit:
            votes.support *= votes.cases[seat] != votes.rival
            gone, votes.pages[seat] = bit * (votes.givers[case] == SEATED), 0
    return gone & ~left


@entry
def bar(words: Records, ballots: Records) -> int:
    """Note in each word the cases that were withdrawn, which its weights may still favour."""
    for word in words:
        votes = search(ballots, to_key(word.hash))
        word.barred = votes.withdrawn * (votes.key == to_key(word.hash))
    return 0
