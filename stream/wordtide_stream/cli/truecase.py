"""`wordtide truecase`: restores the case of plain text or subtitles."""

import codecs
import sys
from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from itertools import chain
from pathlib import Path

import click

from wordtide_stream import subtitles
from wordtide_stream.cli.options import Language, check_encoding, state_option

_READ_BYTES = 1 << 17
_SAMPLE_CHARACTERS = 2000
_SUBTITLE_SUFFIXES = (".srt", ".vtt", ".sbv")


@click.command("truecase")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--lang", type=Language(), help="Language of the text. Guessed if not given.")
@click.option("--keep-capitals", is_flag=True, help="Leave alone any word that has a capital.")
@click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    callback=check_encoding,
    help="Encoding of the input, and so of the output.",
)
@state_option
def command(
    file: BufferedReader, lang: str | None, keep_capitals: bool, encoding: str, state: Path
) -> None:
    """Restore the case of FILE or standard input. Nothing but case changes.

    In plain text each line starts a sentence, and is answered as soon as it arrives. In SRT,
    WebVTT and SBV subtitles only spoken text changes, and sentences run across cues.

    \b
    Example:
      echo "we met in paris" | wordtide truecase --lang en
      wordtide truecase talk.srt > talk.cased.srt
    """
    from wordtide_stream.replica.folder import read_models

    batches = _whole_lines(file, encoding)
    opening = _opening(batches)
    name = str(getattr(file, "name", "")).lower()
    timed = name.endswith(_SUBTITLE_SUFFIXES) or subtitles.is_subtitles(opening)
    if timed:
        opening += "".join(batches)
    sample = subtitles.spoken_text(opening) if timed else opening
    lang = read_models(state, only=()).pick_language(lang, sample[:_SAMPLE_CHARACTERS])
    model = read_models(state, only=[lang]).capitalizer(lang)

    encode = codecs.getincrementalencoder(encoding)().encode
    for text in chain([opening], batches):
        if timed:
            cased = subtitles.recase(text, partial(model.predict_one, keep_capitals=keep_capitals))
        else:
            lines = text.splitlines(keepends=True)
            cased = "".join(model.predict_many(lines, keep_capitals=keep_capitals))
        try:
            sys.stdout.buffer.write(encode(cased))
        except UnicodeEncodeError as error:
            raise click.ClickException(
                f"{encoding} has no {cased[error.start]!r}: convert the input to UTF-8"
            ) from None
        sys.stdout.buffer.flush()


def _whole_lines(file: BufferedReader, encoding: str) -> Iterator[str]:
    """Yield as many whole lines at a time as have arrived."""
    decode = codecs.getincrementaldecoder(encoding)().decode
    unfinished: list[str] = []
    try:
        while data := file.read1(_READ_BYTES):
            lines, newline, rest = decode(data).rpartition("\n")
            if newline:
                yield "".join([*unfinished, lines, newline])
                unfinished.clear()
            unfinished.append(rest)
        yield "".join(unfinished) + decode(b"", final=True)
    except UnicodeError as error:
        raise click.ClickException(
            f"the input is not {encoding} ({error}): name its encoding with --encoding, "
            "such as cp1252 or utf-16"
        ) from None


def _opening(batches: Iterator[str]) -> str:
    """Read up to the first letter, which is far enough to tell the format."""
    read = []
    for text in batches:
        read.append(text)
        if any(map(str.isalpha, text)):
            break
    return "".join(read)
