"""The shipped encoders, and their say in marks and case. Every text here is model-written."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from wordtide import Capitalizer, Punctuator, WordtideError, starter
from wordtide.punctuation import Restorer, _encoder
from wordtide_stream.studies.punctuation import score

SPEECH = tomllib.loads(Path(__file__).with_name("speech.toml").read_text("utf-8"))


@pytest.fixture
def insisting(monkeypatch, restorers):
    """Give a restorer, with a capitalizer of its own, whose encoder is sure of one case."""

    def build(case, lang="en"):
        read = _encoder.Encoder.read

        def insist(*arguments, **edges):
            logits = read(*arguments, **edges)
            logits[:, 4:] = 50 * (np.arange(4) == case)
            return logits

        monkeypatch.setattr(_encoder.Encoder, "read", insist)
        return Restorer(starter.capitalizer(lang), restorers(lang).punctuator, lang, encoder=True)

    return build


def test_it_has_a_say_in_words_that_are_written_both_ways(insisting):
    said = "the bill went to the house in march"
    assert " house " in insisting(0).predict_one(said)
    assert " House " in insisting(1).predict_one(said)


def test_taught_and_newly_learned_names_beat_it(insisting):
    restorer = insisting(0)
    restorer.capitalizer.teach("Will Young")
    for _ in range(3):
        restorer.capitalizer.learn_one("They said that Quorvex had opened a shop at Copper Bridge.")
    result = restorer.predict_one("we saw will young and quorvex at copper bridge")
    assert result.replace(",", "") == "We saw Will Young and Quorvex at Copper Bridge."


def test_so_does_a_common_word_that_has_become_a_name(insisting):
    restorer = insisting(0)
    for n in range(60):
        restorer.capitalizer.learn_one(f"On day {n} they said that Thimble had opened a shop.")
        if n == 0:
            restorer.capitalizer.learn_one("She lost a thimble under the table.")
    assert "Thimble" in restorer.predict_one("we bought it from thimble last year")


def test_so_does_a_name_taught_in_lower_case(insisting):
    restorer = insisting(1)
    restorer.capitalizer.teach("adidas")
    assert " adidas " in restorer.predict_one("they wore adidas shoes")


def test_a_capital_that_it_gives_follows_the_languages_habits(insisting):
    restorer = insisting(1, "nl")
    for word in ["Ijzer", "ijzer", "ijzer"] * 4:
        restorer.capitalizer.learn_one(f"Ze keken met Anna naar het {word} daar.")
    said = "ze keken naar het ijzer daar"
    assert " ijzer " in restorer.capitalizer.predict_one(said)
    assert " IJzer " in restorer.recase(said)


def test_overlapping_windows_give_each_word_its_own_answer():
    encoder, said = _encoder.load("en"), ("thank you very much where did you put it " * 60).split()
    marks = encoder.read(said, 9, starts=False, ends=False)[:, :4].argmax(1).reshape(-1, 9)
    assert marks.shape == (59, 9)
    assert marks[:, 3].all()
    assert not marks[:, [0, 2, 4, 5, 6]].any()


@pytest.mark.parametrize("lang", SPEECH)
def test_it_beats_the_punctuator_alone_in_each_language(lang):
    both = starter.restorer(lang)
    alone = Restorer(both.capitalizer, both.punctuator, lang)
    found, found_alone = (
        {row["measure"]: row["f1"] for row in score([SPEECH[lang]], restorer.predict_one)}["marks"]
        for restorer in (both, alone)
    )
    assert found > max(found_alone, 0.55)


def test_the_languages_besides_english_share_one_copy():
    assert len({_encoder.load(lang) for lang in starter.languages("capitalizer")}) == 2


@pytest.mark.parametrize("content", [None, b"not a model"])
def test_one_that_cannot_be_loaded_is_an_error(monkeypatch, tmp_path, content):
    if content:
        (tmp_path / "en").mkdir()
        (tmp_path / "en" / "encoder.onnx").write_bytes(content)
    monkeypatch.setattr(_encoder, "_DATA", tmp_path)
    monkeypatch.setattr(_encoder, "_loaded", {})
    Restorer(Capitalizer(), Punctuator(), "en").predict_one("it loads only when it is asked for")
    with pytest.raises(WordtideError, match="encoder for 'en' cannot be loaded"):
        Restorer(Capitalizer(), Punctuator(), "en", encoder=True)


def test_a_language_without_one_is_named():
    with pytest.raises(ValueError, match="no encoder for 'sv'"):
        Restorer(Capitalizer(), Punctuator(), "sv", encoder=True)
