"""The monitor's figures and its chart, in Chromium."""

import json

import pytest
from selenium.webdriver import Keys

import corpus
import released
from harness import Server, eventually
from streams import DAY, START, Source, dated, japanese

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
LONG_NAME = f"{'verylong' * 7}.example"

# Makes every count in the service's answers a billion times larger, before the page reads it.
INFLATE = """
const read = Response.prototype.json;
const counts = ["count", "learned", "pages", "over_share", "blocked", "size", "evictions"];
Response.prototype.json = async function () {
  return JSON.parse(JSON.stringify(await read.call(this)),
    (key, value) => (counts.includes(key) ? value * 1e9 + 123456789 : value));
};
"""
# Lists the words and numbers that lie on two lines. Only users' text and commands may.
BROKEN = """
const [walker, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
while (walker.nextNode()) {
  const node = walker.currentNode;
  if (node.parentElement.closest("bdi, pre")) continue;
  const whole = node.parentElement.closest("h2, h3, dt, thead, .value") && /.+/g;
  for (const { 0: word, index } of node.data.matchAll(whole || /[^\\s-]+/g)) {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word);
  }
}
return broken;
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A service whose English pages changed source, and whose Portuguese had a few bad ones."""
    old, new = Source(1), Source(2)
    english = old.pages(185, "the Internet fax") + old.pages(15, "the internet fax")
    english += new.pages(100, "the internet Zorblax")
    sound = [
        f"{each['text']} We saw {new.words[6 + 7 * n]}."
        for n, each in enumerate(corpus.english(32))
    ]
    spike = [f"{text.lower()} We met Anna." for text in sound[:4]]
    pages = dated(english) + dated(sound[:24] + spike + sound[24:], "pt") + japanese(20)
    pages += [{**japanese(21)[-1], "topic": MARKUP, "source": LONG_NAME}]
    with Server(tmp_path_factory.mktemp("shown") / "state", "--blank") as server:
        server.wait_until_ready()
        for message in [*pages, b"not JSON"]:
            server.post("pages", message)
        server.wait_for_metric("wordtide_pages_learned_total", len(pages))
        yield server


def test_it_shows_error_drift_words_and_health(page, server):
    page.open(server.url)
    learning = server.metric("wordtide_slot_error_ratio", lang="en", model="learning")
    f1 = server.metric("wordtide_marks_f1_ratio", lang="en", model="learning")
    assert page.each("#tiles .value")[0] == f"{learning:.1%}"
    page.wait_for("#tiles", f"Punctuation F1\n{f1:.1%}")
    judgements = page.each("#tiles b")
    assert judgements[:3] == ["Lower is better.", "Higher is better.", "Higher is better."]
    assert len(judgements) == len(page.each("#tiles .value"))
    assert len(set(page.each("#tiles > div", "node.offsetTop"))) == 1
    assert page.each("#legend li")[:4] == ["Learning", "Frozen", "Drift event", "Copy renewed"]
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


def test_a_change_of_its_address_shows_the_figures_for_japanese(page, server):
    page.open(f"{server.url}/#en")
    page.driver.get(f"{server.url}/#ja")
    page.wait_for("#tiles", "Topic accuracy")
    f1 = server.metric("wordtide_marks_f1_ratio", lang="ja", model="learning")
    page.wait_for("#tiles", f"Punctuation F1\n{f1:.1%}")
    page.wait_for("#chart-note", "a copy that stopped learning after 10 pages")
    assert page.each("#legend li")[:3] == ["Topic error", "Frozen", "Unknown words"]
    dashes = page.each("#chart polyline", "getComputedStyle(node).strokeDasharray")
    assert len(set(dashes)) == 3
    assert page.each("#styles small") == ["52.4%", "47.6%", "0.0%"]
    assert page.each("#topics bdi") == ["business", "sport", MARKUP]
    assert page.each("main img, #topics b") == []


def test_no_label_repeats_on_an_axis(page, tmp_path):
    pages = [{**each, "time": START + n // 6 * 9 * DAY} for n, each in enumerate(japanese(12))]
    with Server(tmp_path / "state", "--blank") as server:
        server.wait_until_ready()
        for message in pages:
            server.post("pages", message)
        page.open(server.url)
        labels = page.each("#chart text", "node.textContent")
    assert len(set(labels)) == len(labels) > 3


def test_languages_and_the_chart_work_by_keyboard(page, server):
    page.open(server.url)
    page.type("#chart", Keys.HOME)
    page.wait_for("#readout", "Sept 2020")
    page.press(Keys.END)
    page.wait_for("#readout", "Jul 2021")
    page.open(server.url)
    page.type("#languages :checked", Keys.ARROW_RIGHT)
    page.wait_for("#tiles", "Topic accuracy")


def test_the_chart_holds_a_spike_and_does_not_flatten_the_rest(page, server):
    page.open(f"{server.url}/#pt")
    history = json.loads(server.request("/v1/status")[1])["languages"]["pt"]["history"]
    rates = [point["ser"] for point in history]
    assert max(rates) > 5 * sorted(rates)[-2]
    (heights,) = page.each("#chart polyline.main", "[...node.points].map((point) => point.y)")
    bottom, *_, top = page.each("#chart .grid", "node.y1.baseVal.value")
    shares = [(bottom - height) / (bottom - top) for height in heights]
    assert [share for _, share in sorted(zip(rates, shares, strict=True))] == sorted(shares)
    assert 0.75 < max(shares) <= 1
    assert sorted(shares)[-2] > 0.3
    assert "Compressed scale" in page.each("#legend li")
    page.open(f"{server.url}/#ja")
    assert "Compressed scale" not in page.each("#legend li")


def test_a_finger_reads_the_chart_and_can_still_scroll_over_it(page, server):
    def touch(*points):
        for n, (x, y) in enumerate(points):
            kind = "touchMove" if n else "touchStart"
            cdp("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        cdp("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    cdp = page.driver.execute_cdp_cmd
    cdp("Emulation.setTouchEmulationEnabled", {"enabled": True})
    page.open(server.url, width=340)
    page.each("#chart", "node.scrollIntoView({ block: 'center' })")
    scrolled = page.each("html", "scrollY")
    touch((50, 400))
    page.wait_for("#readout", "Sept 2020")  # after the finger has been lifted
    touch(*[(x, 400) for x in range(50, 200, 20)])
    page.wait_for("#readout", " 2021")
    assert "Jul" not in page.each("#readout")[0]
    assert page.each("html", "scrollY") == scrolled
    touch(*[(150, y) for y in range(450, 250, -20)])
    eventually(lambda: page.each("html", "scrollY") > scrolled, "the page to scroll", 30)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_it_fits_a_phone_and_breaks_no_heading_or_number(page, server, lang):
    page.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": INFLATE})
    page.open(f"{server.url}/#{lang}", width=320)
    page.wait_for("#tiles", ",123,456,789")
    page.wait_for("#sources", LONG_NAME)
    page.click("#sources tbody button")
    page.wait_for("#verdict", "1,123,456,789 pages")
    assert page.driver.execute_script(BROKEN) == []
    assert page.each("html, .card", "node.scrollWidth > node.clientWidth").count(True) == 0
