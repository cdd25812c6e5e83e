"""Requests that come a line at a time, each as plain text or as JSON."""

import codecs
import io
import re
import select
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import click

from wordtide import WordtideError
from wordtide_stream.cli import options
from wordtide_stream.cli.texts import refuse_by_name
from wordtide_stream.core import limits
from wordtide_stream.core.rejection import RejectedError

if TYPE_CHECKING:
    from wordtide.japanese import Synonyms
    from wordtide_stream.core.messages import ChooseRequest, RewriteRequest

_Request = TypeVar("_Request", "ChooseRequest", "RewriteRequest")
_JSON = re.compile(r'\s*\{\s*["}]')
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PATIENCE = 0.1  # seconds for which a line waits for the rest of its paragraph
_PAUSE = (0, "")  # a blank line with no number, which ends a paragraph and is not answered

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


def answer_each(
    kind: type[_Request],
    answer: Callable[..., dict[str, Any]],
    *,
    blank_lines: bool = False,
    file: BinaryIO,
    topic: str | None,
    synonyms: Path | None,
    encoding: str,
    synonyms_encoding: str | None,
    state: Path,
) -> Iterator[tuple[str, _Request, dict[str, Any]]]:
    """Yield each paragraph with its request and result, given the values of `input_options`.

    A request that is refused gets a result with an `error`, and the exit status is then 1.
    """
    from wordtide_stream.core.messages import decode
    from wordtide_stream.learning.state import read_models

    pairs = _load_synonyms(synonyms, synonyms_encoding or encoding)
    models, failed = read_models(state, only=["ja"], kinds=()), False
    for number, paragraph in read_paragraphs(file, encoding):
        if not (blank_lines or paragraph.strip()):
            continue
        request = kind(paragraph)
        try:
            request = decode(paragraph.encode(), kind) if _JSON.match(paragraph) else request
            request.topic = request.topic or topic
            result = answer(models, request, pairs)
        except RejectedError as error:
            failed = True
            click.echo(f"line {number}: {error}", err=True)
            result = {"id": request.id, "error": str(error)}
        yield paragraph, request, result
    if failed:
        raise SystemExit(1)


def read_paragraphs(file: BinaryIO, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield each line and its number. Wrapped lines that arrive together come as one text."""
    from wordtide.japanese.wrapping import paragraphs

    held: deque[tuple[int, str]] = deque()

    def plain_lines() -> Iterator[str]:
        for number, line in _read_lines(file, encoding):
            held.append((number, line))
            yield "" if _JSON.match(line) else line

    for paragraph in paragraphs(plain_lines()):
        numbers, lines = zip(*(held.popleft() for _ in paragraph), strict=True)
        if numbers[0]:
            yield numbers[0], "\n".join(lines)


def _read_lines(file: BinaryIO, encoding: str) -> Iterator[tuple[int, str]]:
    """Yield each line, without its ending, and its number, and `_PAUSE` when no more is ready."""
    # Bytes that do not decode are kept as surrogates, so that their line can be named.
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(encoding)("surrogateescape"), translate=True
    )
    number, first, rest, chunk = 1, "", "", None
    try:
        while chunk != b"":
            if _is_quiet(file):
                yield _PAUSE
            chunk = getattr(file, "read1", file.read)(io.DEFAULT_BUFFER_SIZE)
            *lines, rest = (rest + decoder.decode(chunk, not chunk)).split("\n")
            if rest and (not chunk or len(rest) > limits.MESSAGE_BYTES):
                lines.append(rest)
            for line in lines:
                first = first or line
                if len(line.encode()) >= limits.MESSAGE_BYTES:
                    yield _PAUSE
                    limit = f"the limit of {limits.MESSAGE_BYTES:,} bytes"
                    raise click.ClickException(f"line {number} is over {limit}: split it")
                yield number, line.removeprefix("\ufeff")
                number += 1
    except UnicodeError:
        yield _PAUSE
        refuse_by_name(first.encode(errors="replace"))
        raise click.ClickException(
            f"line {number} is not {encoding} text: name its encoding with --encoding, such as "
            "cp932 for Shift_JIS"
        ) from None


def _is_quiet(file: BinaryIO) -> bool:
    try:
        return not select.select([file], [], [], _PATIENCE)[0]
    except OSError:  # Windows can wait only for a socket
        return not file.seekable()


def by_line(paragraph: str, result: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """Give each line its own result. An edit or a word across a line end has a part in each."""
    lines = paragraph.split("\n")
    if len(lines) == 1:
        return [result]
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    results: list[dict[str, Any]] = [result | {key: []} for _ in lines]
    if "text" in result:
        for each, text in zip(results, result["text"].split("\n"), strict=True):
            each["text"] = text
    for item in result.get(key, []):
        first, last = (bisect_right(starts, item[side]) - 1 for side in ("start", "end"))
        for at in range(first, last + 1):
            start, end = max(item["start"] - starts[at], 0), item["end"] - starts[at]
            part = {"start": start, "end": min(end, len(lines[at]))}
            results[at][key].append(_part(item, at - first) | part)
    return results


def _part(value: Any, at: int) -> Any:
    """Keep one line of each string that has several."""
    if isinstance(value, dict):
        return {key: _part(each, at) for key, each in value.items()}
    if isinstance(value, list):
        return [_part(each, at) for each in value]
    return value.split("\n")[at] if isinstance(value, str) and "\n" in value else value


def _load_synonyms(path: Path | None, encoding: str) -> "Synonyms | None":
    from wordtide.japanese import Synonyms

    try:
        return Synonyms.load(path, encoding=encoding) if path else None
    except WordtideError as error:
        if isinstance(error.__cause__, UnicodeError):
            advice = "Name its encoding with --synonyms-encoding, such as cp932 for Shift_JIS"
            raise click.ClickException(f"{error}. {advice}") from None
        raise


def harmless(text: str) -> str:
    """Replace the characters that would drive a terminal."""
    return _CONTROLS.sub("\ufffd", text)
