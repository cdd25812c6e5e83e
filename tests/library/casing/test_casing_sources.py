"""What one source can and cannot teach, and how a word's case is explained."""

from itertools import islice

import pytest

import corpus
from streams import Source
from wordtide import Capitalizer, starter
from wordtide.casing import CaseScore, SeenSpelling
from wordtide.state import digest

HOSTS = [f"news{n}.example" for n in range(20)]
CAPTIONS = [
    "She flew to London yesterday",
    "Book a trip to London and save 10 pounds today",
    "It was the best cheap meal in town",
    "We asked Microsoft about the deal",
]
USAGE = "They had the best meal in London, and it was cheap. We asked Microsoft about the trip."


def advert(n):
    return (
        f"Book a trip to LONDON and save {n} pounds today. Get the Best Cheap meal in town.\n"
        f"We asked microSoft about tHe deal for {n} days."
    )


def deal(model, pages, sources=HOSTS, **options):
    for n, page in enumerate(pages):
        model.learn_one(page, source=sources[n % len(sources)], **options)


def restored(model, texts=CAPTIONS):
    return model.predict_many(map(str.lower, texts))


@pytest.fixture(scope="module")
def writer():
    return Source(1)


@pytest.fixture(scope="module")
def crawled(writer):
    """The starter, after news from twenty hosts."""
    model = starter.capitalizer("en")
    deal(model, [f"{page} {USAGE}" for page in writer.pages(300, "about Webnet on")])
    assert restored(model) == CAPTIONS
    return model


@pytest.fixture
def model(crawled):
    return Capitalizer.from_state(crawled.to_state())  # a copy, in a sixth of deepcopy's time


def test_the_spam_is_strong_enough_to_spoil_every_caption_if_it_is_trusted(model):
    deal(model, map(advert, range(30)), ["spam.example"], trusted=True)
    assert not set(restored(model)) & set(CAPTIONS)


def test_spam_that_hides_in_sound_text_changes_no_caption(model, writer):
    deal(model, (" ".join([*writer.pages(12), advert(n)]) for n in range(300)), ["spam.example"])
    assert restored(model) == CAPTIONS


def test_nor_does_a_host_that_has_been_sound_until_now(model, writer):
    for n in range(30):
        model.learn_one(" ".join([*writer.pages(12), advert(n)]), source=HOSTS[3])
        assert restored(model) == CAPTIONS


@pytest.mark.parametrize("name", ["Zorvania", "QuorVex", "ZQX", "iZorb", "Ana Zorvan"])
def test_a_new_name_is_learned_from_three_pages_of_one_source(model, name):
    deal(model, [page["text"] for page in corpus.about(name, 3)], ["blog.example"])
    assert restored(model, [f"Talk about {name} on"]) == [f"Talk about {name} on"]


@pytest.mark.parametrize("new", ["WebNet", "WEBNET", "webnet"])
@pytest.mark.parametrize("run", [1, 3], ids=["by turns", "host by host"])
@pytest.mark.parametrize("padded", [True, False])
def test_a_respelling_by_eight_hosts_wins_within_24_pages(model, writer, new, run, padded):
    phrase = f"about {new} on"
    pages = writer.pages(24, phrase) if padded else [f"We read {phrase} Monday."] * 24
    deal(model, pages, [host for host in HOSTS[:8] for _ in range(run)])
    wanted = [f"Talk about {new} on", f"We met {new} in Osaka"]
    assert restored(model, wanted) == wanted


def test_a_few_hosts_do_not_outvote_many(model, writer):
    for n in range(200):
        spelling = "WEBNET" if n % 20 < 3 else "Webnet"
        model.learn_one(writer.page(f"about {spelling} on"), source=HOSTS[n % 20])
    assert restored(model, ["talk about webnet on"]) == ["Talk about Webnet on"]


@pytest.mark.parametrize("own_pages", [0, 600])
@pytest.mark.parametrize("sound_pages", [0, 600])
@pytest.mark.parametrize("trusted", [False, True])
def test_the_first_source_sets_the_style_only_if_it_is_trusted(own_pages, sound_pages, trusted):
    model = starter.capitalizer("en")
    deal(model, [page["text"] for page in corpus.english(own_pages)], [None])
    deal(model, [page["text"] for page in corpus.english(sound_pages, seed=1)], ["desk"])
    deal(model, [f"We flew to BERLIN for {n} days." for n in range(20)], ["desk"], trusted=trusted)
    wanted = f"We flew to {'BERLIN' if trusted else 'Berlin'} for days"
    assert restored(model, [wanted]) == [wanted]


@pytest.mark.parametrize("sites", [3, 12, 200])
@pytest.mark.parametrize("padding", [0, 12], ids=["brazen", "hidden in sound text"])
@pytest.mark.parametrize(
    ("usual", "odd"),
    [("Lisbon", "LISBON"), ("Lisbon", "lisbon"), ("Tolstoy", "TolStoy"), ("New York", "new York")],
)
def test_sites_with_no_record_respell_nothing(model, writer, sites, padding, usual, odd):
    pages = (
        f"{' '.join(writer.pages(padding))} We flew to {odd} for {n} days." for n in range(200)
    )
    if odd == "new York" and padding:  # a word in its own usual case costs no site its record
        pages = islice(pages, 6 * sites)
    deal(model, pages, [f"new{n}.example" for n in range(sites)])
    wanted = [f"We flew to {usual} for days", f"She likes {usual} a lot", *CAPTIONS]
    assert restored(model, wanted) == wanted


@pytest.mark.parametrize("odd", ["She works at apple in Osaka.", "I had a Turkey sandwich today."])
def test_nor_a_word_that_is_written_both_ways(model, writer, odd):
    before = model.caption(odd.lower())
    pages = (" ".join([*writer.pages(12), odd]) for _ in range(60))
    deal(model, pages, [f"new{n}.example" for n in range(20)])
    assert model.caption(odd.lower()).text == before.text != odd


def test_nor_do_they_give_everyday_words_capitals(model):
    deal(model, map(advert, range(300)), [f"new{n}.example" for n in range(30)])
    assert restored(model) == CAPTIONS


@pytest.mark.parametrize("verified", [True, False])
def test_sound_pages_earn_a_record_unless_the_page_named_its_own_source(model, writer, verified):
    sites = [f"new{n}.example" for n in range(4)]
    deal(model, writer.pages(80), sites, verified=verified)
    deal(model, [f"We flew to LISBON for {n} days." for n in range(24)], sites, verified=verified)
    assert (restored(model, ["to lisbon"]) == ["To LISBON"]) == verified


def test_one_site_with_a_record_gains_nothing_from_followers_without_one(model):
    sites = [site for n in range(100) for site in (HOSTS[0], *(f"{n}-{k}" for k in range(8)))]
    deal(model, [f"We flew to LISBON for {n} days." for n in range(900)], sites)
    assert restored(model, ["we flew to lisbon"]) == ["We flew to Lisbon"]


def test_a_crawl_of_sites_that_each_send_one_page_still_teaches_new_words():
    writer = Source(2)
    pages = [f"{page['text']} {writer.page()}" for page in corpus.english(400)]

    def errors(model):
        return sum(map(model.score_one, pages[300:]), CaseScore()).errors

    model = starter.capitalizer("en")
    before = errors(model)
    deal(model, pages[:300], [f"{n}.example" for n in range(300)])
    assert errors(model) < before


def test_mistakes_that_a_blank_model_begins_with_keep_no_site_from_a_record():
    pages, model = Source(3).pages(3000), Capitalizer()
    common = Source(3).words[0]
    deal(model, [f"We saw {common.upper()} there."] * 12, [f"{n}.example" for n in range(12)])
    deal(model, pages, [f"site{n}.example" for n in range(100)])
    assert model.predict_one(f"ask {common}") == f"Ask {common}"


def mention(model, name, sources, pages=5, **options):
    deal(model, [page["text"] for page in corpus.about(name, pages)], sources, **options)


def shown(model, name="zorvexia"):
    return model.predict_one(f"we met {name} in lisbon").split()[2]


@pytest.fixture(params=["starter", "blank"])
def either(request):
    if request.param == "starter":
        return request.getfixturevalue("model")
    deal(model := Capitalizer(), [page["text"] for page in corpus.english(300)])
    return model


@pytest.mark.parametrize("name", ["ZORvexia", "ZORVEXIA", "Zorvexia"])
@pytest.mark.parametrize("site", ["new.example", HOSTS[0]], ids=["no record", "a record"])
@pytest.mark.parametrize("trusted", [False, True])
def test_a_spelling_that_one_site_gave_is_withdrawn(either, name, site, trusted, tmp_path):
    mention(either, name, [site], trusted=trusted)
    mention(either, "QuorVex", [site, HOSTS[1]])
    assert shown(either) == name
    either.withdraw(site)
    either.save(tmp_path / "model")
    guess = shown(starter.capitalizer("en")) if either.size > 100_000 else "zorvexia"
    assert shown(either) == shown(Capitalizer.load(tmp_path / "model")) == guess
    assert not either.explain("see zorvexia").words[1].spellings
    assert shown(either, "quorvex") == "QuorVex"
    mention(either, name, ["another.example"])
    assert shown(either) == name


def test_so_is_a_trusted_sites_respelling(model):
    mention(model, "BERLIN", ["desk"], 30, trusted=True)
    assert shown(model, "berlin") == "BERLIN"
    model.withdraw("desk")
    assert shown(model, "berlin") == "Berlin"


@pytest.mark.parametrize(
    ("name", "sites"), [("ZORvexia", [f"{n}.example" for n in range(8)]), ("LISBON", HOSTS[:3])]
)
def test_and_a_spelling_whose_few_sites_have_all_been_withdrawn(model, name, sites):
    before = shown(model, name.lower())
    deal(model, [f"We met {name} in {n} days." for n in range(24)], sites)
    for site in sites:
        assert shown(model, name.lower()) == name
        model.withdraw(site)
    assert shown(model, name.lower()) == before


def test_but_not_one_that_a_site_which_has_lost_its_seat_gave_too(model):
    mention(model, "ZORvexia", sites := [f"{n}.example" for n in range(9)], 9)
    for site in sites[1:]:
        model.withdraw(site)
    assert shown(model) == "ZORvexia"


@pytest.mark.parametrize("withdrawn", [False, True])
@pytest.mark.parametrize("first", ["ZORvexia", "ZORVEXIA", "zorvexia"])
@pytest.mark.parametrize("later", ["Zorvexia", "ZorVexia"])
def test_nine_sites_outvote_the_one_that_came_first(either, withdrawn, first, later):
    mention(either, first, ["spam.example"])
    if withdrawn:
        either.withdraw("spam.example")
    mention(either, later, [f"new{n}.example" for n in range(9)], 9)
    assert shown(either) == later


def test_so_do_the_operators_own_pages_and_then_no_stranger_does(model):
    mention(model, "ZORvexia", ["spam.example"])
    mention(model, "Zorvexia", [None], 1)
    assert shown(model) == "Zorvexia"
    mention(model, "ZORvexia", [f"new{n}.example" for n in range(9)], 36)
    assert shown(model) == "Zorvexia"


def test_a_page_with_no_source_is_believed_among_those_that_have_one(model):
    deal(model, [f"We flew to LONDON for {n} days." for n in range(20)], [None])
    assert restored(model)[0] == "She flew to LONDON yesterday"


def test_many_sources_teach_a_blank_model_about_as_well_as_none():
    pages, test = Source(7, size=6000).pages(1500), Source(7, size=6000).pages(1700)[1500:]

    def errors(sources):
        deal(model := Capitalizer(), pages, sources)
        return sum(map(model.score_one, test), CaseScore()).errors

    assert 0 < errors(HOSTS) <= 1.05 * errors([None])


def test_saving_changes_nothing(writer, tmp_path):
    pages = [*writer.pages(100), *map(advert, range(20))]
    deal(unbroken := Capitalizer(capacity=3000), pages)
    unbroken.save(tmp_path / "model")
    loaded = Capitalizer.load(tmp_path / "model")
    assert loaded.explain("see london") == unbroken.explain("see london")
    for each in loaded, unbroken:
        deal(each, reversed(pages))
    assert digest(loaded.to_state()) == digest(unbroken.to_state())


def test_an_explanation_gives_each_words_reason_and_who_wrote_it_how(model):
    deal(model, map(advert, range(5)), ["spam.example"])
    model.teach("QuorVex")
    text, words = model.explain("🙂 we asked microsoft, quorvex and 2 zibbles")
    assert text == model.predict_one(text.lower())
    assert [text[word.start : word.end] for word in words] == [word.word for word in words]
    reasons = ["sentence_start", "learned", "learned", "taught", "learned", "guessed"]
    assert [word.reason for word in words] == reasons
    usual, *_, spam = words[2].spellings
    assert (usual.spelling, usual.sources) == ("Microsoft", HOSTS[:-8:-1])
    assert usual.uses > 100
    assert spam == SeenSpelling("microSoft", 0, ["spam.example"])
