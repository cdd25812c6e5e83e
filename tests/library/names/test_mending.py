"""Names reach the captions, and nothing else changes."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import Capitalizer, NameBook, starter
from wordtide.captions import Captioner, Result, Settings, Update
from wordtide.names import Correction, FeedNames, Mender
from wordtide.punctuation import Restorer, Word

NEWS = [
    "The trader Jérôme Kerviel cost SocGen a fortune, and BNP said that Kerviel had acted alone.",
    "Shares in Countrywide fell, and AT&T began to test its staff for COVID-19.",
    "Mr Allan flew an F-16 on Monday, and Tom Allan said so in the U.S. himself.",
    "The singer Anneliese Vandermolen has signed with Wanker Records and DSUVIA.",
    "Prime Minister Ardern met Jeremy Corbyn in Ukraine, where QuorVex has a plant.",
]


def book_of(pages, lang="en"):
    book = NameBook(lang)
    for page in pages * 3:
        book.learn_one(page)
    return book


@pytest.fixture(scope="module")
def news():
    return book_of(NEWS)


def mended(text, book=None, model=None, lang="en", memory=None, feed=None):
    mender = Mender(lang, model or Capitalizer(), book, feed)
    pieces = mender.mend(text.split(), memory, cased=not text.islower())
    return " ".join(piece.text for piece in pieces)


@cache
def restorer(glossary=None):
    if glossary is None:
        return Restorer(starter.capitalizer("en"), starter.punctuator("en"), "en")
    return Restorer(restorer().capitalizer.with_glossary(glossary), restorer().punctuator, "en")


def captioned(captioner, text):
    """Send a text in partials, a word at a time."""
    words, update = text.split(), Update()
    for count in range(1, len(words) + 1):
        update += captioner.hear([Result.of(" ".join(words[:count]), final=count == len(words))])
    return update + captioner.close()


@pytest.mark.parametrize(
    ("heard", "shown"),
    [
        ("the trader curvy el was held", "the trader Kerviel was held"),
        ("we asked jerome curvy el", "we asked Jérôme Kerviel"),
        ("shares in country wyde fell", "shares in Countrywide fell"),
        ("the bank b n p said so", "the bank BNP said so"),
        ("the bank B. N. P. said so", "the bank BNP said so"),
        ("It is B. N. P. We said so.", "It is BNP. We said so."),
        ("The US and the US. We left.", "The U.S. and the U.S. We left."),
        ("he joined a t and t today", "he joined AT&T today"),
        ("a test for covid nineteen", "a test for COVID-19"),
        ("a test for covid 19", "a test for COVID-19"),
        ("he flew an f sixteen", "he flew an F-16"),
        ("ask anna lisa van der molen now", "ask Anneliese Vandermolen now"),
        ("it is jerome curvy el's fault", "it is Jérôme Kerviel's fault"),
        ('He said "Jerome Curveel," twice.', 'He said "Jérôme Kerviel," twice.'),
        ("it is quor vex's plant", "it is QuorVex's plant"),
        ("the anna lisa vandermolens came", "the Anneliese Vandermolens came"),
        ("the ex-sock gen trader", "the ex-SocGen trader"),
        ("tom allen said so", "Tom Allan said so"),
    ],
)
def test_a_name_in_the_news_is_mended_and_with_no_news_nothing_is(news, heard, shown):
    assert mended(heard, news) == shown
    assert mended(heard, NameBook()) == mended(heard) == heard


@pytest.mark.parametrize(
    "heard",
    [
        "mr allen flew on monday",
        "Mr Allen said so himself, and Woody Allen agreed.",
        "the road is curvy and the country is wide",
        "he flew an f fifteen",
        "he flew an f 15",
        "he flew the f sixteen hundred miles",
        "it is quorvex's plant",
        "We met Tim Allen, Tom Hallam and Jeremy Corbett.",
        "Aviation Minister Hardeep Singh spoke.",
        "you crane your neck to see it",
        "they told us so in the u.s. today",
        "he flew an f sixty",
        "she signed with banker records",
        "the road was curvy. El Paso was near.",
        "[jerome curvy el] <curvy el> www.curvyel.example",
    ],
)
def test_words_that_may_be_right_stay(news, heard):
    assert mended(heard, news) == heard


@pytest.mark.parametrize(
    ("lang", "page", "heard", "shown"),
    [
        ("de", "Heute sprach Annika Brezinski.", "mit annika bresinski", "mit Annika Brezinski"),
        ("es", "Hoy habló Íñigo Valbuzano.", "con iñigo balbusano", "con Íñigo Valbuzano"),
        ("fr", "Le chef d'Orvalia est parti.", "le chef d'or valia", "le chef d'Orvalia"),
        (
            "it",
            "Oggi parla Gianni Scarpaletti.",
            "con gianni scarpa letti",
            "con Gianni Scarpaletti",
        ),
        (
            "nl",
            "Vandaag sprak Joost Brakelsdijck.",
            "met joost brakels dijk",
            "met Joost Brakelsdijck",
        ),
        ("pt", "A empresa LumiTejo cresceu.", "a empresa lume tejo", "a empresa LumiTejo"),
    ],
)
def test_each_language_is_read_by_its_own_rules(lang, page, heard, shown):
    assert mended(heard, book_of([page], lang), lang=lang) == shown
    assert mended(heard, book_of(["A Zorvexia."], lang), lang=lang) == heard


def test_no_word_is_inflected_or_exchanged_for_an_everyday_one():
    book = book_of(["Er sah die Zorvex-Stützpunkte und den Brezinski-Plan."], "de")
    assert mended("in den Zorvex-Stützpunkten", book, lang="de") == "in den Zorvex-Stützpunkten"
    assert mended("der Bresinski-Plan", book, lang="de") == "der Brezinski-Plan"
    book = book_of(["We sold Zorvexia Technologies."])
    assert mended("the zorvexia technology is new", book) == "the zorvexia technology is new"
    book.learn_one("We sold Consumables in Zorvexia.")
    assert (
        mended("we sold one consumable in zorvexia", book) == "we sold one consumable in zorvexia"
    )
    assert mended("at sorvexia technologies", book) == "at Zorvexia Technologies"


def test_however_likely_a_country_is_its_people_stay(monkeypatch):
    monkeypatch.setattr("wordtide.names._proposals.SURE", 0.001)
    model = Capitalizer()
    model.teach("Mexico")
    assert mended("our mexican plant", None, model) == "our mexican plant"
    assert mended("our plant in mexiko", None, model) == "our plant in Mexico"


def test_initials_get_their_dots_only_if_the_pages_prefer_them():
    book = book_of(
        ["We left the UK, and the U.S. too.", "The U.S. trades with the UK, or the U.K."]
    )
    assert mended("We saw the US and the UK.", book) == "We saw the U.S. and the UK."


def test_an_accent_is_not_put_on_an_everyday_word():
    book = book_of(["Viajou ao Pará e a Belém."], "pt")
    assert mended("vai para belem", book, lang="pt") == "vai para Belém"


def test_a_glossary_is_matched_by_sound_and_outranks_the_pages(news):
    model = Capitalizer().with_glossary("court")
    model.teach("Jerome Kervielle")
    assert mended("we asked jerome curvy el", news, model) == "we asked Jerome Kervielle"
    assert mended("we asked jerome curvy el", None, model.with_glossary("")).endswith("curvy el")
    model.unteach("Jerome Kervielle")
    assert mended("we asked jerome curvy el", news, model) == "we asked Jérôme Kerviel"


def test_a_taught_name_is_not_traded_for_another_taught_one():
    model = Capitalizer()
    for name in "Bryan Okafor", "Brian Nagel":
        model.teach(name)
    assert mended("thanks brian and bryan", None, model) == "thanks brian and bryan"
    assert mended("we asked brian okafor", None, model) == "we asked Bryan Okafor"


def test_no_sound_makes_a_swear_word_even_from_a_glossary():
    for name, shown in ("Quorvex Fuck", "quorvex fock"), ("Quorvex Fokk", "Quorvex Fokk"):
        model = Capitalizer()
        model.teach(name)
        assert mended("quorvex fock", None, model) == shown


def test_a_feed_that_has_had_the_whole_name_knows_the_surname(news):
    captioner = Captioner(restorer(), names=news)
    assert "Allen" in captioned(captioner, "mr allen said that it was fine").committed
    captioned(captioner, "we asked tom allen about it")
    saved = Captioner.from_state(captioner.to_state(), restorer(), news)
    assert "Mr Allan" in captioned(saved, "and then mr allen said that it was fine").committed
    assert "Allen" in captioned(saved, "and then woody allen said that it was fine").committed


def test_however_likely_allan_is_allen_stays_unless_the_feed_is_on_his_topic(monkeypatch):
    monkeypatch.setattr("wordtide.names._proposals.SURE", 0.001)
    book = book_of(["We asked Mr Allan."] * 5)
    book.learn_one("Zorvexia has sued Mr Allan, said Okonjima Vandermolen in London.")
    for opening, name in ("london", "Allen"), ("okonjima vandermolen of zorvexia", "Allan"):
        text = f"we heard from {opening} today that it was sold to mr allen for a song"
        assert f"Mr {name}" in captioned(Captioner(restorer(), names=book), text).committed


def test_no_word_beside_a_name_is_swallowed():
    book = book_of(["La ministre Élisabeth Borne est partie."], "fr")
    assert mended("Élisabeth Born a parlé", book, lang="fr").endswith(" a parlé")


def test_no_name_is_made_across_a_long_pause(news):
    for pause, name in (0, "Jérôme Kerviel"), (8, None):
        words = [
            Word("jerome", 0, 0.4),
            Word("curvy", 0.4, 0.8),
            Word("el", 0.8 + pause, 1 + pause),
        ]
        update = Captioner(restorer(), names=news).hear([Result(words, end=True)])
        assert [each.name for each in update.mendings if each.heard.endswith("el")] == [
            name
        ] * bool(name)


@pytest.mark.parametrize("name", ["Yahoo!", "Zorbex Corp."])
def test_a_names_own_mark_ends_no_sentence_and_is_not_doubled(name):
    captioner, heard = Captioner(restorer()), name[:-1].lower()
    captioner.session.correct(Correction(heard, name))
    shown = captioned(captioner, f"We think that {heard} is fine. We like {heard}. It is.")
    assert shown.committed == f"We think that {name} is fine. We like {name} It is."


def test_a_mended_word_says_what_was_heard_and_takes_its_time(news):
    update = captioned(Captioner(restorer(), names=news), "we asked jerome curvy el about sock gen")
    assert update.committed == "We asked Jérôme Kerviel about SocGen."
    heard = [None, None, "jerome curvy el", "jerome curvy el", None, "sock gen"]
    assert [word.heard for word in update.words] == heard
    reasons = [(each.name, each.origin, each.sources) for each in update.mendings]
    assert reasons == [("Jérôme Kerviel", "pages", ("",)), ("SocGen", "pages", ("",))]


def test_with_names_off_the_recognisers_words_stay(news):
    restorer("off").capitalizer.teach("QuorVex", heard_as=["cortex"])
    for names, shown in (True, "ask jérôme kerviel of quorvex"), (False, None):
        captioner = Captioner(restorer("off"), Settings(names=names), names=news)
        text = captioned(captioner, heard := "ask jerome curvy el of cortex").committed
        assert text.lower().strip(".") == (shown or heard)


def test_the_pages_spelling_wins_over_the_recognisers_capitals(news):
    heard = "We sold Dsuvia to Socgen in London."
    assert captioned(Captioner(restorer()), heard).committed.startswith("We sold Dsuvia")
    shown = captioned(Captioner(restorer(), names=news), heard).committed
    assert shown == "We sold DSUVIA to SocGen in London."
    shouted = NameBook()
    shouted.learn_one("Book a trip to LONDON today.")
    assert captioned(Captioner(restorer(), names=shouted), heard).committed.endswith("London.")


def test_a_correction_holds_from_the_next_word_and_for_like_sounds():
    captioner = Captioner(restorer())
    assert "Okonjima" not in captioned(captioner, "we asked oak on gym a about it").committed
    captioner.session.correct(Correction("oak on gym a", "Okonjima"))
    for heard in "oak on gym a", "o con jimmer":
        assert (
            "asked Okonjima about" in captioned(captioner, f"we asked {heard} about it").committed
        )
    assert "Okonjima" not in captioned(captioner, "we sat by the oak on monday").committed


def test_a_correction_does_not_spread_to_other_plain_speech():
    book = NameBook()
    for heard, name in ("gap", "GAAP"), ("site time", "SiTime"):
        book.correct(Correction(heard, name))
    assert mended("gap and the price cap", book) == "GAAP and the price cap"
    assert mended("the site times out", book) == "the site times out"


def test_a_correction_of_everyday_words_holds_on_its_own_feed_only():
    book = NameBook()
    book.correct(Correction("next door", "Nexstar"), "business")
    shown = [mended("he lives next door", book, feed=feed) for feed in ("business", "sport", None)]
    assert shown == ["he lives Nexstar", "he lives next door", "he lives next door"]


@pytest.mark.parametrize(
    "correction",
    [Correction("curvy el", "Kerviel", refused=True), Correction("Kerviel", "curvy el")],
)
def test_a_refusal_holds_for_like_sounds_until_it_is_corrected(correction):
    book = book_of(NEWS)
    book.correct(correction, "studio")
    for heard in "the trader curvy el left", "the trader curvy ell left":
        assert "Kerviel" not in mended(heard, book, feed="studio")
        assert "Kerviel" in mended(heard, book, feed="other")
    assert mended("at sock gen today", book, feed="studio") == "at SocGen today"
    book.correct(Correction("curvy el", "Kerviel"), "studio")
    assert mended("the trader curvy ell left", book, feed="studio") == "the trader Kerviel left"


def test_a_refusal_overrules_a_glossary():
    model = Capitalizer()
    model.teach("QuorVex", heard_as=["cortex"])
    memory = FeedNames(corrections=(Correction("cortex", "QuorVex", refused=True),))
    assert mended("the cortex", None, model) == "the QuorVex"
    assert mended("the cortex", None, model, memory=memory) == "the cortex"


def test_what_a_feed_remembers_is_bounded(news):
    mender, memory, draw = Mender("en", Capitalizer(), news), FeedNames(), random.Random(0)
    words = ["".join(draw.choices("bdgklmnaeiou", k=9)) for _ in range(1000)]
    mender.note(memory, mender.mend(words))
    assert 100 < len(memory.heard) <= 200


def test_a_long_text_is_mended_wherever_its_parts_are_cut(news):
    for padding in range(36, 44):
        heard = "so " * padding + "we asked jerome curvy el today " + "so " * 60
        assert mended(heard, news) == heard.replace("jerome curvy el", "Jérôme Kerviel").strip()


def test_names_are_mended_while_others_are_learned():
    book, draw = book_of(NEWS), random.Random(0)
    pages = [f"We met Z{''.join(draw.choices('bdgklmnaeiou', k=9))}." for _ in range(2000)]
    with ThreadPoolExecutor() as pool:
        learning, shown = pool.submit(list, map(book.learn_one, pages)), set()
        while not (learning.done() and shown):
            shown.add(mended("we asked jerome curvy el", book))
    assert (shown, len(learning.result())) == ({"we asked Jérôme Kerviel"}, 2000)


_WORDS = st.sampled_from(["jerome", "curvy", "el's", "b.", "n", "p", "&", "-", "[", "16", "'s"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(_WORDS | st.text(min_size=1, max_size=60).filter(lambda w: w.split() == [w])))
def test_each_word_is_covered_once_and_only_a_mending_changes_any(news, words):
    mender = Mender("en", Capitalizer(), news)
    pieces = mender.mend(words, cased=True)
    mender.note(FeedNames(), pieces)
    assert [n for piece in pieces for n in range(piece.start, piece.stop)] == [*range(len(words))]
    for piece in pieces:
        assert piece.mendings or piece.text == " ".join(words[piece.start : piece.stop])


@pytest.mark.parametrize("name", ["Maëlys Quéméneur", "Maëlys, Quéméneur"])
def test_a_mended_name_has_only_its_own_marks_inside_it(name):
    book = NameBook("fr")
    book.correct(Correction("mailys kéméneur", name))
    captioner = Captioner(starter.restorer("fr"), names=book)
    assert name in captioner.hear([Result.of("merci mailys kéméneur", end=True)]).committed
