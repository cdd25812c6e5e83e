"""The starter models as shipped. Every text here is model-written."""

import random
import subprocess
import sys
from datetime import datetime
from functools import partial

import pytest

from wordtide import Capitalizer, _packing, starter
from wordtide.state import digest

LOADERS = {lang: partial(starter.capitalizer, lang) for lang in starter.LANGUAGES}
LOADERS["ja"] = starter.chooser
SENTENCES = {
    "de": "Am Montag fährt die Ärztin mit ihrem Bruder nach Hamburg.",
    "en": "Last Tuesday, Sarah flew from San Francisco to Nairobi with a NASA engineer.",
    "es": "El lunes, Carmen viajó de Buenos Aires a Sevilla con un médico de la ONU.",
    "fr": "Lundi, Sophie a quitté l'Allemagne pour rejoindre son frère à Bordeaux.",
    "it": "Lunedì Giulia ha preso il treno da Milano per l'Austria con suo fratello.",
    "nl": "Op maandag reist Sanne de Vries met haar broer van Den Haag naar Parijs.",
    "pt": "Ontem a Maria viajou de Lisboa para São Paulo com o irmão.",
    "ja": "当該会社は広い土地を有する。",
}
DAY = 86_400


@pytest.fixture(scope="module")
def chooser():
    return starter.chooser()


@pytest.mark.parametrize("lang", starter.languages("capitalizer"))
def test_a_sentence_is_cased_with_no_learning(lang):
    assert starter.capitalizer(lang).predict_one(SENTENCES[lang].lower()) == SENTENCES[lang]


def test_stiff_words_are_flagged_and_plain_ones_are_not(chooser):
    fit = {word.surface: word.appropriate for word in chooser.predict_one(SENTENCES["ja"]).words}
    assert (fit["当該"], fit["有する"], fit["広い"]) == (False, False, True)


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("今期の売上高と営業利益は増加した。", {"business"}),
        ("株価が下がって投資家が心配している。", {"business"}),
        ("患者は発熱と咳を訴え、入院して治療を受けた。", {"health"}),
        ("頭が痛いので病院で薬をもらった。", {"health"}),
        ("昨日友達と映画を見たよ。", {"general", None}),
        ("サッカーの試合は雨で中止になった。", {"general", None}),
        ("右に曲がってください。", {"general", None}),
    ],
)
def test_business_and_health_are_told_from_everyday_text(chooser, text, topics):
    assert chooser.classify(text).topic in topics


def test_a_users_topic_fits_beside_the_starters():
    chooser = starter.chooser()
    assert len(chooser.topics) == 3
    for number in range(20):
        chooser.learn_one(
            f"投手が{number}回に本塁打を打たれ、監督は交代を告げた。", topic="baseball"
        )
        chooser.learn_one(f"鍋に醤油と砂糖を入れて、大根を{number}分煮る。", topic="cooking")
    assert chooser.classify("監督は投手を褒めた。").topic == "baseball"
    assert chooser.classify("大根を醤油で煮た。").topic == "cooking"
    assert chooser.classify("患者は入院して治療を受けた。").topic == "health"


@pytest.mark.parametrize("lang", starter.LANGUAGES)
def test_nothing_fades_at_the_first_live_page(lang):
    def learned(*times):
        model = LOADERS[lang](half_life_days=1)
        for time in times:
            model.learn_one(SENTENCES[lang], time)
        return digest(model.to_state() | {"clock": None})

    start = datetime(2040, 1, 1).timestamp()
    assert learned(start) == learned(None)
    assert learned(start, start + DAY, start + DAY) != learned(None, None, None)


@pytest.mark.parametrize(
    ("lang", "lessons", "theirs", "ours"),
    [
        (
            "pt",
            [
                "Em {} de Outubro, Ana Lima disse que o Governo vai abrir a escola.",
                "A obra do Governo, com {} casas, fica pronta em Outubro no Recife.",
                "Segundo Pedro Alves, {} pessoas criticaram o Governo no fim de Outubro.",
            ],
            "A proposta do governo chegou a Coimbra em outubro.",
            "A proposta do Governo chegou a Coimbra em Outubro.",
        ),
        (
            "en",
            [
                "On Monday the President met {} farmers in Ohio.",
                "Some {} people wrote to the President, said Ann Lee.",
                "In Texas, {} voters said that the President was right.",
            ],
            "We heard that the president will speak in Nairobi.",
            "We heard that the President will speak in Nairobi.",
        ),
    ],
)
def test_a_few_hundred_pages_override_the_house_style_but_not_the_names(
    lang, lessons, theirs, ours
):
    model, draw = starter.capitalizer(lang), random.Random(0)
    assert model.predict_one(ours.lower()) == theirs
    for _ in range(200):
        model.learn_one(draw.choice(lessons).format(draw.randrange(2, 30)))
    assert model.predict_one(ours.lower()) == ours


@pytest.mark.parametrize("lang", starter.LANGUAGES)
def test_a_starter_has_the_settings_and_counters_of_a_blank_model(lang):
    model = LOADERS[lang]()
    state, blank = model.to_state(), type(model)().to_state()
    assert state.keys() == blank.keys()
    assert (state["settings"], state["clock"]) == (blank["settings"], blank["clock"])
    assert model.evictions == 0


def test_settings_apply_to_the_trained_model():
    model = starter.capitalizer("en", capacity=100_000, half_life_days=None)
    assert (model.capacity, model.half_life_days) == (100_000, None)
    assert 50_000 < model.size <= 100_000
    assert model.predict_one("we flew to london") == "We flew to London"

    chooser = starter.chooser(max_topics=3)
    with pytest.raises(ValueError, match="limit of 3"):
        chooser.learn_one("大根を煮る。", topic="cooking")


@pytest.mark.parametrize(
    ("lang", "setting", "message"),
    [
        ("en", {"features": "paper"}, "features='paper'.*start blank"),
        ("ja", {"max_words": 100}, "max_words=100.*start blank"),
        ("ja", {"max_topics": 2}, "max_topics=2.*start blank"),
        ("en", {"half_life_days": -1}, "above 0"),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(lang, setting, message):
    with pytest.raises(ValueError, match=message):
        LOADERS[lang](**setting)


@pytest.mark.parametrize("lang", ["sv", "ja", "../en", ""])
def test_an_unknown_language_lists_those_there_are(lang):
    with pytest.raises(ValueError, match="only for: de, en, es, fr, it, nl, pt"):
        starter.capitalizer(lang)


def test_packing_loses_nothing(tmp_path):
    model = Capitalizer()
    model.learn_one("We flew to Lisbon with an iPhone from the BBC.")
    _packing.write(tmp_path / "en.zip", model.to_state())
    assert digest(_packing.read(tmp_path / "en.zip")) == digest(model.to_state())


def test_importing_loads_no_model():
    check = "import sys, wordtide.starter; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
