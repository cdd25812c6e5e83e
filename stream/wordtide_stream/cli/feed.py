"""`wordtide feed`: sends the pages in files to Kafka."""

from typing import Any

import click

from wordtide_stream.cli import options
from wordtide_stream.cli.kafka_options import kafka_options
from wordtide_stream.cli.tally import Tally
from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.kafka.settings import KafkaSettings


@click.command("feed")
@options.files_options
@kafka_options
def command(files: tuple[str, ...], kafka: KafkaSettings | None, **reading: Any) -> None:
    """Send files to the pages topic, as a crawler would.

    It reads whatever `wordtide learn` does. If it fails part way, run it again: the service
    learns a repeated page once.

    \b
    Example:
      wordtide feed --kafka 127.0.0.1:9092 news.jsonl.gz
    """
    if kafka is None:
        raise click.UsageError("Missing option '--kafka'.")
    import msgspec

    from wordtide_stream.kafka.cluster import Cluster
    from wordtide_stream.kafka.outbox import Outbox
    from wordtide_stream.pages.content import Download
    from wordtide_stream.pages.files.reading import read_pages

    cluster, tally = Cluster(kafka), Tally()
    with cluster.reachable(), Outbox(cluster, linger_ms=20) as outbox:
        for where, message in read_pages(files, progress=True, **reading):
            try:
                if isinstance(message, RejectedError):
                    raise message
                if isinstance(message, Download):  # JSON has its bytes in base64
                    message = msgspec.json.encode(message.fields | {"body": message.body})
                outbox.send("pages", message)
            except RejectedError as error:
                tally.refuse(where, error)
            else:
                tally.use()
        outbox.flush()
    tally.conclude("sent", f"to {cluster.name('pages')}")
