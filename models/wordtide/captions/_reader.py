"""Reads whatever a recogniser sends."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Self

from wordtide.captions._adapters import ADAPTERS, Memory, ctm, whisper_streaming
from wordtide.captions._values import MessageError
from wordtide.live import Result
from wordtide.punctuation import Word

_NUMBER = r"-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_LINE_FORMATS = (
    ("CTM", re.compile(rf"\S+ \S+ {_NUMBER} {_NUMBER} \S+(?: \S+){{0,3}}"), ctm),
    ("whisper_streaming", re.compile(r"\d+ \d+ .+"), whisper_streaming),
)

RECOGNISERS = tuple(dict.fromkeys(row[0] for row in (*ADAPTERS, *_LINE_FORMATS) if row[0]))
"""The names of the formats that `Reader` knows."""


class Reader:
    """Turns one feed's messages into results. Each message is told by its shape.

    >>> reader = Reader()
    >>> (result,) = reader.read({"text": "HELLO THERE", "segment": 0, "is_final": False})
    >>> [word.word for word in result.words], result.final
    (['HELLO', 'THERE'], False)
    >>> reader.read("talk A 0.25 0.5 hello 0.9")[0].words
    [Word(word='hello', start=0.25, end=0.75, speaker=None, confidence=0.9)]
    >>> reader.read({"type": "KeepAlive"})
    []
    """

    def __init__(self) -> None:
        self._memory = Memory()

    @property
    def lang(self) -> str | None:
        """The language as the recogniser last named it, if it does."""
        return self._memory.lang if isinstance(self._memory.lang, str) else None

    def to_state(self) -> dict[str, Any]:
        """Return what the reader remembers, as plain JSON. It does not grow as a feed goes on."""
        memory = self._memory
        held = [list(word) for word in memory.held]
        return {"lang": self.lang, "notes": dict(memory.notes), "held": held}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Make a reader that goes on as the one that gave `state` would."""
        reader = cls()
        held = [Word(*word) for word in state.get("held", [])]
        reader._memory = Memory(state.get("lang"), dict(state.get("notes", {})), held)
        return reader

    def read(self, message: object) -> list[Result]:
        """Read parsed JSON, or a string of lines such as CTM's. A list is several messages.

        Raises MessageError, and then remembers nothing of the message.
        """
        memory = replace(self._memory, notes=dict(self._memory.notes))
        results: list[Result] = []
        for each in message if isinstance(message, list) else [message]:
            name, read = _lines(each) if isinstance(each, str) else _fields(each, memory)
            try:
                id = each.get("id") if isinstance(each, dict) else None
                results += (result._replace(id=id) for result in read())
            except KeyError as error:
                raise MessageError(f"this message of {name}'s lacks {error}") from None
            except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError) as error:
                raise MessageError(f"this message of {name}'s is faulty: {error!s:.200}") from None
        self._memory = memory
        return results


def _fields(message: object, memory: Memory) -> tuple[str, Callable[[], Iterator[Result]]]:
    if not isinstance(message, dict):
        raise _unknown(f"the message {message!r:.60}")
    for name, fits, read in ADAPTERS:
        if fits(message):
            return name, partial(read, message, memory)
    raise _unknown(f"a message with the fields {list(message)!r:.200}")


def _lines(text: str) -> tuple[str, Callable[[], Iterator[Result]]]:
    rows = [row for row in map(str.split, text.splitlines()) if row and row[0][:2] != ";;"]
    lines = [" ".join(row) for row in rows]
    for name, pattern, read in _LINE_FORMATS:
        if not lines or pattern.fullmatch(lines[0]):
            if stray := next((line for line in lines if not pattern.fullmatch(line)), None):
                raise MessageError(f"the line {stray!r:.80} is not {name}, as those before it are")
            return name, partial(read, rows)
    raise _unknown(f"the line {lines[0]!r:.80}")


def _unknown(what: str) -> MessageError:
    return MessageError(
        f'{what} is of no known shape: send {{"text": "...", "final": true}}, or what one of '
        f"these gives: {', '.join(name for name in RECOGNISERS if name != 'wordtide')}"
    )
