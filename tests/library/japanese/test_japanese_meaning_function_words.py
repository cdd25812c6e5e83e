"""Verbs, adverbs and function words give way only where the wording means the same."""

import pytest

from wordtide import Rewriter

# Each row has a sentence, what is said for it, and a sentence in which the same word must stay.
ROWS = [
    row.split()
    for row in """\
駅及び港を結ぶ。 駅と港を結ぶ。 名簿を整理及び点検する。
米並びに麦を送る。 米と麦を送る。 米を選別並びに出荷する。
電話または手紙で伝える。 電話か手紙で伝える。 第三条の届けは電話または手紙で出す。
安全かつ便利な道だ。 安全で便利な道だ。 帳簿を作り、かつ、店に置く。
海外における販売が伸びた。 海外での販売が伸びた。 中国史における貴族を学ぶ。
防災に関する質問が来た。 防災についての質問が来た。 防災に関する事務の一部だ。
データに基づいて話す。 データをもとに話す。 法律に基づいて罰する。
好みに応じて選ぶ。 好みに合わせて選ぶ。 必要に応じて休む。
これは規則であって、お願いではない。 これは規則で、お願いではない。 熱で動くのであって、光ではない。
町一番の店であった。 町一番の店だった。 火事が駅前であったそうだ。
店は九時に開けております。 店は九時に開けています。 皆さまをお待ちしております。
席は二階でございます。 席は二階です。 お客様の席は二階でございます。
これからも続けてまいります。 これからも続けていきます。 もうすぐ春がやってまいります。
店を畳まざるを得ない。 店を畳むしかない。 無責任だと言わざるを得ない。
歩いて十分程度だ。 歩いて十分ほどだ。 揺れは震度3程度だ。
知らせを受け、直ちに家を出た。 知らせを受け、すぐに家を出た。 直ちに害はないと聞いた。
この鍋は非常に便利だ。 この鍋はとても便利だ。 この坂は非常に危ない。
席は自由とする。 席は自由にする。 遅れた票は無効とする。
極めて珍しい鳥だ。 非常に珍しい鳥だ。 崖は危険性が極めて高い。
目標を定める。 目標を決める。 省令で定める書類を出す。
監督はうれしいと語った。 監督はうれしいと話した。 彼に教育を語る資格はない。
雨は降ったものの、客は来た。 雨は降ったが、客は来た。 雨は降ったものの、客は来ました。
年齢にかかわらず歌える。 年齢に関係なく歌える。 猛練習にかかわらず負けた。
梨や桃といった果物だ。 梨や桃などの果物だ。 やはり力不足といった印象だ。
彼は医者であり、絵も描く。 彼は医者で、絵も描く。 決勝が都内であり、客が集まった。
水が引きつつある。 水が引いてきている。 水が引いてきつつある。
入る際に金を払う。 入るときに金を払う。 前に来た際よりも広い。
現在も空き家だ。 今も空き家だ。 三月末現在も空き家だ。""".splitlines()
]
KEPT = """\
未成年でも成年とみなす。
届けは本人が出すものとする。
橋が落ちるおそれがある。
直ちに車を止める。
遅滞なく届け出る。
この酒は非常に強い。
波はやや高い。
立ち退きは強制的に進んだ。
苦情が相次いだ。
結果は後日知らせる。
ただし、子どもは除く。
会議は正午に始まる。""".splitlines()


@pytest.fixture(scope="module")
def rewriter():
    return Rewriter()


@pytest.mark.parametrize(("text", "said", "kept"), ROWS)
def test_a_word_gives_way_in_one_context_and_stays_in_another(rewriter, text, said, kept):
    assert rewriter.rewrite(text).text == said
    assert rewriter.rewrite(kept).text == kept


@pytest.mark.parametrize("text", KEPT)
def test_words_of_force_degree_and_time_are_not_even_questioned(rewriter, text):
    assert not rewriter.rewrite(text).edits
