"""Chooses the language in which a text is cased, and says if a model or a glossary is lacking."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from wordtide import starter
from wordtide.names import DEFAULT, glossary_name
from wordtide_stream.core import languages
from wordtide_stream.core.rejection import Reason, RejectedError

if TYPE_CHECKING:
    from wordtide import Capitalizer

_MOST_NAMED = 10  # the most glossaries that a warning lists
_STRAY_SHARE = 0.01  # a language with less than this share of the commonest one's pages is a stray
_TELLING_CHARACTERS = 24  # with fewer, any language may look like another


def guess(pages: Mapping[str, int], sample: str, current: str | None = None) -> str:
    """Return the likeliest language among `pages`, which counts the pages learned in each.

    The `current` guess stays for as long as the sample could be in it. A crawl brings stray pages
    in many languages, so with a short sample the commonest has the benefit of the doubt.
    """
    if not pages:
        raise RejectedError(Reason.NO_MODEL, "there is no capitalizer yet: learn some pages first")
    commonest = max(pages, key=lambda lang: (pages[lang], lang == "en"))
    favourite = current or (commonest if len(sample) < _TELLING_CHARACTERS else None)
    if len(pages) == 1 or (favourite and languages.could_be(sample, favourite, pages)):
        return favourite or commonest
    if (plain := languages.identify(sample)) in pages:
        return plain
    enough = _STRAY_SHARE * max(pages.values())
    usual = [lang for lang in pages if lang in starter.LANGUAGES or pages[lang] >= enough]
    return languages.identify(sample, among=usual)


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
    """Return a warning if a glossary has no entries, since its name may be mistyped."""
    name = glossary_name(glossary)
    if name == DEFAULT or name in (known := capitalizer.glossaries):
        return None
    others = ", ".join(known[:_MOST_NAMED]) + " and more" * (len(known) > _MOST_NAMED)
    return f"The glossary {name!r} is empty in this language. There are: {others or 'none'}."
