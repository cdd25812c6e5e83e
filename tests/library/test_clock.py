from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wordtide import Capitalizer, LexicalChooser, Punctuator
from wordtide._clock import PageClock
from wordtide.drift import DriftMonitor

DAY = 86_400


def age_after(days):
    clock = PageClock()
    for day in days:
        clock.advance(None if day is None else day * DAY)
    return clock.age


@pytest.mark.parametrize("intruders", [[None] * 50, [-5_000] * 50, [30_000], [30_000, 30_001]])
def test_undated_late_and_stray_future_pages_add_no_age(intruders):
    assert age_after([*range(50), *intruders, *range(50, 100)]) == pytest.approx(97, abs=0.01)


def test_a_gap_of_years_counts_as_a_week():
    assert age_after([*range(50), *range(5_000, 5_050)]) == 49 + 7 + 47


def test_the_clock_recovers_from_a_run_of_future_pages():
    misled = [*range(10), *[30_000] * 10, *[10] * 1_100]
    assert age_after([*misled, *range(10, 113)]) == age_after(misled) + 100


def test_a_time_means_the_same_however_it_is_given():
    tokyo = timezone(timedelta(hours=9))
    times = [
        datetime(1970, 1, 2),
        datetime(1970, 1, 2, tzinfo=UTC),
        datetime(1970, 1, 2, 9, tzinfo=tokyo),
    ]
    for time in times:
        clock = PageClock()
        clock.advance(time)
        assert clock.now == DAY


def test_a_time_that_is_not_a_number_is_refused():
    with pytest.raises(ValueError, match="finite"):
        PageClock().advance(float("nan"))


@given(st.lists(st.none() | st.floats(-1e12, 1e12)))
def test_no_page_lowers_the_age_or_adds_more_than_a_week(times):
    clock = PageClock()
    for time in times:
        before = clock.age
        assert 0 <= clock.advance(time) - before <= 7.000001


def archives(sites, weeks, pages_a_week):
    """Return the days of a crawl that goes through the same weeks for one site after another."""
    return [7 * week for week in range(weeks) for _ in range(pages_a_week)] * sites


def test_a_crawl_that_comes_site_by_site_ages_by_its_years_once():
    assert age_after(archives(20, 208, 15)) == age_after(archives(1, 208, 15)) == 207 * 7


def test_years_that_the_first_site_lacked_still_count():
    later = [day + 700 for day in archives(1, 100, 15)]
    assert age_after([*archives(3, 100, 15), *later]) == 199 * 7


def test_the_periods_have_a_cap_that_counts_nothing_twice():
    clock = PageClock()
    for day in [*range(0, 30_000, 30)] * 4:
        for _ in range(3):
            clock.advance(day * DAY)
    assert (len(clock.lived), clock.age) == (256, 999 * 7)


SITES = st.lists(st.tuples(st.integers(0, 300), st.integers(-9, 9), st.integers(1, 40)), max_size=8)
FADING = {
    Capitalizer: Capitalizer.learn_one,
    Punctuator: Punctuator.learn_one,
    LexicalChooser: LexicalChooser.learn_one,
    DriftMonitor: DriftMonitor.update,
}


@pytest.mark.parametrize("kind", FADING)
@given(SITES)
@example([(0, 7, 30)] * 4)
@settings(max_examples=25)
def test_no_model_ages_by_more_than_the_span_of_its_pages_in_any_order(kind, sites):
    days = [first + step * n for first, step, pages in sites for n in range(pages)] or [0]
    model = kind()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wordtide._clock._PATIENCE", 3)  # so that short crawls turn the clock back
        for day in days:
            FADING[kind](model, "", day * DAY)
    assert model.to_state()["clock"]["age"] <= max(days) - min(days) + 1e-6
