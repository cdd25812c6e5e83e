"""Finds the breaks between lines and between cues that cost least in all."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from wordtide import spacing
from wordtide.captions import _japanese
from wordtide.captions._grammar import GRAMMARS, PARTICLES, Grammar
from wordtide.captions._settings import Layout
from wordtide.captions._values import TimedWord
from wordtide.tags import TAG
from wordtide.titles import TITLES, is_abbreviation

TURN_SIGNS = {"-", "–", "—", ">>", ">>>"}
SHORTEST = 5 / 6  # the fewest seconds for which a cue should be on screen
FEWEST = 3  # the fewest words that a live cue should have

_PHRASE = 4  # a break in Japanese is judged by this many words before it
_TAG = re.compile(TAG)
_AROUND = "\"'“”‘’«»()[]¿¡「」『』（）"
_OPENERS = {"«", "“", "(", "[", "¿", "¡"}  # French sets some of these apart with a space
_ORDINAL = re.compile(r"\d{1,2}\.")  # in German

# These are the costs of breaks, on a scale on which a break between ordinary words costs 1.
_SENTENCE, _CLAUSE, _BEFORE_LINK, _PLAIN, _AFTER_LINK, NEVER = 0.0, 0.2, 0.5, 1.0, 2.0, 50.0
_FORBIDDEN = 10 * NEVER  # the cost of a break that is worse even than one inside a name
_CUE, _LINE = 0.6, 0.2  # the cost of one more cue, and of one more line
_LATE = 0.4  # the cost of a live cue, for the square of its seconds of speech
_SCRAP = 3.0  # the cost of a live cue of a word or two, unless they are a sentence


class Item(NamedTuple):
    """A word that waits for a cue."""

    word: TimedWord
    sign: str = ""
    """What is put before the word to show a change of speaker."""
    joined: bool = False
    """Whether it is a later part of a word that no line could hold."""
    cost: float = _SENTENCE
    """The cost of a break before the word."""
    turn: bool = False
    """Whether it is the recogniser's own dash or chevrons, which start a line."""

    @property
    def text(self) -> str:
        """What is shown. The writers show a tag as text, so it takes room too."""
        return self.sign + self.word.word


def append(items: list[Item], item: Item, lang: str, *, bound: bool = False) -> None:
    """Add an item, with the cost of a break before it. A `bound` one stays with the last."""
    text = _TAG.sub("", item.word.word)
    turn = text in TURN_SIGNS and (text[0] == ">" or not items or ended(items, lang))
    cost = _SENTENCE
    if items and not turn:
        cost = max(_cost(items, item.word, lang), NEVER * (bound or items[-1].turn))
        if len(items) > 1 and _inside_name(items[-2].word.word, items[-1].word.word, text):
            items[-1], cost = items[-1]._replace(cost=NEVER), NEVER
    items.append(item._replace(cost=cost, turn=turn))


def best_cues(
    items: list[Item], following: float | None, layout: Layout, lang: str, *, live: bool = False
) -> list[list[int]]:
    """Return the edges of each cue's lines, as indexes of items.

    The next word starts at `following`, which is None if more words will join the last cue. A
    `live` cue also costs more the longer its first word must wait for its last.
    """
    starts = [item.word.start for item in items] + ([] if following is None else [following])
    extents = extents_of(items, lang)
    layouts = [_layouts(items, extents, first, layout, lang) for first in range(len(items))]
    best: list[tuple[float, list[list[int]]]] = [(0, [])]  # entry n is for the first n words
    for stop in range(1, len(items) + 1):
        options = []
        for first in range(stop):
            spoken = items[stop - 1].word.end - starts[first]
            if stop in layouts[first] and (spoken <= layout.seconds or stop == first + 1):
                cost, edges = layouts[first][stop]
                cost += _CUE + 2 * items[first].cost + live * _LATE * spoken**2
                if stop < len(starts):
                    whole = items[first].cost == _SENTENCE and ended(items[first:stop], lang)
                    size = extents[stop - 1][1] - extents[first][0]
                    cost += _hurry(size, starts[stop] - starts[first], whole, layout, lang)
                    cost += live * _SCRAP * (stop - first < FEWEST and not whole)
                options.append((best[first][0] + cost, [*best[first][1], edges]))
        best.append(min(options))
    return best[-1][1]


def extents_of(items: Sequence[Item], lang: str) -> list[tuple[float, float]]:
    """Return where each item would start and end, if all were on one line."""
    extents, end, last = [], 0.0, ""
    for item in items:
        start = end + spacing.width(spacing.space(last, item.text, lang), lang)
        end, last = start + spacing.width(item.text, lang), item.text
        extents.append((start, end))
    return extents


def ended(items: Sequence[Item], lang: str) -> bool:
    """Tell whether words end a sentence. A closing quotation mark may follow its last one."""
    texts = [item.word.word for item in items[-2:]]
    return ends_sentence(texts[-1] if _bare(texts[-1]) else "".join(texts), lang)


def ends_sentence(word: str, lang: str) -> bool:
    text = _bare(word)
    if text.endswith("."):
        return not (is_abbreviation(text, lang) or (lang == "de" and _ORDINAL.fullmatch(text)))
    return text.endswith(("?", "!", "♪", "。", "？", "！", "．", "｡"))


def clings(word: str) -> bool:
    """Tell whether a word is only marks that close what came before, such as a French » or ?."""
    return not word.strip("»”)].,;:!?」』）。、！？")


def _cost(items: list[Item], word: TimedWord, lang: str) -> float:
    """Return the cost of a break between the last item and a word."""
    last, grammar = items[-1].word, GRAMMARS.get(lang, Grammar())
    before, after = _bare(last.word), _bare(word.word)
    if clings(word.word) or last.word in _OPENERS:
        return NEVER
    if lang == spacing.JAPANESE and not _japanese.may_break(last.word, word.word):
        return _FORBIDDEN
    if ended(items, lang):
        return _SENTENCE
    if lang == "de" and _ORDINAL.fullmatch(before):
        return NEVER
    if before.endswith((",", ";", ":", "—", "–", "…", "、", "，")):
        return _CLAUSE
    if lang == spacing.JAPANESE:
        left = spacing.joined((item.word.word for item in items[-_PHRASE:]), lang)
        return max(_japanese.break_cost(left, word.word) - max(word.start - last.end, 0), _CLAUSE)
    if before.lower() in grammar.articles or before.lower().rstrip(".") in TITLES:
        return NEVER
    if not any(each.isalnum() or each == "*" for each in after):  # a masked word is still a word
        return NEVER
    small = before.lower() in grammar.links or before.lower() in grammar.leaners
    if before[:1].isupper() and after[:1].isupper() and not small and after != "I":
        return NEVER
    if small or before[-1:].isdigit():
        return _AFTER_LINK
    cost = _BEFORE_LINK if after in grammar.links else _PLAIN
    return max(cost - max(word.start - last.end, 0), _CLAUSE)


def _layouts(
    items: list[Item], extents: list[tuple[float, float]], first: int, layout: Layout, lang: str
) -> dict[int, tuple[float, list[int]]]:
    """Return the best lines of each cue that starts at a word, by where the cue stops."""
    found: dict[int, tuple[float, list[int]]] = {}
    reached = {first: (0.0, [first], 0.0)}  # each entry ends in the width of its last line
    width = layout.width_in(lang)
    for _ in range(layout.lines):
        earlier, reached = reached, {}
        for at, (cost, edges, above) in earlier.items():
            for stop in range(at + 1, len(items) + 1):
                size = extents[stop - 1][1] - extents[at][0]
                if size > width or (stop > at + 1 and items[stop - 1].turn):
                    break
                uneven = 0 if items[at].turn else abs(size - above) / width
                extra = _LINE + items[at].cost + uneven if at > first else 0
                if stop not in reached or cost + extra < reached[stop][0]:
                    reached[stop] = cost + extra, [*edges, stop], size
        for stop, (cost, edges, _) in reached.items():
            found[stop] = min(found.get(stop, (math.inf, [])), (cost, edges))
    return found


def _hurry(size: float, seconds: float, whole: bool, layout: Layout, lang: str) -> float:
    """Return the cost of a cue that is hard to read: brief, dense or a stray word or two."""
    seconds -= layout.gap
    dense = max(size / layout.speed_in(lang) - seconds, 0)
    stray = max(1 - size / (0.4 * layout.width_in(lang)), 0)
    return 4 * max(SHORTEST - seconds, 0) + dense + (0 if whole else 4 * stray)


def _bare(word: str) -> str:
    return _TAG.sub("", word).strip(_AROUND)


def _inside_name(before: str, word: str, after: str) -> bool:
    """Return True for the small word inside a name such as "Bank of England"."""
    return word in PARTICLES and before[:1].isupper() and before.isalpha() and after[:1].isupper()
