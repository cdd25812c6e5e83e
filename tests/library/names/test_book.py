"""What a book learns from pages, whose word it takes, and how it forgets."""

from copy import deepcopy

import pytest

from wordtide import Capitalizer, NameBook
from wordtide.names import Correction, Mender, find_names, names_to_expect
from wordtide.state import digest

DAY = 86_400
PAGE = "The trader Jérôme Kerviel cost the bank a fortune."


def book_of(*pages, lang="en", **settings):
    book = NameBook(lang, **settings)
    for page in pages:
        book.learn_one(page)
    return book


def holds(book, name):
    return book.facts(name).uses > 0


def invented(number):
    return "Zor" + "".join("bdfgklmnpt"[int(digit)] + "a" for digit in str(number))


@pytest.mark.parametrize(
    ("lang", "page", "names", "others"),
    [
        ("en", "It hit Société Générale hard.", ["Société Générale"], ["It"]),
        ("en", "It hit Socie\u0301te\u0301 hard.", ["Société"], ["It"]),
        ("en", "Ask SocGen's boss about AT&T.", ["SocGen", "AT&T"], ["SocGen's", "Ask SocGen"]),
        ("en", "Cases of COVID-19 rose by 12.", ["COVID-19", "COVID"], ["12", "Cases"]),
        ("en", "We met Mr O’Neill and Ann van der Berg.", ["O'Neill", "Ann van der Berg"], ["Mr"]),
        ("en", "The Lisbon-based firm is non-GAAP.", ["Lisbon", "GAAP"], ["Lisbon-based"]),
        ("en", "NEW YORK - Coolers by YETI sold well.", ["YETI"], ["NEW YORK", "YORK"]),
        ("en", "Risk Factors\nWe left Copper Bridge today.", ["Copper Bridge"], ["Risk Factors"]),
        ("en", "Countrywide storms hit Ticketmaster.", ["Ticketmaster"], ["Countrywide"]),
        ("en", "Our Sales1 of the A380 rose.", ["A380"], ["Sales1"]),
        ("en", "See https://Zorvex.example/Quorb or <b>Quorvia</b>.", ["Quorvia"], ["Zorvex"]),
        ("de", "Die Regierung lobte Frau Brezinski.", ["Brezinski"], ["Regierung"]),
        ("es", "Ayer habló Íñigo Errejón.", ["Íñigo Errejón"], ["Ayer"]),
        ("fr", "L'Allemagne a vendu les parts d'Orvalia.", ["Allemagne", "Orvalia"], ["d'Orvalia"]),
        ("it", "Ieri il capo dell'Orvalia è partito.", ["Orvalia"], ["Ieri"]),
        ("nl", "Gisteren sprak Dilan Yeşilgöz.", ["Dilan Yeşilgöz"], ["Gisteren"]),
        ("pt", "Ontem falou Inês da Carvalhal.", ["Inês da Carvalhal"], ["Ontem"]),
    ],
)
def test_it_holds_names_as_pages_write_them_and_nothing_else(lang, page, names, others):
    book = book_of(page, lang=lang)
    assert [name for name in names + others if holds(book, name)] == names


def test_a_language_without_tables_is_refused_by_name():
    with pytest.raises(ValueError, match="not in 'sv'"):
        NameBook("sv")


@pytest.mark.parametrize("text", ["", " \n", "\0", "🎉", "\ud800", "A" * 5000, "𝐀𝐛𝐜 A-" * 500])
def test_a_page_without_names_puts_none_on_air(text):
    assert book_of(text).expected(5) == []


def test_the_same_pages_give_the_same_book_whether_it_is_asked_or_saved(tmp_path):
    pages = [f"We met {invented(n)} and {invented(n // 3)} there." for n in range(60)]
    asked = book_of(*pages[:30])
    Mender("en", Capitalizer(), asked).explain("we met zor baba there")
    asked.correct(Correction("core vex", "QuorVex"), "studio")
    asked.save(tmp_path / "book")
    books = [asked, NameBook.load(tmp_path / "book"), book_of(*pages[:30])]
    books[-1].correct(Correction("core vex", "QuorVex"), "studio")
    for book in books:
        for page in pages[30:]:
            book.learn_one(page)
    assert len({digest(book.to_state()) for book in books}) == 1
    assert len({book.facts(invented(40)) for book in books}) == 1
    copy = deepcopy(asked)
    copy.learn_one(PAGE)
    assert digest(copy.to_state()) != digest(asked.to_state())


def test_it_stays_within_its_cap_and_keeps_the_names_in_use():
    book = book_of(*[PAGE] * 5, capacity=1000)
    book.prepare()
    for n in range(0, 6000, 20):
        book.learn_one(" ".join(f"We met {invented(n + m)}." for m in range(20)))
    assert (book.size, holds(book, "Kerviel")) == (1000, True)
    assert book.evictions > 4000
    assert sum(holds(book, invented(n)) for n in range(6000)) < 1000


def test_this_weeks_name_leads_and_a_lasting_one_is_kept():
    book = NameBook()
    for day in range(60):
        book.learn_one("We asked Zorvexia again.", day * DAY)
    for day in range(60, 100):
        book.learn_one("We asked Kerviel." if day > 95 else "We left Lisbon.", day * DAY)
    old, new = book.facts("Zorvexia"), book.facts("Kerviel")
    assert old.uses > 10 * new.uses
    assert new.recent > 10 * old.recent
    assert book.expected(2) == ["Kerviel", "Zorvexia"]


def test_a_page_from_the_archive_is_not_this_weeks_news():
    book = NameBook()
    for day in range(400, 405):
        book.learn_one("We asked Kerviel.", day * DAY)
    book.learn_one("We asked Zorvexia.", 0)
    assert book.facts("Zorvexia").uses == 1
    assert book.facts("Zorvexia").recent < 0.01 < book.facts("Kerviel").recent


def test_one_stranger_cannot_make_todays_pages_old():
    book = NameBook()
    for day in range(5):
        book.learn_one("We left Lisbon.", day * DAY)
    for _ in range(20):
        book.learn_one("We asked Zorvexia.", 9000 * DAY, source="a", has_record=True)
    book.learn_one("We asked Kerviel.", 5 * DAY)
    assert book.facts("Kerviel").recent == 1


def test_a_name_in_brackets_counts_for_little():
    book = book_of(*["It fell (Editing by Andre Grenon)."] * 3, "It fell (a bit), said Kerviel.")
    assert book.expected(2) == ["Kerviel", "Andre Grenon"]


def test_a_name_that_no_page_has_fades_away():
    book = NameBook(half_life_days=10)
    book.learn_one("We asked Zorvexia.", 0)
    for day in range(100):
        book.learn_one("We asked Kerviel.", day * DAY)
    assert (holds(book, "Zorvexia"), holds(book, "Kerviel")) == (False, True)


@pytest.mark.parametrize(
    ("sources", "standing", "on_air"),
    [
        ([None], {}, True),
        (["a"], {"trusted": True}, True),
        (["a"] * 200, {"has_record": True}, False),
        (["a", "b"] * 100, {"has_record": True}, False),
        (["a", "b", "c"], {"has_record": True}, True),
        (list(map(str, range(200))), {}, False),
    ],
)
def test_a_name_needs_a_believed_page_or_three_sources_with_a_record(sources, standing, on_air):
    book = NameBook()
    book.prepare()
    for source in sources:
        book.learn_one(PAGE, source=source, **standing)
    assert bool(Mender("en", Capitalizer(), book).explain("ask jerome curvy el")) == on_air
    assert bool(book.expected(5)) == on_air


def test_a_spelling_gains_nothing_by_the_sources_of_another():
    book = book_of("We asked Zorvexia.")
    book.learn_one("We asked ZORvexia.", source="a", has_record=True)
    assert (holds(book, "Zorvexia"), holds(book, "ZORvexia")) == (True, False)


def test_one_stranger_cannot_make_a_name_current():
    book = book_of(PAGE)
    for _ in range(200):
        book.learn_one(PAGE, source="a", has_record=True)
    assert book.facts("Kerviel").uses == 2


def test_a_block_withdraws_the_names_that_needed_the_source():
    book = book_of("We asked Quorvia.")
    book.learn_one("We asked Quorvia and Zorvexia.", source="a", trusted=True)
    for source in "bcde":
        book.learn_one(PAGE, source=source, has_record=True)
    book.prepare()
    book.withdraw("a")
    book.withdraw("b")
    assert [holds(book, name) for name in ("Quorvia", "Zorvexia", "Kerviel")] == [True, False, True]
    assert book.facts("Kerviel").sources == ("e", "d", "c")
    book.withdraw("e")
    assert Mender("en", Capitalizer(), book).explain("ask jerome kervielle") == []
    assert book.expected(5) == ["Quorvia"]


def test_a_list_has_each_person_once_and_the_glossary_first_and_no_swear_word():
    book = book_of(*["We asked Jérôme Kerviel, and Kerviel left London with Fuckface."] * 3)
    model = Capitalizer().with_glossary("business")
    model.teach("QuorVex")
    assert names_to_expect(book, model, 10) == ["QuorVex", "Jérôme Kerviel", "London"]
    assert names_to_expect(book, model.with_glossary(None), 1) == ["Jérôme Kerviel"]


def test_a_briefing_leaves_out_what_would_spoil_everyday_words():
    pages = [
        "Safe Harbor Statement\nThe Company and its Secretary thank Elyse Okafor.",
        "We put the TAP line on tap, and the tap is open. QUORVEX and QuorVex agree.",
        "On Monday the Stakeholder Webinar is about Cryptocurrency.",
    ]
    assert set(find_names(pages, "en")) == {"Elyse", "Elyse Okafor", "Okafor", "QuorVex"}


def test_a_briefing_never_replaces_a_taught_spelling():
    model = Capitalizer()
    model.teach("QuorVex", heard_as=["cortex"])
    model.teach("Quorvex", uses=5)
    model.teach("Okafor", uses=2)
    kept = deepcopy(model).entries
    assert [(each.spelling, each.uses) for each in kept] == [("Okafor", 2), ("QuorVex", 0)]


@pytest.mark.parametrize("later", [("Kerviel", False), ("Kervile", True)], ids=["new", "refusal"])
@pytest.mark.parametrize("in_a_page", [False, True])
def test_a_mistyped_correction_goes_off_the_air_unless_a_page_has_its_name(later, in_a_page):
    book = NameBook("en")
    book.learn_one(f"We asked Kervilex and {'Kervile' if in_a_page else 'him'} about it.")
    for heard in "curvy el", "curvy el", "curve eel":
        book.correct(Correction(heard, "Kervile"), "studio")
    book.correct(Correction("curvy el", *later), "studio")
    assert "Kervile" in book.expected(9)  # since one correction still gives it
    book.correct(Correction("curve eel", *later), "studio")
    assert ("Kervile" in book.expected(9), "Kervilex" in book.expected(9)) == (in_a_page, True)
    book.correct(Correction("curvy el", "Kervile"), "studio")
    assert "Kervile" in book.expected(9)
