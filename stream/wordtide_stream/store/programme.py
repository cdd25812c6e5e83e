"""What is known of a stored programme, and how far its live playlist has got."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from wordtide.captions import Cue
from wordtide_stream.core import limits
from wordtide_stream.store.changes import FeedChange, FeedSummary

SEGMENT_SECONDS = 2
"""The length of a segment of a live playlist."""

_USUAL_DELAY = 4.0  # seconds after its start, by which most live cues have been given out
_RELAY_SECONDS = 1.0  # in which a change reaches the other replicas


class CueSpan(NamedTuple):
    """The feed's times between which segments have some of an event's cues, if it has any."""

    start: float | None = None
    until: float | None = None
    late: float | None = None
    """The end of the first segment that no player had read yet. Each cue is repeated up to it."""


class Programme(Struct):
    """A feed's run of messages, up to a silence of an hour. Its ids are those of its changes."""

    feed: str
    id: int
    revision: int
    summary: FeedSummary
    settled: float = 0.0
    """How far its `horizon` had got at the latest change."""
    began: float | None = None
    """When the feed's time was zero, as it seemed at the first cue."""
    paced: float | None = None
    """When the first cue was given out, less its start. A recording may come faster than that."""
    cued: float = 0.0
    """When the last cue ends."""

    def horizon(self, now: float) -> float:
        """Return the feed's time up to which a live playlist has segments. It never goes back."""
        origin = self.summary.origin
        return self.settled if origin is None else max(self.settled, now - origin - _USUAL_DELAY)

    def is_over(self, now: float) -> bool:
        return now > self.summary.heard + limits.PROGRAMME_IDLE_SECONDS

    def idle_seconds(self, now: float) -> float | None:
        """Return the time since the last new word arrived, or None if none has."""
        summary = self.summary
        # Programmes that an earlier release stored have only the time of their last message.
        spoken = summary.spoken or (summary.heard if summary.latest else None)
        return spoken and round(max(now - spoken, 0), 1)

    def follow(self, change: FeedChange, cues: Sequence[Cue]) -> CueSpan:
        """Take the next change, whose event has these cues."""
        now = change.id / 1000
        read, self.settled = self.horizon(now + _RELAY_SECONDS), self.horizon(now)
        self.revision, self.summary = change.id, change.summary
        if not cues:
            return CueSpan()
        self.began, self.paced = (
            self.began or self.summary.origin,
            self.paced or now - cues[0].start,
        )
        self.cued = cues[-1].end  # cues come in order, so all before this is complete
        self.settled = max(self.settled, self.cued if self.summary.waiting else _next(self.cued))
        late = _next(read) if read >= SEGMENT_SECONDS else 0
        return CueSpan(cues[0].start, max(self.cued, late), late)


def _next(time: float) -> float:
    """Return the start of the first segment after a time."""
    return (time // SEGMENT_SECONDS + 1) * SEGMENT_SECONDS
