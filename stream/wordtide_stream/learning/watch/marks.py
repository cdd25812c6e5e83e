"""How well a punctuator finds the marks of the pages that it is about to learn."""

from typing import TYPE_CHECKING, Any

from wordtide_stream.core import limits
from wordtide_stream.learning.watch.figures import Figures, Lesson
from wordtide_stream.learning.watch.history import Tally

if TYPE_CHECKING:
    from wordtide.punctuation import MarkScore, Punctuator


class MarkFigures(Figures):
    def counts(self, lesson: Lesson) -> Tally:
        return _marks(lesson.score) if lesson.score.words else {}

    def rescore(self, frozen: "Punctuator", lesson: Lesson) -> Tally:
        score = frozen.score_one(lesson.page.text)
        if score.words > lesson.score.words:  # the learning model was given only the page's start
            score = frozen.score_one(lesson.page.text[: limits.RATIONED_CHARACTERS])
        return _marks(score)

    def report(self) -> dict[str, Any]:
        return {"marks_frozen_at": self.frozen_at}


def _marks(score: "MarkScore") -> Tally:
    """F1 is the marks that both have, over all that either has."""
    return {"marks_shared": 2 * score.right, "marks": score.slots + score.guessed}
