"""The older snapshots, which are kept so that what was learned since can be undone."""

import logging
import shutil
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wordtide import StateError
from wordtide.state import Archive
from wordtide_stream.store.folder import HISTORY, LOCAL_LOG, Retention
from wordtide_stream.store.migrations import read_parts
from wordtide_stream.store.snapshots import Snapshots

_logger = logging.getLogger(__name__)
_DAY = 86_400
_STEPS = 7  # about this many snapshots are kept, evenly spaced over the retention time
_SPARE_SNAPSHOTS = 3  # the history makes way unless the disk has room for these,
_SPARE_BYTES = 2**27  # and for the log to grow by this


class Undone(NamedTuple):
    """A source or page that a rebuild left out, with its first and last positions in the log."""

    name: str
    first: int
    last: int


@dataclass(frozen=True)
class Kept:
    """A snapshot, as its index describes it."""

    path: Path
    time: float
    log: str | None
    era: int
    position: int
    undone: tuple[Undone, ...]

    def leads_to(self, later: "Kept") -> bool:
        """Tell whether the log, less what has been undone, takes this state to the other."""
        return (
            (self.log, self.era) == (later.log, later.era)
            and self.position <= later.position
            and set(self.undone) <= set(later.undone)
            and all(each in self.undone or self.position < each.first for each in later.undone)
        )


class History:
    def __init__(self, state: Path, retention: Retention) -> None:
        self._state = state
        self._folder = state / HISTORY
        self._retention = retention

    def bases(self) -> list[Kept]:
        """Return the snapshots that lead to the newest, from the oldest to that one itself."""
        if not (recent := _described(Snapshots(self._state).paths())):
            return []
        every = _described(self._folder.glob("*.zip")) + recent
        found = (each for each in every if each.leads_to(recent[-1]))
        return sorted(found, key=lambda each: each.position)

    def retire(self, path: Path) -> None:
        """Take in a snapshot that is no longer among the newest, or remove it if it adds little."""
        step, bases = self._retention.days * _DAY / _STEPS, self.bases()
        new = next((each for each in bases if each.path == path), None)
        if step and new and all(new.time - each.time >= step for each in self._held(bases)):
            self._folder.mkdir(exist_ok=True)
            path.replace(self._folder / f"position-{new.position:012}.zip")
        else:
            path.unlink()

    def prune(self) -> list[Kept]:
        """Remove what is too old or takes too much room, and return the bases that are left."""
        bases = self.bases()
        horizon = time.time() - self._retention.days * _DAY
        # One snapshot must precede the horizon, so each is removed only once the next one does.
        held = self._held(each for each, after in pairwise(bases) if after.time > horizon)
        self._keep_only(held)
        # One at a time, since most of the room comes only once the log has been trimmed.
        if held and (shortage := self._shortage(held)):
            _logger.warning("%s, so the oldest snapshot in %s is removed", shortage, self._folder)
            self._keep_only(held[1:])
        return [each for each in bases if each.path.exists()]

    def drop_useless(self) -> None:
        """Remove the snapshots from which the log no longer leads to the newest."""
        self._keep_only(self.bases())

    def _held(self, bases: Iterable[Kept]) -> list[Kept]:
        return [each for each in bases if each.path.parent == self._folder]

    def _keep_only(self, wanted: list[Kept]) -> None:
        for path in set(self._folder.glob("*.zip")) - {each.path for each in wanted}:
            path.unlink()

    def _shortage(self, held: list[Kept]) -> str | None:
        sizes = [each.path.stat().st_size for each in held]
        log = sum(path.stat().st_size for path in self._state.glob(LOCAL_LOG))
        if sum(sizes) + log > self._retention.gigabytes * 1e9:
            return f"the history is over its {self._retention.gigabytes:g} GB (--history-gigabytes)"
        if shutil.disk_usage(self._state).free < _SPARE_SNAPSHOTS * max(sizes) + _SPARE_BYTES:
            return "the disk is nearly full"
        return None


def _described(paths: Iterable[Path]) -> list[Kept]:
    """Describe those of some snapshots whose index can be read."""
    found = []
    for path in paths:
        try:
            with Archive(path) as archive:
                index = read_parts(archive)["index"]()
            written = path.stat().st_mtime
        except (StateError, FileNotFoundError):
            continue
        undone = tuple(Undone(*each) for each in index["undone"])
        found.append(Kept(path, written, index["log"], index["era"], index["position"], undone))
    return found
