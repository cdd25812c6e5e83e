"""The online punctuator. Every text here is model-written."""

import pytest

import corpus
from wordtide import Punctuator, starter
from wordtide.punctuation import _punctuator

DAY = 86_400
PAGE = "Well, we left early. Did you stay? I hope so."
BARE = "well we left early did you stay"


def taught(page=PAGE, times=20, **settings):
    model = Punctuator(**settings)
    for _ in range(times):
        model.learn_one(page, 0)
    return model


def test_a_page_is_scored_before_it_is_learned():
    model = Punctuator()
    for _ in range(20):
        assert model.score_one(PAGE).slots == 4
    first = model.learn_one(PAGE)
    assert (first.words, first.unknown, first.slots, first.right) == (10, 10, 4, 0)
    assert taught().learn_one(PAGE, 0).f1 == 1


@pytest.mark.parametrize(
    ("page", "words", "slots"),
    [
        ("Mr. Alder paid 4.50 to J. Smith in the U.S. today.", 11, 1),
        ("It's a well-known fact: we left — at last!", 8, 3),
        ("Markets fall again\nShares fell on Monday.", 4, 1),  # a headline teaches nothing
        ("so we went on and on " * 20 + "until the end.", 0, 0),  # nor does raw speech
    ],
)
def test_only_punctuated_sentences_teach_and_only_their_marks(page, words, slots):
    score = Punctuator().score_one(page)
    assert (score.words, score.slots) == (words, slots)


def test_it_follows_a_change_of_style():
    model = taught()
    for _ in range(60):
        model.learn_one("Well we left early, did you stay? I hope so.", 0)
    assert model.predict_one(BARE) == "well we left early, did you stay?"


@pytest.mark.parametrize(("half_life", "kept"), [(None, True), (10, False)])
def test_what_is_no_longer_used_fades(half_life, kept):
    model = taught(half_life_days=half_life)
    for day in range(0, 400, 5):
        model.learn_one("Other news came in.", day * DAY)
    assert ("," in model.predict_one(BARE)) == kept


def test_it_stays_under_its_cap():
    model = Punctuator(capacity=1000)
    for page in corpus.english(60):
        model.learn_one(page["text"])
    assert 0 < model.size <= 1000
    assert model.evictions > 0


def test_once_it_has_read_enough_it_learns_a_sample(monkeypatch):
    monkeypatch.setattr(_punctuator, "_EAGER_WORDS", 30)
    model = Punctuator(sample=4)
    assert [n for n in range(1, 13) if model.learn_one(PAGE).words] == [1, 2, 3, 4, 8, 12]


@pytest.mark.parametrize("sample", [0, -1, 1.5, float("nan"), float("inf")])
def test_a_sample_must_be_a_whole_number(sample):
    with pytest.raises(ValueError, match="sample must be"):
        Punctuator(sample=sample)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("de", "ich glaube, dass er morgen kommt."),
        ("en", "thank you very much. where did you put it?"),
        ("pt", "eu queria ir, mas não tive tempo."),
    ],
)
def test_a_starter_punctuates_with_no_learning(lang, text):
    bare = text.translate(dict.fromkeys(map(ord, ",.?")))
    assert starter.punctuator(lang).predict_one(bare) == text


def test_pages_teach_a_starter_new_words_but_leave_what_it_knows_of_speech():
    model = Punctuator.from_state(starter.punctuator("en").to_state())
    before = model.to_state()["weights"]["records"].copy()
    said = "they saw the quorvex molvium plant"
    assert "," not in model.predict_one(said)
    for _ in range(100):
        model.learn_one("They saw the Quorvex, Molvium plant.")
    assert "quorvex, molvium" in model.predict_one(said)
    after = model.to_state()["weights"]["records"]
    kept = (before["key"] != 0) & (before["key"] == after["key"])
    assert kept.sum() > 0.999 * model.size
    assert (before["values"] == after["values"])[kept].all()


def test_a_starter_takes_settings_and_has_counted_nothing():
    model = starter.punctuator("de", capacity=50_000, half_life_days=None)
    assert model.settings == {"capacity": 50_000, "half_life_days": None, "sample": 12}
    assert 0 < model.size <= 50_000
    assert starter.punctuator("de").evictions == 0


def test_a_language_without_a_starter_is_named():
    with pytest.raises(ValueError, match="no starter punctuator for 'ko', only for: de, en"):
        starter.punctuator("ko")


def test_a_mark_adds_up_only_over_sources_even_after_saving(tmp_path):
    page = "We asked, Microsoft about the deal that it had made with the bank last year. " * 6

    def taught_by(sources):
        model = starter.punctuator("en")
        for source in sources:
            model.save(tmp_path / "model")
            model = Punctuator.load(tmp_path / "model")
            model.learn_one(page, source=source)
        return model.predict_one("we asked microsoft about the deal today")

    assert "asked," in taught_by("abcdefghijkl")
    assert "asked," not in taught_by("a" * 12)
