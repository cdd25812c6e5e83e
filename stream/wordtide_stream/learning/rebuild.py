"""Makes the state that the log would have given without some of its pages."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tqdm import tqdm

from wordtide import DamagedStateError, StateError
from wordtide.state import Archive, State
from wordtide_stream.core.rejection import RejectedError, contained
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.sources import Sources, names
from wordtide_stream.learning.state import StateFolder, follow, read_whole
from wordtide_stream.learning.watch import Watch
from wordtide_stream.log import Log, records
from wordtide_stream.log.records import Document
from wordtide_stream.pages.naming import normal_source
from wordtide_stream.store.history import Kept, Undone
from wordtide_stream.store.migrations import read_parts

_UNLOGGED = "Nothing before a `wordtide learn`, an `--adopt-log` or an upgrade can be replayed"


@dataclass(frozen=True)
class Plan:
    bases: list[Kept]  # those that precede the pages, oldest first
    undone: tuple[Undone, ...]  # what this rebuild and earlier ones leave out
    skipped: set[int]  # the positions of all their pages
    end: int
    pages: int  # how many pages this rebuild leaves out
    too_old: int  # pages of the same sources that it cannot
    perhaps_too_old: int  # old pages of a named host's whole source, since hosts are not counted


@dataclass
class _Found:
    earlier: set[int] = field(default_factory=set)  # the positions that were left out already
    positions: dict[str, list[int]] = field(default_factory=dict)  # of the others, by name
    hosts_sources: set[str] = field(default_factory=set)  # of those that were named by their host


def plan(bases: list[Kept], log: Log, without: Collection[str], *, partly: bool) -> Plan:
    """Find the pages to leave out. Each of `without` is a source or host, or a page's URL or id.

    With `partly`, go on even if a source also has pages that are older than every snapshot.
    """
    start, end = log.bounds()
    earlier = bases[-1].undone
    if not (bases := [each for each in bases if each.position >= start]):
        raise StateError(
            f"the damage is older than what is kept: the log now begins at position {start:,}, "
            "after every snapshot"
        )
    sites = {name: _site(name) for name in sorted(without)}
    found = _search(_entries(log, bases[0].position, end, "Searching"), sites, earlier)
    new = {position for positions in found.positions.values() for position in positions}
    oldest = _sources(bases[0])
    too_old = sum(map(oldest.pages, set(sites.values())))
    if too_old and not (partly and new):
        hint = f" --partly undoes only the {len(new):,} that came since." if new else ""
        raise StateError(
            f"the damage is older than what is kept: {too_old:,} of those pages came before "
            f"{_reach(bases[0])}.{hint} To undo them all, restore an earlier backup or start a new "
            "state, block the source, and send the other pages again."
        )
    if unknown := sites.keys() - found.positions.keys() - {each.name for each in earlier}:
        name = min(unknown)
        hint = "`wordtide sources` lists them" if sites[name] else "a URL has to be one page's own"
        if not (bases[0].position or bases[0].era):
            raise StateError(f"the log has never had a page of {name}. Check the name: {hint}.")
        raise StateError(
            f"the log has no page of {name} since {_reach(bases[0])}. Either the damage is older "
            f"than what is kept, or the name is wrong: {hint}."
        )
    return Plan(
        bases=[each for each in bases if each.position < min(new, default=end)],
        undone=(*earlier, *(Undone(name, at[0], at[-1]) for name, at in found.positions.items())),
        skipped=found.earlier | new,
        end=end,
        pages=len(new),
        too_old=too_old,
        perhaps_too_old=sum(map(oldest.pages, found.hosts_sources.difference(sites.values()))),
    )


def carry_out(plan: Plan, folder: StateFolder, log: Log) -> None:
    """Replace the folder's state. Until the replay has ended, nothing is changed."""
    follow(folder.models, log)
    models, drift = _load_latest(plan.bases)
    models.complete_settings()
    watch = Watch(models, drift)
    entries = _entries(log, models.position, plan.end, "Replaying")
    for page, scores in models.apply_entries(e for e in entries if e[0] not in plan.skipped):
        if isinstance(page, Document) and not isinstance(scores, RejectedError):
            with suppress(RejectedError), contained():
                watch.page(page, scores)
    models.position, models.undone = plan.end, plan.undone
    folder.replace(models, watch.to_parts())


def _search(
    entries: Iterable[tuple[int, bytes]], sites: dict[str, str], earlier: Collection[Undone]
) -> _Found:
    found = _Found()
    for position, encoded in entries:
        try:
            page = records.decode(encoded)
        except RejectedError:
            continue
        if not isinstance(page, Document):
            continue
        if any(first <= position <= last and _is(page, name) for name, first, last in earlier):
            found.earlier.add(position)
            continue
        for name, site in sites.items():
            if _is(page, name):
                found.positions.setdefault(name, []).append(position)
                if page.source and site in names(page):
                    found.hosts_sources.add(page.source)
    return found


def _is(page: Document, name: str) -> bool:
    return name in (page.url, page.id) or _site(name) in names(page)


def _site(name: str) -> str:
    """A URL means one page, and not the site that it is on."""
    return "" if "://" in name else normal_source(name)


def _entries(log: Log, position: int, end: int, task: str) -> Iterator[tuple[int, bytes]]:
    """Read the log between two positions. A terminal shows how far it has come."""
    with tqdm(desc=task, total=end - position, unit="", leave=False, disable=None) as bar:
        while position < end:
            batch = log.read(position)
            yield from (entry for entry in batch.entries if entry[0] <= end)
            bar.update(min(batch.reached, end) - position)
            position = batch.reached


def _load_latest(bases: list[Kept]) -> tuple[Models, dict[str, State]]:
    try:
        with Archive(bases[-1].path) as archive:
            return read_whole(read_parts(archive))
    except DamagedStateError:
        if len(bases) == 1:
            raise
        return _load_latest(bases[:-1])


def _sources(snapshot: Kept) -> Sources:
    with Archive(snapshot.path) as archive:
        part = read_parts(archive).get("sources")
        return Sources(part() if part else None)


def _reach(oldest: Kept) -> str:
    moment = datetime.fromtimestamp(oldest.time, UTC)
    said = f"{moment:%Y-%m-%d %H:%M} UTC (position {oldest.position:,}), where the history begins"
    return f"{said}. {_UNLOGGED}" if oldest.era else said
