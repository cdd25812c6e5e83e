"""An everyday wording gives way where it would blur a term, or be heard as something else."""

import pytest

from wordtide import Rewriter

# An everyday sentence, what it becomes, and one in which the same word must stay.
PAIRS = [
    ("東京及び大阪で開く。", "東京と大阪で開く。", "前項の土地及び建物に課税する。"),
    ("会議において決めた。", "会議で決めた。", "市長において決める。"),
    ("学校における指導だ。", "学校での指導だ。", "前項の場合における届出とする。"),
    ("若者に限らず人気だ。", "若者だけでなく人気だ。", "平日、休日に限らず混む。"),
    ("同様の声がある。", "同じような声がある。", "前回同様の作戦でいく。"),
    ("条件に合致する。", "条件に合う。", "条件に合致して初めて動く。"),
    ("名前が記載されている。", "名前が書かれている。", "登記簿に記載されている。"),
    ("気温が低下した。", "気温が下がった。", "制度の意義が低下した。"),
    ("壁を補修した。", "壁を直した。", "傷んだ髪を補修する。"),
    ("白鳥が飛来した。", "白鳥が飛んできた。", "ミサイルが飛来した。"),
    ("崖から転落した。", "崖から落ちた。", "与党は第三党に転落した。"),
    ("食器を取り扱う。", "食器を扱う。", "食器の取り扱い、お任せを。"),
]
WITHOUT_A_PLAINER_WORD = [
    "湖の周りに集落が点在する。",
    "井戸からヒ素を検出した。",
    "判決が確定して市長は失職した。",
    "多少の誤差を許容する。",
    "人の流れを可視化する。",
    "住民が警察に通報した。",
]


@pytest.mark.parametrize(("text", "spoken", "kept"), PAIRS)
def test_a_word_is_replaced_in_everyday_text_and_kept_in_formal_text(text, spoken, kept):
    rewriter = Rewriter()
    assert rewriter.rewrite(text).text == spoken
    assert rewriter.rewrite(kept).text == kept


@pytest.mark.parametrize("text", WITHOUT_A_PLAINER_WORD)
def test_a_word_that_loses_by_any_plainer_one_is_offered_none(text):
    assert all(edit.after == edit.before for edit in Rewriter().rewrite(text).edits)


def test_a_literary_phrase_is_not_made_half_plain():
    assert Rewriter().rewrite("彼は町長となった。").text == "彼は町長になった。"
    assert "になるべく" not in Rewriter().rewrite("町長となるべく、学んだ。").text
