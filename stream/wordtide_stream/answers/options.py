"""Reads the options of a message, or the flags of the command, into a feed's settings."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import inspect

from wordtide.captions import Settings
from wordtide_stream.core import limits
from wordtide_stream.core.feed_messages import FeedOptions

OPTIONS = FeedOptions.__struct_fields__

_OF_SETTINGS = "numbers", "delay", "silence", "fillers", "profanity"
_OF_LAYOUT = "width", "lines", "speakers", "speed", "gap"
_EXPECTED: dict[type, str] = {
    inspect.BoolType: "true or false",
    inspect.IntType: "a whole number",
    inspect.FloatType: "a number such as 0.5",
    inspect.StrType: f"a text, and a name at most {limits.NAME_CHARACTERS} characters",
}


def gathered(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return a query's or some headers' options. The last of a name holds, but masks add up."""
    options: dict[str, str] = {}
    for name, value in ((name.lower(), value) for name, value in pairs):
        options[name] = f"{options[name]},{value}" if name == "mask" and name in options else value
    return options


def parsed(given: Mapping[str, object]) -> FeedOptions:
    """Raises ValueError, which says what an option should have been."""
    try:
        return msgspec.convert(given, FeedOptions, strict=False)
    except msgspec.ValidationError as error:
        name = str(error).rpartition("$.")[2].rstrip("`")
        kind = inspect.type_info(FeedOptions.__annotations__[name]).types[0]  # type: ignore[attr-defined]
        expected = _EXPECTED.get(type(kind)) or " or ".join(kind.values)
        raise ValueError(f"{name} must be {expected}, not {given[name]!r:.60}") from None


def applied(options: FeedOptions, settings: Settings) -> Settings:
    """Return the settings with each option that is given. Raises ValueError if one is unsound."""

    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(options, name)) is not None}

    changed = given(*_OF_SETTINGS)
    if options.names:
        changed["names"] = options.names == "on"
    if options.mask is not None:
        entries = re.split(r"[,、，\r\n]", options.mask.removeprefix("\ufeff"))
        changed["mask"] = tuple(filter(None, map(str.strip, entries)))
    layout = replace(settings.layout, **given(*_OF_LAYOUT))
    return replace(settings, layout=layout, **changed)


def as_options(settings: Settings) -> dict[str, Any]:
    """Return the options that give these settings. A width or speed of None is the language's."""
    return {
        "names": "on" if settings.names else "off",
        "mask": ", ".join(settings.mask),
        **{name: getattr(settings, name) for name in _OF_SETTINGS},
        **{name: getattr(settings.layout, name) for name in _OF_LAYOUT},
    }


DEFAULTS = as_options(Settings())
