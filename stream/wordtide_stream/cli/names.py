"""`wordtide names`."""

from pathlib import Path

import click

from wordtide_stream.cli import glossaries, options
from wordtide_stream.core import limits


@click.command("names")
@click.option("--lang", type=options.Language(), required=True, help="Language to be spoken.")
@glossaries.glossary_option
@click.option(
    "--limit",
    type=click.IntRange(1, limits.LISTED_NAMES),
    help="List no more than so many. The default is 100, or with --for all that it takes.",
)
@click.option(
    "--for",
    "recogniser",
    metavar="RECOGNISER",
    help="Print them in the form that this recogniser takes, such as whisper or deepgram.",
)
@options.read_state_option
def command(
    lang: str, glossary: str | None, limit: int | None, recogniser: str | None, state: Path
) -> None:
    """List the names to expect, to tell a recogniser.

    The glossary's come first, and then the likeliest of those in the pages, one a line.

    \b
    Examples:
      wordtide names --lang en --limit 20
      wordtide names --lang en --glossary evening --for whisper
    """
    from wordtide_stream.answers.names import NamesRequest, list_names
    from wordtide_stream.learning.state import read_models

    models = read_models(state, only=[lang], kinds=["capitalizer", "names"])
    listed = list_names(models, NamesRequest(lang, glossary, limit, recogniser))
    if listed.warning:
        click.echo(listed.warning, err=True)
    if listed.text:
        click.echo(listed.text.removesuffix("\n"))
