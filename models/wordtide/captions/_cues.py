"""Cuts timed words into cues, and cues into lines."""

import math
import re
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec

from wordtide.captions._grammar import GRAMMARS, PARTICLES, Grammar
from wordtide.captions._settings import Layout
from wordtide.captions._values import Cue, TimedWord
from wordtide.state import State
from wordtide.tags import TAG
from wordtide.titles import TITLES, is_abbreviation

_TAG = re.compile(TAG)
_AROUND = "\"'“”‘’«»()[]¿¡"
_OPENERS = {"«", "“", "(", "[", "¿", "¡"}  # French sets some of these apart with a space
_ORDINAL = re.compile(r"\d{1,2}\.")  # in German
_TURN_SIGNS = {"-", "–", "—", ">>", ">>>"}

_SHORTEST = 5 / 6  # seconds on screen
_LONG_PAUSE = 1.5  # no cue runs across it
_ENOUGH = 1.5  # seconds on screen, from which a sentence need not share its cue
_LINGER = 0.4  # seconds for which a cue stays after its last word
_MOST_LAG = 5.0  # seconds behind the speech, from which cues hurry to catch up
_WINDOW = 1.6  # cues' worth of words, from which the first cue is decided

# What a break costs. One between two ordinary words is the unit of the others.
_SENTENCE, _CLAUSE, _BEFORE_LINK, _PLAIN, _AFTER_LINK, _NEVER = 0.0, 0.2, 0.5, 1.0, 2.0, 50.0
_CUE, _LINE = 0.6, 0.2  # the cost of one more


class _Item(NamedTuple):
    word: TimedWord
    width: int  # in characters. The writers show a tag as text, so it counts too
    cost: float  # the cost of a break before the word
    turn: bool  # whether it is a new speaker's dash or chevrons, which start a line


class CueCutter:
    """Takes words as they come, and gives each cue once the words after it cannot change it.

    The breaks are those that cost least in all: nothing at the end of a sentence, little at a
    comma, a pause or before "and", and much inside a name or after an article or a title.

    >>> text = "We spoke for an hour with Mr. Alder about the old mill."
    >>> words = [TimedWord(word, n / 3, (n + 1) / 3) for n, word in enumerate(text.split())]
    >>> cutter = CueCutter("en")
    >>> [cue.lines for cue in cutter.add(words) + cutter.close()]
    [('We spoke for an hour', 'with Mr. Alder about the old mill.')]
    """

    def __init__(self, lang: str = "", layout: Layout = Layout()) -> None:
        self.lang, self.layout = lang, layout
        self._items: list[_Item] = []
        self._free = 0.0  # when the last cue leaves the screen

    def use(self, lang: str, layout: Layout) -> None:
        """Go on in another language or layout, to which the waiting words are fitted again."""
        refit = layout.width < self.layout.width
        self.lang, self.layout = lang, layout
        if refit:
            items, self._items = self._items, []
            for item in items:
                for word in self._fitted(item.word):
                    self._append(word, item.cost == _NEVER)

    def to_state(self) -> State:
        """Return the waiting words, and when the screen is free."""
        return {"items": msgspec.to_builtins(self._items), "free": self._free}

    def restore(self, state: State) -> None:
        """Go on from the result of `to_state`."""
        self._items, self._free = msgspec.convert(state["items"], list[_Item]), state["free"]

    @property
    def waiting(self) -> int:
        """How many words are in no cue yet."""
        return len(self._items)

    def add(self, words: Iterable[TimedWord], bound: Container[int] = ()) -> list[Cue]:
        """Take more words. Those whose index is in `bound` make a name with the word before."""
        cues: list[Cue] = []
        room = _WINDOW * self.layout.width * self.layout.lines
        for n, word in ((n, part) for n, whole in enumerate(words) for part in self._fitted(whole)):
            if self._items and self._separates(word):
                cues += self._cut(word.start)
            self._append(word, n in bound)
            lasts = word.end - self._items[0].word.start
            if _width(self._items) > room or lasts > _WINDOW * self.layout.seconds:
                cues += self._cut(word.end, only_first=True)
        return cues

    def extend(self, mark: str) -> None:
        """Put a mark after the last word that waits, if its line has room."""
        last = self._items[-1]
        if last.width + len(mark) <= self.layout.width:
            word = last.word._replace(word=last.word.word + mark)
            self._items[-1] = last._replace(word=word, width=last.width + len(mark))

    def close(self) -> list[Cue]:
        """Return the cues of all the words that wait. More may be added afterwards."""
        return self._cut(math.inf)

    def _fitted(self, word: TimedWord) -> Iterator[TimedWord]:
        """Yield a word; in parts, if no line could hold it."""
        text, width = word.word, self.layout.width
        if len(text) <= width:
            yield word
            return
        pace = (word.end - word.start) / len(text)
        for at in range(0, len(text), width):
            start, end = (word.start + pace * min(n, len(text)) for n in (at, at + width))
            yield TimedWord(text[at : at + width], start, end, word.speaker)

    def _separates(self, word: TimedWord) -> bool:
        last = self._items[-1].word
        if _clings(word.word) and word.speaker == last.speaker:
            return False
        if word.speaker != last.speaker or word.start - last.end >= _LONG_PAUSE:
            return True
        shown = word.start - max(self._items[0].word.start, self._free)
        answers = word.word in _TURN_SIGNS and self._items[0].turn  # the two may share a cue
        return self._ended(self._items) and shown >= _ENOUGH and not answers

    def _append(self, word: TimedWord, bound: bool) -> None:
        items, text = self._items, _TAG.sub("", word.word)
        turn = text in _TURN_SIGNS and (text[0] == ">" or not items or self._ended(items))
        cost = _SENTENCE
        if items and not turn:
            cost = _NEVER if bound or items[-1].turn else self._cost(word)
            if len(items) > 1 and _inside_name(items[-2].word.word, items[-1].word.word, text):
                items[-1], cost = items[-1]._replace(cost=_NEVER), _NEVER
        items.append(_Item(word, len(word.word), cost, turn))

    def _ended(self, items: list[_Item]) -> bool:
        """Tell whether words end a sentence. A closing quotation mark may follow its last one."""
        texts = [item.word.word for item in items[-2:]]
        return ends_sentence(texts[-1] if _bare(texts[-1]) else "".join(texts), self.lang)

    def _cost(self, word: TimedWord) -> float:
        """Return the cost of a break between the last word and this one."""
        last, grammar = self._items[-1].word, GRAMMARS.get(self.lang, Grammar())
        before, after = _bare(last.word), _bare(word.word)
        if _clings(word.word) or last.word in _OPENERS:
            return _NEVER
        if self._ended(self._items):
            return _SENTENCE
        if self.lang == "de" and _ORDINAL.fullmatch(before):
            return _NEVER
        if before.endswith((",", ";", ":", "—", "–", "…")):
            return _CLAUSE
        if before.lower() in grammar.articles or before.lower().rstrip(".") in TITLES:
            return _NEVER
        if not any(map(str.isalnum, after)):
            return _NEVER
        small = before.lower() in grammar.links or before.lower() in grammar.leaners
        if before[:1].isupper() and after[:1].isupper() and not small and after != "I":
            return _NEVER
        if small or before[-1:].isdigit():
            return _AFTER_LINK
        cost = _BEFORE_LINK if after in grammar.links else _PLAIN
        return max(cost - max(word.start - last.end, 0), _CLAUSE)

    def _cut(self, following: float, only_first: bool = False) -> list[Cue]:
        """Make cues of the waiting words. The next word starts at `following`."""
        items, layout = self._items, self.layout
        starts = [*(item.word.start for item in items), following]
        # Entry n has the least cost of the first n words, and the line edges of its cues.
        best: list[tuple[float, list[list[int]]]] = [(0, [])]
        layouts = [self._layouts(first) for first in range(len(items))]
        for stop in range(1, len(items) + 1):
            options = []
            for first in range(stop):
                spoken = items[stop - 1].word.end - starts[first]
                if stop in layouts[first] and (spoken <= layout.seconds or stop == first + 1):
                    cost, edges = layouts[first][stop]
                    cost += _CUE + 2 * items[first].cost
                    if not (only_first and stop == len(items)):  # more words will join the last cue
                        cost += self._hurry(items[first:stop], starts[stop] - starts[first])
                    options.append((best[first][0] + cost, [*best[first][1], edges]))
            best.append(min(options))
        chosen = best[-1][1][:1] if only_first else best[-1][1]
        self._items = items[chosen[-1][-1] :] if chosen else []
        return [self._cue(items, edges, starts[edges[-1]]) for edges in chosen]

    def _layouts(self, first: int) -> dict[int, tuple[float, list[int]]]:
        """Return the best lines of each cue that starts at a word, by where the cue stops."""
        items, width = self._items, self.layout.width
        found: dict[int, tuple[float, list[int]]] = {}
        reached = {first: (0.0, [first], 0)}  # each entry ends in the width of its last line
        for _ in range(self.layout.lines):
            earlier, reached = reached, {}
            for at, (cost, edges, above) in earlier.items():
                size = -1
                for stop in range(at + 1, len(items) + 1):
                    size += items[stop - 1].width + 1
                    if size > width or (stop > at + 1 and items[stop - 1].turn):
                        break
                    uneven = 0 if items[at].turn else abs(size - above) / width
                    extra = _LINE + items[at].cost + uneven if at > first else 0
                    if stop not in reached or cost + extra < reached[stop][0]:
                        reached[stop] = cost + extra, [*edges, stop], size
            for stop, (cost, edges, _) in reached.items():
                found[stop] = min(found.get(stop, (math.inf, [])), (cost, edges))
        return found

    def _hurry(self, items: list[_Item], seconds: float) -> float:
        """Return the cost of a cue that is hard to read: brief, dense or a stray word or two."""
        size = _width(items)
        dense = max(size / self.layout.speed - seconds, 0)
        stray = max(1 - size / (0.4 * self.layout.width), 0)
        whole = items[0].cost == _SENTENCE and self._ended(items)
        return 4 * max(_SHORTEST - seconds, 0) + dense + (0 if whole else 4 * stray)

    def _cue(self, items: list[_Item], edges: list[int], following: float) -> Cue:
        own = items[edges[0] : edges[-1]]
        start = max(round(own[0].word.start, 3), self._free)
        wanted = max(_width(own) / self.layout.speed, _SHORTEST, own[-1].word.end + _LINGER - start)
        following = max(following, own[-1].word.end)  # an interjection does not cut a cue short
        end = start + wanted if following - start - wanted > _LINGER else following
        if _LINGER < start - own[0].word.start < _MOST_LAG:  # it has waited for another speaker's
            end = max(end, start + min(wanted, _width(own) / (2 * self.layout.speed) + _LINGER))
        # Words that overlap, or have no length, must still show for a moment.
        end = min(max(end, start + 0.1 + _width(own) / 100), start + self.layout.seconds - 0.001)
        self._free = round(end, 3)
        lines = (" ".join(item.word.word for item in items[a:b]) for a, b in pairwise(edges))
        return Cue(start, self._free, tuple(lines), own[0].word.speaker)


def ends_sentence(word: str, lang: str) -> bool:
    text = _bare(word)
    if text.endswith("."):
        return not (is_abbreviation(text, lang) or (lang == "de" and _ORDINAL.fullmatch(text)))
    return text.endswith(("?", "!", "♪"))


def _clings(word: str) -> bool:
    """Tell whether a word is only marks that close what came before, such as a French » or ?."""
    return not word.strip("»”)].,;:!?")


def _bare(word: str) -> str:
    return _TAG.sub("", word).strip(_AROUND)


def _inside_name(before: str, word: str, after: str) -> bool:
    """Tell "Bank of England" and "Rio de Janeiro"."""
    return word in PARTICLES and before[:1].isupper() and before.isalpha() and after[:1].isupper()


def _width(items: list[_Item]) -> int:
    return sum(item.width for item in items) + len(items) - 1
