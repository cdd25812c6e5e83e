import json
import os
import subprocess

import pytest
from click.testing import CliRunner

from harness import WORDTIDE, environment
from wordtide_stream.cli import main


@pytest.fixture
def choose(tmp_path):
    def invoke(stdin, *arguments, status=0):
        command = ["choose", "--state", tmp_path / "state", *arguments]
        done = CliRunner().invoke(main, list(map(str, command)), stdin, catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    return invoke


def results(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_each_line_of_text_or_json_gets_a_result(choose):
    request = {"id": 7, "text": "事由", "topic": "Law", "candidates": {"事由": ["所以", "理由"]}}
    plain, asked = results(choose(f"友達が有する\n{json.dumps(request)}\n", "--topic", "news"))
    assert (plain["id"], plain["topic"], asked["id"], asked["topic"]) == (None, "news", 7, "law")
    assert [(w["surface"], w["start"], w["appropriate"]) for w in plain["words"]] == [
        ("友達", 0, True),
        ("有する", 3, False),
    ]
    assert [other["text"] for other in asked["words"][0]["alternatives"]] == ["理由", "所以"]


def test_a_file_saved_on_windows_gives_the_same_results(choose):
    clean = '{"text": "事由"}\n友達\n'
    assert choose("\ufeff" + clean.replace("\n", "\r\n\r\n")).stdout == choose(clean).stdout


def test_a_bad_line_is_reported_and_the_others_are_answered(choose):
    done = choose('{"text": 5}\n{"id": 1, "text": "' + "雨" * 200_001 + '"}\n友達\n', status=1)
    malformed, long, good = results(done)
    assert "Expected `str`" in malformed["error"]
    assert (long["id"], good["words"][0]["lemma"]) == (1, "友達")
    assert "line 2: the text has 200,001 characters" in done.stderr


def test_another_encoding_is_named_as_the_cause(choose):
    assert "line 1 is not UTF-8" in choose("友達".encode("cp932"), status=1).stderr
    assert choose("友達".encode("cp932"), "--encoding", "cp932").stdout == choose("友達").stdout


def test_text_output_marks_flagged_words_with_their_suggestions(choose, tmp_path):
    (tmp_path / "pairs.tsv").write_text("事由\t理由\n事由\t訳\n", "utf-8")
    done = choose("事由を友達に\x1b[2J話す", "--text", "--synonyms", tmp_path / "pairs.tsv")
    assert done.stdout == "[事由 → 訳、理由]を友達に\ufffd[2J話す\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_coloured_text(tmp_path):
    screen, terminal = os.openpty()
    command = [*WORDTIDE, "choose", "--state", tmp_path]
    subprocess.run(command, input="事由だ".encode(), stdout=terminal, env=environment(), check=True)
    shown = os.read(screen, 1_000).decode()
    os.close(screen)
    os.close(terminal)
    assert shown == "[\x1b[31m\x1b[1m事由\x1b[0m → \x1b[32m理由\x1b[0m]だ\r\n"
