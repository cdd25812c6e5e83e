"""Language codes, and telling which language a text is in."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import lru_cache

import eldc

from wordtide import spacing

JAPANESE = spacing.JAPANESE
UNKNOWN = "und"
IDENTIFIABLE = frozenset(eldc.LANGUAGES)

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][-_.a-z0-9]{1,32})?")
_NOT_LANGUAGES = {None, "mis", "mul", "zxx"}  # undetermined, uncoded, several, none
_SAME_AS = {"fil": "tl", "nb": "no"}  # so that labelled and identified pages share a model
_CASED_SCRIPTS = {"Armn", "Cyrl", "Grek", "Latn"}
_LONGEST_TAG = 35
_STRETCH = 1_000  # the identifier reads no further into a text than this
_STRETCHES = 9
_CLOSE = 0.05  # two of the identifier's scores, from 0 to 1, count as a tie within this

eldc.init()


@lru_cache(maxsize=1024)
def normalize(code: str) -> str:
    """Return the shortest code for a language: `pt-BR`, `pt_br`, `PT` and `por` give `pt`."""
    if tag := _TAG.fullmatch(code.strip().lower()):
        if tag[1] in IDENTIFIABLE:
            return tag[1]
        from langcodes import Language  # it takes 0.1 s to import, and common codes do without it

        language = Language.get(tag[1]).prefer_macrolanguage()
        if language.is_valid() and language.language not in _NOT_LANGUAGES:
            return _SAME_AS.get(str(language.language), str(language.language))
    raise ValueError(
        f"{code[:_LONGEST_TAG]!r} is not a language code: use one such as en, pt-BR or jpn"
    )


def normalize_hint(code: str | None) -> str | None:
    """Normalize a code that was scraped rather than chosen, and so may well be junk."""
    try:
        return normalize(code[:_LONGEST_TAG]) if code else None
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def has_case(lang: str) -> bool:
    """Tell whether a language is usually written in a script that has capitals."""
    from langcodes import Language

    return Language.get(lang).maximize().script in _CASED_SCRIPTS


def identify(text: str, among: Collection[str] | None = None) -> str:
    """Return the likeliest language: always one of `among`, and without it perhaps `UNKNOWN`."""
    guess = _vote(eldc.detect, text)
    if among is None or guess in among:
        return guess
    if not among:
        raise ValueError("there is no language to choose among")
    # The identifier chose none of these, so prefer one that it is unable to recognise.
    if unidentifiable := set(among) - IDENTIFIABLE:
        return min(unidentifiable)
    identifier = eldc.instance()
    identifier.set_languages(list(among))
    guess = _vote(identifier.detect, text)
    return guess if guess in among else min(among)


def could_be(text: str, lang: str, among: Collection[str]) -> bool:
    """Tell whether a short text suits a language nearly as well as any of some others."""
    if lang not in IDENTIFIABLE:
        return False
    identifier = eldc.instance()
    identifier.set_languages([code for code in among if code in IDENTIFIABLE])
    scores: dict[str, float] = identifier.detect_details(_plain(text)).scores
    return scores.get(lang, 0.0) >= max(scores.values(), default=0.0) - _CLOSE


def _plain(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()


def _vote(detect: Callable[[str], str], text: str) -> str:
    """Ask about stretches from all over the text, so that a menu or a quotation cannot decide."""
    step = max(_STRETCH // 2, len(text) // _STRETCHES)
    votes: Counter[str] = Counter()
    for start in range(0, len(text), step):
        stretch = text[start : start + _STRETCH]
        guess = detect(_plain(stretch))
        if guess != UNKNOWN:
            votes[guess] += len(stretch)
    return max(votes, key=votes.__getitem__, default=UNKNOWN)
