"""The monitor before it has a chart: on a new state, after a bulk load, and without models."""

import subprocess
from urllib.parse import urlsplit

from selenium.webdriver import Keys

import corpus
from harness import Server, environment, eventually, run
from wordtide import starter
from wordtide_stream.core.languages import identify

TOKEN = "it's $ecret"


def offered_command(page, lang):
    page.wait_for("#sending code", f'"lang":"{lang}"')
    return page.each("#sending code")[0]


def shell(command, **variables):
    env = environment(no_proxy="*", **variables)
    return subprocess.run(["sh", "-c", command], capture_output=True, text=True, env=env)


def chosen(page):
    return page.each("#languages :checked", "node.value")


def test_it_starts_empty_keeps_its_language_and_owns_up_when_the_service_goes(page, tmp_path):
    with Server(tmp_path / "state", "--blank") as server:
        page.open(server.wait_until_ready().url)
        page.wait_for("#nothing", "No pages yet")
        page.wait_for("#sources", "No page has named a source")
        page.type("#caption", "hello")
        page.wait_for("#cased", "no capitalizer yet")

        server.post("pages", {"text": "Fomos a Lisboa e falámos o dia todo.", "lang": "pt"})
        page.wait_for("#nothing", "It has learned 1 page in Portuguese")
        assert chosen(page) == ["en"]
        assert page.each("#languages label") == ["English", "Portuguese"]
        assert page.each(":focus", "node.id") == ["caption"]

        server.post("pages", {"text": "We met in Lisbon and talked all day.", "lang": "en"})
        page.wait_for("#chart", "once two pages")
        page.wait_for("#cased", "Hello")  # with no further keystroke
        page.wait_for("#tiles", "frozen model –")
        page.wait_for("#rising", "Too few pages")
    page.wait_for("#state", "No answer")
    page.wait_for("#trouble", "does not answer")
    page.type("#caption", " lisbon")
    page.wait_for("#cased", "did not answer")
    with Server(tmp_path / "state", "--listen", urlsplit(page.driver.current_url).netloc):
        page.wait_for("#cased", "Hello Lisbon")
        eventually(lambda: page.each("#trouble", "node.checkVisibility()") == [False])


def test_a_new_state_opens_on_the_readers_language_and_each_command_teaches_its_own(page, tmp_path):
    def open_as(language):
        agent = {"userAgent": "a reader", "acceptLanguage": language}
        page.driver.execute_cdp_cmd("Emulation.setUserAgentOverride", agent)
        page.open(server.url)
        return chosen(page)

    with Server(tmp_path / "state", "--blank") as server:
        server.wait_until_ready()
        assert [open_as(language) for language in ("pt-BR", "sv", "en")] == [["pt"], ["en"], ["en"]]
        for lang in *starter.LANGUAGES, "sv":
            page.driver.get(f"{server.url}/#{lang}")
            command = offered_command(page, lang)
            assert identify(command.partition('"text":')[2].partition("}")[0]) == lang
            assert shell(command).returncode == 0
            server.wait_for_metric("wordtide_pages_learned_total", 1, lang=lang)
        page.wait_for("#tiles", "Pages learned\n1")


def test_with_a_token_the_command_works_and_only_the_full_one_blocks(page, tmp_path):
    tokens = {"WORDTIDE_TOKEN": TOKEN, "WORDTIDE_READ_TOKEN": "watching"}
    with Server(tmp_path / "state", env=tokens) as server:
        page.visit(f"{server.wait_until_ready().url}/#fr")
        page.wait_for("#lock", "needs its token")
        page.type("#token", f"watching{Keys.ENTER}")
        command = offered_command(page, "fr")
        assert page.each("#languages input", "node.value") == sorted(starter.LANGUAGES)
        assert "set it to the full token" in shell(command).stderr
        shell(command, WORDTIDE_TOKEN=TOKEN)
        server.wait_for_metric("wordtide_pages_learned_total", 1, lang="fr")

        page.type("#search", "spam.example")
        page.click("#named")
        page.wait_for("#verdict", "normal")
        page.click("#standing [value=blocked]")
        page.wait_for("#lock", "needs the full token")
        page.press(Keys.ESCAPE)
        page.wait_for("#standing .problem", "read-only")
        page.click("#standing [value=blocked]")
        page.wait_for("#lock", "needs the full token")
        page.type("#token", TOKEN + Keys.ENTER)
        page.wait_for("#verdict", "blocked")


def test_after_a_bulk_load_it_counts_the_pages_and_shows_what_they_did_for_the_output(
    page, tmp_path
):
    def figures():
        return page.each("#counts :is(.value, .detail)")

    pages = corpus.write(tmp_path / "pages.jsonl", corpus.english(5) + corpus.trader())
    run("learn", "--state", tmp_path / "state", "--blank", pages)
    with Server(tmp_path / "state") as server:
        page.open(server.wait_until_ready().url)
        page.wait_for("#nothing", "10 pages learned in English")
        page.wait_for("#nothing", "no chart yet, because wordtide learn")
        assert "No pages yet" not in page.each("body")[0]
        assert figures() == ["0", "0 from pages, 0 from a glossary, 0 from a correction", "0", "0"]

        server.post("feedback", {"lang": "en", "spelling": "QuorVex", "heard_as": "cortex"})
        said = "police questioned the trader jerome curvy el about cortex"
        server.post("feeds/news", {"text": said, "lang": "en", "close": True})
        server.post("rewrite", {"text": "本を購入した。"})
        for message in [
            {"lang": "en", "heard": "sock jen", "name": "SocGen"},
            {"lang": "en", "heard": "sock gem", "name": "SocGen"},
            {"lang": "en", "heard": "core text", "name": "QuorVex", "refuse": True},
            {"word": "購入する", "wording": "買う", "accepted": False},
            {"word": "本日", "say": "きょう"},
        ]:
            assert server.post("feedback", message)[0] == 202
        page.wait_for("#examples", "core text → QuorVex\nmending refused")
        page.wait_for("#examples", "jerome curvy el → Jérôme Kerviel\nmended from pages")
        assert figures() == ["2", "1 from pages, 1 from a glossary, 0 from a correction", "2", "1"]
        page.wait_for("#period", "Since this process started")

        page.driver.get(f"{server.url}/#ja")
        page.wait_for("#examples", "本日 → きょう")
        assert "買った" not in page.each("#examples")[0]  # a script may be under embargo
        assert figures()[:4] == ["1", "0 only suggested", "2", "0 accepted, 1 refused, 1 taught"]
        assert "購入" not in server.request("/metrics")[1]


def test_a_process_that_only_ingests_says_so(page, topics, tmp_path):
    with Server(tmp_path / "state", "--role", "ingest", *topics.flags) as server:
        page.open(server.wait_until_ready().url)
        page.wait_for("#ingests", "only ingests")
        assert page.each("#try", "node.checkVisibility()") == [False]
