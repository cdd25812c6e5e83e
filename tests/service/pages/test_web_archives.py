"""Mirrored sites, WARC and WET: only their pages are read, however they were sent."""

import gzip
import zlib

import brotli
import pytest

from crawls import HTML, PROSE, ROBOTS, SCRIPT, STYLE, archive
from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.pages.content import Download
from wordtide_stream.pages.files.reading import read_pages
from wordtide_stream.pages.files.streams import zstd

FEED = b'<?xml version="1.0"?><rss><channel><item><title>Rain</title></item></channel></rss>'


def test_only_the_pages_of_a_mirrored_site_or_a_data_set_are_read(tmp_path):
    others = {
        "README.md": PROSE.encode(),
        "robots.txt": b"Sitemap: https://example.org/Sitemap.xml",
        "sitemap.xml": b"<urlset><url><loc>https://example.org/</loc></url></urlset>",
        "app.js?ver=1.2": b"var greeting = 'Hello There'",
        "app.css@ver=1": b"@import 'Other.css';",
        "css?family=Roboto": STYLE,
        "js?id=G1": b"window.dataLayer = [];",
        "load.php": SCRIPT,
        "seeds.txt": b"https://example.org/Rain\nhttps://example.org/Ferries\n",
        "scrapy.log": b"2024-03-01 09:30:00 [scrapy.core.engine] INFO: Spider opened",
        "logo": b'<svg xmlns="http://www.w3.org/2000/svg"><text>Tide</text></svg>',
    }
    wanted = {"index.html?p=2": HTML, "about": HTML, "Node.js": HTML, "notes.txt": PROSE.encode()}
    for name, content in (others | wanted).items():
        (tmp_path / name).write_bytes(content)
    found = {page.where: type(page.message) for page in read_pages([str(tmp_path)])}
    assert list(found.values()).count(SkippedError) == len(others)
    assert sum(kind in (bytes, Download) for kind in found.values()) == len(wanted)
    assert all(found[str(tmp_path / name)] is SkippedError for name in others)
    assert type(next(read_pages([str(tmp_path / "README.md")])).message) is bytes


@pytest.mark.parametrize(
    ("media_type", "body", "path"),
    [
        ("text/plain", b"Sitemap: https://example.org/Sitemap.xml", "robots.txt"),
        ("text/plain", ROBOTS, "rules"),
        ("text/plain", b"var greeting = 'Hello There'", "app.js?v=2"),
        ("text/css", STYLE, "a"),
        ("text/html", SCRIPT, "a"),
        (None, STYLE, "a"),
        ("text/html", FEED, "feed"),
    ],
)
def test_only_the_pages_of_a_warc_are_read(read, media_type, body, path):
    headers = {"Content-Type": media_type} if media_type else {}
    content = archive(("200 OK", headers, body, path), ("200 OK", {}, HTML, "wiki/Node.js"))
    skipped, page = read("a.warc", content)
    assert (type(skipped), page.text) == (SkippedError, PROSE)


def chunked(body):
    pieces = [body[:40], body[40:], b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


@pytest.mark.parametrize("transfer", [None, "Chunked", "identity, CHUNKED "])
@pytest.mark.parametrize(
    ("coding", "compress"),
    [
        ("br", brotli.compress),
        ("zstd", zstd.compress),
        ("X-Gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("gzip, br", lambda body: brotli.compress(gzip.compress(body))),
        *((left_over, bytes) for left_over in ["", "br", "gzip", "zstd", "UTF-8"]),
    ],
)
def test_a_body_is_read_however_it_was_sent(read, coding, compress, transfer):
    headers = {"Content-Encoding": coding} | ({"transfer-encoding": transfer} if transfer else {})
    body = chunked(compress(HTML)) if transfer else compress(HTML)
    assert [page.text for page in read("a.warc", archive(("200 OK", headers, body)))] == [PROSE]


@pytest.mark.parametrize(
    ("coding", "body", "cause"),
    [
        ("compress", b"\x1f\x9d\x90abc", "'compress', is undone"),
        ("br", b"\xff" + brotli.compress(HTML), "'br', is damaged"),
        ("zstd", zstd.compress(HTML)[:-9], "'zstd', is damaged"),
        ("br", brotli.compress(bytes(4 * limits.MESSAGE_BYTES), quality=1), "over the limit"),
        ("zstd", zstd.compress(bytes(4 * limits.MESSAGE_BYTES)), "over the limit"),
    ],
    ids=range(5),
)
def test_a_body_that_cannot_be_decoded_is_rejected_with_the_cause(read, coding, body, cause):
    [error] = read("a.warc", archive(("200 OK", {"Content-Encoding": coding}, body)))
    assert (type(error), cause in error.detail) == (RejectedError, True)


def test_only_the_prose_of_a_wet_record_is_read(read):
    lines = ["Why did the ferries stop?", "Home", "Sport And Leisure", "Sign in to your account"]
    lines += ["We use cookies to make this site work.", PROSE, "Share", "It is dry now."]
    text = "\n".join([*lines, "© 2024 The Daily Tide. All rights reserved."]).encode()
    header = b"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/\r\n"
    records = (
        header + b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (len(t), t) for t in (text, text[:50])
    )
    page, menus = read("a.wet", b"".join(records))
    assert (page.text, menus.reason) == (f"{PROSE}\nIt is dry now.", Reason.NO_TEXT)
