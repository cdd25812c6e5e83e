"""Reads whatever a recogniser sends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

from wordtide.captions._fields import first, holds_speech
from wordtide.captions._lines import LINE_FORMATS
from wordtide.captions._recognisers import SHAPES
from wordtide.captions._shape import MISPLACED, PASSED_OVER, Memory
from wordtide.captions._values import MessageError
from wordtide.live import Result
from wordtide.punctuation import Word

_LONGEST_LANG = 35  # characters
# These are what a field of the wrong type, size or depth may raise while a message is read.
_FAULTS = (ArithmeticError, AttributeError, IndexError, RecursionError, TypeError, ValueError)

RECOGNISERS = tuple(dict.fromkeys(row[0] for row in (*SHAPES, *LINE_FORMATS) if row[0]))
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
        return self._memory.lang

    def read(self, message: object) -> list[Result]:
        """Read parsed JSON, or a string of lines such as CTM's. A list is several messages.

        Raises MessageError, and then remembers nothing of the message.
        """
        memory = replace(self._memory, notes=dict(self._memory.notes))
        results: list[Result] = []
        for each in message if isinstance(message, list) else [message]:
            results += _lines(each) if isinstance(each, str) else _fields(each, memory)
        self._memory = memory
        return results

    def to_state(self) -> dict[str, Any]:
        """Return what the reader remembers, as plain JSON. It does not grow as a feed goes on."""
        memory = self._memory
        held = [list(word) for word in memory.held]
        return {"lang": memory.lang, "notes": dict(memory.notes), "held": held}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Make a reader that goes on as the one that gave `state` would."""
        reader = cls()
        held = [Word(*word) for word in state.get("held", [])]
        reader._memory = Memory(state.get("lang"), dict(state.get("notes", {})), held)
        return reader


def _fields(message: object, memory: Memory) -> list[Result]:
    if not isinstance(message, dict):
        raise _unknown(f"the message {message!r:.60}")
    if not (shape := next((shape for shape in SHAPES if shape.fits(message)), None)):
        error = first(message, "error.message|error|err_msg|description|reason")
        says = f", which says {error!r:.200}," if error else ""
        raise _unknown(f"a message with the fields {list(message)!r:.200}{says}")
    with _refusing(shape.name if shape.sure else ""):
        results = list(shape.read(shape, message, memory))
        if not any(each.words or each is PASSED_OVER for each in results) and holds_speech(message):
            raise ValueError(MISPLACED)
    if isinstance(lang := first(message, shape.lang), str):
        memory.lang = lang.strip("<|>")[:_LONGEST_LANG] or memory.lang  # sherpa-onnx says <|en|>
    return [each._replace(id=message.get("id")) for each in results if each is not PASSED_OVER]


def _lines(text: str) -> list[Result]:
    rows = [row for row in map(str.split, text.splitlines()) if row and row[0][:2] != ";;"]
    lines = [" ".join(row) for row in rows]
    for name, pattern, read in LINE_FORMATS:
        if not lines or pattern.fullmatch(lines[0]):
            if stray := next((line for line in lines if not pattern.fullmatch(line)), None):
                raise MessageError(f"the line {stray!r:.80} is not {name}, as those before it are")
            with _refusing(""):
                return list(read(rows))
    raise _unknown(f"the line {lines[0]!r:.80}")


@contextmanager
def _refusing(recogniser: str) -> Iterator[None]:
    """Turn whatever a faulty message causes into a refusal, which names a recogniser if given."""
    subject = f"this message of {recogniser}'s" if recogniser else "this message"
    try:
        yield
    except KeyError as error:
        raise MessageError(f"{subject} lacks {error}") from None
    except _FAULTS as error:
        raise MessageError(f"{subject} is faulty: {error!s:.200}") from None


def _unknown(what: str) -> MessageError:
    return MessageError(
        f'{what} is of no known shape: send {{"text": "...", "final": true}}, or a message that '
        "docs/recognisers.md lists"
    )
