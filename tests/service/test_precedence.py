"""Answers go before bulk work, which is never starved. The clock is simulated."""

from types import SimpleNamespace

import pytest

from wordtide_stream.core import precedence


@pytest.fixture
def clock(monkeypatch):
    def sleep(seconds):
        clock.now += seconds

    clock = SimpleNamespace(now=0.0, sleep=sleep, monotonic=lambda: clock.now)
    monkeypatch.setattr(precedence, "time", clock)
    monkeypatch.setattr(precedence, "_sent_by", 0.0)
    return clock


def waited(clock, work, steps):
    """Return for how long a job waits, over steps of 0.4 ms."""
    start = clock.now
    for _ in range(steps):
        clock.sleep(0.0004)
        work.give_way()
    return clock.now - start - 0.0004 * steps


def test_bulk_work_waits_only_until_an_answer_has_left(clock):
    work = precedence.BulkWork()
    assert waited(clock, work, 100) == pytest.approx(0)
    with pytest.raises(KeyError), precedence.answering():
        raise KeyError
    assert 0.0005 < waited(clock, work, 100) < 0.003


def test_endless_answers_leave_bulk_work_a_fifth_of_the_time(clock):
    work = precedence.BulkWork()
    clock.sleep(3_600)  # idleness earns next to nothing
    with precedence.answering():
        assert waited(clock, work, 10_000) == pytest.approx(16, rel=0.02)
