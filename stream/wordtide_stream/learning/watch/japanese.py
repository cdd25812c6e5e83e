"""Follows the styles and topics of Japanese pages, and the chooser's changes of mind."""

from collections import Counter, deque
from typing import TYPE_CHECKING, Any

from wordtide.state import State
from wordtide_stream.learning.watch.figures import Figures, Lesson, Model
from wordtide_stream.learning.watch.history import RECENT_PAGES, Tally

if TYPE_CHECKING:
    from wordtide import LexicalChooser

_FLIPS_KEPT = 12
_VERDICTS_KEPT = 5_000
_MARGIN = 0.05  # past even odds, before a verdict counts as changed; or it could flip at every page

# The first verdict after a page makes the chooser refit its rule, so words are asked in batches.
_THOROUGH_UP_TO = 50  # pages watched, each of them a batch
_WORDS_IF_THOROUGH = 40
_WORDS_FROM_A_PAGE = 1
_PAGES_IN_A_BATCH = 100
_DOUBTFUL_IN_A_BATCH = 50
_DOUBTFUL_FROM = 0.25
_IN_GENERAL = " "  # a topic that no page can have; with none, the chooser would guess one


class ChoiceFigures(Figures):
    def __init__(self, model: type[Model], state: State) -> None:
        super().__init__(model, state)
        self._topics: deque[str] = deque(state.get("topics", ()), RECENT_PAGES)
        self._batch: list[str] = state.get("batch", [])
        self._verdicts: dict[str, bool] = state.get("verdicts", {})  # last checked comes last
        self._doubtful: list[str] = state.get("doubtful", [])  # to be checked again, in turn
        self._flips: deque[State] = deque(state.get("flips", ()), _FLIPS_KEPT)
        self._flip_count: int = state.get("flip_count", 0)

    def counts(self, lesson: Lesson) -> Tally:
        page, chooser, score, *_ = lesson
        if page.topic is None or len(chooser.topics) < 2:
            return {}
        return {"topic_given": 1, "topic_right": int(score.topic == page.topic)}

    def rescore(self, frozen: "LexicalChooser", lesson: Lesson) -> Tally:
        page = lesson.page
        return {"topic_right": int(frozen.classify(page.analysis or "").topic == page.topic)}

    def tally(self, lesson: Lesson) -> tuple[Tally, Tally]:
        page, chooser, score, history, *_ = lesson
        (counts, gap), watched = super().tally(lesson), history.pages
        if topic := page.topic or score.topic:
            self._topics.append(topic)

        # A page moves the verdicts of the words that it uses most.
        thorough = watched < _THOROUGH_UP_TO
        words = page.analysis.words if page.analysis else {}
        ranked = sorted(words, key=words.__getitem__, reverse=True)
        self._batch += ranked[: _WORDS_IF_THOROUGH if thorough else _WORDS_FROM_A_PAGE]
        if thorough or watched % _PAGES_IN_A_BATCH == 0:
            self._check_batch(chooser, page.time)
        return {**counts, score.style: 1}, gap

    def _check_batch(self, chooser: "LexicalChooser", time: float | None) -> None:
        again = self._doubtful[:_DOUBTFUL_IN_A_BATCH]
        waiting = dict.fromkeys(self._doubtful[_DOUBTFUL_IN_A_BATCH:])
        text = "。".join(dict.fromkeys(self._batch + again))
        for verdict in chooser.predict_one(text, _IN_GENERAL).words:
            word, appropriate = verdict.lemma, verdict.appropriate
            earlier = self._verdicts.pop(word, appropriate)
            flipped = appropriate != earlier and abs(verdict.p_inappropriate - 0.5) >= _MARGIN
            self._verdicts[word] = appropriate if flipped else earlier
            if flipped:
                self._flips.append({"word": word, "appropriate": appropriate, "time": time})
                self._flip_count += 1
            if verdict.p_inappropriate >= _DOUBTFUL_FROM:
                waiting[word] = None
        self._batch, self._doubtful = [], list(waiting)[-_VERDICTS_KEPT:]
        for word in list(self._verdicts)[:-_VERDICTS_KEPT]:
            del self._verdicts[word]

    def report(self) -> dict[str, Any]:
        topics = self._topics.copy()
        return {
            **super().report(),
            "topics": [
                {"topic": topic, "share": pages / len(topics)}
                for topic, pages in Counter(topics).most_common()
            ],
            "flips": list(self._flips.copy()),
            "flip_count": self._flip_count,
        }

    def to_state(self) -> State:
        return {
            **super().to_state(),
            "topics": list(self._topics),
            "batch": self._batch,
            "verdicts": self._verdicts,
            "doubtful": self._doubtful,
            "flips": list(self._flips),
            "flip_count": self._flip_count,
        }
