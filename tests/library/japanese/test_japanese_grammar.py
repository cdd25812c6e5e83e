"""A wording takes the form of what it replaces."""

from operator import itemgetter

import pytest

from wordtide import Rewriter

# Negative, classical negative, passive, causative, polite, desire, past, て, plain, conditional,
# imperative and volitional. Then the potential, which some verbs lack or share with the passive.
VERBS = [
    row.split()
    for row in """\
書かない 書かず 書かれた 書かせた 書きます 書きたい 書いた 書いて 書く 書けば 書け 書こう 書ける
泳がない 泳がず 泳がれた 泳がせた 泳ぎます 泳ぎたい 泳いだ 泳いで 泳ぐ 泳げば 泳げ 泳ごう 泳げる
話さない 話さず 話された 話させた 話します 話したい 話した 話して 話す 話せば 話せ 話そう 話せる
待たない 待たず 待たれた 待たせた 待ちます 待ちたい 待った 待って 待つ 待てば 待て 待とう 待てる
死なない 死なず 死なれた 死なせた 死にます 死にたい 死んだ 死んで 死ぬ 死ねば 死ね 死のう 死ねる
運ばない 運ばず 運ばれた 運ばせた 運びます 運びたい 運んだ 運んで 運ぶ 運べば 運べ 運ぼう 運べる
読まない 読まず 読まれた 読ませた 読みます 読みたい 読んだ 読んで 読む 読めば 読め 読もう 読める
作らない 作らず 作られた 作らせた 作ります 作りたい 作った 作って 作る 作れば 作れ 作ろう 作れる
買わない 買わず 買われた 買わせた 買います 買いたい 買った 買って 買う 買えば 買え 買おう 買える
行かない 行かず 行かれた 行かせた 行きます 行きたい 行った 行って 行く 行けば 行け 行こう 行ける
問わない 問わず 問われた 問わせた 問います 問いたい 問うた 問うて 問う 問えば 問え 問おう 問える
見ない 見ず 見られた 見させた 見ます 見たい 見た 見て 見る 見れば 見ろ 見よう 見られる
得ない 得ず 得られた 得させた 得ます 得たい 得た 得て 得る 得れば 得ろ 得よう 得られる
来ない 来ず 来られた 来させた 来ます 来たい 来た 来て 来る 来れば 来い 来よう 来られる
しない せず された させた します したい した して する すれば しろ しよう できる
信じない 信ぜず 信じられた 信じさせた 信じます 信じたい 信じた 信じて 信ずる 信ずれば 信じろ \
信じよう 信じられる
なさらない なさらず なさられた なさらせた なさいます なさりたい なさった なさって なさる \
なされば なさい なさろう なされる
くれない くれず くれられた くれさせた くれます くれたい くれた くれて くれる くれれば くれ \
くれよう くれられる
持ってこない 持ってこず 持ってこられた 持ってこさせた 持ってきます 持ってきたい 持ってきた \
持ってきて 持ってくる 持ってくれば 持ってこい 持ってこよう 持ってこられる""".splitlines()
]
PLAIN = 8
SURU = ["購入" + form for form in VERBS[14]]

ADJECTIVES = [
    row.split()
    for row in """\
容易だ 容易だった 容易ではない 容易です 容易でした 容易ではありません 容易だろう 容易でしょう \
容易なら 容易であっても 容易になる 容易で、 容易な本 容易に行う 容易かもしれない
簡単だ 簡単だった 簡単ではない 簡単です 簡単でした 簡単ではありません 簡単だろう 簡単でしょう \
簡単なら 簡単でも 簡単になる 簡単で、 簡単な本 簡単に行う 簡単かもしれない
早い 早かった 早くない 早いです 早かったです 早くありません 早いだろう 早いでしょう \
早ければ 早くても 早くなる 早くて、 早い本 早く行う 早いかもしれない
いい よかった よくない いいです よかったです よくありません いいだろう いいでしょう \
よければ よくても よくなる よくて、 いい本 よく行う いいかもしれない""".splitlines()
]


def taught(word, say, texts):
    rewriter = Rewriter()
    rewriter.chooser.teach(word, say)
    return [rewriter.rewrite(f"それも{text}。").text[3:-1] for text in texts]


@pytest.mark.parametrize("forms", VERBS, ids=lambda forms: forms[PLAIN])
def test_every_class_of_verb_takes_every_form(forms):
    assert taught("購入する", forms[PLAIN], SURU) == forms


@pytest.mark.parametrize("forms", VERBS[:9] + VERBS[10:12], ids=lambda forms: forms[PLAIN])
def test_each_class_is_read_and_put_into_every_other(forms):
    """The analyser takes 行った for 行う, and an order such as 泳げ for the potential 泳げる."""
    read = itemgetter(*range(10), 11)
    for other in VERBS:
        assert taught(forms[PLAIN], other[PLAIN], read(forms)) == list(read(other))


@pytest.mark.parametrize("forms", ADJECTIVES[2:], ids=lambda forms: forms[0])
def test_every_class_of_adjective_takes_every_form(forms):
    assert taught("容易だ", forms[0], ADJECTIVES[0]) == forms


def test_every_form_of_an_adjective_in_i_is_read():
    assert taught("早い", "簡単だ", ADJECTIVES[2]) == ADJECTIVES[1]


@pytest.fixture(scope="module")
def rewriter():
    return Rewriter()


def pairs(table):
    return [tuple(row.split()) for row in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "spoken"),
    pairs("""
    購入されなかった 買われなかった
    開始します 始めます
    容易だ 簡単だ
    迅速な対応 すばやい対応
    会議が開始した。 会議が始まった。
    会議を開始した。 会議を始めた。
    会議が開始された。 会議が始まった。
    式は市長によって開始された。 式は市長によって始められた。
    すぐ開始してください。 すぐ始めてください。
    客を増加させる。 客を増やす。
    絵が発見された。 絵が見つかった。
    これを使用したまえ。 これを使いたまえ。
    問題が存在している。 問題がある。
    問題が存在しない。 問題がない。
    修理には三日を要する。 修理には三日かかる。
    修理に時間を要した。 修理に時間がかかった。
    予約は不要でした。 予約はいりませんでした。
    彼は交渉に長けています。 彼は交渉が得意です。
    行かざるを得ない。 行くしかない。
    購入せざるを得ない。 買うしかない。
    客が減少しつつある。 客が減ってきている。
    したがって、行く。 そのため、行く。
    したがって、行きます。 ですから、行きます。
    マスクを着用する。 マスクを着ける。
    帽子を着用する。 帽子をかぶる。
    多忙につき休む。 多忙のため休む。
    三人が負傷した。 三人がけがをした。
    広大な土地だ。 とても広い土地だ。
    非常に広大な土地だ。 非常に広い土地だ。
    最も広大な公園だ。 一番広い公園だ。
    被害は甚大ではなかった。 被害は大きくなかった。
    http://example.com/を使用した。 http://example.com/を使った。
    """),
)
def test_shipped_wordings_keep_the_grammar_and_follow_the_sense(rewriter, text, spoken):
    assert rewriter.rewrite(text).text == spoken


@pytest.mark.parametrize(
    "text",
    [
        *("購入価格を見る。", "共同購入する。", "立ち入り禁止です。", "関連付ける。"),
        *("日本購入協会の人。", "国立国会図書館へ行く。", "役に立つとは言えません。"),
        *("棚において帰った。", "晴天の霹靂だ。", "この際だから言う。", "容易ならざる事態だ。"),
        *("http://example.com/購入する", "現地に赴く(おもむく)。", "歌手(民謡を歌唱)が来た。"),
        *("厳しい猛暑が続く。", "強い強風が吹く。", "十分に満喫した。"),
        *("「本日購入した」と言った。", "『購入する人』を読む。", "「本日は購入した"),
    ],
)
def test_compounds_names_and_quotations_are_left_alone(rewriter, text):
    assert rewriter.rewrite(text).text == text


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [("政府が開始した事業", "始めた"), ("大雨警報の中で本を購入した。", "買った")],
)
def test_a_doubtful_edit_is_only_suggested(rewriter, text, suggestion):
    result = rewriter.rewrite(text)
    assert result.text == text
    assert [(e.after, e.applied, e.reason) for e in result.edits] == [(suggestion, False, "unsure")]


def test_a_sure_ending_wins_over_a_doubtful_verb(rewriter):
    assert rewriter.rewrite("それは回復しつつある。").text == "それは回復してきている。"


@pytest.mark.parametrize(
    ("text", "polite"),
    pairs("""
    雨が降る。風も吹いた。 雨が降ります。風も吹きました。
    雨は降らなかった。 雨は降りませんでした。
    雨だが、行こう。 雨ですが、行きましょう。
    高かった。 高かったです。
    高くない。 高くありません。
    静かではない。 静かではありません。
    本がなかった。 本がありませんでした。
    もったいない。 もったいないです。
    行くだろう。 行くでしょう。
    行くのか。 行くのでしょうか。
    寒いね！ 寒いですね！
    学生である。 学生です。
    購入しなかった。 買いませんでした。
    困難であった。 難しかったです。
    話がつまらない。 話がつまらないです。
    管が詰まらない。 管が詰まりません。
    入ってはならない。 入ってはなりません。
    駅まで行ける。 駅まで行けます。
    柱と位置づける。 柱と位置づけます。
    原因は不明。 原因は分かりません。
    会は終わった（本日の写真）。 会は終わりました（今日の写真）。
    川を遡る（さかのぼる）。 川を遡る（さかのぼる）。
    雨が降った．水は１．５倍だ． 雨が降りました．水は１．５倍です．
    行きます。 行きます。
    行け。 行け。
    彼は学生。 彼は学生です。
    「行く。」と言った。 「行く。」と言いました。
    """),
)
def test_polite_sentences_end_in_desu_or_masu(rewriter, text, polite):
    assert rewriter.rewrite(text, polite=True).text == polite
