"""Gold standards: labelled words, or several judges' marks merged by the paper's rule."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import fmean

from wordtide import WordtideError
from wordtide.japanese.experiments import Label, shipped_labels
from wordtide.tables import NoHeaderError, load_rows
from wordtide_stream.core.messages import normal_topic
from wordtide_stream.studies.tables import Row

Mark = bool | None
"""Whether a word is appropriate, or None for neutral."""

_MARKS: dict[str, Mark] = {"appropriate": True, "inappropriate": False, "neutral": None}


@dataclass(frozen=True)
class Gold:
    source: str
    labels: list[Label]
    undecided: int = 0
    phrases: int = 0  # labelled phrases, which are left out since only words have counts
    judges: int = 1
    kappa: float | None = None

    def summary(self) -> Row:
        return {
            "source": self.source,
            "words": len(self.labels),
            "inappropriate": sum(not label.appropriate for label in self.labels),
            "undecided": self.undecided,
            "phrases": self.phrases,
            "judges": self.judges,
            "kappa": self.kappa,
        }


def shipped() -> Gold:
    return Gold("model-labelled", shipped_labels())


def read(path: Path) -> Gold:
    """Read a table of marks. Words on which the judges do not agree are left out."""
    try:
        rows = load_rows(path, lambda headings: "word" in headings and bool(_columns(headings)))
    except NoHeaderError:
        raise WordtideError(
            f"{path} needs a header with `word`, and `label` or a column for each judge, "
            "like `judge1`"
        ) from None
    labels, marks = [], []
    for number, _, cells, _ in rows:
        try:
            marks.append([_mark(cells[name]) for name in _columns(cells)])
            if (verdict := merge(marks[-1])) is not None:
                topic = normal_topic(cells.get("topic"))
                labels.append(Label.of(cells["word"], verdict, topic, cells.get("lemma")))
        except ValueError as error:
            raise WordtideError(f"{path}, line {number}: {error}") from None
    words = [label for label in labels if label.lemma]
    if len({label.appropriate for label in words}) < 2:
        raise WordtideError(f"{path} needs both appropriate and inappropriate words")
    agreements = [kappa(*pair) for pair in combinations(zip(*marks, strict=True), 2)]
    return Gold(
        path.name,
        words,
        undecided=len(marks) - len(labels),
        phrases=len(labels) - len(words),
        judges=len(marks[0]),
        kappa=fmean(agreements) if agreements else None,
    )


def merge(marks: Sequence[Mark]) -> Mark:
    """The paper's rule for any number of judges: most of them give a mark, and none the other."""
    given = [mark for mark in marks if mark is not None]
    return given[0] if len(set(given)) == 1 and 2 * len(given) > len(marks) else None


def kappa(first: Sequence[Mark], second: Sequence[Mark]) -> float:
    """Cohen's kappa between two judges."""
    observed = fmean(a == b for a, b in zip(first, second, strict=True))
    others = Counter(second)
    chance = sum(count * others[mark] for mark, count in Counter(first).items()) / len(first) ** 2
    return (observed - chance) / (1 - chance) if chance < 1 else 1.0


def _mark(cell: str) -> Mark:
    if cell.lower() not in _MARKS:
        raise ValueError(f"a mark is appropriate, inappropriate or neutral, not {cell!r:.40}")
    return _MARKS[cell.lower()]


def _columns(headings: Collection[str]) -> list[str]:
    """Return the headings of the marks: the judges', if there are any."""
    judges = [name for name in headings if name.startswith("judge")]
    return judges or [name for name in headings if name.startswith("label")]
