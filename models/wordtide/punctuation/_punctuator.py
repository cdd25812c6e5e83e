"""The online punctuator: settings, locking and storage around the kernels."""

import threading
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from wordtide._clock import Time, add_lived_periods
from wordtide._kernels.fading import FadingModel, windows
from wordtide._kernels.maxent import FAINTEST_WEIGHT, WEIGHTS
from wordtide._kernels.native import Records
from wordtide._kernels.table import Table, checked_capacity
from wordtide._text.alphabet import encode
from wordtide._trust.marks import CLAIMS, vet
from wordtide.punctuation._japanese import JapaneseScript, scan_page
from wordtide.punctuation._mix import FOR_JAPANESE, NEAR_END_LOGITS, ONLINE_ALONE, Mix
from wordtide.punctuation._script import Script
from wordtide.punctuation._tagger import ANCHORED, CLUSTER, STEP, learn, measure, tag
from wordtide.punctuation._values import MarkScore
from wordtide.punctuation._words import AHEAD, BEHIND, scan, sentences_of
from wordtide.spacing import JAPANESE
from wordtide.state import State

_WINDOW = 1024  # the most words that are worked on while the lock is held
_NEW_FEATURES = 8  # the features that one word may be expected to bring
_EAGER_WORDS = 500_000  # every page is read until this many words have been learned
_GROWN = 50_000  # a model with this many features can tell odd marks from ordinary ones
_RATE = 0.08
_THRESHOLD = 0.3  # the probability from which it decides on a mark while it learns


class Punctuator(FadingModel):
    """Adds commas, full stops and question marks, and keeps learning them from written pages.

    `half_life_days` is how long an unused feature takes to lose half its weight (None: for ever).
    `capacity` is the most features held, at 16 bytes each. Once it has learned 500,000 words, it
    reads only one page in `sample`. With `lang="ja"` it reads and writes Japanese; all other
    languages are read alike. One thread may learn while others ask.

    >>> model = Punctuator()
    >>> for _ in range(20):
    ...     _ = model.learn_one("Well, we left early. Did you stay? I hope so.")
    >>> model.predict_one("well we left early did you stay")
    'well, we left early. did you stay?'
    """

    _part = "punctuator"
    _migrations = (add_lived_periods,)

    def __init__(
        self,
        *,
        half_life_days: float | None = 3650.0,
        capacity: int = 1_000_000,
        sample: int = 12,
        lang: str = "",
    ) -> None:
        if not sample >= 1 or sample % 1:
            raise ValueError(f"sample must be a whole number from 1 up, not {sample}")
        self.is_japanese = lang == JAPANESE
        super().__init__(half_life_days, capacity)
        self._sample = int(sample)
        self._clusters, self._weights = Table(CLUSTER), Table(WEIGHTS)
        self._claims: Records = np.zeros(0, np.uint32)  # it is empty until a page names its source
        self._pages = self._words = 0  # the pages that were offered, and the words learned
        self._learning = threading.Lock()  # held for a whole page

    def learn_one(self, text: str, time: Time = None, *, source: str | None = None) -> MarkScore:
        """Learn from the punctuated sentences of a page, and return its score beforehand.

        A page that the sample leaves out has a score of no words. A long page is scored and
        learned in parts of 1,024 words. Name its `source` if that is not to be trusted: it then
        teaches nothing by repeating itself, or with marks that are far from any usage.
        """
        score = np.zeros(6, np.int64)
        with self._learning:
            self._advance(time)
            self._pages += 1
            if self._words >= _EAGER_WORDS and self._pages % self._sample:
                return MarkScore()
            words, steps = self._lesson(text)
            for start, stop in _windows(words):
                self._weights = self._weights.fitted(self._capacity, (stop - start) * _NEW_FEATURES)
                clusters, weights, part = self._clusters.records, self._weights, words[start:stop]
                with self._turns:
                    tag(words, start, stop, steps, clusters, weights.records, 1.0, _THRESHOLD, True)
                    measure(part, score)
                    if source and self.size >= _GROWN:
                        self._vet(part, source)
                    learn(part, steps, weights.records, weights.tally, _RATE)
                self._words += stop - start
        return MarkScore(*score.tolist())

    def score_one(self, text: str) -> MarkScore:
        """Score a page as `learn_one` does, and learn nothing."""
        (words, _), score = self._lesson(text), np.zeros(6, np.int64)
        self._tag(words, 1.0, _THRESHOLD)
        measure(words[BEHIND:-AHEAD], score)
        return MarkScore(*score.tolist())

    def predict_one(self, text: str) -> str:
        """Return the text with marks added, and its case as it was. See `Restorer` for more."""
        script = JapaneseScript(text) if self.is_japanese else Script(text)
        script.restrict(ends=True)
        self._decide(script, FOR_JAPANESE if self.is_japanese else ONLINE_ALONE)
        return script.write(text, script.added_marks())[0]

    def resize(self, capacity: int) -> None:
        """Change the size cap. Lowering it drops the least relevant features at once."""
        with self._learning:
            self._capacity = checked_capacity(capacity)
            self._weights = self._weights.fitted(self._capacity)

    def to_state(self) -> State:
        return self._stamp() | {
            "settings": self._arguments(),
            "clusters": self._clusters.to_state(),
            "weights": self._weights.to_state(),
            **self._clock_state(),
            "pages": self._pages,
            "words": self._words,
            **({"claims": self._claims} if len(self._claims) else {}),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild a model from the result of `to_state`, with copies of its arrays."""
        state = cls.upgraded(state)
        model = cls._blank(state)
        model._clusters = Table.from_state(state["clusters"], CLUSTER)
        model._weights = Table.from_state(state["weights"], WEIGHTS)
        model._pages, model._words = state["pages"], state["words"]
        model._claims = state.get("claims", model._claims).copy()
        return model

    def _arguments(self) -> dict[str, Any]:
        lang = {"lang": JAPANESE} if self.is_japanese else {}
        return super()._arguments() | {"sample": self._sample} | lang

    def _fading_tables(self) -> list[tuple[Table, float]]:
        return [(self._weights, FAINTEST_WEIGHT)]

    def _lesson(self, text: str) -> tuple[Records, Records]:
        if self.is_japanese:
            words = sentences_of(scan_page(text))
        else:
            words = scan(encode(text), teaching=True)
        words["prior"] = 1
        return words, np.empty(min(len(words), _WINDOW), STEP)

    def _vet(self, words: Records, source: str) -> None:
        if not len(self._claims):
            self._claims = np.zeros(CLAIMS, np.uint32)
        vet(words, self._claims, source)

    def anchor(self) -> None:
        """Keep pages from altering the features held now, since writing is not speech."""
        records = self._weights.records
        records["history"][records["key"] != 0] = ANCHORED

    def _decide(self, script: Script, mix: Mix) -> None:
        """Decide a script's marks, given their priors."""
        near_end = NEAR_END_LOGITS.take(script.words_left, axis=0, mode="clip")
        script.own["prior"] *= np.exp(mix.online * near_end + mix.bias)
        self._tag(script.words, mix.online, mix.threshold)

    def _tag(self, words: Records, trust: float, threshold: float) -> None:
        steps = np.empty(min(len(words), _WINDOW), STEP)
        for start, stop in _windows(words):
            with self._turns:
                clusters, weights = self._clusters.records, self._weights.records
                tag(words, start, stop, steps, clusters, weights, trust, threshold, False)


def _windows(words: Records) -> Iterator[tuple[int, int]]:
    return windows(BEHIND, len(words) - AHEAD, _WINDOW)
