"""A process's one status, and the problems behind it. docs/operations.md lists them for users."""

import math
import time
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple


class Status(StrEnum):
    OK = "ok"
    DEGRADED = "degraded"  # something needs an operator, but it should keep its traffic
    COMPILING = "compiling"  # it is not ready yet, and is compiling its kernels
    UNREADY = "unready"


class Cause(StrEnum):
    """A closed set, so that it can label a metric."""

    STARTING = "starting"
    COMPILING = "compiling"
    FAILING = "failing"
    STALLED = "stalled"
    KAFKA_UNREACHABLE = "kafka_unreachable"
    TOPIC_OFFLINE = "topic_offline"
    COPIES_MISSING = "copies_missing"
    MESSAGES_EXPIRED = "messages_expired"
    BACKLOG_FULL = "backlog_full"
    WRITES_FAILING = "writes_failing"
    SNAPSHOTS_FAILING = "snapshots_failing"
    DISK_FULL = "disk_full"


_ONLY_COMPILING = {Cause.STARTING, Cause.COMPILING}


class Problem(NamedTuple):
    part: str
    cause: Cause
    detail: str
    blocking: bool  # whether it makes the process unready
    since: float
    until: float


class Problems:
    """What is wrong with one part of the service. Any thread may use it."""

    def __init__(self, part: str) -> None:
        self._part = part
        self._noted: dict[Cause, Problem] = {}

    def note(
        self, cause: Cause, detail: str | None, *, blocking: bool = False, seconds: float = math.inf
    ) -> None:
        """Record a problem until it is cleared or `seconds` pass. An empty `detail` clears it."""
        if not detail:
            self.clear(cause)
            return
        now, before = time.monotonic(), self._noted.get(cause)
        since = before.since if before and now < before.until else now
        self._noted[cause] = Problem(self._part, cause, detail, blocking, since, now + seconds)

    def clear(self, *causes: Cause) -> None:
        for cause in causes:
            self._noted.pop(cause, None)

    def current(self) -> list[Problem]:
        now = time.monotonic()
        return [problem for problem in self._noted.copy().values() if now < problem.until]


def summarize(problems: Iterable[Problem]) -> dict[str, Any]:
    """Return the status and its reasons as JSON values, the gravest and oldest reason first."""
    ranked = sorted(problems, key=lambda problem: (not problem.blocking, problem.since))
    waiting_for = list(dict.fromkeys(problem.part for problem in ranked if problem.blocking))
    status = Status.UNREADY if waiting_for else Status.DEGRADED if ranked else Status.OK
    if {problem.cause for problem in ranked if problem.blocking} == _ONLY_COMPILING:
        status = Status.COMPILING
    return {
        "status": status,
        "ready": not waiting_for,
        "waiting_for": waiting_for,
        "reasons": [
            {
                "reason": problem.cause,
                "part": problem.part,
                "detail": problem.detail,
                "seconds": round(time.monotonic() - problem.since, 1),
            }
            for problem in ranked
        ],
    }
