"""Delivers what `teach`, `correct` and `sources` were told: to Kafka, or to a state's own log."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordtide_stream.cli import options
from wordtide_stream.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from wordtide_stream.learning.models import Models
    from wordtide_stream.log.records import Record


def send(kafka: KafkaSettings, messages: Iterable[bytes]) -> None:
    from wordtide_stream.kafka.cluster import Cluster
    from wordtide_stream.kafka.outbox import Outbox

    cluster = Cluster(kafka)
    with cluster.reachable(), Outbox(cluster) as outbox:
        for message in messages:
            outbox.send("feedback", message)
        outbox.flush()


def append(state: Path, models: "Models", lessons: Iterable["Record"]) -> None:
    from wordtide_stream.learning.state import follow
    from wordtide_stream.log import records
    from wordtide_stream.log.sqlite import SqliteLog
    from wordtide_stream.store.folder import LOCAL_LOG, is_new

    state.mkdir(parents=True, exist_ok=True)
    with closing(SqliteLog(state / LOCAL_LOG)) as log:
        follow(models, log)
        for lesson in lessons:
            log.append(records.encode(lesson))
    # Name the state that has changed, if it may not be the one that the user meant.
    if (new := is_new(state)) or not options.is_named("state"):
        which = "a new state, which no service has used" if new else "the default state"
        click.echo(
            f"This changed {which}: {state}. To reach a service that has another, give its "
            "--state or --kafka.",
            err=True,
        )
