"""Reads a starter model, and gives it the caller's settings."""

import hashlib
import zipfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wordtide
from wordtide.spacing import JAPANESE

if TYPE_CHECKING:
    from wordtide.casing import Capitalizer
    from wordtide.japanese import LexicalChooser
    from wordtide.punctuation import Punctuator, Restorer
    from wordtide.state import State

LANGUAGES = ("de", "en", "es", "fr", "it", "ja", "nl", "pt")
"""The languages that have starters: a punctuator, and a capitalizer or for Japanese a chooser."""

_CASED = tuple(lang for lang in LANGUAGES if lang != JAPANESE)
_SHIPPED = {  # by kind: its languages, and how its files' names end
    "capitalizer": (_CASED, ".zip"),
    "chooser": ((JAPANESE,), ".zip"),
    "punctuator": (LANGUAGES, ".punctuator.zip"),
}


def languages(kind: str) -> tuple[str, ...]:
    """Return the languages that have a starter "capitalizer", "chooser" or "punctuator".

    >>> languages("chooser")
    ('ja',)
    """
    if kind not in _SHIPPED:
        raise ValueError(f"a starter's kind is one of {', '.join(_SHIPPED)}, not {kind!r}")
    return _SHIPPED[kind][0]


@cache
def digest(kind: str, lang: str) -> str:
    """Return a name for a shipped starter that changes whenever its content does. It loads none.

    >>> len(digest("punctuator", "en"))
    16
    """
    with zipfile.ZipFile(_file(kind, lang)) as zipped:
        members = [(member.filename, member.file_size, member.CRC) for member in zipped.infolist()]
    return hashlib.sha256(repr(members).encode()).hexdigest()[:16]


def capitalizer(lang: str, **settings: Any) -> "Capitalizer":
    """Return a new copy of a language's starter. The settings are those of `Capitalizer`.

    Raises ValueError for a language that has none, or for other `features` than it learned.

    >>> capitalizer("de", half_life_days=365).predict_one("wir fahren mit dem zug nach köln")
    'Wir fahren mit dem Zug nach Köln'
    """
    blank = wordtide.Capitalizer(**settings)
    state = wordtide.Capitalizer.upgraded(_read("capitalizer", lang))
    if blank.features != (learned := state["settings"]["features"]):
        raise _start_blank(f"features={blank.features!r}", f"learned the {learned!r} features")
    built_for, state["settings"] = state["settings"]["capacity"], blank.settings
    model = wordtide.Capitalizer.from_state(state | {"starter": lang})
    if blank.capacity != built_for:
        model.resize(blank.capacity)
    return model


def punctuator(lang: str, **settings: Any) -> "Punctuator":
    """Return a new copy of a language's starter. The settings are those of `Punctuator`.

    >>> punctuator("de").predict_one("ich glaube dass er kommt")
    'ich glaube, dass er kommt.'
    """
    blank, state = wordtide.Punctuator(lang=lang, **settings), _read("punctuator", lang)
    model = wordtide.Punctuator.from_state(state | {"settings": blank.settings})
    model.resize(blank.settings["capacity"])
    model.anchor()
    return model


def restorer(lang: str) -> "Restorer":
    """Return a language's starters put together, with its encoder if it has one.

    Japanese has no case, so its capitalizer is blank, and serves only to hold glossaries.

    >>> restorer("en").predict_one("where did you put it")
    'Where did you put it?'
    """
    from wordtide.punctuation import Restorer, has_encoder

    cases = wordtide.Capitalizer() if lang == JAPANESE else capitalizer(lang)
    return Restorer(cases, punctuator(lang), lang, encoder=has_encoder(lang))


def chooser(**settings: Any) -> "LexicalChooser":
    """Return a new copy of the Japanese starter. The settings are those of `LexicalChooser`.

    Raises ValueError for a `max_words` or `max_topics` below what it holds.

    >>> [(word.lemma, word.appropriate) for word in chooser().predict_one("土地を有する").words]
    [('土地', True), ('有する', False)]
    """
    blank = wordtide.LexicalChooser(**settings).to_state()
    state = wordtide.LexicalChooser.upgraded(_read("chooser", JAPANESE))
    model = wordtide.LexicalChooser.from_state(state | {"settings": blank["settings"]})
    for things, held in ("words", model.size), ("topics", len(model.topics)):
        if (limit := blank["settings"][f"max_{things}"]) < held:
            raise _start_blank(f"max_{things}={limit}", f"holds {held:,} {things}")
    return model


def _file(kind: str, lang: str) -> Path:
    if lang not in (known := languages(kind)):
        raise ValueError(f"there is no starter {kind} for {lang!r}, only for: {', '.join(known)}")
    return Path(__file__).with_name("data") / f"{lang}{_SHIPPED[kind][1]}"


def _read(kind: str, lang: str) -> "State":
    from wordtide._packing import read  # here, so that listing the languages needs no NumPy

    return read(_file(kind, lang))


def _start_blank(setting: str, reason: str) -> ValueError:
    return ValueError(
        f"{setting} cannot apply to the starter model, which {reason}: start blank instead"
    )
