"""How well a capitalizer cases the pages that it is about to learn."""

from typing import TYPE_CHECKING

from wordtide_stream.learning.watch.figures import Figures, Lesson
from wordtide_stream.learning.watch.history import Tally

if TYPE_CHECKING:
    from wordtide.casing import Capitalizer, CaseScore


class CasingFigures(Figures):
    def counts(self, lesson: Lesson) -> Tally:
        return _slots(lesson.score) if lesson.score.words else {}

    def rescore(self, frozen: "Capitalizer", lesson: Lesson) -> Tally:
        return _slots(frozen.score_one(lesson.page.text))


def _slots(score: "CaseScore") -> Tally:
    return {
        "slots": score.slots,
        "guessed": score.guessed,
        "right": score.right,
        "errors": score.errors,
    }
