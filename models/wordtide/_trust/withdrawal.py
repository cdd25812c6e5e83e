"""Takes back the spellings that only one source gave, and keeps them out of the answers."""

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._kernels.table import search, to_key
from wordtide._text.tokens import MIXED
from wordtide._trust.votes import SEATS


@entry
def take_back(ballots: Records, lexicon: Records, source: int) -> int:
    """Remove a source's votes, and the counts that only it gave. Return how many words had any."""
    words = 0
    for votes in ballots:
        cases = _unseat(votes, source)
        for case in range(4):
            if votes.givers[case] == source:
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
        words += 1
    return words


@kernel
def _unseat(votes: Record, source: int) -> int:
    """Cancel a source's vote. Return the bit of its case if no other source still stands for that.

    That is known only for a word that is still open, and all of whose sources have a seat.
    """
    gone = left = 0
    for seat in range(SEATS):
        bit = (votes.pages[seat] != 0) << min(votes.cases[seat], MIXED)
        if votes.sources[seat] != source:
            left |= bit
        elif bit:
            votes.support *= votes.cases[seat] != votes.rival
            gone, votes.pages[seat] = bit, 0
    return gone & ~left if votes.open and votes.sources[SEATS - 1] == 0 else 0


@entry
def bar(words: Records, ballots: Records) -> int:
    """Note in each word the cases that were withdrawn, which its weights may still favour."""
    for word in words:
        votes = search(ballots, to_key(word.hash))
        word.barred = votes.withdrawn * (votes.key == to_key(word.hash))
    return 0
