"""Words marked as fit or unfit for speech: the shipped ones, and those that users send."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

from wordtide.japanese._tokens import normalize
from wordtide.japanese._words import as_word

MAX_LABELS = 10_000
_LONGEST_LABEL = 200  # characters


class Label(NamedTuple):
    """One labelled word. Without a topic, it holds in every topic.

    >>> Label.of("実施する", appropriate=False, topic="business")
    Label(word='実施する', appropriate=False, topic='business', lemma='実施')
    """

    word: str
    appropriate: bool
    topic: str | None
    lemma: str | None
    """The word whose counts the label trains the decision on. A phrase has none."""

    @classmethod
    def of(
        cls, word: str, appropriate: bool, topic: str | None = None, lemma: str | None = None
    ) -> Self:
        """Make a label from a word as a user typed it, with UniDic's lemma if they know it."""
        word = "".join(normalize(word).split())
        if not 0 < len(word) <= _LONGEST_LABEL:
            raise ValueError(
                f"a labelled word has 1 to {_LONGEST_LABEL} characters, not {len(word)}"
            )
        if lemma:
            return cls(word, appropriate, topic, normalize(lemma).partition("-")[0])
        parts = as_word(word).parts
        return cls(word, appropriate, topic, parts[0].lemma if len(parts) == 1 else None)


class Labels:
    """The latest label for each word and topic. When full, it refuses a new one."""

    def __init__(self, labels: Iterable[Label] = ()) -> None:
        self.held = {(label.word, label.topic): label for label in labels}

    def add(self, label: Label) -> None:
        """Hold a label, in place of any for the same word and topic."""
        replaced = self.held.pop((label.word, label.topic), None)
        if not replaced and len(self.held) >= MAX_LABELS:
            raise ValueError(
                f"the label for {label.word!r} would be one more than the limit of "
                f"{MAX_LABELS:,}: remove a label first"
            )
        self.held[label.word, label.topic] = label

    def find(self, names: list[str], topic: str | None) -> Label | None:
        """Return the label for a word that goes by these names, its topic's before any other."""
        keys = ((name, scope) for scope in (topic, None) for name in names)
        return next((self.held[key] for key in keys if key in self.held), None)


def find_default(names: list[str], topic: str | None) -> Label | None:
    """Return the shipped label. With no topic to go by, that is one on which its topics agree."""
    if topic is not None:
        return default_labels().find(names, topic)
    business, health = (default_labels().find(names, topic) for topic in ("business", "health"))
    return business if business and health and business.appropriate == health.appropriate else None


@cache
def default_labels() -> Labels:
    """Return 545 words from business and health texts, labelled by a language model."""
    text = (files(__package__) / "data" / "model_labelled_words.tsv").read_text("utf-8")
    rows = (line.split("\t") for line in text.splitlines()[1:])
    return Labels(
        Label.of(word, label == "appropriate", topic, lemma) for topic, word, lemma, label in rows
    )
