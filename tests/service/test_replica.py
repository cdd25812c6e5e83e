"""The limits that a replica keeps to."""

import json

import pytest

from wordtide.state import digest
from wordtide_stream.answers.language import guess
from wordtide_stream.core import limits
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.core.rejection import Reason, RejectedError, contained
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.seen import SeenPages
from wordtide_stream.learning.writer import LogWriter
from wordtide_stream.log import records
from wordtide_stream.log.records import Spelling
from wordtide_stream.log.sqlite import SqliteLog
from wordtide_stream.pages import feedback


def test_only_the_latest_pages_are_remembered_also_after_saving():
    seen = SeenPages(size=3)
    for fingerprint in (2**64 - 1, 1, 2**64 - 2, 3):
        seen.add(fingerprint)
    restored = SeenPages(seen.to_array(), size=3)
    restored.add(4)
    assert [n in seen for n in (2**64 - 1, 1, 2**64 - 2, 3)] == [False, True, True, True]
    assert [n in restored for n in (1, 2**64 - 2, 3, 4)] == [False, True, True, True]


def test_a_language_past_the_limit_is_refused_and_changes_nothing():
    models = Models()
    for number in range(limits.LANGUAGES):
        models.apply(Spelling(f"l{number}", "QuorVex"))
    before = digest(models.to_parts())
    with pytest.raises(RejectedError, match="--languages"):
        models.apply(Spelling("en", "QuorVex"))
    assert digest(models.to_parts()) == before


def test_removing_a_spelling_makes_no_model():
    models = Models()
    models.apply(Spelling("sv", "Malmo", remove=True))
    assert models.pages == {}


@pytest.mark.parametrize(
    ("pages", "caption", "lang"),
    [
        ({"en": 300, "an": 1, "nl": 2}, "hi john", "en"),
        ({"en": 300, "an": 1, "nl": 2}, "de trein naar amsterdam heeft weer vertraging", "nl"),
        ({"en": 0, "it": 0, "nl": 0}, "we met in paris", "en"),
        ({"en": 0, "it": 0, "nl": 9}, "we met in paris", "nl"),
        ({"en": 0, "it": 0, "nl": 0}, "vedo i treni", "it"),
        ({"en": 300, "cy": 30}, "mae'r trên yn hwyr eto heddiw", "cy"),
        ({"en": 300, "pt": 0}, "el tren llega a madrid el lunes", "pt"),
    ],
)
def test_a_stray_language_takes_only_the_captions_that_are_plainly_in_it(pages, caption, lang):
    models = Models(only=())
    models.pages = pages
    assert guess(models.cased_pages(), caption) == lang


def test_pages_are_refused_while_the_backlog_is_full_but_feedback_is_not(tmp_path):
    log, metrics = SqliteLog(tmp_path / "log.sqlite"), Metrics(list)
    preparers = dict.fromkeys(["pages", "feedback"], lambda _: [Spelling("en", "QuorVex")])
    writer = LogWriter(log, preparers, None, metrics)
    metrics.lag["log"] = limits.BACKLOG_RECORDS
    with pytest.raises(RejectedError, match="send this later"):
        writer.accept("pages", b"")
    assert writer.accept("feedback", b"").position == 1
    log.close()


def test_a_fault_of_ours_rejects_only_the_message_that_brought_it_out():
    with pytest.raises(RejectedError, match="KeyError") as caught, contained():
        {}["missing"]
    assert caught.value.reason == Reason.INTERNAL


def test_feedback_can_remove_a_label():
    def labelled():
        return models.chooser.predict_one("骨子").words[0].labelled

    models = Models()
    for remove in False, True:
        message = json.dumps({"word": "骨子", "appropriate": True, "remove": remove}).encode()
        models.apply(records.decode(records.encode(feedback.prepare(message))))
        assert labelled() != remove
