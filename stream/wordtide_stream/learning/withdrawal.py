"""Has the models take back what only some sources gave, and measures what they lost by it."""

from collections.abc import Iterable, Mapping
from typing import Any

from wordtide_stream.core.source_messages import TakenBack

_EXAMPLES = 12


def withdraw(sources: list[str], languages: Iterable[Mapping[str, Any]]) -> TakenBack:
    """Withdraw the sources from each language's capitalizer and names."""
    spellings, names = 0, list[str]()
    for models in languages:
        if (capitalizer := models.get("capitalizer")) is not None:
            spellings += int(_emptied(capitalizer, "lexicon", sources).sum())
        if (book := models.get("names")) is not None:
            off_air = _emptied(book, "names", sources).any(axis=1)
            texts = _table(book, "names")["text"][off_air].tolist()
            names += ("".join(map(chr, filter(None, text))) for text in texts)
    return TakenBack(spellings, len(names), sorted(set(names))[:_EXAMPLES])


def _emptied(model: Any, table: str, sources: list[str]) -> Any:
    """Withdraw the sources, and return a mask of the counts in a table that this set to zero."""
    before = _table(model, table)["values"] != 0
    for source in sources:
        model.withdraw(source)
    return before & (_table(model, table)["values"] == 0)


def _table(model: Any, name: str) -> Any:
    return model.to_state()[name]["records"]
