"""Swear words, and words that only look like them. The examples are model-written."""

import pytest

from wordtide.swearing import find, is_swear_word

EXAMPLES = {
    "de": ("Arschlöcher SCHEISSE Scheißwetter verarscht Hurensohn", "dick Marsch Ass Kraut wog"),
    "en": ("motherfuckers shitty asses dick Paki", "Scunthorpe Essex assess Dickens cocktail con"),
    "es": ("puta hijoputa coño jodidos cabrón", "computa disputa cono negro cálculo pollo Kike"),
    "fr": ("putain enculés connasse con merdique", "député recul connu retard baisse p'tits"),
    "it": ("cazzate vaffanculo stronzi incazzato", "con Cazzola calcolo computa Lesbo"),
    "nl": ("klootzakken kutwijf godverdomme geneukt", "kanker kunt Dick hoera douche"),
    "pt": ("porra caralho fodido cu filho-da-puta", "computa curso mofo negro Carvalho"),
}


@pytest.mark.parametrize("lang", EXAMPLES)
def test_only_whole_words_count(lang):
    foul, fair = (words.split() for words in EXAMPLES[lang])
    assert [word for word in foul + fair if is_swear_word(word, lang)] == foul


@pytest.mark.parametrize("lang", [*EXAMPLES, "ja", ""])
def test_english_ones_count_in_every_language_but_no_others_do(lang):
    assert is_swear_word("Fucking", lang)
    assert is_swear_word("Scheiße", lang) == (lang == "de")


def test_a_region_does_not_change_the_language():
    assert is_swear_word("porra", "pt-BR")
    assert not is_swear_word("dick", "de_CH")


def test_marks_endings_and_other_encodings_hide_nothing():
    hidden = ["“Shit!”", "bitch’s", "jack-off", "Big Ass Fans", "ｓｈｉｔ", "sh\N{SOFT HYPHEN}it"]
    assert all(is_swear_word(word, "en") for word in hidden)
    assert is_swear_word("l'encule\N{COMBINING ACUTE ACCENT}", "fr")
    assert is_swear_word("con\N{COMBINING TILDE}o", "es")
    assert not any(is_swear_word(word, "en") for word in ["", "-", "who're", "tit-for-tat"])


@pytest.mark.parametrize(
    ("lang", "text", "found"),
    [
        ("en", "tit for tat, a blue tit, a chink in the wall; a tit", ["tit"]),
        ("en", "they jerk off, but the jerk is off to a job", ["jerk off"]),
        ("en", "We met Dick Cheney and Dick Van Dyke on Coon Street.", []),
        ("en", "What a Dick John is. Suck Dick! Shit Creek", ["Dick", "Dick", "Shit"]),
        ("en", "He has big Dick Energy, the Dick Head", ["Dick", "Dick Head"]),
        ("fr", "un pique-nique au cul-de-sac avec l’enculé", ["enculé"]),
        ("it", "porco dio, il porco e la guerra di Troia", ["porco dio"]),
        ("de", "ﬁes, Straße, SCHEIẞE, weiß", ["SCHEIẞE"]),
    ],
)
def test_the_words_around_one_tell_a_phrase_or_a_name(lang, text, found):
    assert [text[start:end] for start, end in find(text, lang)] == found
