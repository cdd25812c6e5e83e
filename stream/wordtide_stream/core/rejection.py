"""Why a message was not used. The reasons are a closed set, so they can label metrics."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TypeVar

from wordtide import WordtideError

_Message = TypeVar("_Message")
_Result = TypeVar("_Result")


class Reason(StrEnum):
    MALFORMED = "malformed"  # not JSON, or a field is missing or wrong
    TOO_LARGE = "too_large"  # past a limit of size or nesting
    OVER_LIMIT = "over_limit"  # past a limit on languages, topics, feeds or taught words
    NO_MODEL = "no_model"  # a request for a language that has not been learned
    INTERNAL = "internal"  # a fault of ours, which must not stop the stream either

    # Pages that are sound but have nothing to teach.
    ERROR_PAGE = "error_page"
    NO_TEXT = "no_text"
    OTHER_LANGUAGE = "other_language"
    DUPLICATE = "duplicate"
    BLOCKED = "blocked"
    OVER_SHARE = "over_share"


class RejectedError(WordtideError):
    """A message cannot be used as it is. It is handed back with the reason."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


class SkippedError(RejectedError):
    """A page has nothing to teach. There is nothing to mend, so it is only counted."""


class UnavailableError(WordtideError):
    """The disk is full or the broker is away. Trying again later may work."""


@contextmanager
def contained() -> Iterator[None]:
    """Turn an unexpected exception into a rejection of the one message that caused it."""
    try:
        yield
    except (WordtideError, MemoryError):
        raise
    except Exception as error:
        raise _fault(error) from error


def attempt(use: Callable[[_Message], _Result], message: _Message) -> _Result | RejectedError:
    """Return what a function makes of a message, or why it could not. Faults are `contained`."""
    try:
        return use(message)
    except RejectedError as error:
        return error
    except (WordtideError, MemoryError):
        raise
    except Exception as error:
        return _fault(error)


def _fault(error: Exception) -> RejectedError:
    logging.getLogger(__name__).exception("a message brought out a fault in wordtide")
    return RejectedError(Reason.INTERNAL, f"a fault in wordtide: {error!r:.300}")
