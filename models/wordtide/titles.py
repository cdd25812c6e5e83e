"""Titles, and the other abbreviations whose dot does not end a sentence. All are in lower case."""

import re

__all__ = ["NEVER_LAST", "SHORT_TITLES", "TITLES", "is_abbreviation"]

SHORT_TITLES = frozenset(
    "mr mrs ms mx dr dra prof st rev gen sen rep gov capt sgt lt sr sra srta exa mme mlle "  # noqa: SIM905
    "sig dott dhr mevr".split()
)
"""The titles that are written with a dot."""

TITLES = SHORT_TITLES.union(
    "col sir dame mister miss doctor professor president senator herr frau dona senhor senhora "  # noqa: SIM905
    "señor señora don doña monsieur madame signor signora meneer mevrouw".split()
)
"""All the titles that stand before a name."""

NEVER_LAST = SHORT_TITLES | {"jr", "vs", "nr", "bzw", "approx"}
"""The abbreviations that hardly ever end a sentence."""

_SELDOM_LAST = re.compile(r"(?:\w\.)*\w|etc|inc|ltd|mrd|\w*str")


def is_abbreviation(word: str, lang: str | None = None) -> bool:
    """Tell whether a word ends in a dot that more likely shortens it than ends its sentence.

    >>> [is_abbreviation(word) for word in ("Mr.", "U.K.", "Goethestr.", "home.", "Mr")]
    [True, True, True, False, False]
    """
    stem = word[:-1].lower()
    known = stem in NEVER_LAST or (stem, lang) == ("mio", "de")  # in Italian it is a whole word
    return word.endswith(".") and (known or bool(_SELDOM_LAST.fullmatch(stem)))
