"""Requests that come a line at a time, each as plain text or as JSON."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

import click

from wordtide import WordtideError
from wordtide_stream.cli import options
from wordtide_stream.cli.texts import refuse_by_name
from wordtide_stream.core import limits

if TYPE_CHECKING:
    from wordtide.japanese import Synonyms
    from wordtide_stream.core.messages import ChooseRequest, RewriteRequest

_Request = TypeVar("_Request", "ChooseRequest", "RewriteRequest")
_JSON = re.compile(r'\s*\{\s*["}]')
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

input_options = options.combined(
    options.input_argument,
    click.option("--topic", help="Topic of the requests that name none. Guessed if not given."),
    options.synonyms_option,
    click.option(
        "--encoding",
        default="UTF-8",
        callback=options.check_encoding,
        help="Encoding of the input, if not UTF-8: cp932 for Shift_JIS. The output is UTF-8.",
    ),
    click.option(
        "--synonyms-encoding",
        callback=options.check_encoding,
        help="Encoding of the --synonyms file, if not that of the input.",
    ),
    options.read_state_option,
)


def read_lines(file: BinaryIO, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield each line, without its ending, and its number."""
    from wordtide_stream.pages.files.entries import bounded_lines

    # Bytes that do not decode are kept as surrogates, so that their line can be named.
    text = io.TextIOWrapper(file, encoding, errors="surrogateescape")
    number, first = 1, ""
    try:
        for line in bounded_lines(text):
            first = first or line
            if len(line.encode()) > limits.MESSAGE_BYTES:
                raise click.ClickException(
                    f"line {number} is over the limit of {limits.MESSAGE_BYTES:,} bytes: split it"
                )
            yield number, line.removeprefix("\ufeff").removesuffix("\n")
            number += 1
    except UnicodeError:
        refuse_by_name(first.encode(errors="replace"))
        raise click.ClickException(
            f"line {number} is not {encoding} text: name its encoding with --encoding, such as "
            "cp932 for Shift_JIS"
        ) from None


def load_synonyms(path: Path | None, encoding: str) -> "Synonyms | None":
    from wordtide.japanese import Synonyms

    try:
        return Synonyms.load(path, encoding=encoding) if path else None
    except WordtideError as error:
        if isinstance(error.__cause__, UnicodeError):
            advice = "Name its encoding with --synonyms-encoding, such as cp932 for Shift_JIS"
            raise click.ClickException(f"{error}. {advice}") from None
        raise


def read_request(line: str, kind: type[_Request], topic: str | None) -> _Request:
    from wordtide_stream.core.messages import decode

    request = decode(line.encode(), kind) if _JSON.match(line) else kind(line)
    request.topic = request.topic or topic
    return request


def harmless(text: str) -> str:
    """Replace the characters that would drive a terminal."""
    return _CONTROLS.sub("\ufffd", text)
