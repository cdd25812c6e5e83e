import base64
import json
from datetime import UTC, datetime

import pytest

from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import html
from wordtide_stream.pages.documents import prepare

PARAGRAPHS = [
    "Ferries between Lisbon and the south bank were cancelled on Monday after a night of rain,"
    " and about four thousand people had to find another way to work.",
    "The operator, Estuary Lines, said that the river was too high for its boats to dock, but"
    " that it hoped to run a few crossings in the evening.",
]
ARTICLE = f"""<!doctype html><html lang="de"><head><title>Ferries Stop | The Daily Tide</title>
<meta property="article:published_time" content="2024-03-01T08:00:00Z">
<script>var advert = "Buy Now";</script></head><body>
<nav><a href="/">Home</a> <a href="/sport">Sport And Leisure</a></nav>
<article><h1>Ferries Stop As River Rises</h1>
<p>{PARAGRAPHS[0].replace("Lisbon", "<b>Lis</b>bon").replace(" on ", chr(10) + "  on ")}</p>
<h2>What Happens Next</h2><p>{PARAGRAPHS[1]}</p></article>
<footer>All Rights Reserved</footer></body></html>"""
JAPANESE = "①番の窓口で髙橋さんが待っています。受付は午後五時までですので、お早めにお越しください。"
# Python's codecs cannot write these two as browsers read them.
IN_JAPANESE = {
    "shift_jis": (b"\x87\x40", b"\xfb\xfc"),
    "euc-jp": (b"\xad\xa1", b"\xfc\xe2"),
}


def encoded(markup, charset):
    before, rest = markup.split("①")
    between, after = rest.split("髙")
    one, taka = IN_JAPANESE[charset]
    return before.encode(charset) + one + between.encode(charset) + taka + after.encode(charset)


def test_the_article_is_kept_without_menus_scripts_or_headings():
    document = prepare(ARTICLE.encode())
    assert document.text.splitlines() == PARAGRAPHS
    assert document.time == datetime(2024, 3, 1, tzinfo=UTC).timestamp()


def test_an_undated_page_stays_undated():
    assert prepare(f"<p>{PARAGRAPHS[0]}</p>".encode()).time is None


def test_the_markups_language_counts_only_if_the_identifier_cannot_know_it():
    assert prepare(ARTICLE.encode()).lang == "en"
    assert prepare(ARTICLE.replace('"de"', '"sco-GB"').encode()).lang == "sco"


def test_a_recrawl_with_other_adverts_has_the_same_fingerprint():
    recrawled = ARTICLE.replace("Buy Now", "Sale").replace("Sport And Leisure", "Weather")
    assert prepare(recrawled.encode()) == prepare(ARTICLE.encode())


@pytest.mark.parametrize("charset", IN_JAPANESE)
@pytest.mark.parametrize("declared", [True, False])
def test_japanese_encodings_keep_windows_characters(charset, declared):
    meta = f'<meta charset="{charset}">' if declared else ""
    message = encoded(f"<html><head>{meta}</head><body><p>{JAPANESE}</p></body></html>", charset)
    assert html.read(message).text == JAPANESE
    assert prepare(message) == prepare(json.dumps({"text": JAPANESE, "source": "html"}).encode())


@pytest.mark.parametrize("media_type", ["text/html", "text/plain"])
@pytest.mark.parametrize("label", ["EUC-JP", "no-such-charset"])
def test_the_servers_charset_is_used_if_it_is_one(media_type, label):
    response = {
        "body": base64.b64encode(encoded(JAPANESE, "euc-jp")).decode(),
        "response_headers": {"Content-Type": f"{media_type}; charset={label}"},
    }
    assert prepare(json.dumps(response).encode()) == prepare(f"<p>{JAPANESE}".encode())


def test_the_servers_charset_outranks_the_pages():
    markup = '<meta charset="utf-8"><p>A ação começa já.'.encode("cp1252")
    assert html.read(markup, charset="iso-8859-1").text == "A ação começa já."


@pytest.mark.parametrize("codec", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_undeclared_western_pages_are_read(codec):
    text = "A população de São João está à espera da “decisão” desde março."
    assert prepare(f"<p>{text}</p>".encode(codec)).text == text


def test_ruby_readings_do_not_break_up_words():
    markup = "<p><ruby>今日<rp>(</rp><rt>きょう</rt><rp>)</rp></ruby>は晴れです。</p>"
    assert html.read(markup).text == "今日は晴れです。"


def test_an_old_page_of_tables_and_unclosed_fonts_is_read():
    lines = "".join(f"<font size={n % 5}>Line {n} of the notice.<br>" for n in range(300))
    text = prepare(f"<table><tr><td>{lines}</table>".encode()).text
    assert text.splitlines() == [f"Line {n} of the notice." for n in range(300)]


def test_a_very_long_page_is_read_whole():
    lines = [f"The committee met on Monday, and agreed on item {n}." for n in range(20_000)]
    markup = "<nav>Home</nav><article><h1>Minutes</h1>" + "<button></button><br>".join(lines)
    assert prepare(markup.encode()).text.split() == " ".join(lines).split()


def test_spanning_cells_do_not_multiply_the_text():
    rows = f"<tr><td colspan=1000 rowspan=1000>{PARAGRAPHS[0]}" * 1_000
    assert 0 < len(prepare(f"<table>{rows}".encode()).text) < len(rows)


def test_nesting_up_to_the_limit_is_read():
    assert prepare(("<div>" * (limits.HTML_DEPTH - 2) + PARAGRAPHS[0]).encode()).text


@pytest.mark.parametrize(
    ("markup", "limit"),
    [
        ("<div>" * (limits.HTML_DEPTH - 1), limits.HTML_DEPTH),
        ("<div>" * 100_000, limits.HTML_DEPTH),
        ("<br>" * (limits.HTML_TAGS + 1), limits.HTML_TAGS),
        ("".join(f"<body a{n}>" for n in range(50_000)), limits.HTML_ATTRIBUTES),
    ],
    ids=["just too deep", "very deep", "tags", "attributes"],
)
def test_html_past_a_limit_is_refused_naming_it(markup, limit):
    with pytest.raises(RejectedError, match=f"{limit:,}") as caught:
        prepare((markup + PARAGRAPHS[0]).encode())
    assert caught.value.reason == Reason.TOO_LARGE
