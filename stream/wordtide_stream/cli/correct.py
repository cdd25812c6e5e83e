"""`wordtide correct`: records which name some misheard words should have been."""

from pathlib import Path

import click

from wordtide_stream.cli import lessons, options
from wordtide_stream.cli.kafka_options import kafka_options
from wordtide_stream.kafka.settings import KafkaSettings


@click.command("correct")
@click.argument("heard")
@click.argument("name")
@click.option("--lang", type=options.Language(), required=True, help="Language spoken.")
@click.option("--feed", metavar="NAME", help="Hold on this feed only, and not on every one.")
@click.option("--refuse", is_flag=True, help="Never put the name for these words.")
@options.state_option
@kafka_options
def command(
    heard: str,
    name: str,
    lang: str,
    feed: str | None,
    refuse: bool,
    state: Path,
    kafka: KafkaSettings | None,
) -> None:
    """Say which name some words should have been.

    It holds at once, also in a service that is running on the state or on --kafka. The latest
    correction of the same words wins.

    \b
    Examples:
      wordtide correct --lang en "curvy el" Kerviel
      wordtide correct --lang en --feed studio1 --refuse allen Allan
    """
    import msgspec

    from wordtide_stream.core.messages import Feedback
    from wordtide_stream.learning.state import read_models, require_local
    from wordtide_stream.pages import feedback

    record = feedback.correction(lang, heard, name, refuse, feed)
    if kafka:
        message = Feedback(lang, heard=record.heard, name=record.name, refuse=refuse, feed=feed)
        lessons.send(kafka, [msgspec.json.encode(message)])
        return
    models = read_models(state, only=())
    require_local(models, instead="`wordtide correct --kafka`")
    models.apply(record)  # try it on our own copy first, so that a refusal is reported here
    lessons.append(state, models, [record])
