"""Finding a source in the monitor, or from a word or a name, and changing its standing."""

import json
import subprocess

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

import corpus
from harness import Server, eventually, run
from streams import Source

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
AWKWARD = "--bob's $(deals) & co"
WRITER = Source(1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A service that has had from 1 to 12 pages from each of 12 sites, and some from 2 others."""
    with Server(tmp_path_factory.mktemp("sources") / "the state", "--blank") as server:
        server.wait_until_ready()
        for n in range(12):
            send(server, f"site{n:02}.example", n + 1)
        for n, source in enumerate(["site10.example", "site11.example", MARKUP]):
            city = "LISBON" if source == MARKUP else "Lisbon"
            text = f"We met {n} people in {city} today."
            server.post("pages", {"text": text, "lang": "en", "source": source})
        server.post("feedback", {"source": AWKWARD, "standing": "trusted"})
        for page in corpus.trader():
            server.post("pages", {**page, "source": AWKWARD})
        yield server


def send(server, site, count):
    for text in WRITER.pages(count):
        message = {"text": text, "lang": "en", "url": f"https://www.{site}/"}
        status, receipt = server.post("pages", message)
        assert status == 202
    return receipt


def listed(page):
    return page.each("#sources tbody th")


def wait_until_first(page, name):
    page.wait_for("#sources tbody tr:first-child th", name)


def test_sources_are_paged_sorted_by_what_is_shown_and_searched(page, server):
    page.open(server.url)
    wait_until_first(page, "site11.example")
    assert page.each("#sources tbody tr:first-child td")[:2] == ["13", f"{13 / 86:.1%}"]
    first = listed(page)
    page.type("#next", Keys.ENTER)
    page.wait_for("#paging", "11 to 14 of 14 sources")
    assert len({*first, *listed(page)}) == 14
    assert page.each(":focus", "node.id") == ["next"]

    for direction in "descending", "ascending":
        page.click("#sources [data-key=disagreement] button")
        page.wait_for(f"#sources [data-key=disagreement][aria-sort={direction}]", "Disagrees")
        shares = page.each("#sources [data-name=Disagrees]", "parseFloat(node.innerText)")
        assert shares == sorted(shares, reverse=direction == "descending")
        assert len(set(shares)) > 5
    page.type("#busy", Keys.SPACE)
    page.wait_for("#paging", "9 sources")
    page.type("#search", "site00")
    page.wait_for("#sources", "Untick the box")
    page.type("#search", f"{Keys.CONTROL}a{Keys.NULL}https://WWW.site07.example/story")
    eventually(lambda: listed(page) == ["site07.example"], "one source", 30)


def test_arriving_pages_move_no_row_from_under_the_pointer_or_the_focus(page, tmp_path):
    def top():
        return button.rect["y"] - page.each("html", "scrollY")[0]

    with Server(tmp_path / "state", "--blank") as server:
        send(server.wait_until_ready(), "a.example", 1)
        page.open(server.url)
        wait_until_first(page, "a.example")
        button = page.driver.find_element(By.CSS_SELECTOR, "#sources tbody button")
        ActionChains(page.driver).move_to_element(button).perform()
        before = top()
        send(server, "b.example", 3)
        page.wait_for("#paging", "The order has changed")
        page.wait_for("#legend", "Learning")  # the chart has pushed all that is below it down
        assert (listed(page), top()) == (["a.example"], pytest.approx(before, abs=1))
        page.click("#paging .link")
        wait_until_first(page, "b.example")

        button.send_keys(Keys.SHIFT)
        send(server, "a.example", 3)
        page.wait_for("#paging", "The order has changed")
        assert listed(page) == ["b.example", "a.example"]
        assert page.driver.switch_to.active_element == button


def test_it_cases_and_punctuates_as_one_types_and_counts_that_in_no_metric(page, server):
    page.open(server.url)
    page.type("#caption", MARKUP)
    eventually(lambda: page.each("#cased")[0].lower() == MARKUP, "the caption", 30)
    assert page.each("main img, #cased b") == []
    page.type("#caption", f"{Keys.CONTROL}a{Keys.NULL}we met in lisbon")
    page.wait_for("#cased", "We met in Lisbon")
    page.type("#punctuate", Keys.SPACE)
    page.wait_for("#cased", "Lisbon.")
    assert not server.metric("wordtide_request_duration_seconds_count")
    assert server.metric("wordtide_request_confidence_ratio") is None
    assert server.request("/v1/sources?limit=0")[0] == 400
    assert server.post("explain", {"text": "long " * 2000})[0] == 413


def test_a_source_is_blocked_from_a_words_explanation_by_keyboard(page, server):
    page.open(server.url)
    page.type("#caption", "🙂 we met in lisbon")  # one code point, but two units in JavaScript
    page.wait_for("#cased", "Lisbon")
    page.press(Keys.TAB, Keys.END)
    page.wait_for("#why", "Lisbon was learned")
    assert page.each("#why li") == [
        "Lisbon has 2.0 recent uses, last from site11.example, site10.example",
        f"LISBON is not believed, last from {MARKUP}",
    ]
    page.press(Keys.TAB * 3, Keys.ENTER)
    page.wait_for("#standing-title", MARKUP)
    assert page.each(":focus") == ["Close"]  # so one Enter too many changes nothing
    page.press(Keys.TAB, Keys.ENTER)
    page.wait_for("#undone", "took back 0 spellings")
    page.press(Keys.ESCAPE)
    eventually(lambda: len(page.each("#why li")) == 1, "its vote to go", 30)
    page.click("#sources [data-key=standing] button")
    page.wait_for("#sources tbody tr:first-child .blocked", "blocked")
    assert page.each("main img, dialog img") == []


def test_a_block_from_a_mended_name_says_what_it_took_and_how_to_undo_the_rest(page, server):
    page.open(server.url)
    page.type("#caption", "police questioned the trader jerome curvy el")
    page.wait_for("#mended", "jerome curvy el → Jérôme Kerviel")
    page.click("#mended button")
    page.wait_for("#verdict", "trusted. 5 pages learned")
    page.click("#standing [value=blocked]")
    page.wait_for("#undone", "History reaches back to")
    assert (
        "4 names off the air: Friday, Jérôme, Jérôme Kerviel, Kerviel." in page.each("#undone")[0]
    )
    eventually(lambda: not page.each("#mended p"), "the mending to go", 30)

    (command,) = page.each("#undone code")
    script = f"wordtide() {{ printf '%s\\n' \"$@\"; }}; {command}"
    words = subprocess.check_output(["sh", "-c", script], text=True).splitlines()
    assert "Would rebuild without 5 pages" in run(*words, "--dry-run").stdout

    page.wait_for("#about-normal", "does not restore what a block took")
    page.click("#standing [value=normal]")
    page.wait_for("#verdict", "normal")
    assert page.each("#undone, #mended p") == []


def test_a_source_is_blocked_before_its_first_page_and_trusted_from_the_table(page, server):
    page.open(server.url)
    page.type("#search", f"https://www.Later.example/a{Keys.ENTER}")
    page.wait_for("#sources", "No source matches")
    page.click("#named")
    page.wait_for("#verdict", "No page learned")
    page.click("#standing [value=blocked]")
    page.wait_for("#undone", "Nothing to undo")
    assert page.each("#undone code", "node.checkVisibility()") == [False]
    page.click("#close")
    assert send(server, "later.example", 1)["skipped"] == "blocked"
    page.wait_for("#sources [data-name='Kept out']", "1")

    page.click("#sources tbody button")
    page.wait_for("#verdict", "1 kept out")
    second_click = "node.dispatchEvent(new MouseEvent('click', { detail: 2 })) && node.ariaDisabled"
    assert page.each("#standing [value=normal]", second_click) == ["false"]  # nothing is being sent
    page.click("#standing [value=trusted]")
    page.wait_for("#sources .trusted", "trusted")
    (row,) = json.loads(server.request("/v1/sources?source=later.example")[1])["sources"]
    assert row["standing"] == "trusted"
