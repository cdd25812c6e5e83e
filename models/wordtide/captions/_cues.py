"""Decides when timed words become cues, and how long each cue stays."""

import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import msgspec

from wordtide import spacing
from wordtide.captions import _breaks, _japanese
from wordtide.captions._breaks import FEWEST, NEVER, SHORTEST, TURN_SIGNS, Item
from wordtide.captions._settings import Layout
from wordtide.captions._values import Cue, TimedWord
from wordtide.live import UNKNOWN_SPEAKERS
from wordtide.state import State

_SIGNS = {"dash": "- ", "chevrons": ">> ", "none": ""}
_OWN_SIGN = re.compile(r"[-–—](?!\d)|>>")

_LONG_PAUSE = 1.5  # no cue runs across a pause of this many seconds
_ENOUGH = 1.5  # a sentence that is on screen for this many seconds gets a cue to itself
_LINGER = 0.4  # seconds for which a cue stays after its last word
_MOST_LAG = 5.0  # cues that are this many seconds behind the speech hurry to catch up
_WINDOW = 1.6  # the first cue is decided once enough words wait to fill this many cues
_AHEAD = 8  # provisional words that a live break takes into account
_OVERDUE = 6.0  # a live cue waits for a better break until this many seconds after its first word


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

    def __init__(self, lang: str = "", layout: Layout | None = None) -> None:
        self.lang, self.layout = lang, layout or Layout()
        self._items: list[Item] = []
        self._ended: float | None = None  # when the last cue leaves the screen
        self._speaker: str | int | None = None  # the last speaker who had a label

    def use(self, lang: str, layout: Layout) -> None:
        """Go on in another language or layout, to which the waiting words are fitted again."""
        refit = layout.width_in(lang) < self._width or lang != self.lang
        self.lang, self.layout = lang, layout
        if refit:
            items, self._items = self._items, []
            for item in items:
                for part in self._fitted(item):
                    _breaks.append(self._items, part, lang, bound=item.cost >= NEVER)

    def to_state(self) -> State:
        """Return the waiting words, the end of the last cue, and the last speaker."""
        items = msgspec.to_builtins(self._items)
        return {"items": items, "ended": self._ended, "speaker": self._speaker}

    def restore(self, state: State) -> None:
        """Go on from the result of `to_state`."""
        self._items = msgspec.convert(state["items"], list[Item])
        self._ended, self._speaker = state["ended"], state["speaker"]

    @property
    def waiting(self) -> int:
        """How many words are in no cue yet."""
        return len(self._items)

    def add(self, words: Iterable[TimedWord], bound: Container[int] = ()) -> list[Cue]:
        """Take more words. Those whose index is in `bound` make a name with the word before."""
        cues: list[Cue] = []
        layout, lang = self.layout, self.lang
        for n, word in enumerate(words):
            for item in self._fitted(Item(word, self._sign(word))):
                if self._items and self._separates(self._items, item.word, _ENOUGH):
                    cues += self._cut(self.waiting, item.word.start)
                _breaks.append(items := self._items, item, lang, bound=n in bound)
                full = self._size(items) > _WINDOW * self._width * layout.lines
                if full or item.word.end - items[0].word.start > _WINDOW * layout.seconds:
                    first = _breaks.best_cues(items, None, layout, lang)[0]
                    cues += self._give([first], item.word.end)
        return cues

    def hasten(self, ahead: Sequence[TimedWord]) -> list[Cue]:
        """Return the cues that a live feed should not wait for. `ahead` are its provisional words.

        Short cues are planned for the waiting and the provisional words together, and the words up
        to the last planned break that is among the waiting ones are given out.
        """
        if not self._items:
            return []
        items, following = self._items[:], None
        for word in ahead[:_AHEAD]:
            if self._separates(items, word, SHORTEST):
                following = word.start
                break
            _breaks.append(items, next(self._fitted(Item(word))), self.lang)
        if not ahead and _breaks.ended(items, self.lang):
            following = math.inf
        planned = _breaks.best_cues(items, following, self.layout, self.lang, live=True)
        stops = [edges[-1] for edges in (planned[:-1] if following is None else planned)]
        stop = max((stop for stop in stops if stop <= self.waiting), default=0)
        if not stop and ahead and ahead[-1].end - items[0].word.start > _OVERDUE:
            last = min(self.waiting, len(items) - 1)
            allowed = [n for n in range(last, FEWEST - 1, -1) if items[n].cost < NEVER]
            stop = min(allowed, key=lambda n: items[n].cost, default=0)
        starts = [*(item.word.start for item in items), following or math.inf]
        return self._cut(stop, starts[stop])

    def extend(self, mark: str) -> None:
        """Put a mark after the last word that waits, if there is one and its line has room."""
        if self._items and self._fits((last := self._items[-1]).text + mark):
            self._items[-1] = last._replace(word=last.word._replace(word=last.word.word + mark))

    def rewrite(self, change: Callable[[str], str]) -> None:
        """Change the text of the waiting words by a function that keeps each character's place."""
        texts = [" " * (not item.joined) + item.word.word for item in self._items]
        changed = change("".join(texts))
        self._items = [
            item._replace(word=item.word._replace(word=changed[end - len(item.word.word) : end]))
            for item, end in zip(self._items, accumulate(map(len, texts)), strict=True)
        ]

    def close(self) -> list[Cue]:
        """Return the cues of all the words that wait. More may be added afterwards."""
        return self._cut(self.waiting, math.inf)

    @property
    def _free(self) -> float:
        """When the next cue may start."""
        return 0.0 if self._ended is None else round(self._ended + self.layout.gap, 3)

    @property
    def _width(self) -> int:
        return self.layout.width_in(self.lang)

    def _fits(self, text: str) -> bool:
        return spacing.width(text, self.lang) <= self._width

    def _size(self, items: list[Item]) -> float:
        return _breaks.extents_of(items, self.lang)[-1][1]

    def _sign(self, word: TimedWord) -> str:
        """Take note of a word's speaker, and return the sign that must go before the word."""
        if word.speaker in UNKNOWN_SPEAKERS:
            return ""
        earlier, self._speaker = self._speaker, word.speaker
        changed = earlier not in (None, word.speaker) and not _OWN_SIGN.match(word.word)
        return _SIGNS[self.layout.speakers] * changed

    def _fitted(self, item: Item) -> Iterator[Item]:
        """Yield an item; in parts, if no line could hold it."""
        if self._fits(item.text):
            yield item
            return
        (text, start, end, speaker, *_), cuts = item.word, [0]
        sign = item.sign  # only the first part has it
        while not self._fits(sign + text[cuts[-1] : cuts[-1] + 4 * self._width]):
            last, sign = cuts[-1] + self._width - len(sign), ""
            places = range(last, cuts[-1], -1) if self.lang == spacing.JAPANESE else ()
            allowed = (at for at in places if _japanese.may_break(text[at - 1], text[at]))
            cuts.append(next(allowed, last))
        pace = (end - start) / len(text)
        for at, stop in pairwise([*cuts, len(text)]):
            part = TimedWord(text[at:stop], start + pace * at, start + pace * stop, speaker)
            yield Item(part, joined=True) if at else item._replace(word=part)

    def _separates(self, items: list[Item], word: TimedWord, enough: float) -> bool:
        """Tell whether a word must start a cue. A sentence of `enough` seconds has its own."""
        last = items[-1].word
        if _breaks.clings(word.word) and word.speaker == last.speaker:
            return False
        if word.speaker != last.speaker or word.start - last.end >= _LONG_PAUSE:
            return True
        shown = word.start - max(items[0].word.start, self._free)
        answers = word.word in TURN_SIGNS and items[0].turn  # the two may share a cue
        return _breaks.ended(items, self.lang) and shown >= enough and not answers

    def _cut(self, stop: int, following: float) -> list[Cue]:
        """Make cues of the first `stop` waiting words. The next word starts at `following`."""
        chosen = _breaks.best_cues(self._items[:stop], following, self.layout, self.lang)
        return self._give(chosen, following)

    def _give(self, chosen: list[list[int]], following: float) -> list[Cue]:
        """Make cues from the edges of their lines, and forget their words."""
        items = self._items
        starts = [*(item.word.start for item in items), following]
        self._items = items[chosen[-1][-1] :] if chosen else items
        return [self._cue(items, edges, starts[edges[-1]]) for edges in chosen]

    def _cue(self, items: list[Item], edges: list[int], following: float) -> Cue:
        own, layout = items[edges[0] : edges[-1]], self.layout
        first, last, size = own[0].word, own[-1].word, self._size(own)
        speed = layout.speed_in(self.lang)
        start = max(round(first.start, 3), self._free)
        wanted = max(size / speed, SHORTEST, last.end + _LINGER - start)
        latest = max(following, last.end) - layout.gap  # an interjection does not cut a cue short
        end = start + wanted if latest - start - wanted > _LINGER else latest
        if _LINGER < start - first.start < _MOST_LAG:  # it has waited for another speaker's
            end = max(end, start + min(wanted, size / (2 * speed) + _LINGER))
        # Words that overlap, or have no length, must still show for a moment.
        end = min(max(end, start + 0.1 + size / 100), start + layout.seconds - 0.001)
        self._ended = round(end, 3)
        texts = ([item.text for item in items[a:b]] for a, b in pairwise(edges))
        lines = (spacing.joined(line, self.lang) for line in texts)
        return Cue(start, self._ended, tuple(lines), first.speaker)
