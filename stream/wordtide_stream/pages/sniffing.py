"""Tell by their names and first bytes what messages, responses and files hold."""

import codecs
import re

from wordtide_stream import subtitles
from wordtide_stream.core.rejection import Reason, SkippedError

HEAD = 2_048
"""How many bytes are looked at."""

_BOM = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*+"
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MEDIA = (b"%PDF-", b"%!PS", b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"PK\x03\x04")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_LEADING_TAG = re.compile(_BOM + rb"<[!?a-zA-Z]")
_DOCUMENT_TAG = re.compile(rb"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_TAG_IN_PROSE = re.compile(r"<br ?/?>|</(?:a|b|i|p|em|strong|span)>", re.IGNORECASE)
_ROOT = re.compile(
    _BOM + rb"(?:<(?:!--.*?--|[!?](?:[^>\[]|\[.*?\])*+)>\s*+)*+<([\w:.-]+)", re.DOTALL
)
_BLOCK_TAGS = frozenset(
    "article aside blockquote center div dl figure footer form h1 h2 h3 h4 h5 h6 header link main"  # noqa: SIM905
    " meta nav ol p pre script section style table title ul".split()
)
_OTHER_TAGS = frozenset(
    "a abbr address b base big body br button caption cite code dd details dt em font frameset"  # noqa: SIM905
    " head hr html i iframe img input label li mark noscript picture q ruby s small span strong"
    " sub sup tbody td th thead time tr tt u video".split()
)
FEED_TAGS = ("rss", "feed", "rdf")

_CONTAINERS = {
    rb"PK\x03\x04": "a ZIP archive or an Office document",
    rb"\xd0\xcf\x11\xe0": "an Office document",
    rb"(?s:.{257})ustar[\0 ]": "a tar archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!\x1a": "a RAR archive",
    rb"\x04\x22\x4d\x18": "compressed with LZ4",
    rb"\x1f\x9d": "compressed with compress",
    rb"\xff\x06\0\0sNaPpY": "compressed with Snappy",
    rb"\x1f\x8b|\x28\xb5\x2f\xfd|\xfd7zXZ\0|BZh\d1AY&SY": "compressed",
    rb"PAR1\x15": "Parquet",
    rb"ARROW1|\xff{4}(?s:..)\0\0": "an Arrow table",
    rb"Obj\x01": "an Avro file",
    rb"ORC[\0-\x1f]": "an ORC table",
    rb"SQLite format 3\0": "an SQLite database",
    rb"\x80[\x04\x05]\x95": "a Python pickle",
    rb"\[?\{'\w+': ": "a Python literal",
    _BOM + rb"\{\\rtf": "an RTF document",
    _BOM + rb"filedesc://": "an ARC archive",
    _BOM + rb"WARC/\d": "a WARC archive",
}
_CONTAINER = re.compile(b"|".join(b"(%s)" % magic for magic in _CONTAINERS))
_HEADERS = re.compile(
    rb"^(?:HTTP/\d(?:\.\d)? \d{3}\b|(?:mime-version|warc-type): \S|content-type: \w+/)",
    re.IGNORECASE | re.MULTILINE,
)
_ROBOTS = re.compile(rb"^user-agent ?:.*\s+(?:dis)?allow ?:", re.IGNORECASE | re.MULTILINE)
_CODE = re.compile(  # Prose has brackets, semicolons, arrows and rules too, so none counts alone.
    rb"""[;)\w][ ]?\{\s | [;}]\s*\} | \)\s?\{ | \w\{[\w-]+: | \}\);  # blocks
      | (?:^|[=;{:])[ \t]*+[a-z_$][\w-]*+\([ -~]{0,200}?\);         # a call as a statement
      | \bfunction[ ]?\w*\( | [a-z]\.[a-z_]\w+\( | \)[ ]?=> | [\w)\]][ ]?[!=]==[ ]?[\w"']""",
    re.VERBOSE | re.MULTILINE,
)
_PROSE_PER_CODE = 100  # bytes for each sign of code, below which it is a script or a style
_UNSPACED_ASCII = re.compile(r"[!-~]+")
_NOT_A_WORD = re.compile(r"://|[={}]|\w[_(]\w|\w\w\.\w\w|\w/\w+/")

_NOT_PAGES = re.compile(
    r"\.(?:css|scss|less|[cm]?js|map|svg|ico|webmanifest|ttf|otf|eot|woff2?|wasm)$"
    r"|\.(?:cdxj?|log|py|sh|cfg|ini)$"
    r"|(?:^|/)(?:css2?|js|(?:robots|ads|app-ads|humans|security)\.txt"
    r"|[\w-]*sitemap[\w-]*\.(?:xml|txt))$"
)


def is_media(data: bytes) -> bool:
    """Tell whether this is one of the images and documents that crawlers fetch by the way."""
    return data.startswith(_MEDIA)


def is_binary(data: bytes) -> bool:
    head = data[:HEAD]
    controls = len(_CONTROL.findall(head))  # a tenth of random bytes, and a stray few in text
    return is_media(head) or (controls > 2 + len(head) // 50 and not is_utf16(head))


def is_utf16(data: bytes) -> bool:
    return data.startswith(_UTF16_MARKS)


def is_html(data: bytes) -> bool:
    """Tell whether this opens with a tag, or has a whole document after some stray output."""
    head = _narrow(data)
    return bool(_LEADING_TAG.match(head) or _DOCUMENT_TAG.search(head))


def has_document_tags(markup: str) -> bool:
    """Tell a whole page from blocks that were cut from one."""
    return bool(_DOCUMENT_TAG.search(markup.encode(errors="replace")))


def is_html_document(data: bytes) -> bool:
    """Tell a page, or blocks cut from one, from text that opens with a tag or speaks of one."""
    if not _LEADING_TAG.match(head := _narrow(data)) or xml_root(head) in FEED_TAGS:
        return False
    if subtitle_format(head):  # TTML and SAMI have a <head> and a <body> too
        return False
    if (root := _root(head)) is None and head.lstrip().startswith(b"<!--"):
        return True
    return bool(_DOCUMENT_TAG.search(head)) or (root in _BLOCK_TAGS and b"</" in data)


def is_markup_in_text(text: str) -> bool:
    return text[:HEAD].lstrip("\ufeff \t\r\n").startswith("<") and is_html_document(text.encode())


def has_tags(text: str) -> bool:
    return _TAG_IN_PROSE.search(text, 0, HEAD) is not None


def xml_root(data: bytes) -> str | None:
    """Return the name of the first element, if this is XML other than HTML."""
    head = _narrow(data).lower()
    declared = b"<?xml" in head[:100] and _LEADING_TAG.match(head) is not None
    root = _root(head) or ("xml" if declared else None)
    if not root or root in _OTHER_TAGS or b"<!doctype html" in head.partition(b"<![cdata[")[0]:
        return None
    if root in _BLOCK_TAGS:
        return root if declared and root == "article" else None  # as journals publish them
    closed = b"</" in head and not _DOCUMENT_TAG.search(head)
    return root if declared or closed or root in (*FEED_TAGS, "items") else None


def container(data: bytes) -> str | None:
    """Name a format that holds text, but in which it cannot be read as it stands."""
    found = _CONTAINER.match(data, 0, HEAD)
    return list(_CONTAINERS.values())[found.lastindex - 1] if found and found.lastindex else None


def subtitle_format(data: bytes) -> str | None:
    """Name the format of subtitles by their first bytes, whatever their encoding."""
    return subtitles.format_of(re.sub(b"^" + _BOM, b"", _narrow(data)).decode("latin-1"))


def other_format(data: bytes) -> str | None:
    """Name what this is, if it is known to be neither prose nor HTML."""
    head = data[:HEAD]
    if name := container(head) or subtitle_format(head):
        return name
    if root := xml_root(head):
        return "an RSS or Atom feed" if root in FEED_TAGS else f"XML (<{root[:40]}>)"
    if not _LEADING_TAG.match(head) and _HEADERS.search(head.partition(b"<html")[0]):
        return "text with HTTP or mail headers"
    return None if is_html(head) else machine_text(head)


def machine_text(head: bytes) -> str | None:
    """Name the kind of file if this is a robots.txt, a script or a style sheet."""
    if _ROBOTS.search(head):
        return "a robots.txt"
    signs = len(_CODE.findall(head))
    return "a script or a style sheet" if signs > max(1, len(head) / _PROSE_PER_CODE) else None


def is_mostly_code(text: str) -> bool:
    """Tell a list of links, an index or a scrap of a program, which have no format of their own."""
    code = sum(len(run) for run in _UNSPACED_ASCII.findall(text) if _NOT_A_WORD.search(run))
    return code * 2 > len(text)


def is_page_name(name: str) -> bool:
    """Tell whether a file's name or a URL may be a page's. wget keeps a query after `?` or `@`."""
    path = name[:HEAD].lower().partition("?")[0].partition("#")[0]
    return not _NOT_PAGES.search(re.sub(r"(?:@|%3f)[^/]*=[^/]*$", "", path[-200:]))


def check_response(status: int | None, media_type: str, url: str | None) -> None:
    """Skip a response that is no page, going by what is known before its body is read."""
    if status is not None and not 200 <= status < 300:
        raise SkippedError(Reason.ERROR_PAGE, f"the server answered {status}")
    if media_type not in ("text/html", "application/xhtml+xml", "text/plain"):
        raise SkippedError(Reason.NO_TEXT, f"the page is {media_type[:80]}, not HTML or plain text")
    # An article may well be called `/wiki/Node.js`.
    if url and not is_page_name(url) and (media_type == "text/plain" or url.endswith(".txt")):
        raise SkippedError(Reason.NO_TEXT, "the address is that of a script, a style or the like")


def _narrow(data: bytes) -> bytes:
    """Return the head, with the tags of UTF-16 as they would be in any other encoding."""
    return data[:HEAD].replace(b"\0", b"")


def _root(head: bytes) -> str | None:
    found = _ROOT.match(head)
    return found[1].decode().lower().rpartition(":")[2] if found else None
