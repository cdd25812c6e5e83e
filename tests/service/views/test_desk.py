"""The caption desk's jobs, each done in a browser against a running service."""

import json
import time
from contextlib import closing
from urllib.parse import quote, urlsplit

import msgspec
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

import corpus
from feeding import BULLETIN, asking, letters
from harness import Server, eventually
from wordtide_stream.core.compression import zstd
from wordtide_stream.store import changes
from wordtide_stream.store.archive import FeedArchive

FULL = {"Authorization": "Bearer full"}
LONG_WORDS = 3_000  # whose events come in a dozen batches
AT_END = "node.scrollHeight - node.scrollTop - node.clientHeight < 8"
# This running order is model-written.
RUNNING_ORDER = """EVENING NEWS - RUNNING ORDER - THURSDAY 31 DECEMBER
Item\tTime\tSlug\tSource\tWho
1\t18:00:00\tHEADLINES\tOOV\tMaren Thistlewood
2 | 18:00:45 | ZORVEX PLANT | PKG | Reporter: Tobias Nkemelu
3   18:04:45   WEATHER   VT   PRIYA RAGHUNATHAN   1:00
Weather And Travel
The battery maker ZorVex has opened a plant, and the OBR has noticed."""


def store(state, feed, results, partition=None, ago=60):
    """Store a programme that ended some seconds ago, without the cost of captioning it."""
    state.mkdir(exist_ok=True)
    ended = time.time() - ago
    first = round(1000 * ended) - len(results)
    summary = changes.FeedSummary(ended, "en", partition=partition, spoken=ended)
    no_state = zstd.compress(b"")
    with closing(FeedArchive(state / "feeds.sqlite")) as archive:
        archive.write([
            changes.FeedChange(
                feed, first, changes.Patch(first + n, None, no_state), summary, 1,
                msgspec.Raw(msgspec.json.encode({"provisional": "", "cues": []} | result)),
            )
            for n, result in enumerate(results)
        ])  # fmt: skip


def long_programme():
    """Every other event commits a word, and the rest only change the provisional text."""
    for n in range(LONG_WORDS):
        text, start = f"w{n}" + "." * (n % 12 == 11), 0.432 * n
        word = {"word": text, "start": start, "end": start + 0.4, "speaker": n // 150 % 3}
        yield {"committed": "", "provisional": " and so on", "words": []}
        yield {"committed": f" {text}", "words": [word]}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    state = tmp_path_factory.mktemp("desk") / "state"
    with Server(state, "--token", "full", "--read-token", "read") as server:
        server.wait_until_ready()
        for page in corpus.trader():
            position = server.post("pages", page, FULL)[1]["position"]
        server.wait_for_metric("wordtide_log_position", position)
        yield server


def say(server, feed, text, query="lang=en", **fields):
    """Send a whole utterance, unless the fields say otherwise, and return what it commits."""
    message = {"text": text, "close": True} | fields
    status, result = server.post(f"feeds/{quote(feed, '')}?{query}", message, FULL)
    assert status == 200, result
    return result["committed"].strip()


def get(server, route):
    return server.request(f"/v1/{route}", headers=FULL)[1]


def open_desk(page, server, feed=None, token="full", width=1200):
    page.visit(f"{server.url}/desk" + (f"?feed={quote(feed, '')}" if feed else ""), width)
    page.wait_for("#lock", "token")
    page.press(f"{token}\n")
    page.wait_for("#transcript", "")


def aired(page):
    """Return the committed text, without the labels and what was heard."""
    script = """const copy = document.getElementById("text").cloneNode(true);
        for (const node of copy.querySelectorAll("rt, .who, .provisional")) node.remove();
        return copy.textContent.trim()"""
    return page.driver.execute_script(script)


def word(page, start):
    page.wait_for(".word", start)
    return page.driver.find_elements(By.XPATH, f'//*[@id="text"]//span[starts-with(., "{start}")]')[
        -1
    ]


def value(page, selector):
    return page.each(selector, "node.value")[0]


def retype(page, selector, text):
    page.type(selector, Keys.CONTROL + "a")
    page.type(selector, Keys.BACKSPACE + text)


def correct(page, name):
    page.press(f"{name}\n")
    page.wait_for("#outcome", "Words already aired are unchanged")


def test_a_programme_shows_whole_and_grows_and_the_address_picks_the_feed(page, server):
    odd = '<b>é ?#%2F&+\\ "一"'
    say(server, "other", "thank you")
    say(server, odd, "police questioned the trader jerome curvy el on friday", speaker="<i>Ann")
    open_desk(page, server, token="read", width=320)
    page.wait_for(".who", "<i>Ann")
    assert page.each("#text ruby", "[...node.children].map((each) => each.innerText)") == [
        ["Jérôme Kerviel", "jerome curvy el"]
    ]
    say(server, odd, "we flew to new york last", "silence=60", speaker=2, close=False, final=False)
    page.wait_for(".turn:last-child", "Speaker 2")
    page.wait_for(".provisional", "New York last")
    page.wait_for("#air", "Live")
    assert aired(page) == get(server, f"feeds/{quote(odd, '')}/transcript").strip()
    for tab in "names", "briefing", "options", "files":
        page.click(f"#tab-{tab}")
        assert page.each("html", "node.scrollWidth <= node.clientWidth") == [True], tab

    say(server, "other", "good night", "silence=60")  # so that it stays live while this waits
    page.wait_for("#feeds", "other (live)")
    assert value(page, "#feeds") == odd
    page.type("#feed-name", "other\n")
    eventually(lambda: aired(page) == "Thank you. Good night.")
    page.driver.back()
    page.wait_for("#text", "Kerviel")
    assert "night" not in aired(page)
    page.type("#feed-name", "a/b\n")
    page.wait_for("#feed-problem", "slash")


def test_a_correction_holds_from_the_next_utterance_and_a_slip_is_put_right(page, server):
    say(server, "fix", "we asked about glim ford's plans", "lang=en&numbers=true&mask=lark,42")
    before = say(server, "fix", "she works at twenty three and me on lark with forty two people")
    assert letters(before) == letters("she works at 23 and me on **** with ** people")
    open_desk(page, server, "fix")

    page.wait_for("#text", "people")
    page.driver.find_elements(By.CSS_SELECTOR, ".word")[3].click()
    page.click("#after")
    assert value(page, "#heard") == "glim ford"
    correct(page, "Glymfrod's")
    page.wait_for("#corrections", "glim ford → Glymfrod")
    page.click("#corrections button")
    correct(page, "Glymford")
    assert say(server, "fix", "glim ford's rival bought glim ford") == (
        "Glymford's rival bought Glymford."
    )
    assert "glim" in aired(page).lower()

    word(page, "23").click()
    ActionChains(page.driver).key_down(Keys.SHIFT).click(word(page, "me")).key_up(
        Keys.SHIFT
    ).perform()
    assert value(page, "#heard") == "twenty three and me"
    correct(page, "23andMe")
    assert "23andMe" in say(server, "fix", "she left twenty three and me")

    word(page, "****").click()
    page.press("Larke\n")
    page.wait_for("#outcome", "asterisks")
    assert value(page, "#name") == "Larke"
    page.press(Keys.ESCAPE)

    assert "Kerviel" in say(server, "fix", "the trader jerome curvy el's lawyer spoke")
    page.wait_for("#text", "spoke")
    page.press(Keys.LEFT * 3)
    assert value(page, "#heard") == "jerome curvy el"
    page.press(Keys.ENTER, Keys.TAB * 4, Keys.ENTER)
    page.wait_for("#corrections", "jerome curvy el stays as heard")
    assert "Kerviel" not in say(server, "fix", "police questioned the trader jerome curvy el")
    assert "Kerviel" in say(server, "unfixed", "police questioned the trader jerome curvy el")

    page.click("[aria-label='Withdraw the correction of glim ford']")
    page.wait_for("#corrections", "glim ford stays as heard")
    assert "Glymford" not in say(server, "fix", "we asked about glim ford")

    page.click("[aria-label='Restore the correction of glim ford']")
    page.wait_for("#corrections", "glim ford → Glymford")

    say(server, "fix", "we like turkey and greece")
    word(page, "We").click()
    page.press("\n")
    page.wait_for("#outcome", "That is what went on air")
    word(page, "Turkey").click()
    correct(page, "turkey")
    assert "turkey" in say(server, "fix", "we like turkey and greece")

    say(server, "fix", written := "We flew to St. Helen, in the end.")
    word(page, "St.").click()
    page.click("#after")
    correct(page, "St Helier")
    assert say(server, "fix", written) == "We flew to St Helier, in the end."

    say(server, "fix", written := "We met Ann, Dree, at last.")
    word(page, "Ann").click()
    page.click("#after")
    correct(page, "Oundry")
    for heard in written, written.replace("Ann,", "Ann"):
        assert say(server, "fix", heard) == "We met Oundry, at last."
    page.wait_for("#corrections", "ann, dree → Oundry")
    assert page.each("#corrections")[0].count("Oundry") == 1


def test_japanese_is_corrected_through_a_glossary_of_the_feeds_own(page, server):
    heard = "高位置総理は今夜会見します"
    said = say(server, "ニュース", heard, "lang=ja")
    open_desk(page, server, "ニュース")
    word(page, "高").click()
    assert aired(page) == said
    page.click("#after")
    assert value(page, "#heard") == "高位置"
    correct(page, "高市")
    assert say(server, "ニュース", heard, "").startswith("高市総理")
    assert say(server, "別", heard, "lang=ja").startswith("高位置")

    word(page, "高市").click()
    page.click("#refuse")
    page.wait_for("#corrections", "高位置 stays as heard")
    assert say(server, "ニュース", heard, "").startswith("高位置総理")
    say(server, "ニュース", "台風十号が上陸しました", "numbers=true")
    word(page, "10").click()
    assert value(page, "#heard") == "十"
    page.click("#tab-files")
    page.click("#downloads [data-key=scc]")
    page.wait_for("#downloaded.problem", "SCC")


def test_a_feed_is_briefed_before_its_first_word_and_the_text_teaches_nothing_else(page, server):
    def box(name, field):
        return f"#entries li:has([aria-label='Remove {name}']) .{field}"

    def entries():
        listed = json.loads(get(server, "glossary?lang=en&glossary=late"))["entries"]
        return {each["spelling"]: each["heard_as"] for each in listed}

    open_desk(page, server, "late")
    page.wait_for("#air", "No words yet")
    page.click("#tab-briefing")
    page.driver.execute_script("pasted.value = arguments[0]", RUNNING_ORDER)
    page.click("#find")
    assert page.each("#briefing-lang:focus:invalid", "node.value") == [""]
    page.type("#briefing-lang", "English")
    page.click("#find")
    page.wait_for("#found", "Found")
    found = {"ZorVex", "Maren Thistlewood", "Tobias Nkemelu", "Priya Raghunathan", "OBR"}
    assert set(page.each("#entries .spelling", "node.value")) == found
    assert entries() == {}

    page.click("[aria-label='Remove OBR']")
    page.type(box("ZorVex", "heard"), "sore necks; zoar vex")
    page.click("#add")
    page.press("1984\n")
    page.wait_for("#entries .problem", "no letter")
    page.wait_for("#saved", "1 name could not be saved")
    retype(page, box("1984", "spelling"), "Will Young\n")
    page.wait_for("#saved", "This feed uses “late”, which has 5 names")
    page.wait_for("#air", "No words yet")
    assert "Will Young left ZorVex" in say(server, "late", "will young left sore necks", "")
    assert "ZorVex" not in say(server, "early", "we saw zorvex and sore necks")
    assert "Nkemelu" not in get(server, "names?lang=en")
    assert server.metric("wordtide_pages_learned_total") == len(corpus.trader())

    retype(page, box("ZorVex", "heard"), "zoarvex")
    page.type(box("Maren Thistlewood", "spelling"), "e")
    page.click("[aria-label='Remove Will Young']")
    page.click("#save")
    page.wait_for("#saved", "4 names")
    kept = {name: [] for name in ("Maren Thistlewoode", "Tobias Nkemelu", "Priya Raghunathan")}
    assert entries() == kept | {"ZorVex": ["zoarvex"]}


def test_options_are_the_current_ones_and_names_and_files_are_taken_away(page, server, tmp_path):
    say(server, "News: 6", "thank you very much", "lang=en&delay=3&mask=lark")
    open_desk(page, server, "News: 6", token="read")
    page.wait_for("#rising", "Jérôme Kerviel")
    permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    page.driver.execute_cdp_cmd("Browser.grantPermissions", permissions)
    page.type("#recogniser", "For deepgram")
    page.click("#copy-names")
    page.wait_for("#names-copied", "Copied")
    copied = page.driver.execute_script("return navigator.clipboard.readText()")
    assert "keyterm=J%C3%A9r%C3%B4me" in copied

    page.click("#tab-options")
    assert page.each("#option-mask", "node.checkVisibility()") == [False]
    page.click("#unlock")
    page.press("full\n")
    eventually(lambda: page.each("#option-mask:focus"), "the masked words to show")
    assert [value(page, f"#option-{name}") for name in ("delay", "mask", "width")] == [
        "3",
        "lark",
        "42",
    ]
    retype(page, "#option-lines", "9")
    say(server, "News: 6", "good night", "delay=5")
    eventually(lambda: value(page, "#option-delay") == "5")
    page.press("\n")
    page.wait_for("#applied", "lines must be 1 to 4, not 9")
    assert page.each("#options [aria-invalid=true]", "node.value") == ["9"]
    retype(page, "#option-lines", "1")
    retype(page, "#option-mask", "bridge\n")
    page.wait_for("#applied", "Applied")
    assert say(server, "News: 6", "a lark on a bridge", "").lower() == "a lark on a ******."
    retype(page, "#option-mask", "")
    retype(page, "#option-glossary", "mistyped\n")
    page.wait_for("#applied", "“mistyped” has no names")
    assert "*" not in say(server, "News: 6", "a bridge too far", "")

    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    page.click("#tab-files")
    for format, route in ("txt", "transcript"), ("srt", "captions.srt"):
        page.click(f"#downloads [data-key={format}]")
        (file,) = eventually(lambda format=format: list(tmp_path.glob(f"News-6-20*.{format}")))
        assert file.read_bytes().decode() == get(server, f"feeds/News%3A%206/{route}")
    overlay = f"{server.url}/feeds/News%3A%206?lines=1&token=read"
    assert page.each("#overlay", "node.href") == [overlay]


def test_a_long_programme_follows_its_end_and_survives_a_restart_and_a_deletion(page, tmp_path):
    def scroll(to):
        page.driver.execute_script("transcript.scrollTop = arguments[0]", to)

    def grow(text):
        say(server, "long", text)
        eventually(lambda: text in page.each(".block:last-of-type", "node.textContent")[0].lower())

    store(tmp_path / "state", "long", list(long_programme()), ago=7200)
    store(tmp_path / "state", "wire", [{"committed": "", "words": []}], partition=0)
    with Server(tmp_path / "state") as server:
        address = urlsplit(server.wait_until_ready().url).netloc
        page.open(f"{server.url}/desk?feed=wire")
        page.wait_for("#about", "over Kafka")
        page.click("#tab-options")
        page.wait_for("#options-note", "written over Kafka")

        page.open(f"{server.url}/desk?feed=long")
        page.wait_for(".block:last-of-type", f"w{LONG_WORDS - 1}")
        assert [each.rstrip(".") for each in aired(page).split()] == [
            f"w{n}" for n in range(LONG_WORDS)
        ]
        eventually(lambda: page.each("#transcript", AT_END) == [True])
        assert page.each("#air") == ["Silent"]

        first = say(server, "long", " ".join([BULLETIN] * 4))  # which begins a new programme
        eventually(lambda: aired(page) == first)
        grow("one more")
        eventually(lambda: page.each("#transcript", AT_END) == [True])
        scroll(40)
        page.wait_for("#to-end", "Latest")
        grow("and another")
        assert page.each("#transcript", "node.scrollTop") == [40]
        page.click("#to-end")
        word(page, "another").click()
        held = page.each("#transcript", "node.scrollTop")
        say(server, "long", BULLETIN)
        page.wait_for("#to-end", "Latest")
        assert page.each("#transcript", "node.scrollTop") == held
        page.press("Slip", Keys.ESCAPE)
        eventually(lambda: page.each("#transcript", AT_END) == [True])
        server.stop()
    with Server(server.state, "--listen", address) as server:
        server.wait_until_ready()
        grow("after the restart")
        assert aired(page) == get(server, "feeds/long/transcript").strip()
        with asking(server, "DELETE", "/v1/feeds/long") as response:
            assert response.status == 200
        fresh = say(server, "long", "good morning")
        eventually(lambda: aired(page) == fresh)
