"""Words marked as fit or unfit for speech: the shipped ones, and those that users send."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

from wordtide.japanese._paraphrase.dictionary import Dictionary
from wordtide.japanese._paraphrase.pairs import dictionary_of, key_of
from wordtide.japanese._tokens import normalize
from wordtide.japanese._words import as_word

MAX_LABELS = 10_000
_TOPICS_AT_HAND = 16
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
        word = key_of(word)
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
        self._protecting: dict[str | None, list[Dictionary]] = {}

    def add(self, label: Label) -> None:
        """Hold a label, in place of any for the same word and topic."""
        replaced = self.held.pop((label.word, label.topic), None)
        if not replaced and len(self.held) >= MAX_LABELS:
            raise ValueError(
                f"the label for {label.word!r} would be one more than the limit of "
                f"{MAX_LABELS:,}: remove a label first"
            )
        self.held[label.word, label.topic] = label
        self._protecting.clear()

    def remove(self, word: str, topic: str | None) -> None:
        self.held.pop((key_of(word), topic), None)
        self._protecting.clear()

    def protecting(self, topic: str | None) -> list[Dictionary]:
        """Return a dictionary that protects the words that suit a topic, if any do."""
        if len(self._protecting) > _TOPICS_AT_HAND:
            self._protecting.clear()
        if topic not in self._protecting:
            labels = filter(None, (self.find([word], topic) for word, _ in self.held))
            words = {label.word: [label.word] for label in labels if label.appropriate}
            self._protecting[topic] = [dictionary_of(words)] if words else []
        return self._protecting[topic]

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
