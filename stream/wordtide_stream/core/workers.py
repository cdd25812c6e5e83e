"""The service's threads: each does one job, and tries again for as long as that may help."""

import logging
import threading
import time
from abc import ABC, abstractmethod

import wordtide
from wordtide import WordtideError
from wordtide_stream.core.health import Cause, Problems
from wordtide_stream.core.rejection import UnavailableError

_logger = logging.getLogger(__name__)
_RETRY_SECONDS = 1.0
_SILENT_SECONDS = 90.0  # longer than any one page may take
_STALL_SECONDS = 300.0


class Worker(threading.Thread, ABC):
    """A loop that runs until the service stops, and stops the service if it cannot go on."""

    def __init__(self, name: str, stopping: threading.Event) -> None:
        super().__init__(name=name, daemon=True)
        self.problems = Problems(name)
        self.problems.note(Cause.STARTING, "it is starting", blocking=True)
        self.vital = False
        """Whether the process is unready while this fails, and not just degraded."""
        self.failure: Exception | None = None
        self._ready = False
        self._stopping = stopping
        self._last_beat = time.monotonic()

    @property
    def ready(self) -> bool:
        """Set this on proof that the job is getting done. Having connected is no proof."""
        return self._ready

    @ready.setter
    def ready(self, ready: bool) -> None:
        self._ready = ready
        if ready:
            self.problems.clear(Cause.STARTING, Cause.COMPILING, Cause.FAILING)

    @property
    def failing(self) -> bool:
        """Whether it has failed since it was last ready."""
        return any(problem.cause is Cause.FAILING for problem in self.problems.current())

    @abstractmethod
    def work(self) -> None:
        """Connect, then loop while `going()`. After an UnavailableError it is called afresh."""

    def going(self, pause: float = 0) -> bool:
        """Record a heartbeat, wait for `pause` seconds, and return False if it should stop."""
        self._last_beat = time.monotonic()
        return not self._stopping.wait(pause)

    def run(self) -> None:
        pause, reported = 0.0, ""
        while self.going(pause):
            try:
                self.work()
            except UnavailableError as error:
                if self.ready or str(error) != reported:
                    _logger.warning("%s: %s; trying again", self.name, error)
                pause, reported = _RETRY_SECONDS, str(error)
                self._fail(error)
            except Exception as error:
                self.failure = error
                self._fail(error)
                self._stopping.set()

    def check(self) -> None:
        """Raise whatever has ended this worker, or an error if it hangs."""
        if self.failure:
            raise self.failure
        if wordtide.is_compiling():  # a worker that waits for the compiler is not stuck
            self._last_beat = time.monotonic()
        silence = time.monotonic() - self._last_beat
        if silence > _STALL_SECONDS:
            raise WordtideError(f"{self.name} has been stuck for {_STALL_SECONDS:.0f} s")
        if silence > _SILENT_SECONDS:
            stuck = f"it has been stuck for over {_SILENT_SECONDS:.0f} s"
            self.problems.note(Cause.STALLED, stuck, blocking=self.vital, seconds=_RETRY_SECONDS)

    def _fail(self, error: Exception) -> None:
        self.ready = False
        self.problems.note(Cause.FAILING, str(error) or repr(error), blocking=self.vital)
        self.problems.clear(Cause.STARTING)
