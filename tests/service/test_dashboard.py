"""Uses the built-in page in headless Chromium, as a person would."""

import shlex
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

import released
from browser import chromium
from harness import Server, eventually
from streams import DAY, START, Source, dated, japanese

pytestmark = pytest.mark.skipif(
    not (shutil.which("chromium") and shutil.which("chromedriver")),
    reason="needs chromium and chromedriver",
)

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def page():
    with chromium() as page:
        yield page


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A service whose English pages changed source, and which was sent markup as a topic."""
    old, new = Source(1), Source(2)
    english = old.pages(185, "the Internet fax") + old.pages(15, "the internet fax")
    english += new.pages(100, "the internet Zorblax")
    pages = dated(english) + japanese(20) + [{**japanese(21)[-1], "topic": MARKUP}]
    with Server(tmp_path_factory.mktemp("shown") / "state", "--blank") as server:
        server.wait_until_ready()
        for message in [*pages, b"not JSON"]:
            server.post("pages", message)
        server.wait_for_metric("wordtide_pages_learned_total", len(pages))
        yield server


def test_it_starts_empty_fills_by_itself_and_owns_up_when_the_service_goes(page, tmp_path):
    with Server(tmp_path / "state", "--blank") as server:
        page.open(server.wait_until_ready().url)
        page.wait_for("#nothing", "No pages yet")
        page.type("#caption", "hello")
        page.wait_for("#cased", "no capitalizer yet")

        server.post("pages", {"text": "We met in Lisbon and talked all day.", "lang": "en"})
        page.wait_for("#chart", "once two pages")
        page.wait_for("#cased", "Hello")  # with no further keystroke
        page.wait_for("#tiles", "frozen model –")
        page.wait_for("#rising", "Too few pages")
    page.wait_for("#state", "these figures are old")
    page.wait_for("#trouble", "does not answer")
    page.type("#caption", " lisbon")
    page.wait_for("#cased", "did not answer")
    with Server(tmp_path / "state", "--listen", urlsplit(page.driver.current_url).netloc):
        page.wait_for("#cased", "Hello Lisbon")
        eventually(lambda: page.each("#trouble", "node.checkVisibility()") == [False])


def test_a_new_state_opens_on_the_readers_language_with_a_command_that_works(page, tmp_path):
    def open_as(language):
        agent = {"userAgent": "a reader", "acceptLanguage": language}
        page.driver.execute_cdp_cmd("Emulation.setUserAgentOverride", agent)
        page.open(server.url)
        return page.each("#languages :checked", "node.value")

    with Server(tmp_path / "state") as server:
        server.wait_until_ready()
        assert [open_as(language) for language in ("pt-BR", "sv", "en")] == [["pt"], ["en"], ["en"]]
        top = "node.getBoundingClientRect().top"
        assert page.each("#try", top) < page.each("#nothing", top)
        (command,) = page.each("#nothing code")
        subprocess.run(shlex.split(command), check=True, capture_output=True)
        page.wait_for("#tiles", "Pages learned\n1")


def test_it_shows_error_drift_words_and_health(page, server):
    page.open(server.url)
    learning = server.metric("wordtide_slot_error_ratio", model="learning")
    assert page.each("#tiles .value")[0] == f"{learning:.1%}"
    assert page.each("#legend li") == ["Learning", "Frozen", "Drift event", "Copy renewed"]
    assert all(n > 10 for n in page.each("#chart polyline", "node.points.length"))
    assert len(page.each("#chart .event")) == len(page.each("#events li")) == 1
    assert "Zorblax" in page.each("#rising bdi")
    assert "fax" in page.each("#fading bdi")
    assert page.each("#recased bdi")[:2] == ["Internet", "internet"]
    assert page.each("#events .recased")[0] == "Internet → internet"
    page.wait_for("#health", "malformed 1")


def test_it_says_what_the_model_is_compared_with(page, server):
    page.open(server.url)
    assert page.each("#chart-note") == [
        "The frozen model is a copy that stopped learning after 100 pages, on 21 Dec 2020. The gap "
        "is what learning has gained since. Before each renewal, the chart shows the copy that was "
        "then in use."
    ]
    assert page.each("#chart .renewal", "node.textContent") == [
        "The frozen copy was renewed after 100 pages"
    ]
    assert "about" not in page.each("#readout")[0] + page.each("#tiles")[0]


def test_it_marks_the_estimates_that_a_released_state_holds(page, tmp_path):
    with Server(released.unpack("state", tmp_path)) as server:
        page.open(f"{server.wait_until_ready().url}/#en")
        assert "Frozen (estimated)" in page.each("#legend li")
        page.wait_for("#readout", "frozen about ")
        page.wait_for("#tiles", "frozen model about ")
        page.wait_for("#chart-note", "the frozen line is estimated from a sample")


def test_it_follows_a_change_of_language_in_its_address(page, server):
    page.open(f"{server.url}/#en")
    page.driver.get(f"{server.url}/#ja")
    page.wait_for("#tiles", "Topic accuracy")
    assert page.each("#legend li")[:3] == ["Topic error", "Frozen", "Unknown words"]
    dashes = page.each("#chart polyline", "getComputedStyle(node).strokeDasharray")
    assert len(set(dashes)) == 3


def test_no_label_repeats_on_an_axis(page, tmp_path):
    pages = [{**each, "time": START + n // 6 * 9 * DAY} for n, each in enumerate(japanese(12))]
    with Server(tmp_path / "state", "--blank") as server:
        server.wait_until_ready()
        for message in pages:
            server.post("pages", message)
        page.open(server.url)
        labels = page.each("#chart text", "node.textContent")
    assert len(set(labels)) == len(labels) > 3


def test_trying_the_models_counts_in_no_metric(page, server):
    page.open(server.url)
    page.type("#caption", "the internet")
    page.type("#sentence", "友達")
    page.wait_for("#cased", "The internet")
    page.wait_for("#chosen", "友達")
    assert not server.metric("wordtide_request_duration_seconds_count")
    assert server.metric("wordtide_request_confidence_ratio") is None


def test_it_loads_nothing_from_elsewhere_and_logs_no_error(page, server):
    page.open(server.url)
    script = "return performance.getEntriesByType('resource').map((entry) => entry.name)"
    loaded = page.driver.execute_script(script)
    assert len(loaded) > 3
    assert all(url.startswith(f"{server.url}/") for url in loaded)
    assert page.driver.get_log("browser") == []


def test_it_shows_the_mix_of_styles_and_topics(page, server):
    page.open(f"{server.url}/#ja")
    assert page.each("#styles small") == ["52.4%", "47.6%", "0.0%"]
    assert page.each("#topics bdi")[:2] == ["business", "sport"]


def test_markup_from_pages_and_from_the_user_stays_text(page, server):
    page.open(f"{server.url}/#ja")
    page.type("#caption", MARKUP)
    page.type("#sentence", MARKUP + "友達")
    page.wait_for("#topics", MARKUP)
    page.wait_for("#chosen", MARKUP + "友達")
    page.wait_for("#spoken", MARKUP + "友達")
    eventually(lambda: page.each("#cased")[0].lower() == MARKUP, "the caption")
    assert page.each("main img, #topics b, #cased b, #chosen b, #spoken b") == []


def test_it_truecases_as_one_types(page, server):
    page.open(server.url)
    page.type("#caption", "the internet zorblax")
    page.wait_for("#cased", "The internet Zorblax")
    page.type("#caption", " and zorblax")
    page.wait_for("#cased", "The internet Zorblax and Zorblax")


def test_it_punctuates_on_request_and_shows_how_well_pages_were_punctuated(page, server):
    page.open(server.url)
    f1 = server.metric("wordtide_marks_f1_ratio", lang="en", model="learning")
    page.wait_for("#tiles", f"Punctuation F1\n{f1:.1%}")
    assert len(set(page.each("#tiles .card", "node.offsetTop"))) == 1
    page.type("#caption", "the internet zorblax")
    page.type("#punctuate", Keys.SPACE)
    page.wait_for("#cased", "Zorblax.")


def test_it_lists_the_sources_and_explains_a_word_that_is_clicked(page, tmp_path):
    with Server(tmp_path / "state", "--blank") as server:
        page.open(server.wait_until_ready().url)
        page.wait_for("#sources", "No page has named a source")
        for n, source in enumerate(["a.example", "b.example", "b.example", MARKUP]):
            city = "LISBON" if source == MARKUP else "Lisbon"
            text = f"We met {n} people in {city} today."
            server.post("pages", {"text": text, "lang": "en", "source": source})
        page.wait_for("#sources", MARKUP)
        first = ["b.example", "2", "50.0%", "0.0%", "normal"]
        assert page.each("#sources tbody tr:first-child td") == first
        page.type("#order", "Most d")
        page.wait_for("#sources tbody tr:first-child", MARKUP)

        page.type("#caption", "🙂 we met in lisbon")
        page.wait_for("#cased", "Lisbon")
        page.driver.find_element(By.CSS_SELECTOR, "#cased button:last-of-type").click()
        page.wait_for("#why", "Lisbon was learned")
        seen = ["Lisbon", "3.0", "b.example, a.example", "LISBON", "0.0", MARKUP]
        assert page.each("#why td") == seen
        server.post("feedback", {"source": MARKUP, "standing": "blocked"})
        page.wait_for("#sources .blocked", "blocked")
        assert page.each("main img") == []
        assert server.request("/v1/sources?limit=0")[0] == 400
        assert server.post("explain", {"text": "long " * 2000})[0] == 413


def test_it_highlights_japanese_words_with_their_evidence(page, server):
    page.open(server.url)
    page.type("#sentence", "🙂友達が権利を有する")  # one code point, but two units in JavaScript
    page.wait_for("#evidence", "有する is unfit for speech")
    assert page.each("#chosen .unfit") == ["有する"]
    page.press(Keys.TAB)
    page.wait_for("#evidence", "友達 suits speech")
    page.wait_for("#evidence", "per million")


def test_an_editor_accepts_refuses_and_rewords_edits(page, server):
    page.open(server.url, width=340)
    page.type("#sentence", "🙂本日、利点が多い、政府が開始した事業を見た。")
    page.wait_for("#spoken", "🙂今日、メリットが多い、政府が開始した事業を見た。")
    assert page.each("#edits input", "node.checked") == [True, True, False]
    page.wait_for("#edits li:first-child", "For each 本日, speech has")
    page.wait_for("#edits li:last-child", "Unsure")

    page.type("#edits li:first-child input", Keys.SPACE)
    page.type("#edits li:nth-child(2) select", Keys.ARROW_DOWN)
    page.type("#edits li:last-child input", Keys.SPACE)
    page.wait_for("#spoken", "🙂本日、よい点が多い、政府が始めた事業を見た。")
    page.type("#sentence", Keys.HOME + "雨だ。")  # the decisions outlast a change of offsets
    page.wait_for("#spoken", "雨だ。")
    page.wait_for("#spoken", "本日、よい点が多い、政府が始めた事業を見た。")
    page.type("#polite", Keys.SPACE)
    page.wait_for("#spoken", "雨です。")
    assert max(page.each("#rewriting *", "node.getBoundingClientRect().right")) <= 340


def test_languages_and_the_chart_work_by_keyboard(page, server):
    page.open(server.url)
    page.type("#chart", Keys.HOME)
    page.wait_for("#readout", "Sept 2020")
    page.press(Keys.END)
    page.wait_for("#readout", "Jul 2021")
    page.open(server.url)
    page.press(Keys.TAB, Keys.ARROW_RIGHT)
    page.wait_for("#tiles", "Topic accuracy")


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_it_fits_a_phone(page, server, lang):
    page.open(f"{server.url}/#{lang}", width=340)
    assert max(page.each("html, .card, .card *", "node.getBoundingClientRect().right")) <= 340


def test_it_follows_dark_mode(page, server):
    def brightness(scheme):
        page.open(server.url, scheme=scheme)
        channels = "getComputedStyle(node).{}.match(/\\d+/g).map(Number)"
        return [
            max(page.each("body", channels.format(name))[0]) for name in ("background", "color")
        ]

    (light_page, light_text), (dark_page, dark_text) = brightness("light"), brightness("dark")
    assert max(light_text, dark_page) < 60
    assert min(light_page, dark_text) > 200


def test_a_process_that_only_ingests_says_so(page, topics, tmp_path):
    with Server(tmp_path / "state", "--role", "ingest", *topics.flags) as server:
        page.open(server.wait_until_ready().url)
        page.wait_for("#nothing", "only ingests")
        assert page.each("#try", "node.checkVisibility()") == [False]
