"""What a caption feed may cost the others, in time and in memory."""

import gc
import json
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from feeding import answerer_of
from harness import PATIENCE
from wordtide.names import Correction
from wordtide.punctuation import _encoder
from wordtide_stream.answers import caption, truecase
from wordtide_stream.answers.feed import OpenFeed
from wordtide_stream.answers.outlet import Outlet
from wordtide_stream.core import clock, limits
from wordtide_stream.core.feed_messages import Envelope
from wordtide_stream.core.messages import TruecaseRequest
from wordtide_stream.learning.models import Models


@pytest.fixture(scope="module")
def models():
    return Models.starters({}, only=["en", "pt"])


@pytest.fixture
def answerer(models):
    return answerer_of(models)


def send(answerer, feed, lang, **message):
    envelope = Envelope(feed, {"lang": lang})
    return caption.answer(answerer, caption.read(json.dumps(message).encode(), envelope))


def test_other_feeds_go_on_while_an_encoder_loads(answerer, monkeypatch):
    loading, may_finish = threading.Event(), threading.Event()

    def load_slowly(name, load=_encoder.Encoder):
        if name == "en":
            loading.set()
            may_finish.wait(PATIENCE)
        return load(name)

    monkeypatch.setattr(_encoder, "_loaded", {})
    monkeypatch.setattr(_encoder, "Encoder", load_slowly)
    with ThreadPoolExecutor() as pool:
        english = pool.submit(send, answerer, "london", "en", text="thank you")
        assert loading.wait(PATIENCE)
        send(answerer, "lisbon", "pt", text="obrigado")
        answerer.feeds.sweep(clock.now() + 60)
        assert [each.summary.latest for each in answerer.recorder.archive.programmes()] == [
            "Obrigado."
        ]
        assert not english.done()
        may_finish.set()
    assert english.result().provisional == "Thank you"


@pytest.mark.parametrize(
    ("loading", "pause", "cues"),
    [
        (5, 0, ["We flew to New York last night."]),
        (0, 5, ["We flew to New York last.", "Night."]),
    ],
)
def test_a_wait_for_the_models_is_no_pause_in_the_speech(
    answerer, monkeypatch, loading, pause, cues
):
    time = SimpleNamespace(now=clock.now())

    def load_slowly(name, load=_encoder.Encoder):
        time.now += loading
        return load(name)

    monkeypatch.setattr(clock, "now", lambda: time.now)
    monkeypatch.setattr(_encoder, "_loaded", {})
    monkeypatch.setattr(_encoder, "Encoder", load_slowly)
    results = [send(answerer, "news", "en", partial="we flew to new york last")]
    time.now += pause
    answerer.feeds.sweep(time.now)
    results += [send(answerer, "news", "en", text="we flew to new york last night")]
    results += [send(answerer, "news", "en", eof=1)]
    assert [" ".join(cue.lines) for result in results for cue in result.cues] == cues


def test_when_memory_runs_out_the_idlest_feed_is_closed_and_its_readers_get_its_last_words(
    answerer, monkeypatch
):
    monkeypatch.setattr(limits, "FEEDS_BYTES", 2**19)
    said, events = "boa noite a todos e muito obrigado " * 20, []
    with answerer.recorder.audience.joined("first", events.append):
        send(answerer, "first", "pt", text="obrigado")
        send(answerer, "warm", "pt", text=said)
        tracemalloc.start()
        for name in range(30):
            send(answerer, str(name), "pt", text=said, final=False)
        gc.collect()  # this empties Python's free lists, which no feed holds
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert held < limits.FEEDS_BYTES
    assert [bool(answerer.feeds.get(name, captions=True)) for name in ("first", "29")] == [
        False,
        True,
    ]
    assert json.loads(events[-1][1])["committed"] == "Obrigado."


def test_a_feeds_size_counts_its_corrections():
    feed = OpenFeed(Outlet("studio"))
    before = feed.size
    feed.session.correct(Correction("core vex " * 8, "QuorVex"))
    assert feed.size > before + 100


def test_a_guessed_language_outlasts_words_that_look_like_another(answerer):
    heard = ["hello and welcome", "die hard is a film", "de la soul de la hoya en vogue"]
    assert [send(answerer, "films", "", text=text).lang for text in heard] == ["en"] * 3
    for text in heard:
        request = TruecaseRequest(text, feed="films")
        assert truecase.answer(answerer, request).lang == "en"
    heard = ["no", "não sei o que vamos fazer amanhã de manhã"]
    assert [send(answerer, "late", "", text=text).lang for text in heard] == ["en", "pt"]


def test_a_message_that_a_transport_delivers_again_shows_once(answerer):
    def deliver(offset):
        envelope = Envelope("again", {"lang": "en"}, partition=0, offset=offset)
        return caption.answer(answerer, caption.read(b'{"text": "no"}', envelope)).provisional

    assert [len(deliver(each).split()) for each in (1, 1, 2)] == [1, 1, 2]


def test_a_truecase_final_that_comes_again_gets_the_same_answer(answerer):
    def ask(id):
        return truecase.answer(answerer, TruecaseRequest("we left", "en", id, "twice")).text

    assert [ask(1), ask(1), ask(2), ask(2)] == ["We left", "We left", "we left", "we left"]


def test_an_option_that_does_not_exist_is_named(answerer):
    def warning(**options):
        request = caption.read(b'{"text": "no"}', Envelope("typo", options))
        return caption.answer(answerer, request).warning

    assert warning(lang="en", profanty="mask").startswith("There is no option profanty, only: lang")
    assert warning(lang="en", width="32") is None
