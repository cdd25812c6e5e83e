"""What a caption feed has shown, and what it still owes to its writer and to the archive."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import msgspec

from wordtide.captions import Result, Update
from wordtide_stream.core.feed_messages import FeedCue, FeedMending, FeedResult, FeedTurn, FeedWord
from wordtide_stream.store.changes import WholeState

_LATEST_CHARACTERS = 120


@dataclass
class Aired:
    """The part of an outlet that is stored with its feed."""

    programme: int = 0
    shown: Update = field(default_factory=Update)
    """The provisional text that is on screen."""
    latest: str = ""
    """The end of the transcript."""
    owed: Update = field(default_factory=Update)
    """What a silence has committed, until the writer is given it."""
    given: Update = field(default_factory=Update)
    """What the writer was given last."""
    asked: str = ""
    """The digest of the last message whose answer had anything new."""
    heard: float = 0.0
    """When the latest message was sent, to within a minute."""
    spoken: float | None = None
    """When the latest message with a new word was sent."""
    prepared: bool = False
    """Whether an operator has set options since that word. They then wait for the next one."""
    partition: int | None = None


@dataclass
class Outlet:
    """Use it while holding its feed."""

    name: str
    wake: Callable[[str], object] | None = None
    """Tells the latest writer that something is owed, if its transport can send unasked."""
    aired: Aired = field(default_factory=Aired)
    saved: WholeState = field(default=WholeState(0, b""))
    event: bytes = b""
    """What the readers will be sent once the feed is saved."""
    idle: bool = False
    """Whether the message in hand has only repeated a partial, so that nothing need be stored."""
    unanswered: str | None = None
    """The digest of the last message before a restart, if its answer may not have been sent."""
    _partial: object = None

    def note(self, results: Sequence[Result], options: object) -> None:
        """Take note of a message. Recognisers repeat a partial until they hear more."""
        said = [each._replace(id=None) for each in results], options
        self.idle = said == self._partial
        self._partial = said if results and not any(each.final for each in results) else None

    def publish(self, update: Update) -> None:
        if update != self.aired.shown:
            self.aired.shown = Update(provisional=update.provisional, turns=update.turns)
            self.aired.latest = (self.aired.latest + update.committed)[-_LATEST_CHARACTERS:]
            self.event = msgspec.json.encode(as_result(update))

    def publish_unasked(self, update: Update) -> None:
        """Publish what no message asked for, and keep it for the writer."""
        self.publish(update)
        self.aired.owed += update
        if self.wake:
            self.wake(self.name)

    def give(self, update: Update) -> FeedResult:
        """Return the writer's result, which begins with all that is owed."""
        self.aired.given, self.aired.owed = self.aired.owed + update, Update()
        return as_result(self.aired.given)

    def take_back(self) -> None:
        """Owe the last result again, since it could not be sent."""
        aired = self.aired
        if aired.given.committed or aired.given.cues:
            aired.owed, aired.given = aired.given + aired.owed, Update()


def as_result(update: Update) -> FeedResult:
    cues = [FeedCue(cue.start, cue.end, cue.lines, cue.speaker) for cue in update.cues]
    words = [FeedWord(*word) for word in update.words]
    turns = [FeedTurn(*turn) for turn in update.turns]
    mended = [FeedMending(each.heard, each.name) for each in update.mendings]
    return FeedResult(update.committed, update.provisional, cues, words, turns=turns, mended=mended)
