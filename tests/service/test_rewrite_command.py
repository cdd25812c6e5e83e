import json
import os

import click
import pytest
from click.testing import CliRunner

from wordtide.japanese import _labels
from wordtide.japanese._paraphrase import pairs
from wordtide_stream.cli import main
from wordtide_stream.cli.lines import read_paragraphs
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
        "今日 始めます",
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


def test_a_terminal_sees_a_word_with_no_alternatives_and_an_edit_across_a_line_end():
    edits = [
        {"start": 0, "end": 2, "after": "腫瘤", "applied": False},
        {"start": 3, "end": 6, "after": "今\n日", "applied": True},
    ]
    assert click.unstyle(_marked("腫瘤は本\n日", edits)) == "(腫瘤?)は[本\n日 → 今日]"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_lines_are_read_as_one_text_and_answered_one_by_one(rewrite, line_end):
    lines = ["お知らせ", "町は新しい本を購", "入した。本を読む", "人が多い。"]
    wanted = ["お知らせ", "町は新しい本を買", "いました。本を読む", "人が多いです。"]
    assert rewrite(line_end.join(lines), "--text", "--polite").stdout.splitlines() == wanted
    results = list(map(json.loads, rewrite(line_end.join(lines), "--polite").stdout.splitlines()))
    assert [result["text"] for result in results] == wanted
    for line, result in zip(lines[1:], results[1:], strict=True):
        (edit,) = result["edits"]
        assert line[edit["start"] : edit["end"]] == edit["before"]
        assert line[: edit["start"]] + edit["after"] + line[edit["end"] :] == result["text"]


def test_choose_gives_each_line_its_part_of_a_wrapped_word(tmp_path):
    done = CliRunner().invoke(main, ["choose", "--state", str(tmp_path)], "本を購\n入した。")
    first, second = (json.loads(line)["words"][-1] for line in done.stdout.splitlines())
    assert (first["lemma"], first["surface"], first["start"]) == ("購入する", "購", 2)
    assert (second["lemma"], second["surface"], second["start"]) == ("購入する", "入し", 0)


def test_a_json_request_is_never_joined_to_a_line(rewrite):
    lines = '雨の日に本を、\n{"text": "雪の日に本を、"}\nを読む。'
    assert rewrite(lines, "--text").stdout == "雨の日に本を、\n雪の日に本を、\nを読む。\n"


def test_an_unfinished_line_does_not_wait_for_one_that_is_slow_to_come():
    ends = os.pipe()
    with os.fdopen(ends[0], "rb") as file, os.fdopen(ends[1], "wb", buffering=0) as pipe:
        texts = read_paragraphs(file, "utf-8")
        pipe.write("本を購\n入して、\n雨".encode()[:-1])
        assert next(texts) == (1, "本を購\n入して、")
        pipe.write("雨だ。\n".encode()[2:])
        assert next(texts) == (3, "雨だ。")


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
