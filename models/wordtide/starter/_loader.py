"""Reads a starter model, and gives it the caller's settings."""

import hashlib
import zipfile
from functools import cache
from importlib.resources import as_file, files
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING, Any

import wordtide

if TYPE_CHECKING:
    from wordtide.casing import Capitalizer
    from wordtide.japanese import LexicalChooser
    from wordtide.punctuation import Punctuator, Restorer
    from wordtide.state import State, Stateful

LANGUAGES = ("de", "en", "es", "fr", "it", "ja", "nl", "pt")
"""The languages that have starters: a chooser for Japanese, and for the rest a capitalizer and a
punctuator."""

_CASED = tuple(lang for lang in LANGUAGES if lang != "ja")
_SHIPPED = {  # by kind: its languages, and how its files' names end
    "capitalizer": (_CASED, ".zip"),
    "chooser": (("ja",), ".zip"),
    "punctuator": (_CASED, ".punctuator.zip"),
}
_FOLDERS = "data", "data/0.1"  # today's, and what a log that an earlier release began replays from


def languages(kind: str) -> tuple[str, ...]:
    """Return the languages that have a starter "capitalizer", "chooser" or "punctuator".

    >>> languages("chooser")
    ('ja',)
    """
    if kind not in _SHIPPED:
        raise ValueError(f"a starter's kind is one of {', '.join(_SHIPPED)}, not {kind!r}")
    return _SHIPPED[kind][0]


def digest(kind: str, lang: str) -> str:
    """Return a name for a shipped starter that changes whenever its content does. It loads none.

    >>> len(digest("punctuator", "en"))
    16
    """
    return digests(kind, lang)[0]


def digests(kind: str, lang: str) -> list[str]:
    """Return that digest, and then those of the starters that earlier releases had in its place.

    >>> len(digests("capitalizer", "en")), len(digests("capitalizer", "es"))
    (2, 1)
    """
    return list(_files(kind, lang))


def capitalizer(lang: str, *, digest: str | None = None, **settings: Any) -> "Capitalizer":
    """Return a new copy of a language's starter. The settings are those of `Capitalizer`.

    `digest` picks one of `digests` in place of the newest. Raises ValueError for a language that
    has none, or for other `features` than it learned.

    >>> capitalizer("de", half_life_days=365).predict_one("wir fahren mit dem zug nach köln")
    'Wir fahren mit dem Zug nach Köln'
    """
    blank, state = wordtide.Capitalizer(**settings), _read(wordtide.Capitalizer, lang, digest)
    if blank.features != (learned := state["settings"]["features"]):
        raise _start_blank(f"features={blank.features!r}", f"learned the {learned!r} features")
    built_for, state["settings"] = state["settings"]["capacity"], blank.settings
    model = wordtide.Capitalizer.from_state(state | {"starter": lang})
    if blank.capacity != built_for:
        model.resize(blank.capacity)
    return model


def punctuator(lang: str, *, digest: str | None = None, **settings: Any) -> "Punctuator":
    """Return a new copy of a language's starter. The settings are those of `Punctuator`.

    >>> punctuator("de").predict_one("ich glaube dass er kommt")
    'ich glaube, dass er kommt.'
    """
    blank, state = wordtide.Punctuator(**settings), _read(wordtide.Punctuator, lang, digest)
    model = wordtide.Punctuator.from_state(state | {"settings": blank.settings})
    model.resize(blank.settings["capacity"])
    model._anchor()
    return model


def restorer(lang: str) -> "Restorer":
    """Return a language's starters put together, with its encoder if it has one.

    >>> restorer("en").predict_one("where did you put it")
    'Where did you put it?'
    """
    from wordtide.punctuation import Restorer, has_encoder

    return Restorer(capitalizer(lang), punctuator(lang), lang, encoder=has_encoder(lang))


def chooser(*, digest: str | None = None, **settings: Any) -> "LexicalChooser":
    """Return a new copy of the Japanese starter. The settings are those of `LexicalChooser`.

    Raises ValueError for a `max_words` or `max_topics` below what it holds.

    >>> [(word.lemma, word.appropriate) for word in chooser().predict_one("土地を有する").words]
    [('土地', True), ('有する', False)]
    """
    blank = wordtide.LexicalChooser(**settings).to_state()
    state = _read(wordtide.LexicalChooser, "ja", digest) | {"settings": blank["settings"]}
    model = wordtide.LexicalChooser.from_state(state)
    for things, held in ("words", model.size), ("topics", len(model.topics)):
        if (limit := blank["settings"][f"max_{things}"]) < held:
            raise _start_blank(f"max_{things}={limit}", f"holds {held:,} {things}")
    return model


def _read(kind: "type[Stateful]", lang: str, digest: str | None) -> "State":
    from wordtide._packing import read

    known = _files(kind._part, lang)
    if (file := known.get(digest or next(iter(known)))) is None:
        raise ValueError(f"this release has no starter {kind._part} {digest!r} for {lang!r}")
    with as_file(file) as path:
        return kind._upgraded(read(path))


@cache
def _files(kind: str, lang: str) -> dict[str, Traversable]:
    """Return a starter's files by digest, newest first."""
    if lang not in (known := languages(kind)):
        raise ValueError(f"there is no starter {kind} for {lang!r}, only for: {', '.join(known)}")
    found = (files(__package__) / folder / f"{lang}{_SHIPPED[kind][1]}" for folder in _FOLDERS)
    return {_digest(file): file for file in found if file.is_file()}


def _digest(file: Traversable) -> str:
    with file.open("rb") as opened, zipfile.ZipFile(opened) as zipped:
        members = [(member.filename, member.file_size, member.CRC) for member in zipped.infolist()]
    return hashlib.sha256(repr(members).encode()).hexdigest()[:16]


def _start_blank(setting: str, reason: str) -> ValueError:
    return ValueError(
        f"{setting} cannot apply to the starter model, which {reason}: start blank instead"
    )
