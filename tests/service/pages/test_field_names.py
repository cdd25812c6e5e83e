"""One table of names serves every format, and no message of release 1 is refused because of it."""

import json
from datetime import UTC, datetime

import pytest

from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.pages import crawlers as pages
from wordtide_stream.pages import fields

TEXT = "The ferry from Lisbon was late again on Monday, and nobody could say why."
PORTUGUESE = "O comboio para o Porto chegou atrasado outra vez, e ninguém sabe porquê."
MARCH = datetime(2024, 3, 1, tzinfo=UTC).timestamp()
SENT_AND_READ = {
    "id": ("7", "7"),
    "url": ("https://example.org/", "https://example.org/"),
    "source": (" Daily Tide ", "Daily Tide"),
    "title": ("Late Ferry", "Late Ferry"),
    "time": ("2024-03-01", MARCH),
    "lang": ("eng", "en"),
    "topic": ("travel", "travel"),
}


def read(page, own_names=None):
    return pages.read(json.dumps(page).encode(), own_names)


@pytest.mark.parametrize("wrap", [lambda value: value, lambda value: [value]], ids=["one", "list"])
@pytest.mark.parametrize("spell", [str, lambda name: name.replace("_", " ").title()])
def test_every_name_gives_its_field(spell, wrap):
    for name in fields.NAMES["text"]:
        assert read({spell(name): wrap(f"{TEXT}\n{TEXT}")}).text == f"{TEXT}\n{TEXT}"
    for name in fields.NAMES["html"] + fields.NAMES["text"]:
        assert read({spell(name): wrap(f"<p>{TEXT}</p>")}).text == TEXT
    for field, (sent, expected) in SENT_AND_READ.items():
        for name in fields.NAMES[field]:
            assert getattr(read({"text": TEXT, spell(name): wrap(sent)}), field) == expected


def test_a_list_of_texts_is_paragraphs_or_the_pieces_of_one():
    pieces = ["We met ", "Ana", " in ", "Lisbon", ".", "", "It rained."]
    assert read({"text": pieces}).text == "We met Ana in Lisbon.\nIt rained."


@pytest.mark.parametrize(
    ("extra", "field"),
    [
        ({"date": "last Tuesday"}, "time"),
        ({"date": "01/03/2024"}, "time"),
        ({"timestamp": 12.5}, "time"),
        ({"published": True}, "time"),
        ({"Time": "soon"}, "time"),
        ({"time": "Mon, 01 Jul 2024 14:30:00 IST"}, "time"),
        ({"language": "English"}, "lang"),
        ({"category": {"id": 3}}, "topic"),
        ({"source": {"name": "Daily Tide"}}, "source"),
        ({"source": "s" * 999}, "source"),
        ({"link": 3}, "url"),
    ],
)
def test_a_bad_value_that_release_1_passed_over_is_ignored_and_noted(extra, field):
    content = read({"text": TEXT, **extra})
    assert (content.text, getattr(content, field), content.ignored) == (TEXT, None, (field,))


def test_the_best_name_with_a_good_value_wins():
    page = {"content": "No.", "text": TEXT, "time": "", "timestamp": "?", "date": 20240301}
    assert (read(page).text, read(page).time) == (TEXT, MARCH)
    assert read({"html": f"<p>{TEXT}</p>", "content": "A summary."}).text == TEXT


def test_the_users_names_outrank_the_table_and_may_be_nested():
    page = {"text": "No.", "post": {"Rendered": TEXT}, "date": "2020-01-01", "a.b": "2024-03-01"}
    content = read(page, {"text": "post.rendered", "time": "a.b", "url": "missing.url"})
    assert (content.text, content.time, content.url) == (TEXT, MARCH, None)
    with pytest.raises(RejectedError, match=r"only: post.*--field text=NAME"):
        read({"post": TEXT})


@pytest.mark.parametrize(
    ("page", "lang"),
    [
        ({"maintext": PORTUGUESE, "language": "en"}, "pt"),
        ({"text": PORTUGUESE, "date_publish": None, "language": "en"}, "pt"),
        ({"maintext": PORTUGUESE, "language": "mwl"}, "mwl"),  # which no identifier here knows
        ({"maintext": PORTUGUESE, "language": "en", "lang": "gl"}, "gl"),
        ({"content": PORTUGUESE, "language": "gl"}, "gl"),
    ],
)
def test_news_pleases_language_is_only_a_hint(page, lang):
    assert read(page).lang == lang
