"""The small words by which a line is broken well or badly, and numbers are told from others."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Grammar(NamedTuple):
    articles: frozenset[str] = frozenset()
    """Articles and possessives, in which no line ends."""
    links: frozenset[str] = frozenset()
    """Conjunctions and prepositions, which start a line well and end one badly."""
    leaners: frozenset[str] = frozenset()
    """Pronouns and auxiliaries, which belong with the verb after them."""


PARTICLES = frozenset("of van von der den de da do dos das del della di du la le bin al".split())  # noqa: SIM905
"""Small words that may stand inside a name."""

_LISTS = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))
GRAMMARS = {
    lang: Grammar(**{kind: frozenset(words.split()) for kind, words in lists.items()})
    for lang, lists in _LISTS.items()
}
