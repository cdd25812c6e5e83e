"""The overlay in Chromium. The tests of its pace give `Roll` a clock of their own."""

import re
import shutil
import subprocess
import sys
from itertools import groupby, pairwise
from pathlib import Path

import pytest

from feeding import BULLETIN, letters
from harness import Server, environment, eventually

TOKEN = {"Authorization": "Bearer secret"}
EXAMPLES = Path(__file__).parents[3] / "ops" / "examples"
MARKUP = "<img/src=x/onerror=alert(1)> <b>r&amp;d</b> --> ok"
# Gives a roll each result at its second, and returns each screen with the second at which it came.
PLAY = """
const [results, options, seconds, done] = arguments;
const modules = ["roll", "lines"].map((name) => import(`../static/overlay/${name}.js`));
Promise.all(modules).then(([{ Roll }, { textOf }]) => {
  const roll = new Roll({ lines: 2, clear: 5, provisional: true, sign: "- ", ...options });
  const screens = [[0, []]];
  for (let tick = 0; tick <= 10 * seconds; tick++) {
    for (const [at, result] of results) if (Math.round(10 * at) === tick) roll.hear(result, at);
    roll.advance(tick / 10);
    const rows = roll.rows.map(textOf);
    if (JSON.stringify(rows) !== JSON.stringify(screens.at(-1)[1])) screens.push([tick / 10, rows]);
  }
  done(screens.slice(1));
});
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("overlay") / "state", "--token", "secret") as server:
        yield server.wait_until_ready()
        server.stop()


def send(server, feed, **message):
    status, result = server.post(f"feeds/{feed}", {"lang": "en", **message}, TOKEN)
    assert status == 200, result
    return result


def open_overlay(page, server, feed, query="clear=600", width=1200):
    page.visit(f"{server.url}/feeds/{feed}?token=secret&{query}", width)
    eventually(lambda: page.each("#captions[data-state=connected]"), "the overlay to connect")


def lines(page):
    return page.each("#captions p", "node.textContent")


def result(committed="", provisional="", speaker=None):
    words = [{"word": word, "speaker": speaker} for word in committed.split()]
    turns = [{"text": provisional, "speaker": speaker}]
    return {"committed": committed, "words": words, "provisional": provisional, "turns": turns}


@pytest.fixture
def play(page, server):
    def play(results, seconds=30, **options):
        return page.driver.execute_async_script(PLAY, list(results.items()), options, seconds)

    open_overlay(page, server, "unused")
    return play


def test_every_line_of_a_long_message_rolls_through_with_time_to_read_it(play):
    screens = play({0: result(BULLETIN)})
    shown = list(dict.fromkeys(line for _, rows in screens for line in rows))
    assert " ".join(shown) == BULLETIN
    assert max(map(len, shown)) <= 42
    for (start, rows), (end, _) in pairwise(screens):
        assert len(rows[0]) / (end - start) <= 31
    assert screens[-1][1] == []


def test_speech_at_an_ordinary_pace_is_never_held_back(play):
    words = {0.4 * n: word for n, word in enumerate(BULLETIN.split())}
    screens = dict(play({at: result(f" {word}") for at, word in words.items()}))
    assert [screens[round(at, 1)][-1].split()[-1] for at in words] == list(words.values())


def test_a_flood_skips_its_oldest_lines_and_no_others(play):
    screens = play({0: result("".join(f" {n:010}" for n in range(500)))}, 200, width=10)
    assert [int(rows[0]) for _, rows in screens[:-1]] == list(range(398, 499))


def test_a_partial_that_shrinks_pulls_no_line_back(play):
    said = {
        0: result("one two three", " four five six"),
        3: result("", " four five six seven eight"),
        4: result("", " four"),
        5: result("", ""),
        6: result(" for us"),
    }
    assert [rows for _, rows in play(said, 10, width=13)] == [
        ["one two three", "four five six"],
        ["four five six", "seven eight"],
        ["four", ""],
        ["", ""],
        ["for us", ""],
    ]


@pytest.mark.parametrize(
    ("later", "shown"),
    [
        (result(" the old bridge."), None),
        (result("."), None),
        (result(" the old", " Bridge, and"), "and"),
        (result(" a bold bridge", " is shut"), "a bold bridge is shut"),  # these are other words
        (result(" the cold bridge", " is shut"), "is shut"),
        (result(" Good", " night"), "Good night"),
    ],
)
def test_cleared_words_do_not_come_back_and_new_ones_show(play, later, shown):
    screens = play({0: result("Over", " the old bridge"), 10: later}, 12)
    assert [rows for _, rows in screens] == [["Over the old bridge"], [], *[[shown]] * bool(shown)]


def test_speakers_who_overlap_each_fill_their_own_line_and_none_is_pushed_down(play):
    def both(n):
        turns = [("A", [f" a{k:02}" for k in range(n)]), ("B", [f" b{k:02}" for k in range(n - 2)])]
        return result() | {"turns": [{"speaker": who, "text": "".join(own)} for who, own in turns]}

    screens = play({0.4 * n: both(n) for n in range(1, 16)}, 15, width=22)
    lines = [row.removeprefix("- ").split() for _, rows in screens for row in rows]
    assert len({word for line in lines for word in line}) == 15 + 13
    assert all(len({word[0] for word in line}) == 1 for line in lines)
    starts = [[row.removeprefix("- ")[:3] for row in rows] for _, rows in screens if len(rows) == 2]
    starts = [each for each, _ in groupby(starts)]
    assert all(later[0] == earlier[1] for earlier, later in pairwise(starts))
    assert len(starts) == 5


def test_speakers_who_are_named_only_in_the_final_keep_their_order_and_are_not_repeated(play):
    turns = [(" Is it true?", 1), (" No.", 2), (" Thank you.", 1)]
    words = [word for text, who in turns for word in result(text, speaker=who)["words"]]
    text = "".join(text for text, _ in turns)
    final = result(text) | {"words": words}
    screens = play({0: result("", text), 1: final}, 2, width=12, lines=3)
    assert screens[-1][1] == ["Is it true?", "- No.", "- Thank you."]
    assert play({0: result("", text), 10: final}, 12)[-1][1] == []


def test_a_full_stop_joins_its_sentence_and_a_recognisers_own_sign_is_not_doubled(play):
    said = {0: result("Hello", speaker=1), 1: result("."), 2: result(" >> Hi", speaker=2)}
    assert play(said, 3)[-1][1] == ["Hello.", ">> Hi"]


def test_a_new_speaker_has_a_line_and_a_sign_while_still_provisional(page, server):
    open_overlay(page, server, "talk", "clear=600&speakers=chevrons")
    send(server, "talk", text="thank you", speaker="Host", close=True)
    send(server, "talk", text="good evening", speaker="Guest", final=False)
    eventually(lambda: len(lines(page)) == 2, "the second line")
    assert [line[:7] for line in lines(page)] == ["Thank y", ">> Good"]
    assert page.each("#captions p:last-child .committed") == []
    send(server, "talk", text="good evening to you", speaker="Guest", close=True)
    eventually(lambda: not page.each(".provisional"), "the words to be committed")
    assert letters(lines(page)[-1]) == ["good", "evening", "to", "you"]
    assert lines(page)[-1].count(">>") == 1


def test_japanese_has_no_spaces_and_breaks_between_phrases(page, server):
    open_overlay(page, server, "ja", "clear=600&lines=9", width=320)
    said = "台風は今夜、九州に上陸する見込みです。New Yorkからの便は、「きょう」も欠航しています。"
    for end in range(5, len(said), 5):
        send(server, "ja?silence=60", text=said[:end], lang="ja", final=False)
    send(server, "ja", text=said, lang="ja", close=True)
    eventually(lambda: "".join(lines(page)) == said, "the whole text")
    assert lines(page) == [
        "台風は今夜、九州に上陸する",
        "見込みです。New Yorkからの便は、",
        "「きょう」も欠航しています。",
    ]
    assert page.each("#captions", "node.lang") == ["ja"]


@pytest.mark.parametrize("font", ["monospace", "serif"])
def test_the_widest_line_fits_a_phone_and_an_ordinary_one_is_not_shrunk(page, server, font):
    def size():
        return page.each("#captions", "parseFloat(getComputedStyle(node).fontSize)")[0]

    open_overlay(page, server, font, width=320)
    page.each("#captions", f"node.style.cssText = 'font-family: {font}; letter-spacing: 0.1em'")
    before = size()
    send(server, font, text="Hello.", close=True)
    page.wait_for("#captions", "Hello")
    assert size() == before
    send(server, font, text="W" * 40 + ".", close=True)
    page.wait_for("#captions", "W" * 40)
    assert max(page.each("#captions p", "node.getBoundingClientRect().right")) <= 320


def test_twenty_overlays_in_one_browser_all_show_and_leave_room_for_a_view(page, server):
    tabs = []
    for n in range(20):
        page.driver.switch_to.new_window("tab")
        page.driver.get(f"{server.url}/feeds/many-{n}?token=secret&clear=600")
        eventually(lambda: page.each("#captions[data-state=connected]"), "the overlay to connect")
        tabs.append(page.driver.current_window_handle)
    for n, tab in enumerate(tabs):
        said = send(server, f"many-{n}", text=f"this is studio {n}", close=True)["committed"]
        page.driver.switch_to.window(tab)
        eventually(lambda said=said: lines(page) == [said], said)
    page.driver.switch_to.new_window("tab")
    page.visit(server.url)
    page.wait_for("#lock", "needs its token")


def test_it_goes_on_after_a_restart_with_no_word_lost_or_repeated(page, tmp_path):
    with Server(tmp_path / "state", "--token", "secret") as first:
        open_overlay(page, first.wait_until_ready(), "news")
        send(first, "news", text="Good evening.")
        page.wait_for("#captions", "Good evening.")
        address = first.url.removeprefix("http://")
    eventually(lambda: page.each("#captions[data-state=lost]"), "the overlay to notice")
    with Server(first.state, "--token", "secret", "--listen", address) as second:
        send(second.wait_until_ready(), "news", text="Here is the news.")
        page.wait_for("#captions", "news")
        assert lines(page) == ["Good evening. Here is the news."]


def test_text_stays_text_on_the_overlay_and_in_the_track(page, server):
    feed = "%3Cb%3Ex%3F"
    open_overlay(page, server, feed)
    shown = send(server, feed, text=MARKUP, close=True)["committed"]
    eventually(lambda: " ".join(lines(page)) == shown, "the markup to show as text")
    assert not page.each("#captions img, #captions b")

    track = server.request(f"/v1/feeds/{feed}/captions.vtt", headers=TOKEN)[1]
    cues = page.cues(track)
    assert len(cues) == track.count(" --> ")
    assert all(start < end for start, end, _ in cues)
    assert " ".join(text for *_, text in cues).split() == shown.split()


def through(stdin, *command):
    env = environment(WORDTIDE_TOKEN="secret")
    return subprocess.check_output(command, input=stdin, env=env)


def test_speech_goes_through_a_real_recogniser_to_the_overlay(server, page):
    if not (shutil.which("ffmpeg") and b" flite " in through(b"", "ffmpeg", "-filters")):
        pytest.skip("needs an ffmpeg that can speak, with flite")
    voice = "flite=voice=rms:text=good morning to you and welcome to the news from new york"
    raw = ["-f", "s16le", "-ar", "16000", "-ac", "1", "-"]
    audio = through(b"", "ffmpeg", "-v", "error", "-f", "lavfi", "-i", voice, *raw)
    messages = through(audio, sys.executable, EXAMPLES / "listen.py")
    assert messages.count(b'"final": false') > 10

    open_overlay(page, server, "studio", "clear=600&lines=9")
    url = f"ws{server.url.removeprefix('http')}/v1/feeds/studio?lang=en&silence=60"
    transcript = through(messages, sys.executable, EXAMPLES / "relay.py", url).decode().strip()
    assert re.fullmatch(r"[A-Z].* news from New York\.", transcript)
    eventually(lambda: " ".join(lines(page)) == transcript, "the transcript to show")
    assert not page.each(".provisional")
    assert (
        page.each("html, body", "getComputedStyle(node).backgroundColor")
        == ["rgba(0, 0, 0, 0)"] * 2
    )
    assert page.driver.get_log("browser") == []
