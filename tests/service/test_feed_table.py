"""Feeds wait for no other feed, and are bounded as a whole."""

import gc
import threading
import tracemalloc

from feeding import answerer_of
from wordtide_stream.answers import truecase
from wordtide_stream.answers.feeds import Feeds
from wordtide_stream.answers.recorder import Recorder
from wordtide_stream.core import clock, limits
from wordtide_stream.core.messages import TruecaseRequest
from wordtide_stream.learning.models import Models


def touch(feeds, *names):
    for name in names:
        with feeds.truecase(str(name)) as feed:
            feed.session.sample = "something"


def test_a_feed_is_forgotten_once_idle_and_not_before(monkeypatch):
    now = 0
    monkeypatch.setattr(clock, "now", lambda: now)
    feeds = Feeds(Recorder())
    touch(feeds, "busy", "idle")
    for name, heard in [("busy", "something"), ("busy", "something"), ("idle", "")]:
        now += limits.FEED_IDLE_SECONDS - 1
        feeds.sweep(now)
        with feeds.truecase(name) as feed:
            assert feed.session.sample == heard


def test_when_feeds_run_out_the_idlest_is_closed_unless_it_is_in_use():
    feeds = Feeds(Recorder())
    with feeds.truecase("slow"):
        touch(feeds, *range(limits.FEEDS - 1), 0, "one more")
    assert [bool(feeds.get(name, captions=False)) for name in ("slow", "0", "1", "2")] == [
        True,
        True,
        False,
        True,
    ]


def test_a_flood_of_truecase_feeds_displaces_no_caption_feed(monkeypatch):
    monkeypatch.setattr(limits, "FEEDS", 5)
    feeds = Feeds(Recorder())
    with feeds.captions("0", None):
        pass
    touch(feeds, *range(20))
    assert [bool(feeds.get("0", captions=kind)) for kind in (True, False)] == [True, False]


def test_a_feed_waits_for_itself_and_for_no_other():
    feeds = Feeds(Recorder())
    other, same = (threading.Thread(target=touch, args=[feeds, name]) for name in "ba")
    with feeds.truecase("a") as feed:
        same.start()
        other.start()
        other.join(30)
        assert (other.is_alive(), feed.session.sample) == (False, "")
    same.join()
    assert feed.session.sample == "something"


def test_long_partials_stay_within_the_limit_of_memory(monkeypatch):
    monkeypatch.setattr(limits, "FEEDS_BYTES", 2**20)
    models = Models.starters({}, only=["en"])
    answerer = answerer_of(models, lang="en")
    truecase.answer(answerer, TruecaseRequest("warm up", feed="first", final=False))
    tracemalloc.start()
    for name in range(40):  # which would take 2.4 MB
        truecase.answer(answerer, TruecaseRequest("we go " * 500, feed=name, final=False))
    gc.collect()  # this empties Python's free lists, which no feed holds
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < limits.FEEDS_BYTES
    assert answerer.feeds.get("39", captions=False)
