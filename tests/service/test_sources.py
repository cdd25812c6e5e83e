"""An open crawl cannot spoil the captions, and an operator can see and block who tries."""

import json
import random
from contextlib import suppress

import pytest
from click.testing import CliRunner

import corpus
from harness import Server, eventually, run
from streams import SPOKEN_JAPANESE, WRITTEN_JAPANESE, Source
from wordtide.punctuation import Restorer
from wordtide.state import digest
from wordtide_stream.answers.explain import list_sources
from wordtide_stream.cli import main
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError, attempt
from wordtide_stream.core.source_messages import SourcesRequest, TakenBack
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.shares import Shares
from wordtide_stream.log import records
from wordtide_stream.pages import feedback
from wordtide_stream.pages.documents import prepare

CAPTIONS = [
    "She flew to London yesterday",
    "Book a trip to London and save 10 pounds today",
    "It was the best cheap meal in town",
    "We asked Microsoft about the deal",
    "On Monday we met Anna McLaren in New York. They saw the harbour",
]
STORY = (
    "The harbour at Lisbon reopened on Monday after nine days of storms along the coast. "
    "Pilots brought in the first of forty ships that had been waiting outside the bar.\n"
    "Importers said that the delay had cost them a fortune in spoiled fruit and fish. "
    "The port authority has promised to dredge the channel before next winter."
)


def page(text, **fields):
    return prepare(json.dumps({"text": text, "lang": "en", **fields}).encode())


def news(count, seed):
    return [
        page(each["text"], url=f"https://www.news{n % 20}.co.uk/{n}")
        for n, each in enumerate(corpus.english(count, seed))
    ]


def spam(count):
    return [
        page(
            f"Book a trip to LONDON and save {n} pounds today. Get {n}, the, Best Cheap meal.\n"
            f"We asked, microSoft, about tHe deal for {n} days.",
            url=f"http://shop{n}.spam.example/",
        )
        for n in range(count)
    ]


def learn(models, pages):
    """Return why each page was skipped, if it was."""
    return [getattr(attempt(models.apply, each), "reason", None) for each in pages]


def stand(models, source, standing):
    record = feedback.prepare(json.dumps({"source": source, "standing": standing}).encode())
    models.apply(records.decode(records.encode(record)))


def listed(models, **request):
    return {each.source: each for each in list_sources(models, SourcesRequest(**request)).sources}


def reopened(models):
    parts = models.to_parts()
    return Models.from_parts({name: lambda part=part: part for name, part in parts.items()})


@pytest.mark.parametrize("spread", [False, True], ids=["in a burst", "spread out"])
def test_300_spam_pages_among_news_from_20_hosts_change_no_caption(spread):
    def captions():
        return models.capitalizer("en").predict_many(map(str.lower, CAPTIONS))

    models = Models.starters({}, only=["en"])
    learn(models, news(100, seed=1))
    assert captions() == CAPTIONS
    for advert, story in zip(spam(300), news(300, seed=2), strict=True):
        assert not any(learn(models, [advert, story] if spread else [advert]))
        assert captions() == CAPTIONS

    (worst,) = listed(models, limit=1, order="disagreement").values()
    assert (worst.source, worst.pages) == ("spam.example", 300)
    assert worst.share == pytest.approx(300 / (700 if spread else 400))
    assert worst.disagreement > 0.2
    assert worst.over_share >= (260 if spread else 295)  # which the punctuator was spared
    assert sum(each.over_share for each in listed(models).values()) == worst.over_share


@pytest.mark.parametrize("padding", [0, 12], ids=["brazen", "hidden in sound text"])
@pytest.mark.parametrize("trusted", [False, True])
def test_one_sites_marks_do_not_reach_the_captions(padding, trusted):
    def caption(encoder=True):
        parts = models.restorer("en")
        restorer = Restorer(parts.capitalizer, parts.punctuator, "en", encoder=encoder)
        return restorer.predict_one("we asked microsoft about the deal")

    learn(models := Models.starters({}, only=["en"]), news(60, seed=1))
    assert caption() == "We asked Microsoft about the deal."
    stand(models, "spam", "trusted" if trusted else "normal")
    for n, story in enumerate(news(150, seed=2)):
        sound = [each["text"] for each in corpus.english(padding, seed=100 + n)]
        odd = [f"We asked, Microsoft. About, the deal {n} {k}." for k in range(10)]
        learn(models, [page(" ".join(sound + odd), source="spam"), story])
    assert trusted or caption() == "We asked Microsoft about the deal."
    # The encoder outvotes even a trusted site, so only the punctuator shows what that has taught.
    assert (caption(encoder=False) == "We asked Microsoft about the deal.") != trusted


@pytest.mark.parametrize(
    ("fields", "source"),
    [
        ({}, None),
        ({"url": "https://a.b.News.co.uk:8080/x"}, "news.co.uk"),
        ({"url": "one.blogspot.com/post"}, "blogspot.com"),
        ({"url": "http://192.0.2.7/"}, "192.0.2.7"),
        ({"url": "http://www.xn--bcher-kva.de/"}, "bücher.de"),
        ({"url": "http://www.Bücher.de/"}, "bücher.de"),
        ({"url": "pages/17.html"}, None),
        ({"url": "http://a.b*c.shop.example/"}, "shop.example"),
        ({"url": f"http://{'long.' * 100}shop.example/"}, "shop.example"),
        ({"url": "https://news.example", "source": " Daily\tPost "}, "daily post"),
        ({"url": "https://news.example", "source": " "}, "news.example"),
        ({"source": "https://www.wire.example/feed"}, "wire.example"),
    ],
)
def test_a_pages_source_is_its_field_or_else_its_registered_domain(fields, source):
    assert records.decode(records.encode(page(STORY, **fields))).source == source


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{STORY}\nReporting by Ana Reis", Reason.DUPLICATE),
        (f"LISBON (Wire) - {STORY}", Reason.DUPLICATE),
        (STORY.replace(" ", "  ").replace(". ", " .\n"), Reason.DUPLICATE),
        (STORY.replace("forty", "fifty").replace("nine", "ten"), None),
        (f"{STORY} {Source(1).page()}", None),
    ],
)
def test_a_near_duplicate_counts_once_even_after_a_restart(text, reason):
    learn(models := Models(), [page(f"{STORY}\nReporting by Tom Hale", source="first")])
    assert learn(reopened(models), [page(text, source="second")]) == [reason]


def test_a_page_may_be_given_again_with_its_language_or_topic_put_right():
    pages = [page(STORY, source="a", lang=lang) for lang in ("sv", "en")]
    pages += [page(WRITTEN_JAPANESE, source="a", lang="ja", topic=topic) for topic in "xy"]
    assert not any(learn(Models(), pages))


def test_a_sentence_counts_once_on_a_page_unless_the_page_is_the_operators_own():
    text = "We saw the U.S. Navy.\n" + "Fly to LONDON today. Fly to  LONDON today.\n" * 50 + "Bye."
    kept = " ".join(page(text, source="a").text.split())
    assert kept == "We saw the U.S. Navy. Fly to LONDON today. Bye."
    assert (page(text).text, page(text).sketch) == (text, b"")


def test_a_blocked_source_teaches_nothing_until_it_is_reset():
    learn(models := Models(), news(20, seed=1))
    before = models.describe("en")
    stand(models, "https://WWW.Spam.example/offer", "blocked")
    stand(models, "ads.news3.co.uk", "blocked")
    models = reopened(models)
    pages = [*spam(2), page(STORY, url="http://x.ads.news3.co.uk")]
    assert learn(models, pages) == [Reason.BLOCKED] * 3
    assert models.describe("en") == before
    assert (listed(models)["spam.example"].standing, listed(models)["spam.example"].blocked) == (
        "blocked",
        2,
    )
    stand(models, "spam.example", "normal")
    assert learn(models, pages) == [None, None, Reason.BLOCKED]


def test_a_trusted_source_sets_the_style_among_many():
    learn(models := Models(), news(100, seed=1))
    stand(models, "spam.example", "trusted")
    learn(models, spam(20))
    assert models.capitalizer("en").predict_one("fly to london") == "Fly to LONDON"
    assert listed(models)["spam.example"].over_share == 0


@pytest.mark.parametrize(
    "message",
    [{"source": "a"}, {"source": " ", "standing": "blocked"}, {"source": "a", "standing": "bad"}],
)
def test_a_standing_that_makes_no_sense_is_refused(message):
    with pytest.raises(RejectedError):
        feedback.prepare(json.dumps(message).encode())


def test_the_table_forgets_the_longest_silent_but_no_standing(monkeypatch):
    monkeypatch.setattr("wordtide_stream.core.limits.SOURCES", 5)
    stand(models := Models(), "spam.example", "blocked")
    learn(models, [*spam(1), *news(20, seed=1)])
    assert set(listed(models)) == {"spam.example", *(f"news{n}.co.uk" for n in range(15, 20))}


def test_sources_that_come_at_random_or_one_after_another_lose_next_to_nothing():
    shares, chance = Shares(), random.Random(0)
    assert sum(shares.take_turn(str(chance.randrange(20)), False, 5) for _ in range(2000)) > 1950
    shares = Shares()
    assert all(shares.take_turn(str(n // 500), False, 10_000) for n in range(5000))


@pytest.mark.parametrize("trusted", [False, True])
def test_no_source_dominates_the_japanese_styles_or_topics(trusted):
    def japanese(text, n, topic, source):
        return page(
            f"{n}回目、{text}".replace("。", f"{n}。"), lang="ja", topic=topic, source=source
        )

    models = Models()
    for n in range(200):
        text, topic = [(WRITTEN_JAPANESE, "business"), (SPOKEN_JAPANESE, "sport")][n // 20 % 2]
        models.apply(japanese(text, n, topic, f"host{n % 20}"))
    stand(models, "spam", "trusted" if trusted else "normal")
    for n in range(300):
        with suppress(SkippedError):
            models.apply(japanese("企業は多額の資産を有するんですよ。", n, "sport", "spam"))
    (word,) = models.chooser.predict_one("資産").words
    assert (word.evidence.spoken > word.evidence.written / 10) == trusted
    assert listed(models)["spam"].pages == (300 if trusted else 25)


def test_a_restart_changes_nothing_that_is_learned():
    pages = [*news(40, seed=1), *spam(20), *news(40, seed=2), *news(5, seed=1)]
    learn(unbroken := Models(), pages)
    learn(broken := Models(), pages[:50])
    learn(broken := reopened(broken), pages[50:])
    assert digest(broken.to_parts()) == digest(unbroken.to_parts())


def test_sources_are_sorted_by_the_very_figure_that_is_listed_and_those_without_it_last():
    learn(models := Models(), [*news(40, seed=1), *spam(9)])
    learn(models, [page("We saw LONDON.", source="brief")])
    stand(models, "unheard.example", "blocked")
    for reverse in False, True:
        *rated, last = listed(models, order="disagreement", reverse=reverse).values()
        shares = [each.disagreement for each in rated]
        assert (shares, last.disagreement) == (sorted(shares, reverse=not reverse), None)
    assert list(listed(models, order="disagreement", limit=1)) == ["brief"]
    assert list(listed(models, order="disagreement", min_pages=5)) == ["spam.example"]
    assert list(listed(models, order="standing", limit=1)) == ["unheard.example"]
    names = list(listed(models, order="source", reverse=True))
    assert names == sorted(listed(models), reverse=True)
    paged = [name for n in range(0, 30, 10) for name in listed(models, offset=n, limit=10)]
    assert paged == list(listed(models))
    assert len(listed(models, search="NEWS1")) == 11
    assert list(listed(models, search="shop1.spam.example")) == ["spam.example"]


@pytest.mark.parametrize("standing", ["blocked", "trusted"])
def test_a_source_is_listed_with_the_name_that_its_standing_comes_from(standing):
    models = Models()
    learn(models, [page(STORY, source="Daily", url="https://daily.press.example/"), *spam(1)])
    assert list(listed(models, source="https://www.press.example/")) == ["press.example", "daily"]
    stand(models, "press.example", standing)
    assert {name: (each.standing, each.set_by) for name, each in listed(models).items()} == {
        "daily": (standing, "press.example"),
        "press.example": (standing, "press.example"),
        "spam.example": ("normal", None),
    }


def test_a_block_counts_only_what_no_other_source_gave_and_remembers_that_until_a_reset():
    def taken(models):
        return listed(models)["wire"].taken_back

    stand(models := Models(), "wire", "trusted")
    learn(
        models, [page("We met Zorvex in Lisbon."), page("We met Zorvex in Quillon.", source="wire")]
    )
    assert sorted(models.names("en").expected(9)) == ["Lisbon", "Quillon", "Zorvex"]
    for _ in range(2):
        stand(models, "wire", "blocked")
        assert taken(models) == taken(reopened(models)) == TakenBack(1, 1, ["Quillon"])
    assert sorted(models.names("en").expected(9)) == ["Lisbon", "Zorvex"]
    stand(models, "wire", "normal")
    assert taken(models) is None
    stand(models, "wire", "blocked")
    assert taken(models) == TakenBack(0, 0, [])


def test_an_operator_finds_the_culprit_and_blocks_it_from_the_command_line(tmp_path):
    def run(*arguments):
        done = CliRunner().invoke(main, [*map(str, arguments), "--state", str(tmp_path / "state")])
        assert done.exit_code == 0, done.output
        return done.output

    pages = [{"text": each.text, "url": each.url} for each in [*news(60, seed=1), *spam(9)]]
    run("learn", "--blank", "--lang", "en", corpus.write(tmp_path / "crawl.jsonl", pages[:-1]))
    london = run("explain", "--lang", "en", "we met in london").splitlines()[-1]
    assert london.split()[:2] == ["London", "learned"]
    assert london.endswith("LONDON 0.0 (spam.example)")
    _, worst, rest = run("sources", "--order", "disagreement", "--limit", 1).splitlines()
    assert (worst.split()[:3], rest) == (["spam.example", "8", "11.8%"], "and 20 more: see --limit")

    assert "name spam.example." in run("sources", "block", "www.spam.example")
    assert "No page has been learned" in run("sources", "trust", "nwes1.co.uk")
    said = run("sources", "block", "Spam.Example")
    assert said.startswith("spam.example is now blocked. Pages learned from it: 8.")
    assert "Names taken off the air: 0." in said
    assert len(run("sources", "--search", "news1", "--min-pages", 3).splitlines()) == 1 + 11
    assert "No source matches" in run("sources", "--min-pages", 10**6)
    assert "skipped 1 (blocked)" in run(
        "learn", "--lang", "en", corpus.write(tmp_path / "more.jsonl", pages)
    )
    assert json.loads(run("sources", "--json"))["sources"][0]["standing"] == "blocked"


def shown(models, text="we met zorvexia in lisbon"):
    return models.capitalizer("en").predict_one(text)


def saved(text, head=""):
    return prepare(
        f"<html><head>{head}</head><body><p>{text}</p></body></html>".encode(), lang="en"
    )


def canonical(site):
    return f'<link rel="canonical" href="https://www.{site}/story">'


@pytest.mark.parametrize(
    ("message", "source"),
    [
        (f"<p>{STORY}</p>", "html"),
        (f"<html><head>{canonical('spam.example')}</head><p>{STORY}", "html:spam.example"),
        (f'<meta property="og:url" content="//a.spam.example/"><p>{STORY}', "html:spam.example"),
        (f'<html><link rel=canonical href="/story"><p>{STORY}', "html"),
        ({"html": f"<html><body><p>{STORY}"}, "html"),
        ({"html": f"{canonical('spam.example')}<p>{STORY}"}, "html:spam.example"),
        ({"body": STORY, "status_code": 200}, "html"),
        ({"html": f"{canonical('spam.example')}<p>{STORY}", "url": "a.example/"}, "a.example"),
        ({"html": f"<p>{STORY}</p>"}, None),
        ({"body": STORY}, None),
    ],
)
def test_a_web_page_with_no_url_is_a_strangers(message, source):
    encoded = (message if isinstance(message, str) else json.dumps(message)).encode()
    assert prepare(encoded).source == source


@pytest.mark.parametrize(
    ("trusted", "believed"),
    [(None, False), ("desk.example", False), ("html:desk.example", True), ("html", True)],
)
def test_bare_html_cannot_claim_a_trusted_sites_standing(trusted, believed):
    models = Models.starters({}, only=["en"])
    if trusted:
        stand(models, trusted, "trusted")
    texts = (f"We all flew to BERLIN for {n} days, and it rained." for n in range(20))
    assert not any(learn(models, [saved(text, canonical("desk.example")) for text in texts]))
    assert (shown(models, "we flew to berlin") == "We flew to BERLIN") == believed


@pytest.mark.parametrize("name", ["spam.example", "www.spam.example", "html"])
def test_a_block_applies_to_bare_html_before_and_after(name):
    models = Models.starters({}, only=["en"])
    pages = [saved(each["text"], canonical("spam.example")) for each in corpus.about("ZORvexia", 6)]
    learn(models, pages[:5])
    assert "ZORvexia" in shown(models)
    stand(models, name, "blocked")
    assert "ZORvexia" not in shown(models)
    assert learn(models, pages[5:]) == [Reason.BLOCKED]
    assert listed(models)["html:spam.example"].standing == "blocked"


@pytest.mark.parametrize(
    ("blocked", "withdrawn"),
    [
        ("Daily Spam", True),
        ("spam.example", True),
        ("a.spam.example", False),
        ("am.example", False),
    ],
)
def test_a_block_withdraws_a_source_if_it_covers_all_of_its_pages(blocked, withdrawn):
    models = Models.starters({}, only=["en"])
    for n, each in enumerate(corpus.about("ZORvexia")):
        models.apply(page(each["text"], source="daily spam", url=f"//{'ab'[n % 2]}.spam.example/"))
    stand(models := reopened(models), blocked, "blocked")
    assert ("ZORvexia" not in shown(models)) == withdrawn


def test_a_new_states_first_site_does_not_set_the_marks():
    models = Models.starters({}, only=["en"])
    for n in range(300):
        sound = [each["text"] for each in corpus.english(12, seed=100 + n)]
        odd = [f"We asked, Microsoft. About, the deal {n} {k}." for k in range(10)]
        learn(models, [page(" ".join(sound + odd), source="spam")])
    parts = models.restorer("en")
    for restorer in parts, Restorer(parts.capitalizer, parts.punctuator, "en"):
        said = "we asked microsoft about the deal"
        assert restorer.predict_one(said) == "We asked Microsoft about the deal."


def test_commands_reach_the_service_or_say_which_state_they_changed(tmp_path):
    def caption():
        return server.post("truecase", {"text": "we met zorvexia", "lang": "en"})[1]["text"]

    home = {"XDG_DATA_HOME": str(tmp_path / "data"), "HOME": str(tmp_path / "data")}
    with Server(tmp_path / "state") as server:
        server.wait_until_ready()
        for each in corpus.about("ZORvexia"):
            server.post("pages", each | {"url": "https://spam.example/"})
        eventually(lambda: caption() == "We met ZORvexia")
        for command in ["sources", "block", "spam.example"], ["teach", "--lang", "en", "iTide"]:
            said = run(*command, env=home).stderr
            assert f"a new state, which no service has used: {tmp_path / 'data'}" in said
            assert "new state" in run(*command, "--state", tmp_path / "mistyped").stderr
        assert caption() == "We met ZORvexia"
        assert (
            "state" not in run("sources", "block", "spam.example", "--state", server.state).stderr
        )
        eventually(lambda: caption() != "We met ZORvexia", "the block", seconds=30)

    assert "new state" in run("learn", "--lang", "en", "-", stdin=STORY, env=home).stderr
    assert "the default state" in run("sources", "trust", "a.example", env=home).stderr
