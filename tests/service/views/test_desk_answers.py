"""What the service tells the caption desk, tested with a clock that the tests move."""

import json

import pytest

from feeding import answerer_of
from wordtide_stream.answers import caption, names
from wordtide_stream.answers.describing import describe
from wordtide_stream.core.feed_messages import Envelope
from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.learning.models import Models
from wordtide_stream.pages.documents import prepare

DAY = 86_400


@pytest.fixture(scope="module")
def models():
    return Models.starters({}, only=["en"])


@pytest.fixture
def answerer(models, time):
    return answerer_of(models, lang="en")


def send(answerer, message, partition=None, **options):
    envelope = Envelope("news", options, partition=partition)
    body = json.dumps(message).encode() if message else b""
    return caption.answer(answerer, caption.read(body, envelope))


def set_options(answerer, **options):
    caption.set_options(answerer, "news", json.dumps(options).encode())


def test_a_feed_is_live_only_while_new_words_arrive(answerer, time, models):
    def air():
        described = describe(answerer, "news")
        return described["live"], described["idle_seconds"]

    set_options(answerer, numbers=True)
    assert air() == (False, None)
    send(answerer, partial := {"partial": "good evening"})
    assert air() == (True, 0)
    time.now += 100
    answerer.feeds.sweep(time.now)
    for message in partial, {"partial": ""}, "", {"text": "good evening"}, {"eof": 1}:
        send(answerer, message, delay="3")
        assert air() == (False, 100), message
    answerer = answerer_of(models, answerer.recorder.archive, "en")  # as after a restart
    set_options(answerer, silence=20)
    assert air() == (False, 100)
    send(answerer, {"text": "thank you", "close": True})
    time.now += 15  # which is no long pause for a feed with that `silence`
    assert air() == (True, 15)


def test_the_options_described_are_those_that_the_next_word_would_meet(answerer, time):
    def options(*wanted):
        return [describe(answerer, "news")["options"][name] for name in wanted]

    send(answerer, {"text": "thank you"}, numbers="true", mask="lark", gap="0.5")
    set_options(answerer, numbers=False, gap=0, names="off")
    assert options("numbers", "gap", "names", "mask") == [False, 0, "off", "lark"]
    for _ in range(2):  # what an operator prepares waits for the programme, however long
        time.now += 2 * 3600
        assert options("names", "mask") == ["off", "lark"]
        send(answerer, {"partial": ""})
    assert "****" in send(answerer, {"text": "a lark", "close": True}).committed
    time.now += 2 * 3600
    assert options("names", "mask") == ["on", ""]
    set_options(answerer, mask="wren")
    answerer.recorder.delete("news", describe(answerer, "news")["programmes"])
    assert options("mask") == ["wren"]
    assert "****" in send(answerer, {"text": "a wren", "close": True}).committed


def test_setting_options_leaves_the_writer_what_a_silence_committed(answerer, time):
    send(answerer, {"partial": "good evening"})
    time.now += 10
    answerer.feeds.sweep(time.now)
    set_options(answerer, profanity="mask")
    assert send(answerer, {"partial": ""}).committed == "Good evening."


def test_options_that_cannot_hold_are_refused_with_the_cause(answerer):
    for options, cause in ({"colour": "red"}, "no option colour"), ({"delay": 0}, "1 to 32"):
        with pytest.raises(RejectedError, match=cause):
            set_options(answerer, **options)
    send(answerer, {"text": "thank you", "close": True}, partition=0)
    with pytest.raises(RejectedError, match="over Kafka"):
        set_options(answerer, delay=2)


@pytest.mark.parametrize(
    ("mask", "said"), [(",", "forty two"), ("42", None), ("forty", "***** two")]
)
def test_a_figure_has_the_recognisers_words_unless_they_are_masked(answerer, mask, said):
    message = {"text": "we saw forty two people", "close": True}
    words = send(answerer, message, numbers="true", mask=mask).words
    assert [word.said for word in words] == [None, None, said, None]


def test_rising_names_are_new_or_more_used_than_usual_and_not_merely_frequent():
    models = Models()
    for day in range(60):
        named = ["Brontavia"] * 5 + ["Faddrick"] * 9 * (day == 50) + ["Zorvexia"] * (day == 59)
        named += ["Kelvarra"] * (4 if day > 57 else day % 10 == 0)
        for n, name in enumerate(named):
            page = {"text": f"We met {name} at {day}.{n}.", "lang": "en", "time": 1.7e9 + day * DAY}
            models.apply(prepare(json.dumps(page).encode()))

    def listed(rising):
        return names.list_names(models, names.NamesRequest("en", rising=rising)).text.split()

    assert listed(False)[0] == "Brontavia"
    assert listed(True) == ["Kelvarra", "Zorvexia"]
