"""Chooses the language in which a text is cased, and says if a model or glossary is lacking."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from wordtide import starter
from wordtide_stream.core import languages
from wordtide_stream.core.rejection import Reason, RejectedError

if TYPE_CHECKING:
    from wordtide import Capitalizer

_MOST_NAMED = 10  # glossaries in a warning
_STRAY_SHARE = 0.01  # of the pages of the commonest language
_TELLING_CHARACTERS = 24  # with fewer, any language may look like another


def pick(pages: Mapping[str, int], lang: str | None, sample: str) -> str:
    """Return the language asked for, else the likeliest. `pages` has those with a capitalizer."""
    if lang is not None and lang in pages:
        return lang
    if not pages:
        problem = "there is no capitalizer yet: learn some pages first"
    elif lang is None:
        return min(pages) if len(pages) == 1 else _guess(pages, sample)
    else:
        problem = f"there is no capitalizer for {lang!r}, only for: {', '.join(pages)}"
    raise RejectedError(Reason.NO_MODEL, problem)


def foreign(pages: Mapping[str, int], sample: str, picked: str) -> str | None:
    """Return a warning if a sample is plainly in a language that has no capitalizer."""
    if len(sample) < _TELLING_CHARACTERS:
        return None
    found = languages.identify(sample)
    if found in pages or found == languages.UNKNOWN or not languages.has_case(found):
        return None
    return (
        f"The text looks like {found!r}, which has no capitalizer, so it is cased as {picked!r}. "
        "There is no model for it until pages in its language have been learned."
    )


def untaught(capitalizer: "Capitalizer", glossary: str | None) -> str | None:
    """Return a warning if a glossary has no entries, as one whose name is mistyped has none."""
    from wordtide.names import glossary_name

    name = glossary_name(glossary)
    if name == "default" or name in (known := capitalizer.glossaries):
        return None
    others = ", ".join(known[:_MOST_NAMED]) + " and more" * (len(known) > _MOST_NAMED)
    return f"The glossary {name!r} is empty in this language. There are: {others or 'none'}."


def _guess(pages: Mapping[str, int], sample: str) -> str:
    """A crawl brings stray pages in many languages. The commonest has the benefit of the doubt."""
    commonest = max(pages, key=lambda lang: (pages[lang], lang == "en"))
    if len(sample) < _TELLING_CHARACTERS and languages.could_be(sample, commonest, pages):
        return commonest
    if (plain := languages.identify(sample)) in pages:
        return plain
    enough = _STRAY_SHARE * max(pages.values())
    usual = [lang for lang in pages if lang in starter.LANGUAGES or pages[lang] >= enough]
    return languages.identify(sample, among=usual)
