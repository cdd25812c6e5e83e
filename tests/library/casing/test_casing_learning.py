"""What is learned, what is forgotten, and what must not be learned at all."""

import random
import threading
import tracemalloc
from datetime import datetime

import numpy as np
import pytest

import corpus
from streams import DAY, START, Source
from wordtide import Capitalizer, DamagedStateError, StateError
from wordtide.casing import CaseScore
from wordtide.state import digest


def learn(model, pages, start=START, step=0):
    scores = [model.learn_one(page, start + n * step) for n, page in enumerate(pages)]
    return sum(scores, CaseScore())


def confidence(model, text):
    return model.caption(text).words[-1].confidence


@pytest.fixture(scope="module")
def seasoned_state():
    model = Capitalizer()
    learn(model, Source(1).pages(1500) + [page["text"] for page in corpus.english(100)])
    return model.to_state()


@pytest.fixture
def seasoned(seasoned_state):
    return Capitalizer.from_state(seasoned_state)


def test_a_page_is_scored_before_it_is_learned_and_first_words_are_not(model):
    page = "The BBC saw Zorvania and london. Trains left Youtube."
    wanted = CaseScore(words=7, unknown=1, slots=3, guessed=3, right=1, errors=3)
    before = digest(model.to_state())
    assert model.score_one(page) == wanted
    assert digest(model.to_state()) == before
    assert model.learn_one(page) == wanted
    assert (wanted.precision, wanted.recall, wanted.ser) == (1 / 3, 1 / 3, 1)
    assert (CaseScore().precision, CaseScore().recall, CaseScore().ser) == (None, None, None)


def test_a_mixed_case_word_is_scored_by_its_whole_spelling(model):
    assert model.score_one("We saw the show on YouTube.").errors == 0
    assert model.score_one("We saw the show on YOUtube.").errors == 1


def test_the_capital_that_starts_a_sentence_is_not_learned(model):
    learn(model, ["However, we left. However, we won."] * 200)
    assert model.predict_one("we left, however, we won") == "We left, however, we won"


@pytest.mark.parametrize(
    "line",
    [
        "Trains Are Late As Rain Reached The Park",
        "Trains Are Late as Rain Shuts the Park",
        "Late Trains Wait with Rain",
        "Trains Are Late in the Rain.",
        "TRAINS ARE LATE AS RAIN REACHED THE PARK.",
        "They said that TRAINS ARE LATE IN THE RAIN when we came home today.",
    ],
)
def test_headlines_and_shouting_teach_nothing(model, line):
    learn(model, [f"{line}\nWe saw Zorvania today."] * 100)
    wanted = "The trains are late as rain reached the park in Zorvania"
    assert model.predict_one(wanted.lower()) == wanted


def test_a_page_without_capitals_teaches_nothing(model):
    assert learn(model, ["we saw london today."] * 100) == CaseScore()
    assert model.predict_one("we saw london today") == "We saw London today"


@pytest.mark.parametrize("name", ["Zorvania", "QuorVex", "ZQX", "iZorb", "Ana Zorvan"])
def test_a_new_name_is_right_after_three_pages(seasoned, name):
    learn(seasoned, Source(1).pages(3, name))
    assert seasoned.predict_one(f"talk about {name.lower()} on") == f"Talk about {name} on"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Webnet", "WebNet"),
        ("WebNet", "WebNET"),
        ("WEBNET", "Webnet"),
        ("Webnet", "webnet"),
        ("webnet", "Webnet"),
    ],
)
def test_a_respelling_wins_within_twenty_pages_after_ten_thousand(seasoned, old, new):
    source = Source(1)
    learn(seasoned, source.pages(10_000, f"about {old} on"))
    assert seasoned.predict_one("talk about webnet on") == f"Talk about {old} on"
    learn(seasoned, source.pages(20, f"about {new} on"))
    assert seasoned.predict_one("talk about webnet on") == f"Talk about {new} on"
    assert seasoned.predict_one("we met webnet in osaka") == f"We met {new} in Osaka"


def test_a_short_run_of_another_case_does_not_displace_the_usual_one(seasoned):
    source = Source(1)
    learn(seasoned, source.pages(300, "Webnet") + source.pages(8, "webnet"))
    learn(seasoned, source.pages(3, "Webnet"))
    assert seasoned.predict_one("talk about webnet") == "Talk about Webnet"


def test_a_paragraph_keeps_to_the_house_style_that_its_words_betray():
    chance, model = random.Random(0), Capitalizer()
    far = "say so and then we all had to wait for it with the"
    pages = [f"We hereby {far} Mayor in Osaka.", f"We gonna {far} mayor in Osaka."]
    learn(model, chance.choices(pages, k=10_000))
    assert model.predict_many(map(str.lower, pages)) == pages


def test_one_odd_spelling_does_not_displace_the_usual_one(seasoned):
    learn(seasoned, Source(1).pages(30, "WebNet") + Source(1).pages(1, "WEbnet"))
    assert seasoned.predict_one("talk about webnet") == "Talk about WebNet"


def test_unused_features_fade_by_their_half_life_and_used_ones_do_not():
    model = Capitalizer(half_life_days=32)
    learn(model, ["We saw Zorvania today."] * 5)
    lexicon = model.to_state()["lexicon"]["records"]
    (key,) = lexicon["key"][lexicon["values"][:, 1] > 0]

    def uses():
        lexicon = model.to_state()["lexicon"]["records"]
        return lexicon["values"][lexicon["key"] == key].sum()

    fresh = uses()
    learn(model, ["They like Lisbon now."] * 37, step=DAY)
    assert uses() == pytest.approx(fresh / 2, rel=0.1)
    learn(model, ["They like Lisbon now."] * 400, START + 37 * DAY, DAY)
    assert model.caption("zorvania").unknown == 1
    assert model.evictions > 0
    assert model.predict_one("we saw zorvania, lisbon") == "We saw zorvania, Lisbon"


def test_unused_weights_fade_too_but_not_without_a_half_life():
    def after_a_year(half_life_days):
        model = Capitalizer(half_life_days=half_life_days, features="paper")
        learn(model, ["We saw Zorvania today."] * 50)
        learn(model, ["They like it now."] * 365, step=DAY)
        return model.predict_one("we saw zorvania")

    assert after_a_year(None) == "We saw Zorvania"
    assert after_a_year(30) == "We saw zorvania"


def test_unused_weights_are_dropped_in_the_end():
    model = Capitalizer(half_life_days=7)
    learn(model, ["We saw Zorvania today."] * 5)
    assert model.size > 20
    learn(model, ["nothing to learn"] * 200, step=DAY)
    assert model.size == 0


@pytest.mark.parametrize(
    "times",
    [
        [datetime(2099, 1, 1), START, START],
        [datetime(1970, 1, 2)] * 10 + [START] * 10,
        [None] * 10,
        [START + 3650 * DAY] * 10,
    ],
    ids=["future", "late", "undated", "gap"],
)
def test_odd_dates_do_no_harm(times):
    model = Capitalizer(half_life_days=90)
    learn(model, ["We saw Zorvania today."] * 5)
    before = confidence(model, "we saw zorvania")
    for time in times:
        model.learn_one("They like Lisbon now.", time)
    assert model.predict_one("we saw zorvania, lisbon") == "We saw Zorvania, Lisbon"
    assert confidence(model, "we saw zorvania") > before - 0.05


def test_a_full_model_stays_within_its_cap_and_keeps_what_matters():
    model = Capitalizer(capacity=4000)
    learn(model, ["We saw Zorvania today."] * 30)
    learn(model, Source(2, size=20_000).pages(500))
    assert 3500 < model.size <= 4000 < model.evictions
    assert model.predict_one("we saw zorvania") == "We saw Zorvania"


def test_a_model_can_be_shrunk_and_grown(seasoned):
    seasoned.resize(8000)
    assert seasoned.size <= 8000 == seasoned.capacity
    assert seasoned.predict_one("we met anna mclaren") == "We met Anna McLaren"
    seasoned.resize(100_000)
    learn(seasoned, Source(3).pages(300))
    assert seasoned.size > 8000
    assert seasoned.predict_one("we met anna mclaren") == "We met Anna McLaren"


def test_a_model_that_has_seen_little_is_small(model, tmp_path):
    model.save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < 2_000_000


def test_saving_changes_nothing_even_while_features_fade_and_are_dropped(tmp_path):
    pages = Source(4, size=9000).pages(400)
    unbroken, broken = (Capitalizer(half_life_days=20, capacity=3000) for _ in range(2))
    for model in unbroken, broken:
        model.teach("van der Berg")
        learn(model, pages[:200], step=DAY)
    broken.save(tmp_path / "model")
    broken = Capitalizer.load(tmp_path / "model")
    for model in unbroken, broken:
        learn(model, pages[200:], START + 200 * DAY, DAY)
    assert digest(broken.to_state()) == digest(unbroken.to_state())


def test_predicting_changes_nothing(model):
    before = digest(model.to_state())
    assert {model.predict_one("zorv saw london") for _ in range(100)} == {"Zorv saw London"}
    assert digest(model.to_state()) == before


def test_loading_a_full_size_model_takes_little_more_than_twice_its_tables(model, tmp_path):
    state = model.to_state()
    tables = [state["lexicon"], state["weights"]]
    for table, size in zip(tables, [450_000, 3_150_000], strict=True):
        table["records"] = np.resize(table["records"], size)
    Capitalizer.from_state(state).save(tmp_path / "model")
    tracemalloc.start()
    try:
        Capitalizer.load(tmp_path / "model")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 60e6 < peak < 150e6


@pytest.mark.parametrize(
    "damage",
    [
        {"weights": {"records": np.zeros(8), "dropped": 0}},
        {"patterns": np.zeros(8)},
        {"gate": np.zeros(8, np.int16)},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_a_table_of_an_unknown_layout_is_refused_as_that(model, damage):
    state = model.to_state() | damage
    with pytest.raises(StateError, match="layout") as refusal:
        Capitalizer.from_state(state)
    assert not isinstance(refusal.value, DamagedStateError)


def test_questions_are_answered_in_the_middle_of_a_huge_page(model):
    page = "\n".join(Source(5, size=50_000).pages(40_000))  # every part of it brings new features
    learning = threading.Thread(target=model.learn_one, args=[page])
    sizes = set()
    model.predict_one("compile first")
    learning.start()
    while learning.is_alive():
        assert model.predict_one("see london").lower() == "see london"
        sizes.add(model.size)
    assert len(sizes) > 5


@pytest.mark.parametrize(
    "setting",
    [{"half_life_days": 0}, {"half_life_days": float("nan")}, {"capacity": 10}, {"features": "x"}],
    ids=str,
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Capitalizer(**setting)
