"""A hard-wrapped line is not the end of a sentence. The texts are model-written."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import LexicalChooser, Rewriter
from wordtide.japanese import Edit
from wordtide.japanese._edits import apply
from wordtide.japanese.wrapping import Unwrapped, paragraphs

PARAGRAPH = (
    "市は本日、新しい図書館を建設する計画を発表した。工事は来年の春に開始する予定で、"
    "費用は約1,250百万円になる。市長は「本を購入する。棚も増やす」と述べ、資料を購入した。"
)


def wrapped(text, width, line_end="\n"):
    return line_end.join(text[at : at + width] for at in range(0, len(text), width))


@pytest.mark.parametrize(("line_end", "polite"), [("\n", True), ("\r\n", True), (" \n  ", False)])
def test_wrapped_text_gets_the_same_edits_and_keeps_its_line_ends(line_end, polite):
    rewriter = Rewriter()
    whole = rewriter.rewrite(PARAGRAPH, polite=polite)
    assert len(whole.edits) > 3
    for width in range(8, 42):
        text = wrapped(PARAGRAPH, width, line_end)
        result = rewriter.rewrite(text, polite=polite)
        assert result.text.replace(line_end, "") == whole.text
        assert result.text.count(line_end) == text.count(line_end)
        assert [edit.word for edit in result.edits] == [edit.word for edit in whole.edits]
        assert all(text[edit.start : edit.end] == edit.before for edit in result.edits)


def test_the_chooser_judges_a_word_across_a_line_end():
    words = LexicalChooser().predict_one("新しい資料を購\r\n入した。").words
    assert (words[-1].lemma, words[-1].surface, words[-1].start) == ("購入する", "購\r\n入し", 6)


@pytest.mark.parametrize(
    "text",
    [
        "会議を開始する\n予定だ。",
        "県は来年の春から新しい橋を建設する\n計画をまとめた。",
        "先日お送りした資料について、\n明日までにお返事をいただけますと助かります。",
        "資料を購入\nしました",
        "虫の本を書いたのはアンリ\n・ファーブルという人で、\n今も読まれる。",
        "・申し込みは窓口か電話で受け付\n  けます。",
    ],
)
def test_lines_that_go_on_are_joined(text):
    assert list(paragraphs(text.split("\n"))) == [text.split("\n")]


@pytest.mark.parametrize(
    "text",
    [
        "市が図書館を建設する\n市は来年の春から新しい図書館を建設すると発表した。",
        "新図書館、来春にも着工へ\n工事は2年かかる。",
        "会議を開始する\n資料を購入する\nでも机は売却する",
        "会議は来週の月曜から開始する\n資料は今週のうちに購入する\n以上です。",
        "・会議は来週から開始する\n・資料は今週中に購入する\n以上です。",
        "1. 会議は来週から開始する\n2. 資料は今週中に購入する。",
        "東京\t資料を購入する\n大阪\t工場を売却する。",
        "東京 120人 増加\n大阪 100人 減少\n以上です。",
        "県は来年の春から新しい橋を\n\n建設する。",
        "会議を開始する。\n資料を購入する。",
    ],
)
def test_headlines_lists_tables_and_whole_sentences_end_at_their_line(text):
    assert Unwrapped(text).text == text


def test_a_headline_and_the_next_paragraph_stay_apart_from_a_wrapped_one():
    text = f"図書館を建設\n{wrapped(PARAGRAPH, 25)}\n{wrapped(PARAGRAPH, 25)}\n"
    assert Unwrapped(text).text == f"図書館を建設\n{PARAGRAPH}\n{PARAGRAPH}\n"


def test_a_line_that_ends_a_sentence_is_given_without_reading_on():
    lines = iter(["雨だ。", "雪だ。"])
    assert (next(paragraphs(lines)), list(lines)) == (["雨だ。"], ["雪だ。"])


def test_an_endless_paragraph_is_given_in_parts():
    assert [len(part) for part in paragraphs(["雨が降る。風も強く吹"] * 1200)] == [1000, 200]


@given(st.lists(st.sampled_from([*"\n\r 、。を「", "\r\n", "資料を購入", "した"])), st.data())
def test_any_edit_maps_back_and_loses_no_line_end(pieces, data):
    text = "雨" + "".join(pieces)
    lines = Unwrapped(text)
    start, end = data.draw(st.sampled_from(list(re.finditer(r"\S{1,7}", lines.text)))).span()
    edit = Edit.of(lines.text, start, end, [data.draw(st.text("あ", max_size=9))], "notation")
    result = apply(text, [lines.restore(edit)])
    assert "".join(result.split()) == "".join(apply(lines.text, [edit]).split())
    assert re.findall(r"\s", result) == re.findall(r"\s", text)
