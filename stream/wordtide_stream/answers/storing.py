"""Turns an open caption feed into a change that can be stored, and back."""

import logging
from typing import Protocol

import msgspec
from msgspec import Raw

from wordtide_stream.answers.feed import OpenFeed, Shelf
from wordtide_stream.answers.options import DEFAULTS, as_options
from wordtide_stream.answers.outlet import Aired
from wordtide_stream.answers.recorder import Stored
from wordtide_stream.store import changes
from wordtide_stream.store.changes import FeedChange, FeedSummary, WholeState

_logger = logging.getLogger(__name__)
_GRACE_SECONDS = 5.0  # in which the writer of a loaded feed may come back to finish its sentence


class Keeper(Protocol):
    """Where a table of feeds stores them: the recorder, or a Kafka transaction in front of it."""

    def save(self, change: FeedChange, /) -> None: ...
    def load(self, feed: str, /) -> Stored: ...
    def is_current(self, feed: str, programme: int, revision: int, /) -> bool: ...


def save(feed: OpenFeed, keeper: Keeper, now: float) -> None:
    """Store a feed if it has changed."""
    outlet = feed.outlet
    assert outlet
    id, aired = max(outlet.saved.id + 1, round(now * 1000)), outlet.aired
    idle, outlet.idle = outlet.idle, False
    if idle or not aired.heard:  # a feed that was deleted stays so until its next message
        return
    aired.programme = aired.programme or id
    state = changes.pack(feed.to_state() | {"aired": aired})
    if state == outlet.saved.state:
        return
    patch, saved = outlet.saved.patch_to(id, state)
    options = as_options(feed.settings)
    summary = FeedSummary(
        heard=aired.heard,
        lang=feed.session.lang,
        glossary=feed.glossary,
        latest=aired.latest.strip(),
        origin=feed.session.backlog.clock.origin,
        waiting=feed.due is not None,
        partition=aired.partition,
        spoken=aired.spoken,
        prepared=aired.prepared,
        options={name: value for name, value in options.items() if value != DEFAULTS[name]},
    )
    change = FeedChange(outlet.name, aired.programme, patch, summary, changes.VERSION)
    if outlet.event:
        change.event = Raw(outlet.event)
    keeper.save(change)
    outlet.saved, outlet.event = saved, b""


def load(feed: OpenFeed, keeper: Keeper, models: Shelf, now: float) -> None:
    """Have a new feed go on from what is stored under its name. Its next change stands alone."""
    outlet = feed.outlet
    assert outlet
    revision, state, answered = keeper.load(outlet.name)
    if state:
        try:
            whole = changes.unpack(state)
            aired = msgspec.convert(whole["aired"], Aired)
            feed.restore(whole, models)
            outlet.aired = aired
            if aired.partition is None and aired.asked != answered:
                outlet.unanswered = aired.asked
            feed.lag = now + _GRACE_SECONDS - feed.session.changed
        except (KeyError, TypeError, ValueError) as error:  # or the feed could never be used again
            _logger.error("the feed %r begins anew, as its state is faulty: %r", outlet.name, error)
    outlet.saved = WholeState(revision, b"")


def is_current(feed: OpenFeed, keeper: Keeper) -> bool:
    """Tell whether a feed is the one that is stored under its name."""
    outlet = feed.outlet
    assert outlet
    programme = outlet.aired.programme
    return bool(programme) and keeper.is_current(outlet.name, programme, outlet.saved.id)
