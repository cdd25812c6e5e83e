"""The models of a state folder, as the commands that case text use them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import click

from wordtide import Capitalizer, NameBook
from wordtide.punctuation import Restorer
from wordtide_stream.answers.feed import OpenFeed
from wordtide_stream.learning.state import read_models


class StateShelf:
    """Loads a language's capitalizer on first use, with its punctuator and names if asked."""

    def __init__(self, state: Path, *, marks: bool, names: bool = False) -> None:
        kinds = ["capitalizer", *["punctuator"] * marks, *["names"] * names]
        self.models = cache(lambda lang: read_models(state, only=[lang], kinds=kinds))
        self._pages = cache(lambda: read_models(state, only=()).cased_pages())
        self._warnings: set[str] = set()

    def cased_pages(self) -> Mapping[str, int]:
        return self._pages()

    def capitalizer(self, lang: str) -> Capitalizer:
        return self.models(lang).capitalizer(lang)

    def glossaries(self, lang: str) -> Capitalizer:
        return self.models(lang).glossaries(lang)

    def restorer(self, lang: str, glossary: str | None = None) -> Restorer:
        return self.models(lang).restorer(lang, glossary)

    def names(self, lang: str) -> NameBook | None:
        return self.models(lang).names(lang)

    def warn(self, feed: OpenFeed) -> None:
        """Print a feed's warning, unless one of its kind has been printed."""
        if (warning := feed.warning(self)) and (kind := warning[:12]) not in self._warnings:
            self._warnings.add(kind)
            click.echo(warning, err=True)
