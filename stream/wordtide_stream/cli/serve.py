"""`wordtide serve`: turns its options into settings, and runs the service."""

import dataclasses
import gc
import logging
import re
import signal
import sys
import threading
from typing import Any

import click

from wordtide_stream.cli import options
from wordtide_stream.cli.kafka_options import kafka_options
from wordtide_stream.cli.options import setting
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.store.folder import TRANSCRIPT_DAYS, Retention

_logger = logging.getLogger(__name__)


def _split_topics(_ctx: click.Context, _param: click.Parameter, given: tuple[str, ...]) -> object:
    names = tuple(" ".join(given).replace(",", " ").split())
    for name in names:
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", name):
            raise click.BadParameter(f"{name!r} is not made of letters, digits, '.', '_' and '-'")
    return names


def _split_origins(_ctx: click.Context, _param: click.Parameter, given: tuple[str, ...]) -> object:
    origins = []
    for each in " ".join(given).replace(",", " ").lower().split():
        if not (found := re.fullmatch(r"(\*|https?://[^/*?#@]+)/?", each)):
            raise click.BadParameter(f"{each!r} is not an origin such as https://tv.example:8443")
        origins.append(re.sub(r"^(http:.*):80$|^(https:.*):443$", r"\1\2", found[1]))
    return tuple(origins)


@click.command("serve")
@options.state_option
@options.listen_option
@setting("--token", help="Bearer token for all but health checks and metrics. Use the variable.")
@setting(
    "--read-token",
    help="A token that can watch and ask, but change nothing. By default it is made from --token.",
)
@setting(
    "--allow-origin",
    "origins",
    metavar="ORIGIN,...",
    multiple=True,
    callback=_split_origins,
    help="Let web pages from these origins read the feeds' tracks, transcripts and events.",
)
@setting(
    "--role",
    type=click.Choice(["all", "ingest", "replica"]),
    default="all",
    help="With Kafka: run just one half of the service.",
)
@setting("--lang", type=options.Language(), help="Language of pages and captions that name none.")
@options.languages_option
@options.field_option
@options.synonyms_option
@setting(
    "--snapshot-seconds",
    type=click.FloatRange(0, min_open=True),
    default=300,
    help="How often to save the models.",
)
@setting(
    "--history-days",
    type=click.FloatRange(0),
    default=Retention.days,
    help="How far back `wordtide rebuild` can undo pages.",
)
@setting(
    "--history-gigabytes",
    type=click.FloatRange(0),
    default=Retention.gigabytes,
    help="The most disk that the snapshots and log kept for that may take.",
)
@setting(
    "--transcript-days",
    type=click.FloatRange(0),
    default=TRANSCRIPT_DAYS,
    help="How long a programme's transcript and track are kept after its end.",
)
@click.option(
    "--adopt-log",
    is_flag=True,
    help="If the state cannot go on in this log, keep the models and read it from its beginning.",
)
@options.new_state_options
@kafka_options
@setting(
    "--pages-topic",
    "pages_topics",
    metavar="TOPIC,...",
    multiple=True,
    callback=_split_topics,
    help="Also read pages from these topics, given by their full names.",
)
@setting(
    "--takeover-seconds",
    type=click.FloatRange(1),
    default=KafkaSettings.takeover_seconds,
    help="How long a process may be silent before others take over its share of Kafka.",
)
@setting("--verbose", is_flag=True, help="Also log what the Kafka client does.")
def command(
    role: str,
    snapshot_seconds: float,
    adopt_log: bool,
    history_days: float,
    history_gigabytes: float,
    verbose: bool,
    **given: Any,
) -> None:
    """Run the service: learn from pages, and answer requests.

    It speaks HTTP, and with --kafka also Kafka. SIGTERM or Ctrl-C stops it cleanly.

    \b
    Examples:
      wordtide serve
      wordtide serve --kafka 127.0.0.1:9092 --languages en,ja
    """
    stopping = stop_on_signal()
    from wordtide_stream.learning.learner import LearnerOptions
    from wordtide_stream.learning.settings import from_options
    from wordtide_stream.service import ServiceSettings, running
    from wordtide_stream.web.guard import is_loopback

    listen, token, read_token = given["listen"], given["token"], given["read_token"]
    if role != "all" and not given["kafka"]:
        raise click.UsageError("--role needs --kafka: without it, one process does everything")
    if read_token and not token:
        raise click.UsageError("--read-token guards nothing by itself: set WORDTIDE_TOKEN too")
    if read_token and read_token == token:
        raise click.UsageError("--read-token must differ from --token, or it could teach and post")
    if not token and not is_loopback(listen[0]):
        raise click.UsageError(
            f"anyone who can reach {listen[0]} could change the models: set WORDTIDE_TOKEN, or "
            "listen on 127.0.0.1"
        )
    # The options that are not named as a field of ServiceSettings are the models' settings.
    names = given.keys() & {field.name for field in dataclasses.fields(ServiceSettings)}
    own = {name: given.pop(name) for name in names}
    settings = ServiceSettings(
        models=from_options(**given),
        learner=LearnerOptions(snapshot_seconds, adopt_log),
        retention=Retention(history_days, history_gigabytes),
        roles=("ingest", "replica") if role == "all" else (role,),
        **own,
    )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    logging.getLogger("wordtide_stream").setLevel(logging.INFO)
    if verbose:
        logging.getLogger("kafka").setLevel(logging.INFO)
        logging.getLogger("kafka").propagate = True
    # By default, a caption would wait up to 5 ms whenever it needs the GIL back from the learner.
    sys.setswitchinterval(0.0005)
    with running(settings, stopping) as service:
        _logger.info("listening on %s", service.url)
        service.supervise(until_ready=True)
        gc.freeze()  # so that no caption waits for the garbage collector to scan the models
        service.supervise()
    _logger.info("stopped")


def stop_on_signal() -> threading.Event:
    """Return an event that SIGTERM and Ctrl-C set."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # Setting it here could deadlock, if the signal has interrupted a wait for that event.
        signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())
    return stopping
