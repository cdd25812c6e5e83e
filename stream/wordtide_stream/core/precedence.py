"""Gives requests priority over learning and ingest. Its state is global, as the GIL is."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_SENDING_SECONDS = 0.001  # bulk work also waits this long after an answer, while it is sent
_NAP_SECONDS = 0.001
_LONGEST_WAIT_SECONDS = 0.1
_WAIT_FOR_WORK = 4  # seconds that it may wait for each second that it has worked

_answers: set[object] = set()
_sent_by = 0.0


@contextmanager
def answering() -> Iterator[None]:
    """Have bulk work stand aside while a block runs."""
    global _sent_by
    _answers.add(token := object())
    try:
        yield
    finally:
        _sent_by = time.monotonic() + _SENDING_SECONDS
        _answers.remove(token)


class BulkWork:
    """A job that pauses for requests, but runs for at least a fifth of the time."""

    def __init__(self) -> None:
        self._earned = 0.0
        self._resumed_at = time.monotonic()

    def give_way(self) -> None:
        """Wait while requests are being answered. Call it between steps, with no lock held."""
        now = time.monotonic()
        earned = self._earned + _WAIT_FOR_WORK * (now - self._resumed_at)
        deadline = now + min(earned, _LONGEST_WAIT_SECONDS)
        while (_answers or now < _sent_by) and now < deadline:
            time.sleep(_NAP_SECONDS)
            now = time.monotonic()
        self._earned, self._resumed_at = deadline - now, now
