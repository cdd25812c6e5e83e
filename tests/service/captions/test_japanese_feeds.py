"""Japanese captions and editors' decisions, through the commands and a real service."""

import json

import pytest

from harness import Server, eventually, run
from released import unpack
from wordtide_stream.cli import glossary_files
from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.state import read_models
from wordtide_stream.log import records
from wordtide_stream.pages import documents

HEARD = {
    "text": "台風 十 号 は 今夜 上陸 し ます 斉藤 記者 が お 伝え し ます",
    "start": 0,
    "end": 5,
}


def page(text):
    return documents.prepare(json.dumps({"lang": "ja", "text": text}).encode())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("japanese") / "state") as server:
        server.wait_until_ready()
        yield server
        server.stop()


def test_the_command_tells_japanese_and_applies_a_glossary_file(tmp_path):
    state, names = ("--state", tmp_path / "state"), tmp_path / "names.csv"
    names.write_text("spelling,heard_as\n齋藤,斉藤\n", "utf-8")
    run("teach", *state, "--lang", "ja", names)
    assert run("teach", *state, "--lang", "ja", "--list").stdout == "齋藤\n"
    shown = run("caption", *state, "--numbers", stdin=json.dumps(HEARD)).stdout
    assert shown.replace("、", "") == "台風10号は今夜上陸します。齋藤記者がお伝えします。\n"


@pytest.mark.parametrize(
    "text",
    [
        "表記,誤認識\n齋藤,斉藤、斎藤\n",
        "用語集\n＃ 夕方の番組\n誤\t正\t備考\n斉藤；斎藤\t齋藤\t記者\n",
    ],
)
def test_a_glossary_file_may_have_japanese_headings_and_marks(text):
    (entry,) = glossary_files.read(text).entries
    assert (entry.spelling, entry.heard_as) == ("齋藤", ("斉藤", "斎藤"))


def test_a_japanese_list_loses_its_title_and_is_refused_if_it_may_be_a_table():
    assert [each.spelling for each in glossary_files.read("用語集\n齋藤\n").entries] == ["齋藤"]
    with pytest.raises(RejectedError, match="may be a row"):
        glossary_files.read("齋藤，斉藤\n")


def test_a_japanese_comma_divides_masks(tmp_path):
    said = json.dumps({"text": "山田と田中と鈴木です。"})
    shown = run("caption", "--state", tmp_path, "--mask", "山田、鈴木", stdin=said).stdout
    assert shown == "**と田中と**です。\n"


def test_a_feed_has_japanese_tracks_and_refuses_scc(server):
    server.post("feedback", {"lang": "ja", "spelling": "齋藤", "heard_as": "斉藤"})
    eventually(lambda: "齋藤" in server.request("/v1/names?lang=ja")[1])
    _, result = server.post("feeds/news", HEARD | {"close": True})
    assert result["lang"] == "ja"
    assert "\n齋藤記者がお伝えします。\n" in server.request("/v1/feeds/news/captions.srt")[1]
    status, refusal = server.request("/v1/feeds/news/captions.scc")
    assert (status, "SCC has no Japanese" in str(refusal)) == (400, True)


def test_japanese_is_punctuated_but_never_cased(server):
    asked = {"text": "これはnhkのニュースです", "lang": "ja"}
    assert server.post("truecase", asked | {"punctuate": True})[1]["text"] == asked["text"] + "。"
    assert "no capitalizer for 'ja'" in str(server.post("truecase", asked)[1])


def test_a_refusal_stops_an_edit_on_its_topic_until_it_is_removed(server):
    def rewritten(topic):
        return server.post("rewrite", {"text": "土地を売却した。", "topic": topic})[1]

    (edit,) = rewritten("land")["edits"]
    decision = {"word": edit["word"], "wording": edit["wordings"][0], "topic": "Land"}
    server.post("feedback", decision | {"accepted": False})
    eventually(lambda: rewritten("land")["text"] == "土地を売却した。")
    assert rewritten("travel")["text"] == "土地を売った。"
    server.post("feedback", decision | {"remove": True})
    eventually(lambda: rewritten("land")["text"] == "土地を売った。")


@pytest.mark.parametrize("given", [{"wording": "売る"}, {"accepted": True, "say": "売る"}])
def test_half_a_decision_is_refused_with_what_it_needs(server, given):
    status, refusal = server.post("feedback", {"word": "売却する"} | given)
    assert (status, "`wording` and `accepted`" in str(refusal)) == (400, True)


def test_the_log_teaches_marks_to_a_blank_state():
    models = Models()
    for n in range(30):
        models.apply(page(f"{n}番の方です。お待たせしました。よろしいですか？"))
    said = "お待たせしましたよろしいですか"
    assert models.restorer("ja").punctuator.size < 5_000
    assert models.restorer("ja").predict_one(said) == "お待たせしました。よろしいですか？"


def test_a_released_state_gains_a_punctuator_that_its_old_records_do_not_teach(tmp_path):
    unpack("state", tmp_path, release=2)
    models = read_models(next(tmp_path.rglob("log.sqlite")).parent, only=["ja"])
    punctuator, new = models.restorer("ja").punctuator, page("雨が降りました。傘をどうぞ。")
    old = records.Document("ja", 1, analysis=new.analysis)
    assert list(models.apply(old, 3)) == ["chooser"]
    assert list(models.apply(new)) == ["chooser", "punctuator"]
    assert models.of("ja")["punctuator"] is punctuator
