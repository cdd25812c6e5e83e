"""`wordtide learn`, and `teach` and `inspect` beside it."""

import json
import os
from functools import partial

import pytest

import corpus
from harness import inspect, run
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.files import batches as files
from wordtide_stream.pages.files.reading import read_pages


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


def learn(state, pages, *flags, status=0):
    lines = "".join(f"{page if isinstance(page, str) else json.dumps(page)}\n" for page in pages)
    return run("learn", "--state", state, "--blank", *flags, "-", stdin=lines, status=status)


def test_learning_in_two_runs_equals_learning_in_one(state, tmp_path):
    pages = corpus.english(20) + corpus.japanese(20)
    learn(state, pages[::2])
    assert "is continued" in learn(state, pages[1::2]).stderr
    learn(tmp_path / "once", pages[::2] + pages[1::2])
    assert inspect(state)["models"] == inspect(tmp_path / "once")["models"]


def test_a_file_learned_again_changes_nothing(state):
    learn(state, corpus.english(5))
    before = inspect(state)
    assert learn(state, corpus.english(5)).stdout == "Learned 0 pages; skipped 5 (duplicate).\n"
    assert inspect(state) == before


def test_a_bad_line_is_named_and_the_rest_is_learned(state):
    first, second = corpus.english(2)
    done = learn(state, [first, '{"text": 5}', second, *corpus.japanese(1)], "--languages", "EN,pt")
    assert ":2: " in done.stderr
    assert done.stdout.startswith("Learned 2 pages (en: ")
    assert done.stdout.endswith("; skipped 1 (other_language); rejected 1.\n")


def test_it_fails_if_nothing_could_be_learned(state):
    assert "no page was learned" in learn(state, ['{"text": 5}'], status=1).stderr
    assert inspect(state)["snapshots"] == []


def test_a_state_keeps_the_settings_it_was_made_with(state):
    learn(state, corpus.english(2), "--half-life-days", 30)
    learn(state, corpus.english(2, seed=1))
    assert inspect(state)["settings"]["capitalizer"] == {
        "half_life_days": 30,
        "capacity": 3_600_000,
        "features": "full",
    }
    refused = learn(state, corpus.english(2, seed=2), "--half-life-days", 60, status=1)
    assert "half_life_days = 30" in refused.stderr


def test_a_setting_that_the_state_has_by_default_may_be_given(state):
    learn(state, corpus.english(2))
    assert learn(state, corpus.english(2, seed=1), "--features", "full").stdout[:9] == "Learned 2"


def test_taught_spellings_hold_and_can_be_listed_and_removed(state):
    def truecase():
        return run("truecase", stdin="we met van der berg\n", env=variables).stdout

    variables = {"WORDTIDE_STATE": str(state)}
    teach = partial(run, "teach", "--lang", "en", env=variables)
    learn(state, corpus.english(20))
    teach("QuorVex", "van der Berg")
    assert truecase() == "We met van der Berg\n"
    learn(state, corpus.about("Van Der Berg"))
    assert truecase() == "We met van der Berg\n"

    teach("--remove", "van der Berg")
    assert truecase() == "We met Van Der Berg\n"
    assert teach("--list").stdout == "QuorVex\n"
    assert "has not been taught" in teach("--remove", "Nobody", status=1).stderr


def test_pages_prepared_on_several_cores_come_in_the_same_order(tmp_path, monkeypatch):
    path = corpus.write(tmp_path / "pages.jsonl", [*corpus.japanese(60), {"text": 5}])

    def prepared():
        pages = read_pages([str(path)])
        return [(at, repr(page)) for at, page in files.prepare_all(pages, prepare)]

    in_turn = prepared()
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(files, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(files, "_WORTHWHILE_SHARE", 0)
    monkeypatch.setattr(files, "_CHUNK_BYTES", 1_000)
    assert prepared() == in_turn
    assert len(in_turn) == 61
