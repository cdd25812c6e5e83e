"""Lets one thread learn while others ask."""

import threading


class Turns:
    """A fair lock: a thread that releases it cannot take it again ahead of one that is waiting."""

    def __init__(self) -> None:
        self._queue, self._held = threading.Lock(), threading.Lock()

    def __enter__(self) -> None:
        with self._queue:
            self._held.acquire()

    def __exit__(self, *_: object) -> None:
        self._held.release()
