"""The right case, and nothing but case."""

import random
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus
from wordtide import Capitalizer, starter

CASES = [
    ("en", "We can't stay and I won’t wait"),
    ("en", "Seats cost  $12\t(plus tax)"),
    ("en", "Well-known faces arrived"),
    ("en", "It's five o'clock at the players' gate"),
    ("en", "Rain reached Lisbon today"),
    ("en", "It is time"),
    ("en", "It ended. NATO left"),
    ("en", "The BBC reviewed it on YouTube"),
    ("en", "The 21st city gets 5G"),
    ("en", "🎉 We won 👩\u200d🚀"),
    ("en", "- Ready?\n- Not yet."),
    ("en", "Dr. Watson came at 9 a.m. today"),
    ("en", "We left after\nthe show, I think"),
    ("en", "We left\n\nThe show is late"),
    ("en", "We left\r\n\r\nThe show is late\r\n"),
    ("en", "Trains to London are late"),
    ("en", "See you Monday"),
    ("en", "We took the bus home"),
    ("en", "We saw Lis\u00adbon"),
    ("en", '"We won!" They left'),
    ("de", "Die Straße in Berlin"),
    ("de", "Der Zug kommt am Montag"),
    ("es", "¿Dónde queda Madrid?"),
    ("pt", "Fomos ao Rio Grande do Sul"),
]


def shout(text):
    return "".join(char if char == "ß" else char.upper() for char in text)


def scatter(text):
    return "".join(shout(char) if n % 3 else char.lower() for n, char in enumerate(text))


@pytest.mark.parametrize("spoil", [str, str.lower, shout, str.title, scatter])
@pytest.mark.parametrize(("lang", "wanted"), CASES)
def test_case_is_restored_whatever_the_input_has(trained, lang, wanted, spoil):
    assert trained(lang).predict_one(spoil(wanted)) == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("www.example.org/Map has more", "www.example.org/Map has more"),
        ("see HTTPS://x.test/London. it ended", "See HTTPS://x.test/London. It ended"),
        ("ask london.Desk@example.org today", "Ask london.Desk@example.org today"),
        ("see bit.ly/aBc or youtu.be/xYz", "See bit.ly/aBc or youtu.be/xYz"),
        ("example.com/london has more", "example.com/london has more"),
        ("{\\an8}<i>THE GATE IS SHUT</i>", "{\\an8}<i>The gate is shut</i>"),
        ('<font color="#FFAA00">SEE LONDON</font>', '<font color="#FFAA00">See London</font>'),
        ("<v Ann>RAIN &amp; TAX\\NTODAY", "<v Ann>Rain &amp; tax\\Ntoday"),
        ("5 < 6 IN LONDON > 2", "5 < 6 in London > 2"),
        ("ßa İ µ", "ßa İ µ"),
        ("Η ΟΔΟΣ", "Η οδος"),
    ],
)
def test_markup_addresses_and_odd_letters_survive(model, text, wanted):
    assert model.predict_one(text) == wanted


def test_capitals_can_be_kept(model):
    assert model.predict_one("we toured Zorvania today") == "We toured zorvania today"
    kept = model.predict_one("we toured Zorvania, london and The eBay park", keep_capitals=True)
    assert kept == "We toured Zorvania, London and The eBay park"


def test_decomposed_letters_count_as_composed_ones():
    model = Capitalizer()
    model.learn_one("Ela saiu ontem de Évora com pressa.")
    text = unicodedata.normalize("NFD", "Em Évora")
    assert model.predict_one(text.lower()) == text


def test_a_dot_after_a_learned_abbreviation_ends_no_sentence():
    model = Capitalizer()
    for n in range(30):
        model.learn_one(f"We like the plant. The plant of Acme Inc. hired {n} and we hired more.")
    assert model.predict_one("acme inc. hired more. the plant") == "Acme Inc. hired more. The plant"


def test_many_texts_are_cased_as_each_would_be_alone(model):
    texts = ["we saw new", "york", "", "...", "<i", "b>london\n\nrain", "www.a.b", "it ended.\n"]
    assert model.predict_many(texts) == [model.predict_one(text) for text in texts]
    assert model.predict_many([]) == []


def test_no_text_among_many_sways_the_next():
    model, chance = starter.capitalizer("en"), random.Random(0)
    words = [
        "march",
        "un",
        "us",
        "mayor",
        "state",
        "house",
        "may",
        "bill",
        "london",
        "the",
        "of",
        "called",
        "park",
    ]
    texts = [" ".join(chance.choices(words, k=4)) for _ in range(2000)]
    assert model.predict_many(texts) == list(map(model.predict_one, texts))


@pytest.mark.parametrize("ending", ["\n", "\r\n", " "])
def test_what_follows_the_last_full_stop_makes_no_difference(ending):
    model = Capitalizer()
    for n in range(5):
        model.learn_one(f"They have {n} of the Plant.\nThey have {n} of the plant and more.")
    text = "they have some of the plant."
    assert model.caption(text + ending).words == model.caption(text).words


def test_a_long_text_has_no_seams(model):
    assert model.predict_one("we toured new york. " * 3001) == "We toured New York. " * 3001
    assert model.predict_one("i " * 9000) == "I " * 9000


@pytest.fixture(scope="module")
def eager():
    """A model that gives capitals of every kind to awkward letters."""
    model = Capitalizer()
    for page in corpus.english(20):
        model.learn_one(page["text"])
    for _ in range(5):
        model.learn_one("We know that ΣΣ, Σ, ẞ, Ǆ, SS, Ss, I, İ, K and aB were there with them.")
    model.teach("aA ßI")
    return model


_AWKWARD = [*"aAbiIıİßẞſsSσςΣµǅǆKﬁŉა\u0345\u0301\u200d\ud800𐐀𐐨 \n\0.<>&;/@", "www.", " london "]
texts = st.lists(st.text(st.characters()) | st.sampled_from(_AWKWARD), max_size=30).map("".join)


@given(texts, st.booleans())
@settings(max_examples=500)
def test_only_case_changes(eager, text, keep):
    cased = eager.predict_one(text, keep_capitals=keep)
    assert [char.casefold() for char in cased] == [char.casefold() for char in text]
    assert eager.caption(text, keep_capitals=keep).text == cased
    if keep:
        assert all(a == b for a, b in zip(text, cased, strict=True) if a.isupper())


@given(texts)
def test_any_text_can_be_learned(text):
    score = Capitalizer().learn_one(text)
    assert 0 <= score.right <= score.slots <= score.words <= len(text)
