"""`wordtide eval`, on a corpus in which a name is respelled and another arrives halfway."""

import json

import pytest

import corpus
from harness import run
from wordtide_stream.studies.casing import StudyPage, split


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    pages = corpus.english(120)
    for number, page in enumerate(pages):
        name = "Webnet" if number < 60 else "WebNet and Zorvania"
        page["text"] += f" They talk about {name} now."
    return corpus.write(tmp_path_factory.mktemp("eval") / "news.jsonl", pages[::-1])


def study(name, news, *arguments):
    return json.loads(run("eval", name, news, "--periods", 2, "--json", *arguments).stdout)["rows"]


def test_periods_are_equal_in_order_and_tested_on_their_last_ninth():
    pages = [StudyPage(day * 86_400, "a few words") for day in range(54)]
    periods = split(pages[::-1], 3)
    assert [page for period in periods for page in period.train + period.test] == pages
    assert [(len(period.train), len(period.test)) for period in periods] == [(16, 2)] * 3
    assert periods[1].name == "1970-01-19/1970-02-05"


def test_unknown_words_grow_with_the_gap(news):
    old_on_old, old_on_new, _, new_on_new = study("unknown-words", news)
    assert old_on_old["words"] == new_on_new["words"] == 0 < old_on_new["words"]


def test_each_period_is_cased_best_by_its_own_model(news):
    old_on_old, old_on_new, new_on_old, new_on_new = (row["ser"] for row in study("periods", news))
    assert old_on_old < new_on_old
    assert new_on_new < old_on_new


def test_retraining_adds_events_and_lowers_the_error(news):
    first, second = study("retraining", news)
    assert second["events"] > first["events"]
    assert second["ser"] < first["ser"]
    assert second["recall"] > first["recall"]


def test_the_papers_features_are_a_setting(news):
    full, paper = (study("retraining", news, "--features", f)[-1] for f in ("full", "paper"))
    assert paper["events"] < full["events"] * 0.8


def test_forward_ends_better_than_backward(news):
    last = {row["order"]: row["ser"] for row in study("direction", news)}
    assert last["forward"] < last["backward"]


def test_learning_beats_frozen(news):
    errors = {row["model"]: row["ser"] for row in study("frozen", news)}
    assert errors["learning"] < errors["frozen"] / 2


def test_the_size_cap_is_tried_whole_halved_and_at_a_tenth(news):
    rows = study("capacity", news, "--capacity", 10_000)
    assert [row["capacity"] for row in rows] == [10_000, 5000, 1000]
    assert rows[2]["events"] < rows[0]["events"] <= 10_000


def test_a_table_and_a_plot_are_made(news, tmp_path):
    pytest.importorskip("matplotlib")
    plot = tmp_path / "plot.svg"
    table = run("eval", "direction", news, "--plot", plot).stdout.splitlines()
    assert table[0].split() == ["periods", "order", "precision", "recall", "ser"]
    assert len(table) == 13
    assert "order: backward" in plot.read_text("utf-8")


def test_a_plot_that_cannot_be_saved_is_refused_before_the_study(news, tmp_path):
    for name, cause in ("plot.doc", ".png"), ("missing/plot.png", "no folder"):
        assert cause in run("eval", "frozen", news, "--plot", tmp_path / name, status=2).stderr


def test_pages_left_out_are_counted_and_too_few_is_an_error(tmp_path):
    path = corpus.write(tmp_path / "few.jsonl", corpus.english(3) * 2 + corpus.about("Zorv"))
    error = run("eval", "periods", path, status=1).stderr
    assert "5 undated, 3 duplicate" in error
    assert "6 periods need 12 dated pages, but there are 3" in error


def test_two_languages_need_a_choice(tmp_path):
    german = {"lang": "de", "time": 1_700_000_000, "text": "Der Zug kommt am Montag."}
    path = corpus.write(tmp_path / "both.jsonl", [*corpus.english(20), german])
    assert "--lang" in run("eval", "frozen", path, status=2).stderr
    assert len(study("frozen", path, "--lang", "en")) == 2
