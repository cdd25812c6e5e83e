"""Notation is written as it is said, and no value changes. The sentences are model-written."""

import re
import unicodedata
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Rewriter
from wordtide.japanese import locate
from wordtide.japanese._edits import apply
from wordtide.japanese._paraphrase.notation import notation_edits

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
SCALES = {"兆": 10**12, "億": 10**8, "万": 10**4, "": 1}


def said(text):
    return unicodedata.normalize("NFKC", apply(text, notation_edits(text, locate(text))))


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("2月3日(火)9:00~11:30です。", "2月3日火曜日の9時から11時30分までです。"),
        ("13:00〜15:00の予定", "13時から15時までの予定"),
        ("13:00-15:00に開く", "13時から15時まで開く"),
        ("13:00~15:00に届く", "13時から15時に届く"),
        ("午前9時~正午は休む", "午前9時から正午までは休む"),
        ("13:00~15:00まで", "13時から15時まで"),
        ("13:00~15:00の間", "13時から15時の間"),
        ("22:00~翌5:00は閉める", "22時から翌5時までは閉める"),
        ("開演は18:45~。", "開演は18時45分から。"),
        ("午後3:07ごろ", "午後3時7分ごろ"),
        ("会議は10:00に始まる", "会議は10時に始まる"),
        ("7月20日(月・祝)に", "7月20日月曜日・祝日に"),
        ("6/1(土)~6/9(日)、開く", "6月1日土曜日から6月9日日曜日まで、開く"),
        ("令和5年4月1日~令和6年3月31日とする", "令和5年4月1日から令和6年3月31日までとする"),
        ("2024/4/1と2023-09-05と2022.1.8に", "2024年4月1日と2023年9月5日と2022年1月8日に"),
        ("R5.10.2と平成30.4.1に", "令和5年10月2日と平成30年4月1日に"),
        ("H28年度とR1年とS55年", "平成28年度と令和元年と昭和55年"),
        ("6月1日~6月3日 9:00−17:00", "6月1日から6月3日まで 9時から17時まで"),
        ("3日~5日で届く", "3日から5日で届く"),
        ("週2~3回", "週2回から3回"),
        ("4〜6万円", "4万円から6万円"),
        ("8000円~1万円", "8000円から1万円"),
        ("1泊9,800円~。", "1泊9,800円から。"),
        ("震度3~4の揺れ", "震度3から4の揺れ"),
        ("平日(月~金)", "平日(月曜日から金曜日)"),
        ("高崎~軽井沢間で", "高崎から軽井沢の間で"),
        ("利益は5,678百万円", "利益は56億7800万円"),
        ("利益は3億5百万円", "利益は3億500万円"),
        ("1兆20億45百万円", "1兆20億4500万円"),
        ("2.5百万ドルと12,345千株", "250万ドルと1234万5000株"),
        ("前月比▲0.8%", "前月比マイナス0.8%"),
        ("▲2.4%となる", "マイナス2.4%となる"),
        ("損益は△120百万円", "損益はマイナス1億2000万円"),
        ("円は△2円、株は▲30円", "円は△2円、株はマイナス30円"),
        ("店主の佐藤花子さん(62)は", "店主の佐藤花子さん、62歳は"),
        ("俳優の鈴木一郎(38)が", "俳優の鈴木一郎、38歳が"),
        ("長女(4)と", "長女、4歳と"),
        ("家賃約8万円で、約半数が", "家賃およそ8万円で、およそ半数が"),
        ("(株)青空と緑川製菓㈱の", "株式会社青空と緑川製菓株式会社の"),
        ("市立中学と私立中学", "いちりつ中学とわたくしりつ中学"),
        ("科学と化学は違う", "科学とばけがくは違う"),
        ("科料ではなく過料だ", "とがりょうではなくあやまちりょうだ"),
    ],
)
def test_notation_is_written_as_it_is_said_in_either_width(written, spoken):
    assert said(written) == said(written.translate(FULL_WIDTH)) == spoken


@pytest.mark.parametrize(
    "text",
    [
        "1月5日の10時に、8千円と2億4千7百万円と15%",  # read at sight
        "3:2で勝ち、第2セットは25:20、次は15:30で落とした",
        "画面の比率は16:10、希釈は1:20~1:30",
        "記録は2:05:30、再生時間は12:00、10キロを28:30で走った",
        "時差はUTC+9:00",
        "バージョン2024.1.2とEditor 2023.3.1とv1.2.3",
        "H9.5×W34の箱とR32型とS1/2とXH30年",
        "本町1-2-3、電話03-1234-5678、03~1234~5678",
        "1/2と2024/13/1と192.168.1.1",
        "2~3000円と3~2の勝ちと1~2で敗れた",
        "100~200百万円と100から200百万円と0百万円と1億234百万円",
        "ありがと~。~春の旅~ A1~A5",
        "▲100円の券を配る",
        "内容は、▲募金▲500円の券",
        "先手は▲7六歩",
        "(1)田中さん(2)鈴木さん(3)の順で、山田氏(4)は別表(12)による",
        "契約3件と約款と予約2名と12の約数",
        "株数(株)と駐車場(有)",
        "横浜市立大学で化学反応を科学する",
    ],
)
def test_what_has_no_one_sure_reading_is_left(text):
    assert notation_edits(text, locate(text)) == []


@given(
    st.integers(10, 10**12), st.sampled_from([("百万", 10**6), ("千", 1000)]), st.sampled_from(",d")
)
def test_an_amount_keeps_its_value(count, scale, grouping):
    spoken = said(f"売上は{count:{grouping}}{scale[0]}円")
    assert re.fullmatch(r"売上は(\d+兆)?(\d{1,4}億)?(\d{1,4}万)?\d{0,4}円", spoken)
    parts = re.findall(r"(\d+)([兆億万]?)", spoken)
    assert sum(int(figure) * SCALES[unit] for figure, unit in parts) == count * scale[1]


@given(st.dates(date(1990, 1, 1), date(2018, 12, 31)), st.times(), st.times(), st.booleans())
def test_a_period_keeps_its_values(day, start, end, by_era):
    written = f"H{day.year - 1988}.{day.month}.{day.day}" if by_era else f"{day:%Y/%m/%d}"
    spoken = said(f"{written}(水){start:%H:%M}~{end:%H:%M}。")
    clock = r"(\d+)時(?:(\d+)分)?"
    found = re.fullmatch(rf"\D*(\d+)年(\d+)月(\d+)日水曜日の{clock}から{clock}まで。", spoken)
    values = [day.year - 1988 * by_era, day.month, day.day]
    values += [start.hour, start.minute, end.hour, end.minute]
    assert [int(figure or 0) for figure in found.groups()] == values


def test_a_reading_with_no_rival_near_is_only_suggested():
    text = "化学を学ぶ。" + "雨が降る。" * 20 + "科学が好きだ。"
    (edit,) = notation_edits(text, locate(text))
    assert (edit.after, edit.reason, edit.applied) == ("ばけがく", "reading", False)


@pytest.mark.parametrize("polite", [False, True])
def test_the_rewriter_leaves_the_notation_of_titles_and_addresses(polite):
    text = "「約3年」は https://example.com/?d=2024/4/1&t=(株)x に約3年あります。"
    (edit,) = Rewriter().rewrite(text, polite=polite).edits
    assert (edit.start, edit.after, edit.reason) == (text.rindex("約"), "およそ", "notation")


def test_edits_that_differ_only_in_their_figures_have_one_name():
    text = "男性(45)と女性（３８）が"
    names = {(edit.word, *edit.wordings) for edit in notation_edits(text, locate(text))}
    assert names == {("(N)", "、N歳")}
