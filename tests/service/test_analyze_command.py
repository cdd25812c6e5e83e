import json

from click.testing import CliRunner

import corpus
from wordtide_stream.cli import main


def wordtide(*arguments, stdin=None, status=0):
    done = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert done.exit_code == status, done.stderr
    return done.stdout


def analyze(state, *arguments, **options):
    output = wordtide("analyze", "--state", state, *arguments, **options)
    return [json.loads(line) for line in output.splitlines()]


def test_pages_get_their_language_style_and_learned_topic(tmp_path):
    state = tmp_path / "state"
    wordtide(
        "learn", "--blank", "--state", state, corpus.write(tmp_path / "a", corpus.japanese(10))
    )
    pages = [{"id": page["id"], "text": page["text"]} for page in corpus.japanese(2, seed=1)]
    pages.append({"id": "x", "text": "The council met on Monday and agreed to build the bridge."})
    found = analyze(state, corpus.write(tmp_path / "b.jsonl", pages))
    assert [(page["id"], page["lang"], page.get("style"), page.get("topic")) for page in found] == [
        ("ja-1-0", "ja", "written", "business"),
        ("ja-1-1", "ja", "spoken", "hobby"),
        ("x", "en", None, None),
    ]


def test_plain_text_on_standard_input_gets_both_ratios(tmp_path):
    (page,) = analyze(tmp_path, stdin="雨ですね。傘を持ちます。外は寒い。風も強い。")
    assert (page["f_ratio"], page["p_ratio"], page["style"]) == (0.25, 0.5, "spoken")


def test_a_page_that_cannot_be_analysed_keeps_its_place(tmp_path):
    lines = '{"text": "雨が降ります。"}\n{"text": \n{"text": "123"}\n'
    good, broken, empty = analyze(tmp_path, "--lang", "ja", stdin=lines, status=1)
    assert (good["style"], broken["where"]) == ("ambiguous", "standard input:2")
    assert ("error" in broken, "no words" in empty["skipped"]) == (True, True)
