"""Prepares pages in a child process.

The HTML parsers and MeCab are native code that holds the GIL. Kept apart, they cannot hold up
captions, and a page that crashes or hangs them costs only that page.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeAlias

from wordtide import WordtideError
from wordtide_stream.log.records import Record
from wordtide_stream.rejection import Reason, RejectedError, attempt

Outcome: TypeAlias = Record | RejectedError
Preparer: TypeAlias = Callable[[Sequence[bytes]], list[Outcome]]
"""Gives each of some messages its record, or the reason that it has none."""


class Isolated:
    """A `Preparer` for any thread. The child starts on first use, and again if it is lost."""

    def __init__(self, prepare: Callable[[bytes], Record], seconds: float = 60) -> None:
        self._prepare = prepare
        self._seconds = seconds
        self._lock = threading.Lock()
        self._child: tuple[BaseProcess, Connection] | None = None

    def __call__(self, messages: Sequence[bytes]) -> list[Outcome]:
        with self._lock:
            return self._ask(messages) or [self._ask_alone(message) for message in messages]

    def _ask_alone(self, message: bytes) -> Outcome:
        if outcomes := self._ask([message]):
            return outcomes[0]
        problem = (
            f"reading the page crashed, or took over {self._seconds:g} s: send its text instead"
        )
        return RejectedError(Reason.INTERNAL, problem)

    def _ask(self, messages: Sequence[bytes]) -> list[Outcome] | None:
        process, pipe = self._child = self._child or self._start()
        with suppress(EOFError, OSError):
            pipe.send(messages)
            if pipe.poll(self._seconds):
                outcomes: list[Outcome] = pipe.recv()
                return outcomes
        process.kill()
        process.join()
        pipe.close()
        self._child = None
        return None

    def _start(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._prepare), daemon=True)
        with theirs:
            process.start()
        try:
            ours.recv()
        except EOFError:  # which is no page's fault, so none is rejected for it
            raise WordtideError("the process that reads pages did not start") from None
        return process, ours


def prepare_each(prepare: Callable[[bytes], Record], messages: Sequence[bytes]) -> list[Outcome]:
    return [attempt(prepare, message) for message in messages]


def _serve(pipe: Connection, prepare: Callable[[bytes], Record]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    with suppress(EOFError, OSError):  # the parent has gone
        pipe.send("ready")
        while True:
            pipe.send(prepare_each(prepare, pipe.recv()))
