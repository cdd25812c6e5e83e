"""The script editor in Chromium, used as an editor would use it."""

import json
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import ActionChains, Keys

from harness import Server, eventually

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
# Reads the script as it is drawn, without what stands above the marks. It is null while it lags.
SCRIPT = """node.ariaBusy === "true" ? null : [...node.children].map((line) =>
  [...line.childNodes].map((each) => (each.querySelector?.("span") ?? each).textContent).join("")
).join("\\n")"""
# Records the page's messages, and keeps back their answers while `gate` is a pending promise.
WATCH = """
const send = fetch;
window.sent = [];
window.fetch = async (route, options) => {
  const response = await send(route, options);
  if (options.body) {
    sent.push([route, JSON.parse(options.body)]);
    await window.gate;
  }
  return response;
};
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("editor") / "state") as server:
        yield server.wait_until_ready()


class Editor:
    def __init__(self, page, server, **window):
        self.page, self.run = page, page.driver.execute_script
        page.open(f"{server.url}/editor", **window)
        self.run(WATCH)

    def select(self, start, end=None):
        end = start if end is None else end
        self.page.each("#text", f"(node.focus(), node.setSelectionRange({start}, {end}))")

    def insert(self, text):
        self.page.driver.execute_cdp_cmd("Input.insertText", {"text": text})

    def write(self, text, script):
        self.select(0, 10**6)
        self.insert(text)
        self.shows(script)

    def control(self, key):
        keys = ActionChains(self.page.driver).key_down(Keys.CONTROL)
        keys.send_keys(key).key_up(Keys.CONTROL).perform()

    def open(self, number):
        self.page.click(f'#script [data-at="{number}"]')

    def shows(self, script):
        eventually(lambda: self.page.each("#script", SCRIPT) == [script], script, seconds=30)

    def sent(self, route):
        return [message for to, message in self.run("return sent") if to == f"v1/{route}"]


def test_an_editor_accepts_refuses_and_rewords_edits(page, server):
    editor = Editor(page, server, width=320)
    page.type("#text", "🙂本日、利点が多い、政府が開始した事業を見た。腫瘤だ。")
    editor.shows("🙂今日、メリットが多い、政府が開始した事業を見た。腫瘤だ。")
    kinds = page.each("#script .mark", "node.classList[1]")
    assert kinds == ["changed", "changed", "suggested", "stiff"]
    assert page.each("#script rt") == ["本日", "利点", "始めた？"]

    page.press(Keys.TAB, Keys.TAB, "0", Keys.RIGHT, "2", Keys.RIGHT)
    page.wait_for("#word .why", "in doubt")
    page.press(Keys.ENTER, Keys.TAB, Keys.SPACE, Keys.ESCAPE, Keys.END, Keys.ENTER, Keys.TAB)
    page.press("しこり", Keys.ENTER)
    editor.shows("🙂本日、よい点が多い、政府が始めた事業を見た。しこりだ。")
    assert editor.run("return document.activeElement.id") == "own"

    editor.select(0)  # Home would go to the start of a wrapped line, which depends on the font
    page.press("本日は雨だ。")
    page.click("#polite")
    script = "今日は雨です。🙂本日、よい点が多い、政府が始めた事業を見ました。しこりです。"
    editor.shows(script)
    assert max(page.each("main, main *", "node.getBoundingClientRect().right")) <= 320
    page.wait_for("#time", "About 8 s for 38 characters, at the 300 a minute")

    editor.open(2)
    page.click("#word .restore")
    editor.shows(script.replace("本日", "今日"))
    editor.control("z")
    editor.shows(script)
    page.click("#close")
    page.click("#copy")
    page.wait_for("#copied", "Copied")
    editor.select(0, 10**6)
    editor.control("v")
    assert page.each("#text", "node.value") == [script]


def test_decisions_stay_with_their_place(page, server):
    editor = Editor(page, server)
    editor.write("本日は晴れ。\n雨だ。\n", "今日は晴れ。\n雨だ。\n")
    editor.open(0)
    page.press("0")
    editor.select(0, 7)
    editor.control("c")
    editor.select(0)
    editor.control("v")
    editor.shows("今日は晴れ。\n本日は晴れ。\n雨だ。\n")
    editor.select(7, 14)
    editor.control("x")
    editor.shows("今日は晴れ。\n雨だ。\n")
    editor.select(11)
    editor.control("v")
    moved = "今日は晴れ。\n雨だ。\n本日は晴れ。\n"
    editor.shows(moved)

    editor.write("本日は晴れ。\n雪だ。\n本日は晴れ。\n", "今日は晴れ。\n雪だ。\n今日は晴れ。\n")
    page.driver.refresh()
    page.click("#undo")
    editor.shows(moved)
    page.click("nav a")
    page.driver.back()
    editor.shows(moved)
    page.click("#redo")
    editor.shows("今日は晴れ。\n雪だ。\n今日は晴れ。\n")


def test_a_word_and_its_polite_ending_are_decided_apart(page, server):
    editor = Editor(page, server)
    editor.write("本を購入する。土地を購入した。", "本を買う。土地を買った。")
    editor.open(1)
    page.click("#own")
    editor.control("a")
    page.press("手に入れた", Keys.ENTER)
    page.click("#polite")
    editor.shows("本を買います。土地を手に入れました。")
    page.click("#ending .options button")
    editor.shows("本を買います。土地を手に入れた。")
    editor.open(0)
    page.press("0")
    editor.shows("本を購入します。土地を手に入れた。")
    page.click("#polite")
    editor.shows("本を購入する。土地を手に入れた。")
    editor.select(12, 14)  # a typed wording cannot follow its word into another tense
    editor.insert("する")
    editor.select(4, 6)
    editor.insert("した")
    editor.shows("本を購入した。土地を買う。")


def test_a_late_answer_and_an_ime_disturb_nothing(page, server):
    editor = Editor(page, server)
    editor.write("本日は晴れ。", "今日は晴れ。")
    editor.open(0)
    keep = page.driver.find_element("css selector", "#word .options button")
    editor.run("window.gate = new Promise((resolve) => (window.release = resolve))")
    editor.select(0)
    editor.insert("利点。")
    eventually(lambda: len(editor.sent("rewrite")) == 2, "a request that is left waiting")
    editor.insert("本日は雨。")
    keep.click()  # on a script that is two changes behind

    editor.select(0)
    composition = {"text": "あめ", "selectionStart": 2, "selectionEnd": 2}
    page.driver.execute_cdp_cmd("Input.imeSetComposition", composition)
    editor.run("release()")
    editor.shows("メリット。今日は雨。本日は晴れ。")
    editor.insert("雨。")  # replaces あめ only if the composition has lasted
    editor.shows("雨。メリット。今日は雨。本日は晴れ。")
    assert keep.get_attribute("aria-pressed") == "true"
    assert not any("あめ" in message["text"] for message in editor.sent("rewrite"))


def test_teaching_sends_each_decision_once_and_leaves_the_script(page, server):
    editor = Editor(page, server)
    page.type("#topic", "Shops" + Keys.TAB)
    editor.write("本を購入した。皿を購入した。利点だ。", "本を買った。皿を買った。メリットだ。")
    editor.open(0)
    page.press("0", Keys.END, "2")
    assert editor.sent("feedback") == []
    page.each("#teach", "(node.click(), node.click())")
    page.wait_for("#taught", "Sent 2 decisions, for the topic Shops")
    editor.control("z")
    editor.control("y")
    page.click("#teach")
    assert editor.sent("feedback") == [
        {"word": "購入する", "wording": "買う", "accepted": False, "topic": "Shops"},
        {"word": "利点", "wording": "よい点", "accepted": True, "topic": "Shops"},
    ]

    request = {"text": "皿を購入した。", "topic": "shops"}
    eventually(lambda: server.post("rewrite", request)[1]["text"] == request["text"])
    page.driver.refresh()
    page.click("#polite")
    editor.shows("本を購入しました。皿を買いました。よい点です。")
    assert page.each("#teach") == ["Nothing to teach"]
    editor.write("皿を購入した。", "皿を購入しました。")
    editor.open(0)
    page.wait_for("#word .why", "Editors have refused")


def test_a_taught_ending_leaves_the_script_too_and_a_change_of_mind_is_sent(page, server):
    editor = Editor(page, server)
    page.type("#topic", "notes" + Keys.TAB)
    page.click("#polite")
    editor.write("本を購入する。皿を購入する。", "本を買います。皿を買います。")
    editor.open(0)
    page.click("#ending .options button")
    page.click("#teach")
    request = {"text": "皿を購入する。", "topic": "notes", "polite": True}
    eventually(lambda: server.post("rewrite", request)[1]["text"] == "皿を買う。")
    page.wait_for("#taught", "Sent 1 decision")
    editor.select(0)
    editor.insert("雨。")
    editor.shows("雨。本を買う。皿を買います。")
    page.click("#ending .options button:last-child")
    page.click("#teach")
    page.wait_for("#taught", "Accept")
    assert [message["accepted"] for message in editor.sent("feedback")] == [False, True]


def test_it_highlights_japanese_words_with_their_evidence(page, server):
    requests = server.metric("wordtide_request_duration_seconds_count")
    editor = Editor(page, server)
    page.type("#topic", MARKUP + Keys.TAB)
    editor.write(f"🙂友達の利点は本日。{MARKUP}", f"🙂友達のメリットは今日。{MARKUP}")
    editor.open(0)
    page.wait_for("#word .why", "People say メリット")
    page.press("2")
    assert "メリット" not in page.each("#word .why")[0]
    editor.select(2, 4)  # the emoji is one code point, but two units in JavaScript
    page.wait_for("#verdict", "友達 suits speech. In a million words")
    editor.select(8, 10)
    page.wait_for("#verdict", "本日 sounds stiff. People say 今日")
    assert page.each("main img, #script b") == []
    editor.write("事前に厳守されたい。", "前もって厳守されたい。")
    editor.open(0)
    page.wait_for("#word .why", "rarest word: 前 for 前もって.")
    editor.select(5, 9)
    page.wait_for("#verdict", "されたい sounds stiff.")
    assert "厳守" not in page.each("#verdict")[0]
    assert server.metric("wordtide_request_duration_seconds_count") == requests


def test_it_takes_several_pages_and_says_when_there_is_too_much(page, server):
    editor = Editor(page, server)
    editor.write("本日、資料を購入した。\n" * 400, "今日、資料を買った。\n" * 400)
    page.wait_for("#time", "About 13 min 20 s for 4,000 characters")
    assert len(page.each('#script [tabindex="0"]')) == 1
    editor.select(0)
    editor.insert("x" * 200_000)
    page.wait_for("#problem", "the limit for a request is 200,000")
    page.click("#copy")
    page.wait_for("#copied", "Not copied")
    page.click("#undo")
    eventually(lambda: page.each("#problem") == [""])


def test_it_loses_nothing_to_a_read_only_token_or_a_restart(page, tmp_path):
    flags = ["--blank", "--token", "secret"]
    with Server(tmp_path / "state", *flags) as server:
        server.wait_until_ready()
        _, answer = server.request("/v1/read-token", headers={"Authorization": "Bearer secret"})
        page.visit(f"{server.url}/editor")
        page.wait_for("#lock", "needs its token")
        page.type("#token", json.loads(answer)["read_token"] + Keys.ENTER)
        page.wait_for("#state", "Connected")
        editor = Editor(page, server)
        editor.write("本日は雨。", "今日は雨。")
        editor.open(0)
        page.press("0")
        page.click("#teach")
        page.wait_for("#lock", "needs the full token")
        page.click("#lock [type=button]")
        page.wait_for("#taught", "1 decision not sent")
        assert page.each("#teach") == ["Teach 1 decision"]
    editor.select(0)
    editor.insert("本日は雪。")
    page.wait_for("#problem", "did not answer")
    with Server(tmp_path / "state", *flags, "--listen", urlsplit(page.driver.current_url).netloc):
        editor.shows("今日は雪。本日は雨。")
