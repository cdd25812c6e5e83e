"""A verbal noun is replaced only in a sense that its wording has, and never if it is a term."""

import pytest

from wordtide import Rewriter

# A sentence, what it becomes, and one in which the same word must stay.
SENSES = [
    ("本を三つに分類した。", "本を三つに分けた。", "クジラは哺乳類に分類される。"),
    ("店に客が殺到した。", "店に客が押し寄せた。", "局に苦情が殺到した。"),
    ("空き家と誤認した。", "空き家と思い込んだ。", "信号を誤認した。"),
    ("祖母が死亡した。", "祖母が亡くなった。", "立てこもった犯人が死亡した。"),
    ("免許証を交付した。", "免許証を渡した。", "町に補助金を交付した。"),
    ("感謝状を授与した。", "感謝状を贈った。", "博士の学位を授与した。"),
    ("願書に戸籍を添付した。", "願書に戸籍を添えた。", "メールに地図を添付した。"),
    ("運転免許を取得した。", "運転免許を取った。", "隣の土地を取得した。"),
    ("駅前で火事が発生した。", "駅前で火事が起きた。", "南の海で台風が発生した。"),
    ("申込書を提出した。", "申込書を出した。", "国会に法案を提出した。"),
    ("体重を計測した。", "体重を測った。", "震度5弱を計測した。"),
    ("発売を延期した。", "発売を延ばした。", "発売を無期限に延期した。"),
    ("犯人が逃亡した。", "犯人が逃げた。", "一族は国外へ逃亡した。"),
    ("皿を洗浄した。", "皿を洗った。", "胃を洗浄した。"),
    ("橋から転落した。", "橋から落ちた。", "最下位に転落した。"),
    ("その名は広く認識されている。", "その名は広く知られている。", "カメラが顔を認識した。"),
    ("客は1万人を突破した。", "客は1万人を超えた。", "検問を突破した。"),
    ("会員は駐車場を利用できる。", "会員は駐車場を使える。", "彼は敵に利用された。"),
    ("市長が島を訪問した。", "市長が島を訪れた。", "女王が島を訪問された。"),
    ("帽子を必ず着用する。", "帽子を必ずかぶる。", "帽子を脱ぎ、着用した品を返す。"),
    ("庭でトマトを栽培する。", "庭でトマトを育てる。", "トマトが栽培されている。"),
    ("試合は中止となった。", "試合は中止になった。", "販売の減少となった。"),
    ("彼は医師となった。", "彼は医師になった。", "三作目となる映画だ。"),
    ("住宅が焼失した。", "住宅が焼けた。", "本堂は兵火で焼失した。"),
    ("住民は影響を懸念した。", "住民は影響を心配した。", "団体は条文を懸念した。"),
    ("必ず来ると述べた。", "必ず来ると話した。", "著書で、必ず来ると述べた。"),
    ("雇用を創出する。", "雇用を生み出す。", "制度を創出する。"),
    ("当科で検査を施行した。", "当科で検査を行った。", "当科を受診した。"),
]
TERMS = [
    "高波に警戒する。",
    "住民が避難した。",
    "物置が全焼した。",
    "野菜が高騰している。",
    "震源は浅いと推定される。",
    "来月から施行される。",
    "訴えは棄却された。",
    "男を逮捕した。",
    "値上げが認可された。",
    "条例を改正する。",
    "策が功を奏した。",
]


@pytest.mark.parametrize(("text", "spoken", "kept"), SENSES)
def test_a_word_is_replaced_in_one_sense_and_kept_in_another(text, spoken, kept):
    rewriter = Rewriter()
    assert rewriter.rewrite(text).text == spoken
    assert rewriter.rewrite(kept).text == kept


@pytest.mark.parametrize("text", TERMS)
def test_a_term_of_warning_degree_or_law_gets_not_even_a_suggestion(text):
    assert not Rewriter().rewrite(text).edits


def test_a_wording_that_may_lose_something_is_only_suggested():
    result = Rewriter().rewrite("値上げを検討する。")
    assert [(edit.after, edit.applied) for edit in result.edits] == [("考える", False)]
