"""Lists of words that can stand in for one another."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Self

from wordtide._errors import WordtideError
from wordtide.japanese._paraphrase.dictionary import Dictionary
from wordtide.japanese._paraphrase.pair_table import read_pairs
from wordtide.japanese._paraphrase.pairs import check_pair, dictionary_of
from wordtide.japanese._tokens import normalize
from wordtide.tables import load_rows

_SUDACHI_COLUMNS = 9


class Synonyms:
    """Other words to say. `replacements` are offered for flagged words; `pairs` always apply.

    >>> Synonyms({"有する": ["持つ", "ある"]}).of("有する")
    ['持つ', 'ある']
    """

    def __init__(
        self,
        replacements: Mapping[str, Iterable[str]],
        *,
        pairs: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._is_thesaurus = False  # which ranks below the shipped dictionary
        self._pairs = dict(pairs or {})
        for word, wordings in self._pairs.items():
            for say in wordings:
                check_pair(word, say)
        self._replacements: dict[str, dict[str, None]] = {}
        for word, others in [*self._pairs.items(), *replacements.items()]:
            self._replacements.setdefault(normalize(word), {}).update(dict.fromkeys(others))

    def of(self, word: str) -> list[str]:
        """Return what may replace a word."""
        return [other for other in self._replacements.get(normalize(word), ()) if other != word]

    @cached_property
    def _dictionary(self) -> Dictionary:
        return dictionary_of(self._pairs)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, encoding: str = "UTF-8") -> Self:
        """Read Sudachi's synonym dictionary, or a table of words and what to say for them.

        What is left out of a table, such as its title, is logged as a warning.
        """
        sudachi, own = [], []
        for row in load_rows(path, encoding=encoding):
            if len(row.cells) >= _SUDACHI_COLUMNS and "".join(row.cells[0:7:2]).isdecimal():
                sudachi.append(row.cells)
            else:
                own.append(row)
        pairs = read_pairs(own, str(path)) if own else {}
        if not (sudachi or pairs):
            raise WordtideError(f"{path} has no synonyms in it")

        replacements: dict[str, list[str]] = defaultdict(list)
        for word, others in _sudachi_replacements(sudachi):
            replacements[word] += others
        synonyms = cls(replacements, pairs=pairs)
        synonyms._is_thesaurus = bool(sudachi)
        return synonyms


def _sudachi_replacements(rows: list[list[str]]) -> Iterator[tuple[str, list[str]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[int(row[0])].append(row)
    for group in groups.values():
        # Misspellings, old names and spelling variants are never suggested.
        offered = [
            word
            for _, _, expansion, _, form, _, variant, _, word, *_ in group
            if expansion != "2" and form not in ("3", "4") and variant in ("0", "")
        ]
        for _, _, expansion, _, _, _, _, _, word, *_ in group:
            if expansion in ("0", ""):
                yield word, offered
