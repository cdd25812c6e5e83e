"""Finds the fields of a recogniser's message by their paths, and checks their values."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeAlias

Message: TypeAlias = dict[str, Any]
Test: TypeAlias = Callable[[Message], bool]

_LONGEST_LABEL = 200
_LATEST = 1e10  # seconds, which leaves room for a Unix time
_CONFIDENCES = ("confidence", "Confidence", "conf", "probability", "score", "p")
_SPEECH = re.compile(r"(?i)(display_?)?(text|transcript|words?|content|lexical|partial|delta)?")
_RANKED = {"alternatives", "Alternatives", "nBest", "NBest"}  # only the first of these counts


def each(value: Any, path: str) -> list[Any]:
    """Return the values at a path, leaving out nulls. Of `a|b`, the first that has any is taken.

    A `*` stands for every item, and a lone `.` for the value itself. SDKs spell a field in several
    ways, so `start_time` also finds `startTime` and `StartTime`.

    >>> each({"nBest": [{"words": ["hi", "there"]}]}, "words.*|n_best.0.words.*")
    ['hi', 'there']
    """
    for route in _routes(path):
        found = [value]
        for names in route:
            found = [x for parent in found for x in _children(parent, names) if x is not None]
            if not found:
                break
        else:
            return found
    return []


def first(value: Any, path: str, default: Any = None) -> Any:
    """Return the first value at a path."""
    return next(iter(each(value, path)), default)


def has(*paths: str, **patterns: str) -> Test:
    """Make a test that a message has all the paths, and that the named fields match patterns."""

    # Most messages fail most tests at a glance, by lacking the field with which a path starts.
    routes = _routes(paths[0]) if paths else ()
    starts = {name for route in routes for name in route[0]} or patterns.keys()

    def test(message: Message) -> bool:
        if starts and isinstance(message, dict) and starts.isdisjoint(message):
            return False
        return all(each(message, path) for path in paths) and all(
            isinstance(value := message.get(name), str) and re.fullmatch(pattern, value)
            for name, pattern in patterns.items()
        )

    return test


def holds_speech(value: Any, name: str = "?") -> bool:
    """Tell whether there are words anywhere in a value, in a field that is named as speech is."""
    if isinstance(value, dict):
        return any(holds_speech(item, str(key)) for key, item in value.items() if key != "tokens")
    if isinstance(value, list):
        return any(holds_speech(item, name) for item in (value[:1] if name in _RANKED else value))
    return isinstance(value, str) and bool(_SPEECH.fullmatch(name) and re.search(r"\w", value))


def seconds(time: Any, unit: float = 1) -> float | None:
    """Read a time. Some recognisers send a string, and Google "1.5s" or {seconds, nanos}."""
    if time is None:
        return None
    if isinstance(time, dict) and time.keys() <= {"seconds", "nanos"}:
        time = float(time.get("seconds", 0)) + float(time.get("nanos", 0)) / 1e9
    try:
        value = float(time.removesuffix("s") if isinstance(time, str) else time) * unit
    except (OverflowError, TypeError, ValueError):
        value = _LATEST
    if not -1 < value < _LATEST:  # an aligner may place the first word just before the start
        raise ValueError(f"{time!r:.40} is not a time in a recording")
    return max(value, 0.0)


def probability(value: Any) -> float | None:
    """Read a number from 0 to 1, which may come as a string. Return None for anything else."""
    try:
        number = float(value)
    except (OverflowError, TypeError, ValueError):
        return None
    return number if 0 <= number <= 1 and not isinstance(value, bool) else None


def confidence_of(item: Any) -> float | None:
    """Return the confidence of a word or a piece, under whichever name its recogniser uses."""
    return next((probability(item[name]) for name in _CONFIDENCES if name in item), None)


def flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{value!r:.40} is neither true nor false")
    return value


def label(value: Any) -> str | int | None:
    if isinstance(value, float) and value.is_integer():  # some exporters have no integers
        value = int(value)
    if not isinstance(value, str | int | None) or len(str(value)) > _LONGEST_LABEL:
        raise ValueError(f"{value!r:.40} is not a speaker's label")
    return value


@cache
def _routes(path: str) -> list[list[tuple[str, ...]]]:
    def spellings(name: str) -> tuple[str, ...]:
        camel = re.sub("_(.)", lambda found: found[1].upper(), name)
        return tuple(dict.fromkeys([name, camel, camel[0].upper() + camel[1:]]))

    routes = filter(None, path.split("|"))
    return [[spellings(name) for name in route.split(".") if name] for route in routes]


def _children(parent: Any, names: tuple[str, ...]) -> Iterable[Any]:
    name = names[0]
    if isinstance(parent, dict):
        return parent.values() if name == "*" else map(parent.get, names)
    if not isinstance(parent, list) or not (name == "*" or name.isdigit()):
        return ()
    return parent if name == "*" else parent[int(name) : int(name) + 1]
