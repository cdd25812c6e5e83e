from datetime import UTC, datetime

import pytest

from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.pages import times

MOMENT = datetime(2024, 3, 1, 14, 30, tzinfo=UTC).timestamp()
DAY = datetime(2024, 3, 1, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "time",
    [
        "2024-03-01T14:30:00Z",
        "2024-03-01t14:30:00z",
        "2024-03-01T23:30:00+09:00",
        " 2024-03-01 14:30:00.000 ",
        "2024-03-01 14:30:00 UTC",
        "20240301143000",
        "202403011430",
        "20240301143000000",
        "20240301233000 +0900",
        "202403011430Z",
        202403011430,
        202403011430.0,
        20240301143000,
        "Fri, 01 Mar 2024 14:30:00 GMT",
        "Fri, 1 Mar 2024 11:30:00 -0300",
        "01 Mar 24 09:30 EST",
        "Fri, 01 Mar 2024 16:30:00 MEST",
        "Fri Mar 01 2024 23:30:00 GMT+0900 (Japan Standard Time)",
        "March 1, 2024 2:30 PM",
        "2024/03/01 14:30",
        "2024年3月1日(金) 14時30分",
        "２０２４／０３／０１ １４：３０",
        "ven., 01 mars 2024 15:30:00 +0100",
        "Fr, 01 Mrz 2024 15:30:00 +0100",
        "vr, 01 mrt. 2024 15:30:00 +0100",
        "金, 01 3月 2024 23:30:00 +0900",
        "sexta-feira, 1º de março de 2024 às 14:30",
        "viernes, 1 de marzo de 2024 a las 14:30",
        "Freitag, den 1. März 2024 um 14:30 Uhr",
        "le 1er mars 2024 à 14h30",
        "1 MARZO 2024, ore 14:30",
        MOMENT,
        int(MOMENT),
        int(MOMENT) * 1000,
        str(int(MOMENT)),
        str(int(MOMENT) * 1000),
    ],
)
def test_every_spelling_of_a_moment_gives_the_same_time(time):
    assert times.parse(time) == MOMENT


@pytest.mark.parametrize(
    "time",
    ["2024-03-01", "20240301", 20240301, "2024-03", "202403", 202403, "01.03.2024", "01-Mar-24"],
)
def test_a_day_or_a_month_means_its_start(time):
    assert times.parse(time) == DAY


@pytest.mark.parametrize(
    ("time", "meant"),
    [
        ("mar., 30 nov. 2021 08:30:00 +0100", "2021-11-30T07:30Z"),
        ("mar, 07 dic 2021", "2021-12-07"),
        ("mar. 30/11/2021", "2021-11-30"),
        ("mar, 30 mar 2021", "2021-03-30"),
        ("Mar. 30, 2021 8:30 a.m.", "2021-03-30T08:30Z"),
        ("1 juil. 2021", "2021-07-01"),
        ("2 fevr. 2021", "2021-02-02"),
    ],
)
def test_a_weekday_is_told_from_a_month(time, meant):
    assert times.parse(time) == times.parse(meant)


@pytest.mark.parametrize(
    ("time", "seconds"),
    [("946684800000", 946684800), (2024030114, 2024030114), (19008000, 19008000), (0, 0)],
)
def test_any_other_number_counts_from_1970(time, seconds):
    assert times.parse(time) == seconds


def test_slashes_are_read_when_only_one_order_is_possible():
    assert times.parse("25/03/2024") == times.parse("3/25/2024") == times.parse("2024-03-25")


@pytest.mark.parametrize("time", [None, "", " ", "None", "NaT"])
def test_a_missing_time_stays_missing(time):
    assert times.parse(time) is None


@pytest.mark.parametrize(
    ("time", "problem"),
    [
        ("01/03/2024", "could mean more than one day"),
        ("March 1", "could mean more than one day"),
        ("24/03/01", "is not a date"),
        ("2024-02-30", "is not a date"),
        ("202402301430", "is not a date"),
        ("2024030114", "could mean an hour of a day, or seconds"),
        ("1709030100000000", "is not a date"),
        ("1 jui 2024", "is not a date"),
        ("010320241430", "is not a date"),
        ("240301", "is not a date"),
        ("45352", "is not a date"),
        ("yesterday", "is not a date"),
        (int(MOMENT) * 10**6, "is outside the years"),
    ],
)
def test_a_time_is_never_guessed(time, problem):
    with pytest.raises(RejectedError, match=problem) as caught:
        times.parse(time)
    assert str(time) in caught.value.detail
