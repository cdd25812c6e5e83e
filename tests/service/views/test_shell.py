"""What holds in every view: the token, outages, dark mode, phones, and updates in place."""

from urllib.parse import quote, urlsplit

import pytest
from selenium.webdriver import Keys

from harness import Server, eventually
from wordtide_stream.web.views import VIEWS

FULL, READ = "full-sécret", "read+secret"
HEADERS = {"Authorization": f"Bearer {FULL}".encode()}
each_view = pytest.mark.parametrize("path", VIEWS)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    env = {"WORDTIDE_TOKEN": FULL, "WORDTIDE_READ_TOKEN": READ}
    with Server(tmp_path_factory.mktemp("shell") / "state", "--blank", env=env) as server:
        page = {"text": "We met in Lisbon all day.", "lang": "en", "url": "https://crawled.example"}
        server.wait_until_ready().post("pages", page, HEADERS)
        server.post("feeds/studio", {"text": "we met", "lang": "en", "close": True}, HEADERS)
        yield server


def enter(page, url, token=FULL, **screen):
    page.visit(url, **screen)
    page.wait_for("#lock", "needs its token")
    page.press(f"{token}\n")
    page.wait_for("#state", "Connected")


def call(page, module, script):
    """Run a script that has a shared module's exports as `it`, and return its result."""
    imported = f"import('./static/shared/{module}.js').then(async (it) => {{ {script} }})"
    return page.driver.execute_async_script(f"{imported}.then(arguments[0])")


def test_a_wrong_token_says_so_and_the_right_one_lasts_for_the_tab(page, server):
    page.visit(server.url)
    page.wait_for("#lock", "needs its token")
    assert page.each("#lock-problem") == [""]
    page.press("wrong 鍵\n")
    page.wait_for("#lock-problem", "That token is wrong")
    assert "crawled.example" not in page.each("body")[0]
    page.press(f"{FULL} \n")
    page.wait_for("main", "crawled.example")

    for name in "Caption desk", "Script editor", "Monitor":
        page.driver.find_element("link text", name).click()
        page.wait_for("nav [aria-current]", name)
        page.wait_for("#state", "Connected")
        assert page.each("#lock") == []
    eventually(lambda: all(page.each("footer .guarded", "node.search")), "the links' token")
    assert set(page.each("footer .guarded", "node.search")) == {f"?token={quote(READ)}"}
    fetched = "return performance.getEntries().map((entry) => entry.name).join()"
    assert "cret" not in page.driver.execute_script(fetched)

    page.driver.switch_to.new_window("tab")
    enter(page, server.url, READ)
    page.wait_for("main", "crawled.example")


def test_a_change_with_the_read_only_token_asks_for_the_full_one(page, server):
    def teach():
        message = "{ lang: 'en', spelling: 'iTide' }"
        call(page, "access", f"window.answer = it.ask('v1/feedback', {message})")
        page.wait_for("#lock", "needs the full token")

    enter(page, server.url, READ)
    teach()
    page.press(f"{READ}\n")
    page.wait_for("#lock-problem", "That is the read-only token")
    page.press(Keys.ESCAPE)
    assert "may not do this" in call(page, "access", "return window.answer")["error"]
    teach()
    page.press(f"{FULL}\n")
    assert call(page, "access", "return window.answer")["position"]


@each_view
def test_it_fits_a_phone_follows_dark_mode_and_loads_nothing_from_elsewhere(page, server, path):
    def brightness():
        channels = "getComputedStyle(node).{}.match(/\\d+/g).map(Number)"
        return [
            max(page.each("body", channels.format(each))[0]) for each in ("background", "color")
        ]

    enter(page, server.url + path, width=320)
    light_page, light_text = brightness()
    page.driver.get_log("browser")  # which has the refusal that came before the token
    page.open(server.url + path, width=320, scheme="dark")
    dark_page, dark_text = brightness()
    assert max(light_text, dark_page) < 60
    assert min(light_page, dark_text) > 200
    assert page.each("html", "node.scrollWidth <= node.clientWidth") == [True]
    script = "return performance.getEntriesByType('resource').map((entry) => entry.name)"
    loaded = page.driver.execute_script(script)
    assert len(loaded) > 3
    assert all(url.startswith(f"{server.url}/") for url in loaded)
    assert page.driver.get_log("browser") == []


def test_an_outage_shows_wherever_the_page_is_scrolled_to_until_it_is_over(page, tmp_path):
    with Server(tmp_path / "state", "--blank") as server:
        page.open(server.wait_until_ready().url, width=320)
    page.each("main", "(node.style.minHeight = '5000px', scrollTo(0, 4000))")
    page.wait_for("#trouble", "does not answer")
    assert page.each("html", "scrollY")[0] > 3000
    assert 0 <= page.each("#trouble", "node.getBoundingClientRect().top")[0] < 100
    with Server(server.state, "--listen", urlsplit(page.driver.current_url).netloc):
        eventually(lambda: page.each("#trouble", "node.hidden") == [True], "the outage to end")


def test_an_update_keeps_the_focus_and_the_typing_and_has_the_latest_handler(page, server):
    def draw(keys):
        row = (
            "it.html('input', { 'data-key': key, name: key, onkeydown: () => (window.to = keys) })"
        )
        call(page, "dom", f"const keys = '{keys}'; it.show('list', [...keys].map((key) => {row}))")
        return "".join(page.each("#list input", "node.name"))

    enter(page, server.url)
    call(page, "dom", "document.body.append(it.html('div', { id: 'list' }))")
    draw("abcd")
    page.type("#list [name=c]", "typed")
    for keys in "cdab", "eabc", "bc", "cb":
        assert draw(keys) == keys
        assert page.each(":focus", "node.name + node.value") == ["ctyped"]
    page.press("x")
    assert page.driver.execute_script("return window.to") == "cb"
