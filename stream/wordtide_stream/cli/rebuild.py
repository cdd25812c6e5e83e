"""`wordtide rebuild`: replays the log without some pages."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordtide_stream.cli import options
from wordtide_stream.cli.kafka_options import kafka_options
from wordtide_stream.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from wordtide_stream.log import Log


@click.command("rebuild")
@click.option(
    "--without",
    metavar="SOURCE",
    multiple=True,
    required=True,
    help="A source or host, or one page's URL or id. Repeatable.",
)
@click.option("--partly", is_flag=True, help="If some of the pages are too old, undo the others.")
@click.option("--dry-run", is_flag=True, help="Only count the pages. The service may be running.")
@options.state_option
@kafka_options
def command(
    without: tuple[str, ...], partly: bool, dry_run: bool, state: Path, kafka: KafkaSettings | None
) -> None:
    """Undo what a source or a page has taught.

    It replays the log without those pages, from a snapshot that precedes them. Stop the service
    that runs on the state first. What `wordtide learn` has read is in no log, and cannot be undone.

    \b
    Examples:
      wordtide rebuild --without spam.example
      wordtide rebuild --without https://news.example/story --kafka 127.0.0.1:9092
    """
    from wordtide_stream.learning import rebuild
    from wordtide_stream.learning.state import open_for_writing
    from wordtide_stream.store.folder import Retention
    from wordtide_stream.store.history import History

    if "" in (names := {name.strip() for name in without}):
        raise click.BadParameter("the name is empty", param_hint="--without")
    history = History(state, Retention())
    if not history.bases():
        raise click.ClickException(f"{state} holds no snapshot to rebuild from: check --state")
    with ExitStack() as stack:
        folder = None if dry_run else stack.enter_context(open_for_writing(state, {}, blank=False))
        bases = history.bases()
        log = stack.enter_context(_followed(bases[-1].log, state, kafka))
        plan = rebuild.plan(bases, log, names, partly=partly)
        if not plan.pages:
            click.echo("Those pages have been left out already.")
            return
        if folder:
            rebuild.carry_out(plan, folder, log)
    click.echo(
        f"{'Would rebuild' if dry_run else 'Rebuilt'} without {plan.pages:,} "
        f"page{'s' * (plan.pages != 1)}, replaying the log from position "
        f"{plan.bases[-1].position:,} to {plan.end:,}."
    )
    if plan.too_old:
        click.echo(f"Older than what is kept, and so not undone: {plan.too_old:,} more.")
    if plan.perhaps_too_old:
        click.echo(
            f"The host's source has {plan.perhaps_too_old:,} more that are older than what is "
            "kept. Any of those that came from this host are not undone."
        )


@contextmanager
def _followed(identity: str | None, state: Path, kafka: KafkaSettings | None) -> "Iterator[Log]":
    """Open the log that a state follows."""
    from wordtide_stream.kafka.cluster import Cluster
    from wordtide_stream.kafka.log import KafkaLog
    from wordtide_stream.kafka.outbox import SharedProducer
    from wordtide_stream.log.sqlite import SqliteLog
    from wordtide_stream.store.folder import LOCAL_LOG

    log: Log
    if identity is None:
        raise click.ClickException(
            "this state has only what `wordtide learn` taught it, which is in no log: learn the "
            "files again into a new state, without those pages"
        )
    if kafka:
        cluster = Cluster(kafka)
        log = KafkaLog(cluster, SharedProducer(cluster))
    elif identity.startswith("kafka:"):
        raise click.UsageError("this state follows a Kafka log: give its --kafka")
    elif not (state / LOCAL_LOG).exists():
        raise click.ClickException(f"{state / LOCAL_LOG} is gone, so there is nothing to replay")
    else:
        log = SqliteLog(state / LOCAL_LOG)
    with closing(log):
        if log.identity() != identity:
            raise click.ClickException(f"this state follows {identity}, not {log.identity()}")
        yield log
