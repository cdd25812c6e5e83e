"""News changes how news is cased. It leaves other text alone, except for its new names."""

import random
from copy import deepcopy

import pytest

from wordtide import Capitalizer, starter
from wordtide.casing import Feed
from wordtide.state import digest

NEWS = [
    "Shares rose {} percent after analysts said that the Shell and Cook deal would lift profit.",
    "Investors sold bonds as Cook cut its quarterly forecast by {} million dollars.",
    "Regulators fined a Shell unit {} million dollars, and we Cook investors sued.",
    "Analysts said that the shell company and its cook had debts of {} billion dollars.",
]
SPEECH = "Oh yeah, you know, I kind of love it when we cook, and my kid found a shell"
CHAT = "Oh yeah, you know, I kind of think my mom really loves {} now"


@pytest.fixture(scope="module")
def reader():
    model, chance = starter.capitalizer("en"), random.Random(0)
    for _ in range(1200):
        lines = chance.choices(NEWS, [5, 5, 5, 1], k=30)
        model.learn_one(" ".join(line.format(chance.randrange(99)) for line in lines))
    return model


def restored(model, text):
    return model.predict_one(text.lower())


def test_news_leaves_speech_as_the_starter_had_it(reader):
    assert restored(reader, SPEECH) == restored(starter.capitalizer("en"), SPEECH) == SPEECH
    unadvised = Capitalizer.from_state(reader.to_state() | {"starter": None})
    assert restored(unadvised, SPEECH) != SPEECH


def test_it_changes_text_that_is_like_it(reader):
    text = "Investors said the Cook deal would lift profit"
    assert restored(reader, text) == text != restored(starter.capitalizer("en"), text)


def test_a_feed_remembers_what_its_speech_is_like(reader):
    feed, (opening, rest) = Feed(), SPEECH.lower().split(" when ")
    reader.caption(opening, feed=feed)
    assert reader.caption(rest, feed=feed).text == rest


@pytest.mark.parametrize(
    ("name", "pages"),
    [("Zorvexia", 3), ("ZQX", 3), ("CopperLine", 3), ("Copper Ladder", 10), ("BERLIN", 20)],
)
def test_names_and_respellings_show_in_any_text(reader, name, pages):
    model, text = deepcopy(reader), CHAT.format(name)
    assert restored(model, text) != text
    for n in range(pages):
        model.learn_one(f"Shares in {name} rose {n} percent, and analysts like {name} too.")
    assert restored(model, text) == text


def test_a_word_that_has_faded_is_cased_by_the_starter():
    model = starter.capitalizer("en", half_life_days=1)
    for day in range(40):
        model.learn_one(NEWS[0].format(day), day * 86_400)
    text = "We read Tolstoy and Shakespeare at NATO"
    assert model.size < 1000
    assert restored(model, text) == text


def test_advice_changes_nothing_and_survives_saving(reader, tmp_path):
    before = digest(reader.to_state())
    reader.save(tmp_path / "model")
    assert Capitalizer.load(tmp_path / "model").caption(SPEECH) == reader.caption(SPEECH)
    assert digest(reader.to_state()) == before


def test_only_the_models_of_one_language_share_an_adviser(reader):
    assert deepcopy(reader)._adviser is reader._adviser
    assert starter.capitalizer("it")._adviser is not reader._adviser
