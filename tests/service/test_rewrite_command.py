import json

import click
import pytest
from click.testing import CliRunner

from wordtide.japanese import _labels
from wordtide.japanese._paraphrase import pairs
from wordtide_stream.cli import main
from wordtide_stream.cli.rewrite import _marked
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.learning.models import Models
from wordtide_stream.pages import feedback


@pytest.fixture
def rewrite(tmp_path):
    def invoke(stdin, *arguments, status=0):
        command = map(str, ["rewrite", "--state", tmp_path, *arguments])
        done = CliRunner().invoke(main, list(command), stdin, catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return done

    return invoke


def test_text_gives_a_line_for_each_line_and_changes_nothing_else(rewrite):
    lines = '\ufeff本を購入した。\r\n\r\n ｶﾞｽ\t\x1b[1m \n{"text": "本日\\n開始する"}'
    done = rewrite(lines, "--text", "--polite")
    assert done.stdout.split("\n") == [
        "本を買いました。",
        "",
        " ｶﾞｽ\t\x1b[1m ",
        "今日 開始します",
        "",
    ]


def test_json_gives_each_edit_and_a_refused_line_keeps_its_text(rewrite):
    long = "雨" * 200_001
    lines = f'{{"id": 7, "text": "本を購入する", "polite": true}}\n\n{{"text": 5}}\n{long}\n'
    done = rewrite(lines, "--topic", "News", status=1)
    good, malformed, refused = map(json.loads, done.stdout.splitlines())
    assert (good["id"], good["topic"], good["text"]) == (7, "news", "本を買います")
    (edit,) = good["edits"]
    assert (edit["start"], edit["end"], edit["evidence"]["wording"]) == (2, 6, "買う")
    assert "Expected `str`" in malformed["error"]
    assert refused["text"] == long
    assert "line 4: the text has 200,001 characters" in done.stderr


def test_a_two_column_file_overrides_and_protects(rewrite, tmp_path):
    (tmp_path / "pairs.csv").write_text("購入する,求める\r\n\r\n本日,本日\r\n", "utf-8-sig")
    done = rewrite("本日、本を購入した", "--text", "--synonyms", tmp_path / "pairs.csv")
    assert done.stdout == "本日、本を求めた\n"


def test_a_terminal_sees_edits_and_suggestions_marked():
    edits = [
        {"start": 0, "end": 2, "after": "今日", "applied": True},
        {"start": 3, "end": 5, "after": "会社\x1b", "applied": False},
    ]
    assert click.unstyle(_marked("本日、企業へ", edits)) == "[本日 → 今日]、(企業 → 会社\ufffd?)へ"


@pytest.mark.parametrize("given", [{"say": "てんき"}, {"appropriate": False}])
def test_feedback_past_the_limit_is_refused_as_over_limit(monkeypatch, given):
    monkeypatch.setattr(_labels, "MAX_LABELS", 1)
    monkeypatch.setattr(pairs, "MAX_PAIRS", 1)
    models = Models()
    rain, snow = (feedback.prepare(json.dumps({"word": word} | given).encode()) for word in "雨雪")
    models.apply(rain)
    with pytest.raises(RejectedError, match="limit of 1: remove") as caught:
        models.apply(snow)
    assert caught.value.reason == Reason.OVER_LIMIT
    models.apply(rain)


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_a_script_and_its_pairs_may_be_in_another_encoding(rewrite, tmp_path, encoding):
    script, wanted = "①本を購入した。\r\n髙い。\r\n", "①本を求めた。\n髙い。\n"
    (tmp_path / "pairs.csv").write_bytes("単語,言い換え\r\n購入する,求める\r\n".encode(encoding))
    flags = ["--text", "--synonyms", tmp_path / "pairs.csv"]
    assert rewrite(script.encode(encoding), *flags, "--encoding", encoding).stdout == wanted
    assert rewrite(script, *flags, "--synonyms-encoding", encoding).stdout == wanted
    assert "with --synonyms-encoding" in rewrite(script, *flags, status=1).stderr
    assert "with --encoding" in rewrite(script.encode(encoding), status=1).stderr


def test_lines_before_one_that_does_not_decode_are_answered(rewrite):
    done = rewrite("本日\n".encode() + "本日\n".encode("cp932"), "--text", status=1)
    assert (done.stdout, "line 2 is not UTF-8" in done.stderr) == ("今日\n", True)


def test_a_word_document_is_refused_by_name(rewrite):
    assert "an Office document" in rewrite(b"PK\x03\x04\x14\0\xb7\xff", status=1).stderr
