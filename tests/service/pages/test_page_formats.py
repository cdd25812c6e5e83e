import base64
import gzip
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.log import records
from wordtide_stream.pages.documents import prepare

TEXT = "The ferry from Lisbon was late again on Monday, and nobody could say why."
HTML = f"<html><head><title>Late Ferry</title></head><body><p>{TEXT}</p></body></html>"
MARCH = datetime(2024, 3, 1, tzinfo=UTC).timestamp()
CRAWLED = {
    "appid": "news",
    "crawlid": "c1",
    "url": "https://example.org/ferry",
    "response_url": "https://example.org/ferry",
    "status_code": 200,
    "status_msg": "OK",
    "response_headers": {"Content-Type": ["text/html; charset=utf-8"]},
    "request_headers": {},
    "body": HTML,
    "encoding": "utf-8",
    "links": [],
    "attrs": None,
    "timestamp": "2024-03-01T00:00:00.000000",
}


def page(**fields):
    return json.dumps(fields).encode()


def refusal(message, **options):
    with pytest.raises(RejectedError) as caught:
        prepare(message, **options)
    return caught.value


def test_our_own_message_becomes_a_document():
    document = prepare(
        page(text=TEXT, id=7, title="Late Ferry", time="2024-03-01", lang="en-GB", topic=" Travel")
    )
    assert document == records.Document("en", document.fingerprint, MARCH, "travel", "7", TEXT)


def test_unknown_fields_are_ignored_even_if_other_crawlers_use_their_names():
    assert prepare(page(text=TEXT, body={}, timestamp=[], x=1)) == prepare(page(text=TEXT))


def test_html_may_come_in_a_field_or_bare():
    assert prepare(page(html=HTML)) == prepare(HTML.encode())
    assert prepare(HTML.encode()) == prepare(page(text=TEXT, source="html"))


def test_a_whole_html_document_sent_as_text_is_not_learned_as_words():
    assert prepare(page(text=HTML)) == prepare(page(text=TEXT, source="html"))
    about_html = "Every page in Lisbon opens with <html> and has a <body> too."
    assert prepare(page(text=about_html)).text == about_html


@pytest.mark.parametrize(
    "file",
    [
        page(text=TEXT) + b"\n" + page(text=TEXT),
        b"[" + page(text=TEXT) + b"]",
        gzip.compress(page(text=TEXT), mtime=0),
        b"title,text\nFerry,It was late.",
        b"<rss><channel><item><description>It was late.</description></item></channel></rss>",
    ],
    ids=["lines", "array", "gzip", "csv", "rss"],
)
def test_a_file_sent_as_one_message_is_pointed_to_the_commands_for_files(file):
    assert "wordtide feed" in refusal(file).detail


@pytest.mark.parametrize("body", [HTML, base64.b64encode(HTML.encode()).decode()])
def test_scrapy_clusters_message_is_read_as_it_is(body):
    document = prepare(page(**CRAWLED | {"body": body}))
    assert (document.text, document.time, document.id) == (TEXT, MARCH, CRAWLED["url"])


def test_a_pages_own_date_outranks_the_time_it_was_crawled():
    dated = HTML.replace("<head>", '<head><meta name="date" content="2020-05-06">')
    document = prepare(page(**CRAWLED | {"body": dated}))
    assert document.time == datetime(2020, 5, 6, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("published", "downloaded"),
    [("2024-03-01 00:00:00", "2025-01-01 10:00:00"), ("None", "2024-03-01 00:00:00")],
)
def test_news_pleases_message_is_read_as_it_is(published, downloaded):
    message = page(
        authors=[],
        date_download=downloaded,
        date_modify="None",
        date_publish=published,
        language="en",
        maintext=TEXT,
        text=None,
        title="Late Ferry",
        url="https://example.org/ferry",
    )
    document = prepare(message, lang="pt")
    assert (document.text, document.lang, document.time) == (TEXT, "en", MARCH)


def test_japanese_is_analysed_with_its_title():
    document = prepare(page(title="天気", text="明日は雪が降りますよ。"))
    assert (document.lang, document.text) == ("ja", "天気\n明日は雪が降りますよ。")
    assert {"天気", "雪", "降る"} <= set(document.analysis.words)


def test_the_language_is_the_pages_then_the_operators_then_identified():
    portuguese = "O comboio para o Porto chegou atrasado outra vez."
    assert prepare(page(text=portuguese, lang="glg"), lang="es").lang == "gl"
    assert prepare(page(text=portuguese, lang=""), lang="es").lang == "es"
    assert prepare(page(text=portuguese, lang="und")).lang == "pt"


def test_the_fingerprint_follows_what_is_taught_and_nothing_else():
    first = prepare(page(text=f"{TEXT}\n{TEXT}", lang="en")).fingerprint
    again = page(
        text=f"{TEXT}\r\n{TEXT.replace(' ', chr(0xA0))}\r\n",
        lang="eng",
        id="b",
        url="u",
        time=MARCH,
    )
    assert prepare(b"\xef\xbb\xbf" + again).fingerprint == first
    for change in [{"text": TEXT}, {"lang": "pt"}, {"topic": "travel"}]:
        other = page(**{"text": f"{TEXT}\n{TEXT}", "lang": "en"} | change)
        assert prepare(other).fingerprint != first


def test_a_long_url_is_cut_to_make_the_id():
    assert len(prepare(page(text=TEXT, url="u" * 100_000)).id) == limits.ID_CHARACTERS


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (page(**CRAWLED | {"status_code": 404}), Reason.ERROR_PAGE),
        (page(**CRAWLED | {"status_code": 301}), Reason.ERROR_PAGE),
        (page(url="u", status_code=504, success=False), Reason.ERROR_PAGE),
        (HTML.replace("Late Ferry", "404 Not Found").encode(), Reason.ERROR_PAGE),
        (HTML.replace("Late Ferry", "502 Bad Gateway").encode(), Reason.ERROR_PAGE),
        (page(**CRAWLED | {"response_headers": {"content-type": "image/png"}}), Reason.NO_TEXT),
        (page(body=base64.b64encode(bytes(range(256)) * 9).decode()), Reason.NO_TEXT),
        (b"%PDF-1.7 and so on", Reason.NO_TEXT),
        (b"<html><body><img src=a.png></body></html>", Reason.NO_TEXT),
        (page(maintext=None, title="Late Ferry"), Reason.NO_TEXT),
        (page(text=" 12:30 \n", lang="en"), Reason.NO_TEXT),
        (page(text="오늘은 날씨가 매우 좋습니다"), Reason.OTHER_LANGUAGE),
        (page(text="Der Zug kommt am Montag nicht."), Reason.OTHER_LANGUAGE),
    ],
)
def test_pages_with_nothing_to_teach_are_skipped_with_the_reason(message, reason):
    error = refusal(message, only=["en", "ko"])
    assert (type(error), error.reason) == (SkippedError, reason)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"", "neither a JSON object nor HTML"),
        (b"just some words", "starts with b'just some words'"),
        (b"\xff\xfe\x00\x01", "neither a JSON object nor HTML"),
        (b'{"text": "cut sho', "truncated"),
        (b"[1, 2]", "Expected `object`"),
        (page(title="Late Ferry"), 'neither "text" nor "html"'),
        (page(text=None), 'neither "text" nor "html"'),
        (page(text=5), "$.text"),
        (page(text=TEXT, lang="jp"), "'jp' is not a language code"),
        (page(text=TEXT, time="soon"), "'soon' is not a date"),
        (page(text=TEXT, topic="t" * 999), "$.topic"),
    ],
)
def test_what_the_sender_should_mend_is_rejected_with_the_cause(message, cause):
    error = refusal(message)
    assert (type(error), error.reason) == (RejectedError, Reason.MALFORMED)
    assert cause in error.detail


def test_huge_and_deep_messages_are_refused():
    assert refusal(b"<p>" + b"a" * limits.MESSAGE_BYTES).reason == Reason.TOO_LARGE
    assert refusal(b'{"text": "a", "x": ' + b"[" * 500_000).reason == Reason.TOO_LARGE


def test_threads_and_a_pickled_copy_give_the_same_documents():
    sent = [HTML.replace("Monday", f"day {n}").encode() for n in range(40)]
    copy = pickle.loads(pickle.dumps(partial(prepare, lang="en")))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(copy, sent)) == [prepare(message) for message in sent]


def test_plain_text_loads_no_html_or_date_library():
    script = (
        "import sys, wordtide_stream.pages.files.reading;"
        "from wordtide_stream.pages.documents import prepare;"
        f"prepare({page(text=TEXT, lang='en', time='2024-03-01')!r});"
        "sys.exit(bool({'lxml', 'turbohtml', 'dateutil', 'warcio', 'tqdm'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


_any_text = st.text(st.characters(exclude_categories=[]), max_size=30)
_tags = "html head title body article p div b a table tr td ul li pre svg time select h1 frameset"
_markup = st.lists(
    st.sampled_from([f"<{close}{tag}>" for tag in _tags.split() for close in ("", "/")])
    | st.sampled_from([TEXT, "雨が降る。", "&#0;&#1;&#xD800;&#xFFFE;", "<!--", "<a:b c:d='\x02'>"])
    | st.sampled_from(['<script type="application/ld+json">{"datePublished":', "<meta charset="])
    | st.sampled_from(["<meta name=date content='", "<html lang='", "2024-02-30", "'>", "\0"])
    | _any_text,
    max_size=25,
).map("".join)
_values = st.one_of(
    _markup,
    _any_text,
    st.sampled_from([None, True, [], 200, "en", "ja", "utf-16", "http://[", "1 Mar 2024 25:00"]),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.binary().map(lambda data: base64.b64encode(data).decode()),
    st.fixed_dictionaries({"Content-Type": _any_text | st.just("text/plain; charset*=x''%00")}),
)
_fields = st.sampled_from([*CRAWLED, "id", "title", "time", "lang", "topic", "language"])
_messages = st.one_of(
    st.binary(),
    _markup.map(lambda markup: f"<p>{markup}".encode(errors="surrogatepass")),
    st.builds(
        lambda rest, field, content: page(**rest | {field: content}),
        st.dictionaries(_fields, _values, max_size=3),
        st.sampled_from(["text", "html", "body", "maintext"]),
        _markup | st.just(base64.b64encode(HTML.encode()).decode()),
    ),
)


@settings(max_examples=500)
@given(_messages)
def test_any_message_is_refused_or_makes_a_record_that_the_log_can_replay(message):
    try:
        document = prepare(message)
    except RejectedError as error:
        detail = error.detail
    else:
        detail = document.lang
        assert records.decode(records.encode(document)) == document
    assert detail.encode()
