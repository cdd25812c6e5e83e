"""Names on their way from pages, scripts and corrections to captions and recognisers."""

import json
import unicodedata
from contextlib import closing

import pytest
from click.testing import CliRunner

import corpus
from feeding import answerer_of
from harness import Server, inspect
from wordtide import NameBook, names
from wordtide.names import _glossary
from wordtide_stream.answers import caption
from wordtide_stream.cli import main
from wordtide_stream.core.feed_messages import Envelope
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.state import read_models
from wordtide_stream.learning.writer import LogWriter
from wordtide_stream.log import records
from wordtide_stream.log.sqlite import SqliteLog
from wordtide_stream.pages import feedback
from wordtide_stream.pages.documents import prepare

HEARD = "police questioned the trader jerome curvy el on friday"
NAME = "Jérôme Kerviel"
MENDED = [{"heard": "jerome curvy el", "name": NAME}]
SCRIPT = f"Our guest is Zelmira Okonkwo. We ask Zelmira Okonkwo about {NAME}, and about QuorVex."


def wordtide(*arguments, stdin=None, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    """A state that has read about the trader."""
    folder = tmp_path_factory.mktemp("names")
    pages = corpus.write(folder / "pages.jsonl", corpus.english(5) + corpus.trader())
    wordtide("learn", "--state", folder / "state", "--blank", pages)
    return folder / "state"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served") / "state", "--blank") as server:
        server.wait_until_ready()
        for page in corpus.english(5) + corpus.trader():
            server.post("pages", page)
        server.wait_for_metric("wordtide_pages_learned_total", 10)
        yield server
        server.stop()


def say(server, feed, text=HEARD):
    status, result = server.post(f"feeds/{feed}", {"text": text, "lang": "en", "close": True})
    assert status == 200, result
    return result


def test_a_feed_mends_a_name_and_says_what_was_heard_until_it_is_told_not_to(server):
    before = server.metric("wordtide_mendings_total", lang="en", origin="pages") or 0
    result = say(server, "news")
    assert (NAME in result["committed"], result["mended"]) == (True, MENDED)
    assert [word["word"] for word in result["words"] if "heard" in word] == NAME.split()
    for feed in "news?names=off", "news":
        result = say(server, feed)
        assert ("curvy el" in result["committed"].lower(), "mended" in result) == (True, False)
    assert say(server, "news?names=on")["mended"] == MENDED
    assert server.post("feeds/news?names=maybe", {"text": HEARD})[0] == 400
    assert server.metric("wordtide_mendings_total", lang="en", origin="pages") == before + 2


def test_a_name_that_a_silence_commits_is_counted_too(server):
    before = server.metric("wordtide_mendings_total") or 0
    message = {"text": "police questioned the trader jerome curvy el", "final": False}
    result = server.post("feeds/silent?lang=en&silence=0.1", message)[1]
    assert (NAME in result["provisional"], "mended" in result) == (True, False)
    server.wait_for_metric("wordtide_mendings_total", before + 1)
    assert server.post("feeds/silent", b"")[1]["mended"] == MENDED


@pytest.mark.parametrize("options", [{}, {"feed": "a"}, {"punctuate": True}])
def test_truecase_changes_no_word(server, options):
    text = server.post("truecase", {"text": HEARD, "lang": "en", **options})[1]["text"]
    assert [word.strip(",.?") for word in text.lower().split()] == HEARD.split()


def test_the_commands_mend_likewise_and_truecase_loads_no_names(state, monkeypatch):
    def results(*flags):
        lines = wordtide("caption", "--to", "json", *common, *flags, stdin=message).stdout
        return [json.loads(line) for line in lines.splitlines()]

    common, message = ["--lang", "en", "--state", state], json.dumps({"text": HEARD})
    assert [each for result in results() for each in result.get("mended", [])] == MENDED
    monkeypatch.setattr(NameBook, "from_state", None)
    assert not any("mended" in result for result in results("--names", "off"))
    for flags in [], ["--punctuate"]:
        assert "curvy el" in wordtide("truecase", *common, *flags, stdin=HEARD).stdout.lower()


def test_explain_says_what_a_caption_would_mend_and_why(server, state):
    result = server.post("explain", {"text": HEARD, "lang": "en"})[1]
    (mending,) = result["mendings"]
    assert mending.items() > (MENDED[0] | {"origin": "pages", "sources": [""]}).items()
    assert result["text"].lower() == HEARD
    assert server.post("explain", {"text": "we met in lisbon", "lang": "en"})[1]["mendings"] == []

    last = wordtide("explain", "--lang", "en", "--state", state, HEARD).stdout.splitlines()[-1]
    assert last.startswith(f'A caption has {NAME} for "jerome curvy el"')
    assert "your own pages" in last


def test_the_names_to_expect_come_a_line_each_or_in_a_recognisers_form(server, state):
    def command(*flags, **options):
        return wordtide("names", "--lang", "en", "--state", state, *flags, **options)

    listed = server.request("/v1/names")[1]
    assert NAME in listed.splitlines()
    assert command().stdout == listed
    assert command("--limit", 2).stdout.splitlines() == listed.splitlines()[:2]
    for recogniser in names.RECOGNISERS:
        form = names.for_recogniser(listed.splitlines(), recogniser, "en")
        assert server.request(f"/v1/names?lang=en-GB&for={recogniser}") == (200, form)
    assert command("--for", recogniser).stdout.strip() == form.strip()
    assert recogniser in command("--for", "parrot", status=1).stderr

    server.post("feedback", {"lang": "en", "spelling": "QuorVex", "glossary": "business"})
    assert server.request("/v1/names?glossary=business&limit=1") == (200, "QuorVex\n")
    assert "QuorVex" not in server.request("/v1/names")[1]
    assert "'busyness' is empty" in command("--glossary", "busyness").stderr
    for query, status in ("limit=0", 400), ("for=parrot", 400), ("lang=?", 400), ("lang=sv", 422):
        assert server.request(f"/v1/names?{query}")[0] == status


def test_status_and_inspect_count_the_names(server, state):
    watched = json.loads(server.request("/v1/status")[1])["languages"]["en"]
    assert watched["names"]["size"] >= inspect(state)["models"]["en"]["names"]["size"] > 0
    assert watched["frozen_at"]


def test_a_correction_holds_on_its_feed_and_the_latest_wins_however_it_came(server):
    def mends(feed):
        return "QuorVex" in say(server, feed, "we met parsley today")["committed"]

    assert not mends("one")
    correction = {"heard": "parsley", "name": "QuorVex"}
    assert server.post("feeds/one/corrections", correction)[0] == 202
    assert (mends("one"), mends("two")) == (True, False)
    asked = {"text": "we met parsley", "lang": "en", "feed": "one"}
    assert server.post("explain", asked)[1]["mendings"][0]["origin"] == "correction"

    refusal = correction | {"lang": "en", "feed": "one", "refuse": True}
    server.wait_for_metric("wordtide_log_position", server.post("feedback", refusal)[1]["position"])
    assert not mends("one")
    for kind in "correction", "refusal":
        assert server.metric("wordtide_corrections_total", lang="en", kind=kind) == 1


@pytest.mark.parametrize(
    ("route", "message", "status", "named"),
    [
        ("feeds/unopened/corrections", {"heard": "a b", "name": "Ab"}, 400, "give `lang`"),
        ("feeds/a/corrections", {"heard": "a b", "lang": "en"}, 400, "`name`"),
        ("feeds/a/corrections", {"heard": "?", "name": "Ab", "lang": "en"}, 400, "words"),
        ("feeds/a/corrections", {"heard": "a b", "name": "Ab", "lang": "sv"}, 422, "only in: de"),
        ("feedback", {"heard": "a b", "name": "Ab"}, 400, "`lang`, `heard` and `name`"),
        ("feedback", {"heard": "a b", "name": "Ab", "lang": "en", "feed": "a/b"}, 400, "slash"),
        ("feedback", {"spelling": "Ab", "lang": "en", "uses": -1}, 400, "uses"),
    ],
)
def test_a_faulty_correction_is_refused_with_its_cause(server, route, message, status, named):
    answered, refusal = server.post(route, message)
    assert (answered, named in refusal["error"]) == (status, True)


def test_a_correction_holds_before_the_learner_has_reached_it(tmp_path):
    def hear(feed):
        message = b'{"text": "we met parsley today", "lang": "en", "close": true}'
        return caption.answer(answerer, caption.read(message, Envelope(feed, {}))).committed

    models = Models()
    models.apply(prepare(json.dumps(corpus.english(1)[0]).encode()))
    answerer = answerer_of(models)
    assert "QuorVex" not in hear("one")
    with closing(SqliteLog(tmp_path / "log.sqlite")) as log:
        writer = LogWriter(log, {}, None, Metrics(list))
        caption.correct(answerer, writer, "one", b'{"heard": "parsley", "name": "QuorVex"}')
        record = records.decode(log.read(0).entries[0][1])
    assert record == records.NameCorrection("en", "parsley", "QuorVex", feed="one")
    assert ["QuorVex" in hear(feed) for feed in ("one", "two")] == [True, False]


def test_a_correction_outlasts_a_restart(tmp_path):
    state, text = tmp_path / "state", "we met parsley and zorba today"
    with Server(state, "--blank") as server:
        correction = {"heard": "parsley", "name": "QuorVex", "lang": "en"}
        assert server.wait_until_ready().post("feeds/one/corrections", correction)[0] == 202
        wordtide("correct", "--state", state, "--lang", "en", "zorba", "ZorB")
        server.wait_for_metric("wordtide_corrections_total", 2)
        server.stop()
    with Server(state) as server:
        server.wait_until_ready()
        mended = [[m["name"] for m in say(server, feed, text)["mended"]] for feed in ("one", "two")]
        assert mended == [["QuorVex", "ZorB"], ["ZorB"]]
    assert "0" in wordtide("correct", "--state", state, "--lang", "en", "?", "Ab", status=1).stderr


def learn(models, pages, url):
    for number, page in enumerate(pages):
        models.apply(prepare(json.dumps(page | {"url": url.format(number)}).encode()))


def story(seed, count):
    """Return pages about the trader that are no copies of each other."""
    pages = zip(corpus.english(count, seed), corpus.trader(count), strict=True)
    return [page | {"text": f"{page['text']} {about['text']}"} for page, about in pages]


def on_air(models):
    book = models.names("en")
    mended = names.Mender("en", models.capitalizer("en"), book).explain(HEARD)
    assert bool(mended) == (NAME in book.expected(100))
    return bool(mended)


def stand(models, source, standing):
    models.apply(feedback.standing(source, standing))


@pytest.fixture
def models():
    """Models to which three sites have earned a record."""
    models = Models()
    for page in corpus.english(20):
        models.apply(prepare(json.dumps(page).encode()))
    for seed, site in enumerate("abc", 1):
        learn(models, corpus.english(15, seed), f"https://{site}.example/{{}}")
        assert models.capitalizer("en").has_record(f"{site}.example")
    return models


def test_one_sites_200_pages_put_no_word_on_air_though_it_has_a_record(models):
    learn(models, story(10, 200), "https://desk{}.a.example/")
    assert models.sources.pages("a.example") == 215
    assert not on_air(models)
    learn(models, story(11, 30), "https://newcomer{}.example/")
    assert not on_air(models)


def test_three_sites_with_a_record_put_a_name_on_air_and_a_block_withdraws_it(models):
    for seed, site in enumerate("abc", 10):
        assert not on_air(models)
        learn(models, story(seed, 3), f"https://{site}.example/{{}}")
    assert on_air(models)
    stand(models, "b.example", "blocked")
    assert not on_air(models)


def test_one_trusted_site_is_enough_until_it_is_blocked():
    stand(models := Models(), "desk.example", "trusted")
    learn(models, story(1, 5), "https://desk.example/{}")
    assert on_air(models)
    stand(models, "desk.example", "blocked")
    assert not on_air(models)


@pytest.fixture
def teach(tmp_path):
    def teach(*arguments, **options):
        return wordtide(
            "teach", "--state", tmp_path / "state", "--glossary", "late", *arguments, **options
        )

    return teach


def glossary(tmp_path, lang="en"):
    models = read_models(tmp_path / "state", [lang], ["capitalizer"])
    return {
        each.spelling: each.uses for each in models.capitalizer(lang).with_glossary("late").entries
    }


def test_a_programme_is_briefed_from_its_scripts_and_they_teach_nothing_else(teach, tmp_path):
    (script := tmp_path / "script.txt").write_text(unicodedata.normalize("NFD", SCRIPT), "utf-8")
    pages = corpus.write(tmp_path / "pages.jsonl", corpus.trader(2))
    german = "Am Montag hat die Firma ZorBau in der Stadt ein neues Werk für ZorBau eröffnet."
    teach("--lang", "en", "QUORVEX")
    said = teach("--from", script, pages, "-", stdin=german).stdout
    found = glossary(tmp_path)
    assert (found["Zelmira Okonkwo"], found[NAME], found["QUORVEX"]) == (2, 5, 0)
    assert "Read 4 pages" in said
    assert f"Found {len(found)} names in en." in said
    assert "ZorBau" in glossary(tmp_path, "de").keys() - found.keys()
    models = read_models(tmp_path / "state", ["en"], ["capitalizer", "names"])
    assert (models.pages["en"], models.names("en").size) == (0, 0)

    table = teach("--lang", "en", "--list", "--table").stdout
    removed = teach("--lang", "en", "--remove", "--from", script, "--from", pages).stdout
    assert f"removed {len(found) - 1}." in removed
    assert glossary(tmp_path) == {"QUORVEX": 0}
    teach("--lang", "en", "-", stdin=table)
    assert glossary(tmp_path) == found


def test_a_briefing_recases_what_is_shouted_and_keeps_acronyms(teach, tmp_path):
    order = (
        "1\t18:00\tKERVIEL\tOOV\tPRIYA RAGHUNATHAN\n2 | ZORVEX PLANT | PKG | Guest: NKEMELU\n"
        "We ask MAREN THISTLEWOOD why ZorVex bought ONEOK, TC Energy and the rest in FY20.\n"
    )
    teach("--lang", "en", "--from", "-", stdin=order)
    found = glossary(tmp_path).keys()
    assert found > {"Kerviel", "Priya Raghunathan", "Nkemelu", "Maren Thistlewood", "ZorVex"}
    assert {name for name in found if name.isupper()} == {"ONEOK", "TC", "FY20"}


def test_a_removal_from_afar_spares_what_an_editor_taught():
    models = Models()
    for message in {}, {"uses": 3}, {"uses": 3, "remove": True}:
        for spelling in ["QuorVex", "ZorB"][: 1 + bool(message)]:
            asked = {"lang": "en", "spelling": spelling, **message}
            models.apply(feedback.prepare(json.dumps(asked).encode()))
    assert models.capitalizer("en").taught == ["QuorVex"]


def test_a_glossary_that_is_too_small_keeps_the_most_used(teach, tmp_path, monkeypatch):
    monkeypatch.setattr(_glossary, "MOST_SPELLINGS", 1)
    said = teach("--lang", "en", "--from", "-", stdin=SCRIPT).stdout
    assert "room for the 1 most used" in said
    assert list(glossary(tmp_path).values()) == [2]
    assert (
        "the limit is 1" in teach("--lang", "en", "--from", "-", stdin="Ask ZorB.", status=1).stderr
    )


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "named"),
    [
        (["--from", "missing.txt"], "", 2, "missing.txt"),
        (["--from", "-", "--list"], SCRIPT, 2, "neither"),
        (["--from", "-"], "", 1, "no page was read"),
        (["--from", "-"], '{"text": "cut sho', 1, "standard input"),
        (["--from", "-", "--lang", "en"], "we met in the rain", 1, "no name was found"),
        (["--from", "-", "--lang", "sv"], SCRIPT, 1, "only in: de"),
        (["--from", "-"], "Tåget till Malmö är försenat igen, säger Åsa Lindqvist.", 1, "--lang"),
        (["QuorVex"], "", 2, "--lang"),
        (["--lang", "en", "-"], "spelling,uses\nQuorVex,often", 1, "line 2: `uses` has 'often'"),
    ],
)
def test_a_mistake_in_briefing_is_named(teach, tmp_path, arguments, stdin, status, named):
    assert named in teach(*arguments, stdin=stdin, status=status).stderr
    assert not (tmp_path / "state").exists()
