"""`wordtide caption`: turns a recogniser's messages into captions."""

from collections.abc import Callable
from io import BufferedReader
from pathlib import Path
from typing import Any, TypeVar

import click

from wordtide_stream.cli import options
from wordtide_stream.cli.glossaries import glossary_option

_Command = TypeVar("_Command", bound=Callable[..., None])


def _choice(flag: str, *choices: str, help: str) -> Callable[[_Command], _Command]:
    """Make an option whose first choice is its default."""
    kind = click.Choice(choices, case_sensitive=False)
    return click.option(flag, type=kind, default=choices[0], show_default=True, help=help)


@click.command("caption", short_help="Turn a speech recogniser's output into captions.")
@options.input_argument
@click.option("--lang", type=options.Language(), help="Language spoken. Guessed if not given.")
@_choice(
    "--to",
    *("text", "json", "srt", "vtt", "ttml", "scc"),
    help="The transcript; a line of JSON for each message; or subtitles.",
)
@glossary_option
@_choice("--names", "on", "off", help="Mend misheard names, or keep the recogniser's words.")
@click.option("--numbers", is_flag=True, help="Write figures in digits, and join acronyms.")
@_choice("--fillers", "keep", "drop", help="What to do with hesitations and stammered repeats.")
@_choice("--profanity", "keep", "mask", help="What to do with swear words.")
@click.option(
    "--mask", metavar="WORD,...", multiple=True, help="Mask these. A final * is any ending."
)
@click.option(
    "--delay",
    default=4,
    show_default=True,
    help="Words that follow a word before it is committed. More are slower, and more accurate.",
)
@click.option(
    "--silence",
    default=2.0,
    show_default=True,
    help="On a live pipe: seconds without a new word, after which the last ones are committed.",
)
@click.option(
    "--width", type=int, show_default="42; in Japanese 16", help="Characters in a line of a cue."
)
@click.option("--lines", default=2, show_default=True, help="Lines in a cue.")
@click.option(
    "--speed", type=float, show_default="17; in Japanese 8", help="Characters a second for reading."
)
@click.option("--gap", default=0.0, show_default=True, help="The least seconds between two cues.")
@_choice("--speakers", "dash", "chevrons", "none", help="The sign for a change of speaker.")
@options.read_state_option
def command(
    file: BufferedReader, to: str, mask: tuple[str, ...], state: Path, **given: Any
) -> None:
    """Turn a speech recogniser's messages, in FILE or live on a pipe, into punctuated captions.

    It reads the JSON of the usual streaming and batch recognisers, Kaldi's CTM, and
    whisper_streaming's lines. A message that it cannot read is reported and passed over, and the
    exit status is then 1.

    \b
    Examples:
      echo '{"text": "hello how are you"}' | wordtide caption --lang en
      wordtide caption --to srt --numbers talk.json > talk.srt
    """
    from wordtide_stream.cli.arrivals import Arrivals

    arrivals = Arrivals(file)
    from wordtide.captions import Settings
    from wordtide_stream.answers.options import applied
    from wordtide_stream.cli.captioning import caption
    from wordtide_stream.cli.shelf import StateShelf
    from wordtide_stream.core.feed_messages import FeedOptions

    lang, glossary = given["lang"], given["glossary"]
    try:
        settings = applied(FeedOptions(mask=",".join(mask), **given), Settings())
    except ValueError as error:
        raise click.UsageError(f"--{error}") from error
    models = StateShelf(state, marks=True, names=settings.names)
    if lang:  # the models load while the recogniser starts
        models.models(lang).prepare_captions(lang, glossary)
    caption(arrivals, models, lang, glossary, settings, to)
