"""Feeds, XML, Parquet and other exports, and what is refused by name."""

import gzip
import io
import json
import re
import sqlite3
import sys
import tarfile
from datetime import UTC, datetime
from functools import partial
from html import escape

import pyarrow
import pyarrow.parquet
import pytest

import corpus
from crawls import HTML, PROSE
from harness import inspect, run
from wordtide import WordtideError
from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.files import xml as xml_reader
from wordtide_stream.pages.files.reading import read_pages

TEXTS = [f"Ferry {n} left Évora & Lisbon on Monday, and nobody was late." for n in range(1, 6)]
URLS = [f"https://example.org/{n}" for n in range(1, 6)]
DAYS = [datetime(2024, 3, n, tzinfo=UTC) for n in range(1, 6)]
ROWS = list(zip(TEXTS, URLS, DAYS, strict=True))
PAGES = [(text, url, day.timestamp()) for text, url, day in ROWS]


def pages(documents):
    return [(document.text, document.url, document.time) for document in documents]


def xml(opening, item, closing):
    items = (item.format(text=escape(t), html=escape(escape(t)), url=u, day=d) for t, u, d in ROWS)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{opening}\n{"".join(items)}\n{closing}\n'


XML = {
    "rss": xml(
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>'
        "<title>The Daily Tide</title><description>All the news there is.</description>",
        "<item><title>Ferry Leaves</title><link>{url}</link><description>Ferry…</description>"
        "<pubDate>{day:%a, %d %b %Y} 02:00:00 MEST</pubDate>"
        "<content:encoded><![CDATA[<p>{text}</p>]]></content:encoded></item>",
        "</channel></rss>",
    ),
    "atom": xml(
        '<feed xmlns="http://www.w3.org/2005/Atom">',
        '<entry><link href="{url}"/><updated>{day:%FT%TZ}</updated>'
        '<summary type="html">&lt;p&gt;{html}&lt;/p&gt;</summary></entry>',
        "</feed>",
    ),
    "rdf": xml(
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
        ' xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">',
        "<item><link>{url}</link><dc:date>{day:%F}</dc:date><description>{html}</description></item>",
        "</rdf:RDF>",
    ),
    "scrapy": xml(
        "<items>",
        "<item><title><value>Ferry</value></title><url>{url}</url><date>{day:%F}</date>"
        "<text><value>{text}</value></text></item>",
        "</items>",
    ),
    "scrapy, with a body": xml(
        "<items>",
        "<item><link>{url}</link><date>{day:%F}</date><body><p>{text}</p></body></item>",
        "</items>",
    ),
}
HABITS = {
    "clean": str.encode,
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "no declaration": lambda text: text.partition("\n")[2].encode(),
    "latin-1": lambda text: text.replace("utf-8", "iso-8859-1").encode("latin-1", "replace"),
    "utf-16": lambda text: text.replace("utf-8", "utf-16").encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("name", ["news.xml", "index.html", "-"])
@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", XML)
def test_each_item_of_a_feed_or_an_export_is_a_page_with_its_date(read, kind, habit, name):
    assert pages(read(name, HABITS[habit](XML[kind]))) == PAGES


@pytest.mark.parametrize("kind", XML)
def test_xml_that_is_cut_short_says_so_after_its_whole_pages(read, kind):
    *documents, error = read("a.xml", XML[kind][: XML[kind].index("Ferry 5") + 20])
    assert pages(documents) == PAGES[:4]
    assert "cut short" in error.detail


def test_a_feed_need_not_be_well_formed(read):
    assert pages(read("a.rss", XML["rss"].replace("Daily Tide", "Tide &nbsp; & Co"))) == PAGES


@pytest.mark.parametrize("kind", ["rss", "scrapy"])
def test_xml_entities_reach_no_file_and_do_not_multiply(read, tmp_path, kind):
    (tmp_path / "other.txt").write_text("This is another file.")
    entities = f'<!ENTITY x SYSTEM "{tmp_path}/other.txt"><!ENTITY a0 "ha">'
    entities += "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
    for reference in "&x;", "&a9;":
        content = XML[kind].replace("?>", f"?><!DOCTYPE r [{entities}]>").replace("<![CDATA[", "")
        results = str(read("a.xml", content.replace("]]>", "").replace("late.", reference)))
        assert "another file" not in results
        assert len(results) < 10_000


def test_an_entry_with_too_many_tags_is_refused(read):
    [error] = read("a.rss", XML["rss"].replace("<item>", "<item>" + "<category/>" * 10_000))
    assert error.reason == Reason.TOO_LARGE


def parquet(**columns):
    out = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), out, row_group_size=2)
    return out.getvalue()


FINEWEB = parquet(
    text=TEXTS,
    id=[f"<urn:uuid:{n}>" for n in range(5)],
    dump=["CC-MAIN-2024-10"] * 5,
    url=URLS,
    date=[f"{day:%FT%TZ}" for day in DAYS],
    language=["en"] * 5,
    language_score=[0.9] * 5,
)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.parquet", FINEWEB), ("part-0", FINEWEB), ("-", FINEWEB), ("a.gz", gzip.compress(FINEWEB))],
    ids=["named", "unnamed", "piped", "compressed"],
)
def test_parquet_with_finewebs_columns_is_read(read, name, content):
    assert pages(read(name, content)) == PAGES


def test_parquet_may_hold_bytes_timestamps_and_nested_columns(read):
    content = parquet(
        raw=[f"<p>{escape(text)}</p>".encode() for text in TEXTS],
        Published=pyarrow.array(DAYS, pyarrow.timestamp("ns", "Asia/Tokyo")),
        meta=[{"address": url} for url in URLS],
    )
    assert "--field text=NAME" in read("a.parquet", content)[0].detail
    assert (
        pages(read("a.parquet", content, own_names={"html": "raw", "url": "meta.address"})) == PAGES
    )


def test_parquet_is_read_in_little_memory(tmp_path):
    texts = [f"{n} {PROSE * 8}" for n in range(20_000)]
    options = {"use_dictionary": False, "compression": "none"}
    pyarrow.parquet.write_table(pyarrow.table({"text": texts}), tmp_path / "a.parquet", **options)
    held = [pyarrow.total_allocated_bytes() for _ in read_pages([str(tmp_path / "a.parquet")])]
    assert len(held) == len(texts)
    assert max(held) < sum(map(len, texts)) / 4


def test_parquet_that_is_cut_short_says_so(read):
    [error] = read("a.parquet", FINEWEB[:-30])
    assert "cut short" in error.detail


def test_without_pyarrow_parquet_ends_the_run_and_names_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(WordtideError, match=r"wordtide\[parquet\]"):
        read("a.parquet", FINEWEB)


def test_scrapys_json_may_be_of_any_size(read):
    line = json.dumps({"text": PROSE, "links": "x" * 2**20})
    assert len(read("a.json", "[\n" + f"{line},\n" * 17 + f"{line}\n]")) == 18
    *documents, error = read("a.json", f"[\n{line},\n{line},\n")
    assert (len(documents), error.detail) == (2, "the JSON array is cut short")


@pytest.mark.parametrize(
    "content",
    [
        "Story Text,seen\n" + "".join(f'"{text}",{day:%F}\n' for text, _, day in ROWS),
        "\n".join(
            json.dumps({"story_text": t, "text": "No.", "seen": f"{d:%F}"}) for t, _, d in ROWS
        ),
        xml("<rows>", '<row seen="{day:%F}"><story-text>{text}</story-text></row>', "</rows>"),
        parquet(story_text=TEXTS, seen=[day.date() for day in DAYS]),
    ],
    ids=["csv", "json", "xml", "parquet"],
)
def test_fields_may_be_given_other_names_in_every_format(read, content):
    documents = read("export", content, own_names={"text": "story_text", "time": "Seen"})
    assert pages(documents) == [(text, None, time) for text, _, time in PAGES]


def test_an_apis_answer_gives_its_pages_but_a_page_never_its_comments(read):
    items = [{"content": text, "url": url, "date": f"{day:%FT%T}"} for text, url, day in ROWS]
    assert pages(read("a.json", json.dumps({"status": "ok", "articles": items}))) == PAGES
    assert len(read("a.json", json.dumps({"text": PROSE, "items": items}))) == 1
    [error] = read("a.json", json.dumps({"story": PROSE, "comments": items}))
    assert "--field" in error.detail


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("We met in Lisbon.,It was wet.", "We met in Lisbon.\nIt was wet."),
        ("<p>We met in Lisbon.</p>,<p>It was wet.</p>", "We met in Lisbon.\nIt was wet."),
        ("We met in <a href=/a>Lisbon</a>.<br>It was wet.", "We met in Lisbon.\nIt was wet."),
        ("We saw the U.S.,Canada and Acme Inc., Ohio.",) * 2,
    ],
)
def test_a_cell_of_scrapys_csv_may_be_a_list_or_a_fragment(read, cell, text):
    assert read("a.csv", f'body,lang\n"{cell}",en\n')[0].text == text


def test_tags_are_markup_under_any_name_but_text(read):
    fragment = "We met in <b>Lisbon</b> on Monday."
    lines = [json.dumps({name: fragment, "lang": "en"}) for name in ("content", "text")]
    texts = [page.text for page in read("a.jsonl", "\n".join(lines))]
    assert texts == ["We met in Lisbon on Monday.", fragment]


def test_markdown_gives_its_prose_and_the_fields_of_its_front_matter(read):
    text, url, day = ROWS[0]
    front = f'---\ntitle: "A Wet Week"\nurl: {url}\ndate: {day:%FT%T}\n---\n'
    rest = f"# A Wet Week\n\n* [Home](/) \n\n*{text}*\n\n```\nimport Tide\n```\n"
    assert pages(read("a.md", front + rest)) == PAGES[:1]
    assert read("a.md", "a" * (limits.MARKDOWN_CHARACTERS + 1))[0].reason == Reason.TOO_LARGE


def test_the_option_for_languages_yields_only_to_a_language(read):
    lines = [{"language": "gl"}, {"language": "Galician"}, {"lang": ["gl"]}, {"lang": []}]
    content = "\n".join(json.dumps({"text": PROSE} | line) for line in lines)
    assert [page.lang for page in read("a.jsonl", content, lang="de")] == ["gl", "de", "gl", "de"]


def test_subtitles_give_what_is_said(read):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n<i>We met in Lisbon</i> \n\n"
    cues += "2\n00:00:02,000 --> 00:00:03,000\non Monday.\n"
    assert read("a.srt", cues)[0].text == "We met in Lisbon on Monday."


def tar():
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as packed:
        member = tarfile.TarInfo("a.html")
        member.size = len(HTML)
        packed.addfile(member, io.BytesIO(HTML))
    return out.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE pages (text)")
    return connection.serialize()


UNREAD = {
    "tar archive": gzip.compress(tar()),
    "SQLite": database(),
    "ZIP": b"PK\x03\x04" + bytes(50),
    "compressed": gzip.compress(gzip.compress(HTML)),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 123\n",
    "Python literal": b"{'text': ['We met in Lisbon.']}",
    "--long=31": b"\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00a",
    "RTF": rb"{\rtf1\ansi We met in Lisbon.}",
    "ARC archive": b"filedesc://a.arc 0.0.0.0 20240301000000 text/plain 76\n1 0 Tide\n" + HTML,
    "HTTP or mail headers": b"HTTP/1.1 200 OK\r\nServer: Tide\r\n\r\n" + HTML,
    "mail headers": b"From: Ana\nMIME-Version: 1.0\n\nWe met in Lisbon.",
    "XML": b'<?xml version="1.0"?><catalog><book><name>A Wet Week</name></book></catalog>',
    "XML is damaged": b'<doc id="1">\nWe met in Lisbon.\n</doc>\n<doc id="2">\nIt rained.\n</doc>',
}


@pytest.mark.parametrize("name", UNREAD)
def test_a_format_that_is_not_read_is_refused_by_name_even_in_a_folder(tmp_path, name):
    (tmp_path / "crawl.dat").write_bytes(UNREAD[name])
    [(_, error)] = read_pages([str(tmp_path)])
    assert type(error) is RejectedError
    assert name in error.detail


@pytest.mark.parametrize(
    "text",
    [
        "<Ana> We met in Lisbon.\n<Rui> It rained.",
        "<i>We met</i> in Lisbon.\nIt rained.",
        "PAR1 is a receptor (see below); Ana studies it (in Lisbon); it is small.",
        "Servers say HTTP/1.1 200 when all is well, and pages open with <html> and <body>.",
    ],
)
def test_prose_that_resembles_another_format_is_still_prose(read, text):
    assert [page.text for page in read("a.txt", text, lang="en")] == [text]


def test_learn_counts_ignored_values_and_takes_categories_only_while_there_is_room(tmp_path):
    rows = [
        {"story": page["text"], "category": f"c{number}", "date": "soon" if number else "2024-03"}
        for number, page in enumerate(corpus.japanese(66))
    ]
    file, state = corpus.write(tmp_path / "a.jsonl", rows), tmp_path / "state"
    done = run("learn", "--blank", "--state", state, "--field", "text=story", file)
    assert done.stdout.startswith("Learned 66 pages")
    assert done.stdout.endswith("; ignored a bad time in 65.\n")
    assert len(inspect(state)["models"]["ja"]["topics"]) == 64
    assert "FIELD=NAME" in run("learn", "--field", "story", file, status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        "These were present:\nthe Ministry of Health (MH);\nthe Port of Lisbon (PL);\nand Ana.",
        'These apply:\nArticle 5(1);\nthe Harbour Act ("HA");\nthe permit(s);\nArt.7(b);',
        "出席者\n厚生省(MH);\n運輸省(MT);\nWHO(世界保健機関);",
        "A Wet Week\n==========\nWe met in Lisbon.",
        "Rain => delays.\nDelays => queues.\nWe met in Lisbon.",
    ],
)
def test_prose_with_brackets_rules_or_arrows_is_no_script(read, text):
    assert [page.text.split() for page in read("a.txt", text, lang="en")] == [text.split()]
    [error] = read("a.txt", 'var menu = find("Main Menu");\nshow(menu, "Home Page");\n')
    assert "a script" in error.detail


TTML = """<?xml version="1.0" encoding="utf-8"?>{}
<tt xmlns="http://www.w3.org/ns/ttml"><head><styling><style xml:id="s"/></styling></head>
<body><div><p begin="1s" end="2s">We met in Évora</p><p begin="2s" end="3s">on Monday.</p></div>
</body></tt>"""


@pytest.mark.parametrize("name", ["a.ttml", "a.xml", "a.html", "-"])
@pytest.mark.parametrize("habit", ["clean", "bom and crlf", "no declaration", "gzip"])
def test_ttml_gives_what_is_said_though_it_has_a_head_and_a_body(read, name, habit):
    [page] = read(name, HABITS[habit](TTML.format("")))
    assert page.text == "We met in Évora on Monday."


def test_ttml_is_known_by_its_name_behind_a_long_comment(read):
    [page] = read("a.dfxp", TTML.format(f"<!-- {'A licence. ' * 300}-->"))
    assert page.text == "We met in Évora on Monday."
    assert "not TTML" in read("a.dfxp", HTML)[0].detail


SUBTITLES = {
    "SAMI": b"<!-- a -->\n<SAMI><HEAD><STYLE>P {}</STYLE></HEAD><BODY><SYNC Start=0><P>We met.",
    "EBU STL": b"850STL25.0100009A Wet Week".ljust(1024) + b"\0\1\0\xff" + b"\x8f" * 124,
    "Spruce STL": b"//Font\n$FontName = Arial\n\n00:00:01:00 , 00:00:02:00 , We met in Lisbon.",
    "MPL2": b"[10][20]We met in Lisbon.\n[20][30]It rained.\n",
    "QuickTime": b"{QTtext}{font:Arial}\n[00:00:01.00]\nWe met in Lisbon.",
    "RealText": b'<window duration="9">\n<time begin="1"/><clear/>We met in Lisbon.\n</window>',
}


@pytest.mark.parametrize("name", SUBTITLES)
def test_subtitles_that_are_not_read_are_refused_by_name(read, name):
    assert f"{name} subtitles: convert it to SRT" in read("-", SUBTITLES[name])[0].detail


def test_subtitles_are_no_web_page_but_a_page_about_them_is_one():
    with pytest.raises(RejectedError, match="is SAMI subtitles"):
        prepare(SUBTITLES["SAMI"])
    with pytest.raises(RejectedError, match="is subtitles"):
        prepare(TTML.format("").encode())
    quoting = HTML.replace(b"<p>", b"<pre>\n00:00:01,000 --> 00:00:02,000\n<tt>SAMI</tt></pre><p>")
    assert PROSE in prepare(quoting).text


@pytest.mark.parametrize(
    "layout",
    [
        json.dumps,
        partial(json.dumps, indent=2),
        lambda feed: json.dumps(feed).replace(', "', ',\n"'),
    ],
    ids=["one line", "indented", "by hand"],
)
def test_each_item_of_a_json_feed_is_a_page(read, layout):
    items = [
        {"id": url, "url": url, "summary": "Ferry…", "date_modified": f"{day:%FT%TZ}"}
        | ({"content_text": text} if day.day % 2 else {"content_html": f"<p>{escape(text)}</p>"})
        for text, url, day in ROWS
    ]
    items[0] |= {"date_published": items[0]["date_modified"], "date_modified": "2025-01-01"}
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": "Tide", "items": items}
    assert pages(read("feed.json", layout(feed))) == PAGES


def test_a_feeds_dates_may_be_in_its_own_language(read):
    feed = re.sub(r"\w+, (\d+) Mar", r"ven., \1 mars", XML["rss"])
    assert pages(read("a.rss", feed)) == PAGES


@pytest.mark.parametrize("between", ["", "\r\n\r\n", "\ufeff"])
@pytest.mark.parametrize("kind", XML)
def test_a_second_run_that_is_appended_to_xml_is_read_too(read, kind, between):
    assert pages(read("a.xml", XML[kind] + between + XML[kind])) == PAGES * 2


@pytest.mark.parametrize("piece", range(30, 40))
def test_appended_runs_are_found_wherever_a_read_ends_but_not_in_a_text(read, monkeypatch, piece):
    monkeypatch.setattr(xml_reader, "_PIECE", piece)
    text = 'It starts with <?xml version="1.0"?> in Lisbon.'
    run = f'<?xml version="1.0"?>\n<items>\n<item><text><![CDATA[{text}]]></text></item>\n</items>'
    content = '<?xml version="1.0"?>\n<items></items>' + run * 3
    assert [page.text for page in read("a.xml", content, lang="en")] == [text] * 3
    assert [page.where for page in read_pages(["a.xml"])] == ["a.xml:4", "a.xml:7", "a.xml:10"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '[\n{"text": "One."}\n][\n{"text": "Two."}\n]'),
        ("a.json", '[\n\n][\n{"text": "One."}\n][\n\n][\n{"text": "Two."}\n]'),
        ("a.csv", "\ufefftext,id\nOne.,1\n\ufefftext,id\nTwo.,2\n"),
        ("a.csv", "text,title\nOne.,First\ntitle,text\nSecond,Two.\n"),
    ],
)
def test_a_second_run_that_is_appended_to_json_or_csv_is_read_too(read, name, content):
    assert [page.text for page in read(name, content, lang="en")] == ["One.", "Two."]
