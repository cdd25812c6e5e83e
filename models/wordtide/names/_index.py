"""Finds the names that sound like runs of heard words.

Their sounds are kept in a trie, which is searched with a weighted edit distance. A branch is left
as soon as it costs too much, so the time grows far more slowly than the number of names.
"""

import threading
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from math import log10
from typing import NamedTuple

import numpy as np

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide.names._hearing import sound_of
from wordtide.names._sounds import SOUNDS, voice_of
from wordtide.names._usage import FOLDER
from wordtide.state import Archive

NONE = len(SOUNDS)
"""The row and the column of the costs that stand for no sound."""

SPOKEN = np.dtype(
    [
        ("start", "i4"),  # in the sounds of all the words
        ("end", "i4"),
        ("ending", "i4"),  # how many of its last sounds may be an ending such as 's
        ("reach", "i4"),  # the word before which a name that starts here has to stop
        ("doubt", "f4"),  # how unlikely it is to have been said
    ]
)


class Hit(NamedTuple):
    """A name that some words sound like."""

    start: int  # in words
    stop: int
    name: int  # its place in `SoundIndex.names`
    key: int
    sounds: int  # how many the name has
    ending: int  # whether the last word's ending is no part of it
    cost: float
    merit: float  # a rough score, by which hits are chosen to be judged


HIT = np.dtype(
    [(name, "i4" if kind is int else "f4") for name, kind in Hit.__annotations__.items()]
)
_NODE = np.dtype([("child", "i4"), ("sibling", "i4"), ("leaf", "i4"), ("sound", "u1")])
_LEAF = np.dtype([("next", "i4"), ("name", "i4"), ("key", "i4")])
_CODES = bytes.maketrans(SOUNDS.encode(), bytes(range(NONE)))
_LONGEST = 32  # sounds in a name, and in the words that are compared with it
_HITS_PER_WORD = 256
_FAR = 1e9
_WORTH = 1.4  # the merit of a sound that matches
_LEEWAY = 0.3  # more slack for each unit of doubt in the first two words
_DOUBLED = 0.3  # the cost of passing over a sound that repeats the last, as in "next star"


@cache
def costs() -> Records:
    """Return the cost of hearing each sound (the row) as each other (the column), row by row."""
    with Archive(FOLDER / "weights.zip") as archive:
        table: Records = archive.read("costs")["costs"]
    return table


def coded(sounds: str) -> Records:
    return np.frombuffer(bytearray(sounds.encode().translate(_CODES)), np.uint8)


class SoundIndex:
    """Names by their sound and by their letters. A name cannot be taken out, so check each hit."""

    def __init__(self, lang: str) -> None:
        self.names: list[str] = []
        self._keys = array("i")
        self._voice = voice_of(lang)
        self._latest: dict[str, int] = {}  # the place of the last name with some letters
        self._earlier = array("i")  # for each name, the place of the previous one with its letters
        self._nodes, self._leaves = np.zeros(1, _NODE), np.zeros(1, _LEAF)
        self._lock = threading.Lock()
        self._sizes = np.ones(2, np.int64)  # the nodes and leaves in use. Index 0 means none

    def add(self, names: Iterable[tuple[str, int]]) -> None:
        """Add names, each with a key that its hits will carry."""
        readings = []
        for name, key in names:
            if name not in self.spelled(letters := sound_of(name)):
                number = len(self.names)
                self.names.append(name)
                self._keys.append(key)
                self._earlier.append(self._latest.get(letters, -1))
                self._latest[letters] = number
                readings += [(sounds, number, key) for sounds in self._voice.readings(name)]
        readings = sorted(each for each in readings if len(each[0]) < _LONGEST)
        sounds = coded("".join(sounds for sounds, *_ in readings))
        rows = np.array([(len(sounds), *rest) for sounds, *rest in readings], np.int32)
        if not readings:
            return
        with self._lock:
            self._nodes = _with_room(self._nodes, self._sizes[0] + len(sounds))
            self._leaves = _with_room(self._leaves, self._sizes[1] + len(readings))
            _insert(self._nodes, self._leaves, self._sizes, sounds, rows.ravel().view(_LEAF))

    def key(self, name: str) -> int:
        """Return a name's key, or 0 if it has not been added."""
        alike = self._places(sound_of(name))
        return next((self._keys[n] for n in alike if self.names[n] == name), 0)

    def spelled(self, letters: str) -> list[str]:
        """Return the names that have these letters, as `sound_of` gives them."""
        return [self.names[n] for n in self._places(letters)]

    def search(self, sounds: Records, words: Records, rivals: int) -> Records:
        """Return the hits among some SPOKEN words.

        The more `rivals` there are, the closer a name has to be, since some will be near by chance.
        A match may cost `slack` at its start, and `slope` more for each sound of the name.
        """
        digits = log10(rivals + 10)
        slack, slope = 8 - 1.1 * digits, 1.8 - 0.205 * digits
        hits = np.empty(_HITS_PER_WORD * len(words), HIT)
        rows, path = np.empty(_LONGEST * _LONGEST, np.float32), np.empty(3 * _LONGEST, np.int32)
        with self._lock:
            tables = self._nodes, self._leaves, costs()
            return hits[: _search(*tables, sounds, words, slack, slope, rows, path, hits)]

    def _places(self, letters: str) -> Iterator[int]:
        place = self._latest.get(letters, -1)
        while place >= 0:
            yield place
            place = self._earlier[place]


def _with_room(records: Records, size: int) -> Records:
    if size <= len(records):
        return records
    larger = np.zeros(2 * size, records.dtype)
    larger.view(np.uint8)[: records.nbytes] = records.view(np.uint8)
    return larger


@entry
def _insert(nodes: Records, leaves: Records, sizes: Records, sounds: Records, new: Records) -> int:
    """Add leaves, whose `next` says how many of the sounds are theirs."""
    at = 0
    for leaf in new:
        node = nodes[0]
        for sound in sounds[at : at + leaf.next]:
            child = node.child
            while child and nodes[child].sound != sound:
                child = nodes[child].sibling
            if not child:
                child, sizes[0] = sizes[0], sizes[0] + 1
                nodes[child].sound, nodes[child].sibling, node.child = sound, node.child, child
            node = nodes[child]
        at += leaf.next
        leaves[sizes[1]] = leaf
        leaves[sizes[1]].next, node.leaf = node.leaf, sizes[1]
        sizes[1] += 1
    return 0


@entry
def _search(
    nodes: Records,
    leaves: Records,
    costs: Records,
    sounds: Records,
    words: Records,
    slack: float,
    slope: float,
    rows: Records,
    path: Records,
    hits: Records,
) -> int:
    """Walk the trie from each word. `rows` has a row of distances for each depth.

    For each depth, `path` has the next node to visit and the columns that are still in reach.
    """
    count = 0
    for start in range(len(words)):
        if words[start].reach == start:
            continue
        first = words[start].start
        heard = sounds[first : min(words[words[start].reach - 1].end, first + _LONGEST - 1)]
        doubt = max(words[start].doubt, words[min(start + 1, words[start].reach - 1)].doubt)
        rows[0], high, depth, lead = 0, 0, 1, slack + _LEEWAY * doubt
        while high < len(heard) and rows[high] + _skip(costs, heard, high) <= lead:
            rows[high + 1], high = rows[high] + _skip(costs, heard, high), high + 1
        path[1], path[2], path[3] = 0, high, nodes[0].child
        while depth:
            if not path[3 * depth]:
                depth -= 1
                continue
            node, row = nodes[path[3 * depth]], rows[depth * _LONGEST :]
            path[3 * depth] = node.sibling
            above, limit = rows[(depth - 1) * _LONGEST :], lead + slope * depth
            band = path[3 * depth - 2], path[3 * depth - 1]
            low, high = _fill(row, above, band, node.sound, heard, costs, limit)
            if low > high:
                continue
            if node.leaf:
                count = _report(leaves, node, depth, words, start, row, low, high, hits, count)
            if node.child:
                path[3 * depth + 1], path[3 * depth + 2] = low, high
                path[3 * depth + 3] = node.child
                depth += 1
    return count


@kernel
def _skip(costs: Records, heard: Records, at: int) -> float:
    doubled = at > 0 and heard[at] == heard[at - 1]
    return _DOUBLED if doubled else float(costs[NONE * (NONE + 1) + heard[at]])


@kernel
def _fill(
    row: Records,
    above: Records,
    band: tuple[int, int],
    sound: int,
    heard: Records,
    costs: Records,
    limit: float,
) -> tuple[int, int]:
    """Fill a row of distances, and return its first and last columns that are within the limit."""
    own = costs[sound * (NONE + 1) :]
    low, high, cost = _LONGEST, -1, _FAR
    for column in range(band[0], len(heard) + 1):
        if column > band[0]:
            cost += _skip(costs, heard, column - 1)
            if column <= band[1] + 1:
                cost = min(cost, above[column - 1] + own[heard[column - 1]])
        if column <= band[1]:
            cost = min(cost, above[column] + own[NONE])
        row[column] = cost
        if cost <= limit:
            low, high = min(low, column), column
        elif column > band[1]:
            break
    return low, high


@kernel
def _report(
    leaves: Records,
    node: Record,
    depth: int,
    words: Records,
    start: int,
    row: Records,
    low: int,
    high: int,
    hits: Records,
    count: int,
) -> int:
    """Add a hit for each of a node's names, wherever a word ends within the row's band."""
    doubt = 0.0
    for last in range(start, words[start].reach):
        end, doubt = words[last].end - words[start].start, max(doubt, words[last].doubt)
        stem = end - words[last].ending
        whole = row[end] if low <= end <= high else _FAR
        cost = min(whole, row[stem] + _DOUBLED if low <= stem <= high else _FAR)
        merit, at = _WORTH * depth - cost + doubt, node.leaf
        while at and merit > 0 and count < len(hits):
            hit, leaf = hits[count], leaves[at]
            hit.start, hit.stop, hit.name, hit.key = start, last + 1, leaf.name, leaf.key
            hit.sounds, hit.ending, hit.cost, hit.merit = depth, cost < whole, cost, merit
            count, at = count + 1, leaf.next
    return count


def distance(name: str, heard: str) -> float:
    """Return the cost of hearing one string of sounds as another."""
    rows, ours, theirs = np.empty(2 * _LONGEST, np.float32), coded(name), coded(heard)
    return _distance(ours, theirs[: _LONGEST - 1], costs(), rows) / 1000


@entry
def _distance(name: Records, heard: Records, costs: Records, rows: Records) -> int:
    above, row = rows[:_LONGEST], rows[_LONGEST:]
    above[0] = 0
    for column in range(len(heard)):
        above[column + 1] = above[column] + _skip(costs, heard, column)
    for sound in name:
        _fill(row, above, (0, len(heard)), sound, heard, costs, _FAR)
        above, row = row, above
    return int(1000 * above[len(heard)])
