"""Walk files and folders, and hand each file to the reader of its format."""

import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

import msgspec

from wordtide_stream import subtitles
from wordtide_stream.core import languages, limits
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError, attempt
from wordtide_stream.pages import fields, sniffing
from wordtide_stream.pages.content import Download, Message
from wordtide_stream.pages.files import (
    feeds,
    jsonl,
    markdown,
    parquet,
    plain,
    streams,
    tables,
    web,
    xml,
)
from wordtide_stream.pages.files.entries import Fields, Numbered, not_decoded, read_whole, too_large

_STDIN = "-"
_JSON = re.compile(r'(?:\[\s*)?\{\s*"')
_ABOUT_THE_FOLDER = re.compile(
    r"(?:readme|licen[cs]e|copying)(?:\.(?:md|txt|rst))?|wget-log(?:\.\d+)?|nohup\.out"
)
_TTML = (".ttml", ".dfxp", ".itt")  # a long comment can hide its root element
_NOT_READ = {  # formats that can be recognised only by the file's name
    ".br": "compressed with Brotli",
    ".ipynb": "a notebook",
    ".sql": "SQL",
    ".tex": "TeX",
    ".toml": "TOML",
    ".yaml": "YAML",
    ".yml": "YAML",
}


class FilePage(NamedTuple):
    where: str
    """The file, with the line or record if it has several pages: `news.csv:17`."""
    message: Message | RejectedError
    """What a crawler would send for the page, or why it cannot be read."""


def read_pages(
    paths: Sequence[str],
    *,
    lang: str | None = None,
    topic: str | None = None,
    encoding: str | None = None,
    own_names: fields.OwnNames | None = None,
    progress: bool = False,
) -> Iterator[FilePage]:
    """Yield the pages of files, folders and `-`. Whatever cannot be read is yielded as an error.

    `lang` and `topic` go to pages that name none. `encoding` is that of text, CSV and JSON files,
    if not UTF-8. `own_names` are the user's names for fields. With `progress`, a terminal shows a
    bar on standard error.
    """
    files = [file for path in paths for file in _expand(path)]
    named = set(paths)
    with _progress_bar(files, progress) as advance:
        for file in files:
            name = "standard input" if file == _STDIN else _printable(file)
            for number, page in _entries(file, encoding, own_names or {}, advance, file in named):
                where = name if number is None else f"{name}:{number}"
                yield FilePage(where, _message(page, lang, topic))


def _expand(path: str) -> list[str]:
    """Return a path, or for a folder the files below it that are not hidden, in order of name."""
    if path == _STDIN or not os.path.isdir(path):  # noqa: PTH112 (this one never raises)
        return [path]
    files: list[Path] = []
    # A folder that cannot be listed counts as a file, so that opening it reports the cause.
    for folder, folders, names in os.walk(path, onerror=lambda e: files.append(Path(e.filename))):
        folders[:] = (name for name in folders if not name.startswith("."))
        files.extend(Path(folder, name) for name in names if not name.startswith("."))
    return [str(file) for file in sorted(files)]


def _entries(
    file: str,
    encoding: str | None,
    own_names: fields.OwnNames,
    advance: Callable[[int], object],
    named: bool,
) -> Iterator[Numbered]:
    try:
        with nullcontext(sys.stdin.buffer) if file == _STDIN else Path(file).open("rb") as source:
            stream = streams.Stream(source, advance).decompressed()
            name = re.sub(r"\.(gz|bz2|xz|zstd?)$", "", Path(file).name.lower())
            if not named and _is_stray(name, stream.head):
                raise SkippedError(Reason.NO_TEXT, "the file is not a page")
            yield from _read(stream, name, encoding, own_names)
    except SkippedError as error:  # a stray picture in a folder is no fault, but naming one is
        yield None, RejectedError(Reason.MALFORMED, error.detail) if named else error
    except RejectedError as error:
        yield None, error
    except UnicodeError:
        yield None, not_decoded()
    except OSError as error:
        yield None, RejectedError(Reason.MALFORMED, f"cannot be read: {error.strerror or error}")


def _is_stray(name: str, head: bytes) -> bool:
    """Tell the files that a crawl or a data set has beside its pages."""
    if _ABOUT_THE_FOLDER.fullmatch(name):
        return True
    return not (sniffing.is_page_name(name) or sniffing.is_html_document(head))


def _read(
    stream: streams.Stream, name: str, encoding: str | None, own_names: fields.OwnNames
) -> Iterator[Numbered]:
    """Choose a reader by the file's name, or where that says nothing by its first bytes."""
    head, kind = stream.head, Path(name.partition("?")[0]).suffix
    if head.startswith(b"version https://git-lfs."):
        raise RejectedError(Reason.MALFORMED, "the file is a Git LFS pointer: run `git lfs pull`")
    if head.startswith(b"WARC/") or (head and kind in (".warc", ".wet")):
        return web.read_warc(stream)
    container = _NOT_READ.get(kind) or sniffing.container(head)
    if container == "Parquet" or kind == ".parquet":
        return parquet.read(stream, own_names)
    if container:
        raise _not_read(container)
    timed = sniffing.subtitle_format(head)
    if timed and timed != subtitles.READABLE:
        raise _not_read(timed, "convert it to SRT")
    binary, root = io.BufferedReader(stream), sniffing.xml_root(head)
    if root in sniffing.FEED_TAGS:
        return feeds.read(binary)
    if root == "svg":
        raise SkippedError(Reason.NO_TEXT, "the file is a picture")
    if not timed and kind not in _TTML:
        if root or (kind == ".xml" and not sniffing.is_html_document(head)):
            return _renamed(xml.read(binary, own_names), own_names)
        if kind in (".html", ".htm", ".xhtml") or sniffing.is_html_document(head):
            return web.read_html(binary)

    encoding = None if codecs.lookup(encoding or "utf-8").name == "utf-8" else encoding
    if encoding is None and sniffing.is_utf16(head):
        raise not_decoded()
    if sniffing.is_media(head) or (encoding is None and sniffing.is_binary(head)):
        raise SkippedError(Reason.NO_TEXT, "the file is not text, nor any format that is read")
    # Bytes that do not decode are kept as surrogates, so that only their own page is rejected.
    text = io.TextIOWrapper(binary, encoding or "utf-8-sig", errors="surrogateescape")
    return _read_text(text, head.decode(text.encoding, "ignore").lstrip(), kind, own_names)


def _read_text(
    text: TextIO, opening: str, kind: str, own_names: fields.OwnNames
) -> Iterator[Numbered]:
    if kind in (".jsonl", ".ndjson", ".json") or _JSON.match(opening):
        return _renamed(jsonl.read(text, own_names), own_names)
    if kind in (".md", ".markdown"):
        return markdown.read(text, own_names)
    first_line = next(iter(opening.splitlines()), "")
    if kind in (".csv", ".tsv") or tables.is_header(first_line, own_names):
        return tables.read(text, own_names)
    if kind in _TTML or subtitles.is_subtitles(opening):
        if not subtitles.is_subtitles(whole := read_whole(text, "the file of subtitles")):
            detail = "the file is not TTML: it does not open with <tt>"
            raise RejectedError(Reason.MALFORMED, detail)
        spoken = subtitles.read(whole).prose
        return plain.read(io.StringIO(re.sub(" {2,}", " ", spoken)))
    head = opening.encode()
    if name := sniffing.machine_text(head):
        raise SkippedError(Reason.NO_TEXT, f"the file is {name}")
    if name := sniffing.other_format(head):
        raise _not_read(name)
    if sniffing.is_html(head) and re.search(r"(?im)^\s*<(?:!doctype html|html)[\s>]", opening):
        raise _not_read("HTML behind other text")
    if sniffing.is_mostly_code(opening):
        raise SkippedError(Reason.NO_TEXT, "the file is mostly addresses or code, not prose")
    return plain.read(text)


def _not_read(name: str, way_out: str = "unpack it, or convert it to JSON Lines") -> RejectedError:
    detail = f"the file is not text to learn from, but {name}: {way_out}"
    return RejectedError(Reason.MALFORMED, detail)


def _renamed(entries: Iterator[Numbered], own_names: fields.OwnNames) -> Iterator[Numbered]:
    for number, page in entries:
        if own_names and not isinstance(page, RejectedError):
            page = attempt(partial(fields.renamed, own_names=own_names), page)
        yield number, page


def _message(
    page: Fields | RejectedError, lang: str | None, topic: str | None
) -> Message | RejectedError:
    if isinstance(page, RejectedError):
        return page
    for field, default in ("lang", lang), ("topic", topic):
        if default and not _states(page, field):
            page[field] = default
    body = page.pop("body") if isinstance(page.get("body"), bytes) else None
    try:
        message = msgspec.json.encode(page)
    except UnicodeEncodeError:  # bytes that did not decode are kept as lone surrogates
        return not_decoded()
    if len(message) + len(body or b"") > limits.MESSAGE_BYTES:
        return too_large("the page's message")
    return message if body is None else Download(msgspec.json.decode(message), body)


def _states(page: Fields, field: str) -> bool:
    """Tell whether a page has its own value for a field, which a default must not replace."""
    for key in fields.match(page).get(field, ()):
        value = attempt(partial(fields.value, field), page[key])
        if fields.is_blank(value) or (field == "lang" and str(value).strip().lower() == "und"):
            continue
        # A category is less sure than the topic that the user gives.
        if key == field or (field == "lang" and languages.normalize_hint(str(value))):
            return True
    return False


def _printable(file: str) -> str:
    return os.fsencode(file).decode(errors="backslashreplace")


@contextmanager
def _progress_bar(files: list[str], wanted: bool) -> Iterator[Callable[[int], object]]:
    """Give a function that counts bytes read."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    known = all(map(os.path.isfile, files))
    total = sum(map(os.path.getsize, files)) if known else None
    with tqdm(total=total, unit="B", unit_scale=True, leave=False, dynamic_ncols=True) as bar:
        yield bar.update
