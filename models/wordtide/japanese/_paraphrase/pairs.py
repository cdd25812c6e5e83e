"""What users have said to say instead of a word."""

from collections.abc import Iterable, Mapping, Sequence

from wordtide.japanese._paraphrase.dictionary import Dictionary, own_entries
from wordtide.japanese._tokens import normalize

MAX_PAIRS = 10_000
_LONGEST = 200  # characters


def check_pair(word: str, say: str) -> None:
    """Raise ValueError, naming the cause, unless `teach` would take this word and wording."""
    for what, text in [("a word", key_of(word)), ("what to say", say.strip())]:
        if not 0 < len(text) <= _LONGEST:
            raise ValueError(f"{what} has 1 to {_LONGEST} characters, not {len(text)}")
    if not key_of(say):
        raise ValueError(f"what to say has no character that can be seen: {say!a:.80}")
    if not say.strip().replace("\u3000", " ").isprintable():
        raise ValueError(f"what to say must be one line with no control characters: {say!r:.80}")


def key_of(word: str) -> str:
    return "".join(normalize(word).split())


def dictionary_of(pairs: Mapping[str, Sequence[str]]) -> Dictionary:
    """An exact entry, 購入する, comes before one that is implied, by 購入."""
    words = sorted(pairs, key=len, reverse=True)
    made = [(word, entry) for word in words for entry in own_entries(word, tuple(pairs[word]))]
    made.sort(key=lambda pair: pair[1].expression != key_of(pair[0]))
    return Dictionary(entry for _, entry in made)


class Pairs:
    """The latest wording for each word and topic. When full, it refuses a new one."""

    def __init__(self, rows: Iterable[tuple[str, str | None, str]] = ()) -> None:
        self.held = {(word, topic): say for word, topic, say in rows}
        self._dictionaries: dict[str | None, Dictionary] | None = None

    def add(self, word: str, say: str, topic: str | None) -> None:
        """Hold a pair, in place of any for the same word and topic."""
        check_pair(word, say)
        if (key_of(word), topic) not in self.held and len(self.held) >= MAX_PAIRS:
            raise ValueError(
                f"the pair for {word!r} would be one more than the limit of {MAX_PAIRS:,}: "
                "remove a pair first"
            )
        self.remove(word, topic)
        self.held[key_of(word), topic] = (
            key_of(word) if say.strip() == word.strip() else say.strip()
        )

    def remove(self, word: str, topic: str | None) -> None:
        self.held.pop((key_of(word), topic), None)
        self._dictionaries = None

    def dictionaries(self, topic: str | None) -> list[Dictionary]:
        """Return the topic's pairs, then those for all topics."""
        if self._dictionaries is None:
            scopes: dict[str | None, dict[str, list[str]]] = {}
            for (word, scope), say in self.held.items():
                scopes.setdefault(scope, {})[word] = [say]
            self._dictionaries = {scope: dictionary_of(pairs) for scope, pairs in scopes.items()}
        scoped = self._dictionaries
        return [scoped[scope] for scope in dict.fromkeys([topic, None]) if scope in scoped]
