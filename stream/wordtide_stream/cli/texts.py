"""Text that passes through a command as it arrives, and leaves in the encoding that it came in."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader
from itertools import chain

import click

from wordtide_stream import subtitles
from wordtide_stream.pages import sniffing

_READ_BYTES = 1 << 17
_OPENING_CHARACTERS = 1 << 16


def refuse_by_name(head: bytes) -> None:
    """Raise an error that names the format of an undecodable file, if it is not text at all."""
    if (name := sniffing.subtitle_format(head)) and name != subtitles.READABLE:
        raise click.ClickException(f"the input is {name}, which are not read: convert it to SRT")
    if name := "a PDF" if head.startswith(b"%PDF-") else sniffing.container(head):
        raise click.ClickException(f"the input is {name}: save it as plain text")


class Text:
    """A file in an encoding. A byte order mark is part of its text, and so is written again."""

    def __init__(self, file: BufferedReader, encoding: str) -> None:
        blocks = iter(partial(file.read1, _READ_BYTES), b"")
        self.encoding, head = encoding, next(blocks, b"")
        self._head = head[: sniffing.HEAD]
        self._rest = self._decoded(chain([head], blocks if head else ()))
        self.opening = self._read_opening()
        """The start of the text, which is long enough to identify its format."""

    def pieces(self) -> Iterator[str]:
        """Yield as much at a time as has arrived."""
        return chain([self.opening], self._rest)

    def whole_lines(self) -> Iterator[str]:
        """Yield as many whole lines at a time as have arrived."""
        unfinished: list[str] = []
        for piece in self.pieces():
            lines, newline, rest = piece.rpartition("\n")
            if newline:
                yield "".join([*unfinished, lines, newline])
                unfinished.clear()
            unfinished.append(rest)
        yield "".join(unfinished)

    def write(self, texts: Iterable[str]) -> None:
        """Send each text to standard output at once."""
        encode = codecs.getincrementalencoder(self.encoding)().encode
        for text in texts:
            try:
                sys.stdout.buffer.write(encode(text))
            except UnicodeEncodeError as error:
                raise click.ClickException(
                    f"{self.encoding} has no {text[error.start]!r}: convert the input to UTF-8"
                ) from None
            sys.stdout.buffer.flush()

    def _decoded(self, blocks: Iterable[bytes]) -> Iterator[str]:
        try:
            yield from codecs.iterdecode(blocks, self.encoding)
        except UnicodeError as error:
            refuse_by_name(self._head)
            raise click.ClickException(
                f"the input is not {self.encoding} ({error}): name its encoding with --encoding, "
                "such as cp1252, cp932 or utf-16"
            ) from None

    def _read_opening(self) -> str:
        """Read to the end of the first line that has a letter, or well past XML's declaration."""
        opening = ""
        for piece in self._rest:
            opening += piece
            declared = opening.lstrip("\ufeff \t\r\n").startswith(("<?xml", "<!--"))
            lettered = any(map(str.isalpha, opening.rpartition("\n")[0]))
            if len(opening) >= _OPENING_CHARACTERS or (lettered and not declared):
                break
        return opening
