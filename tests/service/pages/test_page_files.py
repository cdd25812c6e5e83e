import bz2
import csv
import gzip
import io
import json
import lzma
import os
import random
import sys
import textwrap
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crawls import HTML, PROSE, archive
from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.files.reading import read_pages
from wordtide_stream.pages.files.streams import zstd

PAGES = [
    {"time": "2024-03-01", "lang": "en", "text": 'She said "wait, please"; the ferry left.'},
    {"time": "2024-03-02", "lang": "pt", "text": "A ação começa em Évora.\nDepois vai ao Porto."},
]
DOCUMENTS = [prepare(json.dumps(page).encode()) for page in PAGES]
JSONL = "".join(json.dumps(page, ensure_ascii=False) + "\n" for page in PAGES)


def table(delimiter=",", header=("time", "lang", "text")):
    out = io.StringIO()
    rows = [header, *(page.values() for page in PAGES)]
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()


FORMS = {
    "pages.jsonl": JSONL,
    "pages.json": JSONL,
    "pages.txt": JSONL,
    "array.json": json.dumps(PAGES),
    "pretty.json": json.dumps(PAGES, indent=2),
    "scrapy.json": "[\n" + ",\n".join(map(json.dumps, PAGES)) + "\n]",
    "commas.csv": table(),
    "semicolons.csv": table(";"),
    "tabs.tsv": table("\t"),
    "HEADINGS.CSV": table(header=("Date", " Language", "Content ")),
    "titled.csv": "sep=;\nNews export\n\n" + table(";") + ";;\n",
    "export": table(),
}
HABITS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "zstd": lambda text: zstd.compress(text[:9].encode()) + zstd.compress(text[9:].encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", FORMS)
def test_files_as_people_save_them_give_the_same_pages(read, name, habit):
    assert read(name, HABITS[habit](FORMS[name])) == DOCUMENTS


@pytest.mark.parametrize("content", [JSONL, table(";"), gzip.compress(JSONL.encode())])
def test_standard_input_is_recognised_by_its_content(read, content):
    assert read("-", content) == DOCUMENTS


def test_news_pleases_file_for_one_article_is_one_page(read):
    article = json.dumps({"language": "en", "maintext": PROSE}, indent=4)
    assert [(d.lang, d.text) for d in read("a.json", article, lang="pt")] == [("en", PROSE)]


def test_lang_and_topic_go_only_to_pages_that_name_none(read):
    lines = [{"lang": "pt", "topic": "a"}, {"lang": None, "topic": ""}, {}]
    content = "\n".join(json.dumps({"text": PROSE} | line) for line in lines)
    documents = read("a.jsonl", content, lang="de", topic="b")
    documents += read("a.html", HTML, lang="de", topic="b")
    assert [(d.lang, d.topic) for d in documents] == [("pt", "a")] + [("de", "b")] * 3


@pytest.mark.parametrize(
    ("name", "content", "where", "cause"),
    [
        ("a.jsonl", b'{"text": "One."}\n\n{"text": \n{"text": "Two."}', "a.jsonl:3", "truncated"),
        ("a.jsonl", b'{"text": "One."}\n{"text": "\xe9"}\n{"text": "Two."}', "a.jsonl:2", "UTF-8"),
        ("a.csv", b'id,text\n1,"One.\n"\n2,Wait, what\n3,Two.', "a.csv:4", "put quotes around"),
        ("a.csv", b'id,text\n1,One.\n2,"Wait" he said\n3,Two.', "a.csv:3", "check its quotes"),
    ],
)
def test_a_bad_row_is_named_and_stops_nothing(read, name, content, where, cause):
    one, error, two = read(name, content, lang="en")
    assert (one.text, two.text) == ("One.", "Two.")
    assert cause in error.detail
    assert list(read_pages([name]))[1].where == where


def test_in_a_table_of_one_column_commas_are_text(read):
    documents = read("a.csv", 'text\nWait, she said.\n"Go, he said."\n', lang="en")
    assert [document.text for document in documents] == ["Wait, she said.", "Go, he said."]


def test_separate_date_and_time_columns_are_joined(read):
    [document] = read("a.csv", f'date,time,text\n2024-03-01,01:00,"{PROSE}"')
    assert document.time == DOCUMENTS[0].time + 3600


@pytest.mark.parametrize("codec", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(read, codec):
    assert "--encoding" in read("a.csv", table().encode(codec))[-1].detail
    assert read("a.csv", table().encode(codec), encoding=codec) == DOCUMENTS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "name,age\nAna,7\n", "no column headed"),
        ("a.xlsx", b"PK\x03\x04" + bytes(50), "is not text"),
        ("a.gz", b"\x1f\x8b" + b"junk" * 9, "damaged"),
        ("a.warc", "junk\n", "not WARC"),
    ],
)
def test_an_unreadable_file_is_one_error_with_the_cause(read, name, content, cause):
    [error] = read(name, content)
    assert type(error) is RejectedError
    assert cause in error.detail


def test_a_missing_file_does_not_stop_the_next(read):
    read("a.jsonl", JSONL)
    missing, *rest = read_pages(["gone.txt", "a.jsonl"])
    assert (missing.where, len(rest)) == ("gone.txt", 2)
    assert "No such file" in missing.message.detail


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name in ["b.html", "a/z.txt", "c.png", ".git/config", ".DS_Store", "d/a.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"\x89PNG" if name == "c.png" else HTML)
    pages = list(read_pages([str(tmp_path)]))
    names = [os.path.relpath(page.where, tmp_path) for page in pages]
    assert names == ["a/z.txt", "b.html", "c.png", "d/a.txt"]
    assert type(pages.pop(2).message) is SkippedError
    assert {prepare(page.message).text for page in pages} == {PROSE}


@pytest.mark.parametrize("width", [40, 72, 100])
def test_hard_wrapped_paragraphs_are_unwrapped(read, width):
    wrapped = "A Wet Week\n\n" + "\n\n".join([textwrap.fill(PROSE, width)] * 3)
    [document] = read("a.txt", wrapped)
    assert document.text.splitlines() == ["A Wet Week", PROSE, PROSE, PROSE]


def test_wrapped_japanese_is_joined_without_spaces(read):
    text = "当該事業者は、業務上知り得た情報を第三者に開示してはならない。" * 9
    assert read("a.txt", textwrap.fill(text, 35)) == read("b.txt", text)


@pytest.mark.parametrize("stop", [".", ""])
def test_a_sentence_on_each_line_stays_so(read, stop):
    lines = [f"The committee met on Monday and agreed on item {n}{stop}" for n in range(2_000)]
    documents = read("a.txt", "\n".join(lines))
    assert len(documents) > 4
    assert [line for document in documents for line in document.text.splitlines()] == lines


def test_one_endless_line_is_cut_between_words(read):
    documents = read("a.txt", f"{PROSE} " * 1_000)
    assert max(len(document.text) for document in documents) < 50_000
    assert " ".join(document.text for document in documents).split() == PROSE.split() * 1_000


@pytest.mark.parametrize("end", ["\n", " "])
def test_a_long_text_is_read_in_little_memory(tmp_path, end):
    (tmp_path / "a.txt").write_text((PROSE + end) * 40_000)
    tracemalloc.start()
    size = sum(len(page.message) for page in read_pages([str(tmp_path / "a.txt")]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 10


@pytest.mark.parametrize("compress", [False, True])
def test_a_warc_gives_its_pages_and_skips_errors_and_pictures(read, compress):
    packed = gzip.compress(HTML)
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    content = archive(
        ("200 OK", {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}, chunked),
        ("404 Not Found", {"Content-Type": "text/html"}, HTML),
        ("200 OK", {"Content-Type": "image/png"}, b"\x89PNG"),
        ("200 OK", {"Content-Type": "text/plain; charset=koi8-r"}, "Да, Иван.".encode("koi8-r")),
        compress=compress,
    )
    page, missing, picture, russian = read("crawl", content)
    assert (page.text, page.id, page.time) == (PROSE, "https://example.org/0", DOCUMENTS[0].time)
    assert (missing.reason, picture.reason) == (Reason.ERROR_PAGE, Reason.NO_TEXT)
    assert russian.text == "Да, Иван."


def test_a_wet_file_gives_its_texts_with_their_languages(read):
    record = (
        "WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/\r\n"
        "WARC-Date: 2024-03-01T00:00:00Z\r\nWARC-Identified-Content-Language: glg,eng\r\n"
        f"Content-Type: text/plain\r\nContent-Length: {len(PROSE)}\r\n\r\n{PROSE}\r\n\r\n"
    )
    documents = read("a.warc.wet.gz", gzip.compress(record.encode()) * 2)
    assert [(d.lang, d.text, d.time) for d in documents] == [("gl", PROSE, DOCUMENTS[0].time)] * 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.warc", archive(*[("200 OK", {}, HTML)] * 3)),
        ("a.warc.gz", archive(*[("200 OK", {}, HTML)] * 3, compress=True)),
        ("a.jsonl.gz", gzip.compress((JSONL + json.dumps({"text": PROSE})).encode())),
        ("a.txt.gz", gzip.compress(f"The ferry was late.\n{PROSE}".encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_cut_short_says_so_after_its_whole_pages(read, name, content):
    *documents, error = read(name, content[:-50])
    assert "cut short" in error.detail
    assert [bool(document.text) for document in documents] == [True] * (1 if "txt" in name else 2)


def test_a_warc_that_ends_in_a_run_of_zeros_is_given_up_early(read):
    document, error = read("a.warc", archive(("200 OK", {}, HTML)) + bytes(2**25))
    assert document.text == PROSE
    assert "a header runs on" in error.detail


def test_a_page_that_decompresses_past_the_limit_is_refused_alone(read):
    bomb = gzip.compress(b"a" * 2 * limits.MESSAGE_BYTES, 1)
    content = archive(("200 OK", {"Content-Encoding": "gzip"}, bomb), ("200 OK", {}, HTML))
    error, document = read("a.warc", content)
    assert (error.reason, document.text) == (Reason.TOO_LARGE, PROSE)


def test_a_line_past_the_limit_is_refused_alone(read):
    error, *documents = read("a.jsonl", f'{{"text": "{"a" * limits.MESSAGE_BYTES}"}}\n{JSONL}')
    assert (error.reason, documents) == (Reason.TOO_LARGE, DOCUMENTS)


def test_a_compression_bomb_is_refused(read):
    [error] = read("a.jsonl.gz", gzip.compress(b" " * 2**24) * 1_000)
    assert f"expands more than {limits.EXPANSION} times" in error.detail


def test_the_progress_bar_shows_only_on_a_terminal(read, monkeypatch, capsys):
    assert read("a.jsonl", JSONL, progress=True) == DOCUMENTS
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert read("a.jsonl", JSONL, progress=True) == DOCUMENTS
    assert "%|" in capsys.readouterr().err


SOUND = {
    "a.jsonl": JSONL.encode(),
    "a.json": json.dumps(PAGES, indent=1).encode(),
    "a.csv": table().encode(),
    "a.txt": textwrap.fill(PROSE).encode(),
    "a.warc": archive(("200 OK", {"Content-Type": "text/plain"}, b"One."), ("200 OK", {}, HTML)),
    "a.gz": gzip.compress(JSONL.encode()),
    "a.zst": zstd.compress(JSONL.encode()),
    "a.rss": f"<rss><channel><item><summary>{PROSE}</summary></item></channel></rss>".encode(),
    "a.xml": f"<items><item><text><value>{PROSE}</value></text><id>1</id></item></items>".encode(),
}


@settings(max_examples=600, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(SOUND)), st.integers(0, 2**32))
def test_a_damaged_file_gives_pages_and_errors_but_never_raises(read, name, seed):
    chance, content = random.Random(seed), bytearray(SOUND[name])
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(content) + 1)
        content[start : start + chance.randrange(20)] = chance.randbytes(chance.randrange(4))
    for result in read(name, content, lang="en", topic="news"):
        assert (result.detail if isinstance(result, RejectedError) else result.text).encode()
