"""The experiments of Batista, Mamede and Trancoso (2008), on any dated corpus.

The corpus is cut into periods of equal length in words. As in the paper, the last ninth of each
period is kept for testing. Each study yields the rows of a table.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from wordtide import WordtideError
from wordtide.casing import Capitalizer, CaseScore
from wordtide_stream.studies.tables import Row

NewModel: TypeAlias = Callable[[], Capitalizer]

_TEST_PART = 9
_WORD = re.compile(r"[^\W\d_]+")


class StudyPage(NamedTuple):
    time: float
    text: str


@dataclass(frozen=True)
class Period:
    train: list[StudyPage]
    test: list[StudyPage]

    @property
    def name(self) -> str:
        first, last = (datetime.fromtimestamp(p.time, UTC) for p in (self.train[0], self.test[-1]))
        return f"{first:%Y-%m-%d}/{last:%Y-%m-%d}"


def split(pages: Iterable[StudyPage], periods: int) -> list[Period]:
    """Put pages in order of time and cut them into periods."""
    ordered = sorted(pages, key=lambda page: page.time)
    if len(ordered) < 2 * periods:
        raise WordtideError(
            f"{periods} periods need {2 * periods} dated pages, but there are {len(ordered)}: "
            'give more pages a "time", or ask for fewer --periods'
        )
    result = []
    for remaining in range(periods, 0, -1):
        end = _cut(ordered, 1 / remaining, least=2, spare=2 * (remaining - 1))
        period, ordered = ordered[:end], ordered[end:]
        end = _cut(period, 1 - 1 / _TEST_PART, least=1, spare=1)
        result.append(Period(period[:end], period[end:]))
    return result


def _cut(pages: list[StudyPage], share: float, least: int, spare: int) -> int:
    """Return how many pages hold a share of the words, taking `least` and leaving `spare`."""
    totals = list(accumulate(page.text.count(" ") + 1 for page in pages))
    end = sum(total <= share * totals[-1] for total in totals)
    return min(max(end, least), len(pages) - spare)


def unknown_words(periods: Sequence[Period], vocabulary_size: int) -> Iterator[Row]:
    """Figure 1: how many words of the first and last test sets each period's vocabulary lacks."""
    tests = {"first": _count_words(periods[0].test), "last": _count_words(periods[-1].test)}
    for period in periods:
        vocabulary = dict(_count_words(period.train).most_common(vocabulary_size))
        for name, counts in tests.items():
            unknown = sum(count for word, count in counts.items() if word not in vocabulary)
            share = unknown / counts.total() if counts else None
            yield {"period": period.name, "test": name, "words": unknown, "unknown": share}


def isolated(periods: Sequence[Period], new_model: NewModel) -> Iterator[Row]:
    """Table 1: a model for each period, scored on the first and last test sets."""
    for period in periods:
        model = new_model()
        _learn(model, period.train)
        for name, test in ("first", periods[0].test), ("last", periods[-1].test):
            yield {"period": period.name, "test": name, **_rates(_score(model, test))}


def retraining(periods: Sequence[Period], new_model: NewModel) -> Iterator[Row]:
    """Table 3: one model carried through the periods, scored after each on the last test set."""
    model = new_model()
    for period in periods:
        _learn(model, period.train)
        score = _score(model, periods[-1].test)
        yield {"period": period.name, "events": model.size, **_rates(score)}


def direction(periods: Sequence[Period], new_model: NewModel) -> Iterator[Row]:
    """Figure 3: the same pages learned oldest first and newest first."""
    forward = [period.train for period in periods]
    # Mirrored times let the backward model age as the forward one does.
    backward = [[StudyPage(-time, text) for time, text in pages[::-1]] for pages in forward[::-1]]
    for order, course in ("forward", forward), ("backward", backward):
        model = new_model()
        for learned, pages in enumerate(course, 1):
            _learn(model, pages)
            yield {"periods": learned, "order": order, **_rates(_score(model, periods[-1].test))}


def frozen(periods: Sequence[Period], new_model: NewModel) -> Iterator[Row]:
    """A model that stops after the first period, beside one that scores each page, then learns."""
    stopped, learning = new_model(), new_model()
    for model in stopped, learning:
        _learn(model, periods[0].train + periods[0].test)
    for period in periods[1:]:
        pages = period.train + period.test
        yield {"period": period.name, "model": "frozen", **_rates(_score(stopped, pages))}
        yield {"period": period.name, "model": "learning", **_rates(_learn(learning, pages))}


def capacity(periods: Sequence[Period], new_model: NewModel) -> Iterator[Row]:
    """Everything but the last test set, learned under the full size cap, half and a tenth."""
    pages = [page for period in periods[:-1] for page in period.train + period.test]
    for divisor in 1, 2, 10:
        model = new_model()
        model.resize(model.capacity // divisor)
        _learn(model, pages + periods[-1].train)
        score = _score(model, periods[-1].test)
        yield {"capacity": model.capacity, "events": model.size, **_rates(score)}


def _learn(model: Capitalizer, pages: Iterable[StudyPage]) -> CaseScore:
    return sum((model.learn_one(page.text, page.time) for page in pages), CaseScore())


def _score(model: Capitalizer, pages: Iterable[StudyPage]) -> CaseScore:
    return sum((model.score_one(page.text) for page in pages), CaseScore())


def _rates(score: CaseScore) -> Row:
    return {"precision": score.precision, "recall": score.recall, "ser": score.ser}


def _count_words(pages: Iterable[StudyPage]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for page in pages:
        counts.update(_WORD.findall(page.text.lower()))
    return counts
