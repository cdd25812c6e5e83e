"""What each language's starter gets right with no learning. Every text here is model-written."""

import random
from functools import cache

import pytest

from wordtide import Capitalizer, starter
from wordtide.casing import Feed

capitalizer = cache(starter.capitalizer)

CASED = {
    "de": [
        "Können Sie mir sagen, wo der Bahnhof ist?",
        "Er wohnt in der Goethestr. neben der Post. Das sind 5 Mio. mehr als gestern.",
        "Maria sagt, dass sie morgen nach Wien fliegt.",
    ],
    "en": [
        "Rain reached Lisbon today",
        "Snow hit Denver yesterday",
        "We leave Madrid tomorrow",
        "It's five o'clock at the players' gate",
        "We met at the farmers' market",
        "She waited by the teachers' entrance",
        "Corvex rose",
        "Zelmatic fell",
        "They will march",
        "We must mark the date",
        "Use 250g of flour",
        "It was me&my dog at H&M",
        "I wanted to write…\n…but it was late... Then it rained.",
        "The 21st city gets 5G",
        "She works for AT&T",
        "We stayed at a B&B near the B&Q and AT&amp;T shops",
    ],
    "es": [
        "¿Dónde queda Madrid? ¡Qué lejos! Pero, ¿quién va?",
        "¿Cuándo llega el tren?",
        "Llegan el Sr. García y la Sra. Ruiz. Luego comen.",
        "Los trenes llegan a Costa Rica en enero.",
    ],
    "fr": [
        "L'année dernière, j'ai visité l'Espagne avec un ami d'Amiens.",
        "Qu'est-ce qu'il veut ? Il parle italien.",
    ],
    "it": ["Vedo i treni", "L'estate scorsa siamo tornati dall'Egitto con un'amica."],
    "nl": [
        "IJzer is zwaar. IJverig fietste hij naar IJmuiden.",
        "'s Morgens regent het, maar 's middags niet. 't IJs smelt.",
        "Mijn lieve moeder woont in Delft.",
        "Ik sprak met Jan van der Meer over de foto's.",
    ],
    "pt": [
        "Fomos ao Rio Grande do Sul",
        "Ela nasceu no Mato Grosso do Sul e mora em Belo Horizonte",
        "O deputado disse que o governo decide em outubro",
        "A ação do diretor foi ótima",
    ],
}


@pytest.mark.parametrize(("lang", "text"), [(lang, t) for lang in CASED for t in CASED[lang]])
def test_a_language_is_cased_by_its_own_habits(lang, text):
    assert capitalizer(lang).predict_one(text.lower()) == text


def test_an_abbreviation_or_an_ellipsis_at_the_end_of_a_caption_ends_no_sentence():
    for lang, lines in [
        ("de", ["Er wohnt in der Goethestr.", "neben der Post.", "Dort ist es laut."]),
        ("en", ["I wanted to write…", "…but it was late."]),
    ]:
        feed = Feed()
        assert [capitalizer(lang).caption(line.lower(), feed=feed).text for line in lines] == lines


def test_a_title_gets_its_capital_among_kept_ones_and_a_whole_word_still_ends_a_sentence():
    given = "El sr. García y la sra. Ruiz llegaron."
    assert capitalizer("es").predict_one(given, keep_capitals=True) == given.replace(" sr", " Sr")
    assert capitalizer("it").predict_one("il libro è mio. lo so") == "Il libro è mio. Lo so"


def test_dutch_habits_are_kept_with_the_model_and_yield_to_the_writer_and_the_teacher():
    model = Capitalizer.from_state(capitalizer("nl").to_state())
    assert model.caption("'S AVONDS IS ER IJS", feed=Feed()).text == "'s Avonds is er ijs"
    assert model.predict_one("ik zag Ijaz", keep_capitals=True) == "Ik zag Ijaz"
    model.teach("Ijeoma")
    assert model.predict_one("ijeoma komt. ijs ook") == "Ijeoma komt. IJs ook"
    assert Capitalizer().predict_one("ijesztő volt") == "Ijesztő volt"


def test_dutch_habits_hold_where_the_marks_are_restored_too():
    assert starter.restorer("nl").predict_one("'s avonds is het koud") == "'s Avonds is het koud."


@pytest.mark.parametrize(
    ("lang", "page", "text"),
    [
        ("pt", "Eles são Ana e Pedro, e são {} no porto Norte.", "Fui de São José a São Paulo"),
        ("pt", "Eles são Ana e Pedro, e são {} no porto Norte.", "Ela mora em Porto Alegre"),
        ("en", "The new Ford is a new car, and a new Kia costs {}.", "We flew to New Zealand"),
    ],
)
def test_a_name_keeps_its_first_capital_however_often_pages_repeat_that_word(lang, page, text):
    model, draw = starter.capitalizer(lang), random.Random(0)
    for _ in range(2000):
        model.learn_one(page.format(draw.randrange(2, 30)))
    assert model.predict_one(text.lower()) == text
