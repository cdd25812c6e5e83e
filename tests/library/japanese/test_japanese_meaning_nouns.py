"""A noun or an adjective gives way only to a wording with the same meaning and register."""

import pytest

from wordtide import Rewriter


@pytest.fixture(scope="module")
def rewriter():
    return Rewriter()


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("野菜の価格が変わる。", "野菜の値段が変わる。"),
        ("パンの価格の上昇に驚く。", "パンの値上がりに驚く。"),
        ("同署は男を捜している。", "警察は男を捜している。"),
        ("同大会は秋に開かれる。", "この大会は秋に開かれる。"),
        ("前年同期を上回った。", "前の年の同じ時期を上回った。"),
        ("店の付近で待つ。", "店の近くで待つ。"),
        ("この付近で待つ。", "このあたりで待つ。"),
        ("事故の要因を探る。", "事故の原因を探る。"),
        ("計画の詳細を聞いた。", "計画の詳しい内容を聞いた。"),
        ("客は減少傾向にある。", "客は減る傾向にある。"),
        ("説明が不十分だった。", "説明が十分ではなかった。"),
        ("続けることが重要だ。", "続けることが大切だ。"),
        ("顕著な差が出た。", "目立った差が出た。"),
        ("迅速な返事だ。", "すばやい返事だ。"),
        ("案の相違点を探す。", "案の違いを探す。"),
        ("顧客から手紙が来た。", "お客さんから手紙が来た。"),
        ("損害は甚大だ。", "損害は非常に大きい。"),
    ],
)
def test_a_safe_wording_is_applied(rewriter, text, spoken):
    assert rewriter.rewrite(text).text == spoken


@pytest.mark.parametrize(
    "text",
    [
        *("株の価格が動く。", "消防隊が着いたと同署は話す。", "同大学教授が話した。"),
        *("勝利の要因を探る。", "客の減少傾向が止まる。", "彼は重要な地位にある。"),
        *("当該他の会社に送る。", "開店した当初は赤字だった。", "困難な生活が続く。"),
        *("複数の窓が割れた。", "広範囲で霧が出た。", "家の廃棄物を集める。"),
        *("同署によると、火はすぐ消えた。", "同署は脱税の容疑で調べる。"),
        *("同署は容疑を固めて社長を送検した。", "同署は原因を探っている。"),
        *("迅速で柔軟な返事だ。", "多様で豊かな森だ。", "断層のすべりが顕著です。"),
        *("顧客が増え、業績が伸びた。", "景気の減速で業績に懸念がある。"),
    ],
)
def test_a_wording_that_would_change_the_sense_is_not_applied(rewriter, text):
    assert rewriter.rewrite(text).text == text


@pytest.mark.parametrize(
    "text",
    [
        *("暴風と豪雨の被害だ。", "厳重な守りだ。", "運転手は重傷を負った。"),
        *("窃盗の容疑がある。", "会社の債務が重い。", "医師が医療機関に着く。"),
        *("小麦の高騰が響く。", "不要不急の旅は控える。", "遺憾だ。", "顕著な大雨の情報だ。"),
    ],
)
def test_a_warning_a_grade_or_a_term_of_art_is_not_even_questioned(rewriter, text):
    assert rewriter.rewrite(text).edits == []


@pytest.mark.parametrize(
    "text", ["富裕層に売る。", "不用品を集める。", "島の動植物を守る。", "巨大な市場がある。"]
)
def test_a_childish_wording_is_not_offered(rewriter, text):
    assert not any(edit.alternatives for edit in rewriter.rewrite(text).edits)
