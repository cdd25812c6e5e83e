import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams import DAY, START, Source
from wordtide.drift import DriftMonitor, Recasing
from wordtide.state import digest


def watching(pages):
    monitor = DriftMonitor()
    for page in pages:
        monitor.update(page)
    return monitor


def drifts(monitor, pages, **rates):
    found = {n: monitor.update(page, **rates) for n, page in enumerate(pages, 1)}
    return {n: drift for n, drift in found.items() if drift}


def words(moves):
    return [move.word for move in moves]


def test_there_is_no_shift_without_words_to_compare():
    assert DriftMonitor().shift() is None
    assert watching(["Just one short page."]).shift() is None
    assert watching(["", "123 456", "!!!"] * 50).shift() is None


@pytest.mark.parametrize("lead_in", [200, 333, 1_000])
def test_a_change_of_source_is_one_event_that_names_its_words(lead_in):
    old, new = Source(1), Source(2)
    found = drifts(watching(old.pages(lead_in)), new.pages(600))
    [(page, drift)] = found.items()
    assert page <= 100
    assert drift.signals == ["vocabulary"]
    assert new.words[0] in words(drift.shift.rising)[:3]
    assert old.words[0] in words(drift.shift.fading)[:3]


def test_two_sources_mixed_at_random_raise_nothing():
    pages = Source(1).pages(5_000) + Source(2).pages(5_000)
    random.Random(0).shuffle(pages)
    assert drifts(DriftMonitor(), pages) == {}


@pytest.mark.parametrize("signal", ["error", "unknown"])
def test_a_lasting_rise_in_a_rate_is_drift_but_a_fall_or_one_bad_page_is_not(signal):
    source, monitor = Source(1), DriftMonitor()

    def at(rate, pages):
        return list(drifts(monitor, source.pages(pages), **{f"{signal}_rate": rate}).values())

    assert at(0.2, 200) + at(0.02, 400) + at(1.0, 1) + at(0.02, 199) == []
    assert [drift.signals for drift in at(0.15, 400)] == [[signal]]


def test_words_enter_fade_and_change_case():
    source = Source(1)
    early, late = source.pages(200, "the Internet fax"), source.pages(100, "the internet Zorblax")
    shift = watching(early + late).shift()
    assert words(shift.rising)[0] == "Zorblax"
    assert shift.rising[0].before == 0 < shift.rising[0].now
    assert words(shift.fading)[0] == "fax"
    assert shift.recased == [Recasing("Internet", "internet")]


def test_a_steady_source_has_next_to_no_moving_words():
    shift = watching(Source(1).pages(3_000)).shift()
    assert len(shift.rising + shift.fading + shift.recased) <= 1


def test_starting_sentences_is_not_a_change_of_case():
    source = Source(1)
    pages = source.pages(200, "so however we") + source.pages(100, "so. However we")
    assert watching(pages).shift().recased == []


def test_one_page_that_repeats_a_word_does_not_make_it_rise():
    pages = [*Source(1).pages(300), "Buy " + "spam " * 5_000]
    assert "spam" not in words(watching(pages).shift().rising)


def test_a_new_name_shows_in_a_stream_of_twenty_pages():
    source = Source(1)
    assert "Zorblax" in words(
        watching(source.pages(16) + source.pages(4, "Zorblax")).shift().rising
    )


def test_distance_is_the_jensen_shannon_distance():
    from scipy.spatial.distance import jensenshannon

    shift = watching([["a", "b"]] * 1_100 + [["b", "c", "d"]] * 500).shift()
    assert shift.distance == pytest.approx(jensenshannon([1, 1, 0, 0], [0, 1, 1, 1], base=2))
    assert watching([["a"]] * 1_100 + [["b"]] * 500).shift().distance == 1
    assert watching([["a", "b"]] * 600).shift().distance == 0


def test_the_long_run_fades_by_event_time_and_not_by_a_silence():
    def share_of_the_old_word(step):
        monitor = DriftMonitor()
        for n in range(1_700):
            monitor.update(["old" if n < 600 else "new"], START + step(n))
        return monitor.shift().fading[0].before

    assert share_of_the_old_word(lambda n: n) == 500
    assert share_of_the_old_word(lambda n: n + 9_000 * DAY * (n > 500)) == 500
    assert 280 < share_of_the_old_word(lambda n: n * DAY * 365 / 600) < 380  # one half-life older


def test_state_stops_growing():
    pages = ([f"w{page}x{n}" for n in range(40)] for page in range(3_000))
    state = watching(pages).to_state()
    assert len(state["long_run"]) <= 20_000
    assert len(state["recent"]) == 500
    assert len(state["detector"]["blocks"]) <= 13


@pytest.mark.parametrize("cut", [0, 7, 395, 425])
def test_saving_and_loading_changes_nothing(tmp_path, cut):
    pages = list(enumerate(Source(1).pages(400) + Source(2).pages(200)))

    def follow(monitor, part):
        return [monitor.update(page, START + n * DAY, error_rate=n % 7 / 50) for n, page in part]

    whole, first = DriftMonitor(), DriftMonitor()
    expected = follow(whole, pages)
    found = follow(first, pages[:cut])
    first.save(tmp_path / "monitor")
    second = DriftMonitor.load(tmp_path / "monitor")
    assert found + follow(second, pages[cut:]) == expected
    assert any(expected)
    assert digest(second.to_state()) == digest(whole.to_state())


@pytest.mark.parametrize("rate", [-0.1, 7, float("nan")])
def test_a_rate_that_is_not_a_share_is_refused(rate):
    monitor = DriftMonitor()
    with pytest.raises(ValueError, match="from 0 to 1"):
        monitor.update("A page.", error_rate=rate)
    assert monitor.pages == 0


@given(st.lists(st.text() | st.text("aAbİß ,.", max_size=400), max_size=30))
def test_any_pages_give_a_distance_from_0_to_1(pages):
    shift = watching(["We saw it."] * 3 + pages + ["We saw it."]).shift()
    assert 0 <= shift.distance <= 1
