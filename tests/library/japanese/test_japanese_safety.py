"""What the rewriter must never do, whichever rows the dictionary has."""

import unicodedata
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Rewriter
from wordtide.japanese import Synonyms
from wordtide.japanese._paraphrase import dictionary
from wordtide.japanese._paraphrase.dictionary import VERBS, shipped
from wordtide.japanese._paraphrase.inflection import Form, predicate

# Rows that would do harm but for the rules under test. Each is an expression, its wordings and
# any conditions.
ROWS = {
    "verbal noun": """購入する:買う 開始する:始まる/始める:subject 変更する:変わる/変える
        実施する:行う 実行する:行う 削除する:消す 認識する:分かっている 保管する:しまっておく
        警戒する:気をつける 発生する:起きる 助力する:力を貸す 接岸する:岸に着く
        保存する:残す:near:遺跡 所有する:持つ:!legal 存在する:ある
        施行する:行う:clinical""",
    "verb": "用いる:使う 除する:割る",
    "adjective": """迅速だ:すばやい 広範囲だ:広い 明確だ:はっきりしている 困難だ:難しい
        不明だ:分からない 有用だ:役に立つ 広大だ:とても広い 未定だ:決まっていない
        良好だ:よい""",
    "noun": """氏名:名前 名称:名前 価格:値段 上昇:値上がり 真偽:本当かどうか 書籍:本 本日:今日
        購入:買い物 猛暑:厳しい暑さ 前々日:その2日前 関連:関係 書籍::near:禁書
        図案:絵?""",
    "adverb": "継続的に:続けて",
    "conjunction": "及び:と:!sentence:並びに 又は:か 若しくは:か",
    "functional": "において:で",
    "ending": "つつある:〜てきている",
}


@pytest.fixture(scope="module")
def small_dictionary():
    def rows(category):
        for row in reversed(ROWS.get(category, "").split()):
            expression, say, *conditions = row.split(":", 2)
            yield "\t".join([expression, say, "".join(conditions), "model"])

    with patch.object(dictionary, "_rows", rows):
        return shipped.__wrapped__()


@pytest.fixture
def rewriter(small_dictionary, monkeypatch):
    monkeypatch.setattr(shipped(), "__dict__", vars(small_dictionary))
    return Rewriter()


def accepted(rewriter, text):
    """Return the text with every edit and every suggestion taken."""
    for edit in reversed(rewriter.rewrite(text).edits):
        text = text[: edit.start] + edit.after + text[edit.end :]
    return text


def table(rows):
    """A row with one sentence expects it unchanged."""
    return [(row.split()[0], row.split()[-1]) for row in rows.strip().splitlines()]


@pytest.mark.parametrize(
    ("text", "spoken"),
    table("""
    高潮に警戒してください。
    本日は雪崩が発生するおそれがあります。
    本日は波が高いでしょう。
    噴火警報が出たため、規制を開始した。
    発火の可能性があるので、本日から用いないでください。
    海岸及び河口では津波が発生するでしょう。 海岸と河口では津波が発生するでしょう。
    本日、地震が発生した。 今日、地震が起きた。
    本日は晴れるでしょう。 今日は晴れるでしょう。
    避難訓練を実施した。 避難訓練を行った。
    """),
)
def test_a_warning_keeps_its_content_words(rewriter, text, spoken):
    assert rewriter.rewrite(text).text == spoken


def test_the_words_of_a_warning_are_still_suggested(rewriter):
    assert accepted(rewriter, "本日、波浪警報が出た。") == "今日、波浪警報が出た。"


@pytest.mark.parametrize("cue", ["前条の", "所掌の", "主訴の", "術後3日の"])
def test_a_statute_or_a_case_report_keeps_its_content_words(rewriter, cue):
    text = f"{cue}書籍及び器具を用いる。"
    assert rewriter.rewrite(text).text == f"{cue}書籍と器具を用いる。"
    assert accepted(rewriter, text) == f"{cue}本と器具を使う。"
    assert rewriter.rewrite("棚の書籍及び器具を用いる。").text == "棚の本と器具を使う。"


@pytest.mark.parametrize("cued", ["前項の例による。", "胸水を認めた。"])
@pytest.mark.parametrize(
    ("cues", "others", "spoken"),
    [(2, 5, "火を用いる。"), (2, 6, "火を使う。"), (1, 0, "火を使う。")],
)
def test_enough_cues_tell_the_genre_of_a_whole_text(rewriter, cued, cues, others, spoken):
    start = cued * cues + "雲が出た。" * others
    assert rewriter.rewrite(start + "火を用いる。").text == start + spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    table("""
    病院で検査を実施する。 病院で検査を行う。
    腫瘍の症例は多く、手術を実施する。 腫瘍の症例は多く、手術を行う。
    政令市で調査を実施する。 政令市で調査を行う。
    当科で検査を実施する。
    当科で検査を施行する。 当科で検査を行う。
    来月から施行する。
    """),
)
def test_only_a_row_that_names_a_genre_applies_in_it(rewriter, text, spoken):
    assert rewriter.rewrite(text).text == spoken


def test_a_doubtful_wording_is_not_offered_for_a_term(rewriter):
    assert accepted(rewriter, "古い図案だ。") == "古い絵だ。"
    assert not rewriter.rewrite("別表の図案だ。").edits


@pytest.mark.parametrize(
    ("text", "spoken"),
    table("""
    市は書籍の購入及び貸出に関する条例を用いる。 市は書籍の購入及び貸出に関する条例を使う。
    本日、書籍、紙等の価格に関する検討会だ。 今日、書籍、紙等の価格に関する検討会だ。
    書籍は漁港及び漁場整備法に触れた。 本は漁港及び漁場整備法に触れた。
    書籍の価格を守る法（令和二年法律第九号）がある。
    民法及び刑事訴訟法を学ぶ。 民法と刑事訴訟法を学ぶ。
    材料及び調理方法を学ぶ。 材料と調理方法を学ぶ。
    書籍に関する話をした。 本に関する話をした。
    書籍とは、紙をとじたものだ。
    これを書籍と呼ぶ。
    書籍（以下「品」という）の価格を見る。 本（以下「品」という）の値段を見る。
    """),
)
def test_titles_and_terms_being_defined_stay(rewriter, text, spoken):
    assert accepted(rewriter, text) == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    table("""
    氏名と会社の名称を聞く。
    名前は、届けにある氏名と違う。
    名称と色を聞く。 名前と色を聞く。
    氏名と地名を聞く。
    氏名を聞き、後で氏名を消す。 名前を聞き、後で名前を消す。
    価格の上昇だ。
    よい行いを実行する。
    銀行が実行する。 銀行が行う。
    案を実施し、策を実行する。
    厳しい猛暑だ。
    案を実施し、その後で市と県の多くの職員が広い会場で調査を行う。
    犬若しくは馬又は鳥を飼う。
    """),
)
def test_two_words_never_become_one_or_stutter(rewriter, text, spoken):
    assert accepted(rewriter, text) == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    table("""
    計画的・継続的に学ぶ。
    安全かつ迅速に運ぶ。
    今後、迅速に運ぶ。 今後、すばやく運ぶ。
    写真を編集・削除する。
    写真を編集や削除できる。
    写真を編集し、削除する。 写真を編集し、消す。
    土地を購入・売買する。
    書籍・雑誌代を払う。
    ・書籍を見る。 ・本を見る。
    広範囲で雪が積もる。
    広範囲な調査だ。 広い調査だ。
    理由は明確でなく、困る。
    理由は明確ではない。 理由ははっきりしていない。
    理由が明確になる。
    修理は困難であり、やめた。 修理は難しく、やめた。
    経過は良好で推移した。
    経過は良好で退院も近い。 経過はよくて退院も近い。
    理由は不明で、困る。 理由は分からず、困る。
    日は未定であり、待つ。 日は決まっておらず、待つ。
    これは有用ではないかと思う。
    これは有用ではないから捨てる。 これは役に立たないから捨てる。
    話の真偽を問う。
    真偽や理由を問う。
    まず真偽を問う。 まず本当かどうかを問う。
    害が認識された。
    害を認識していく。
    鍵を保管しておく。
    鍵を保管した。 鍵をしまっておいた。
    友を助力する。
    港に接岸する。
    船が接岸する。 船が岸に着く。
    その前々日に来た。
    事件と関連付ける。
    案を定め、又は変更した。 案を定め、か変えた。
    取引が開始した九時だ。
    国が開始した事業だ。 国が始めた事業だ。
    国が開始した「夢」の事業だ。 国が始めた「夢」の事業だ。
    京都を中心に工事が開始した。 京都を中心に工事が始まった。
    理由は不明ながら、進む。
    火を用い，焼く。 火を使い，焼く。
    和を三で除した。 和を三で割った。
    最も広大な湖だ。 最も広い湖だ。
    広大な湖だ。 とても広い湖だ。
    穴が存在している。 穴がある。
    穴は存在しない。 穴はない。
    """),
)
def test_no_wording_is_offered_that_breaks_a_list_or_the_grammar(rewriter, text, spoken):
    assert accepted(rewriter, text) == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    table("""
    券をご購入ください。
    券をご購入いただけます。
    券を購入いたしました。
    準備をいたしつつある。
    券を購入してください。 券を買ってください。
    式を開始させていただきます。 式を始めさせていただきます。
    """),
)
def test_honorific_and_humble_forms_are_not_lowered(rewriter, text, spoken):
    assert accepted(rewriter, text) == spoken


@pytest.mark.parametrize(
    ("text", "spoken"),
    table("""
    遺跡を保存する。 遺跡を残す。
    画像を保存する。
    畑を所有する。 畑を持つ。
    前条の畑を所有する。
    別表の畑を所有する。
    山及び畑を所有すること 山と畑を所有すること
    山と畑を所有すること 山と畑を持つこと
    犬及び猫並びに鳥を飼う。
    禁書になった書籍だ。
    古い書籍だ。 古い本だ。
    """),
)
def test_a_row_holds_only_under_its_conditions(rewriter, text, spoken):
    assert accepted(rewriter, text) == spoken


def taught(word):
    rewriter = Rewriter()
    rewriter.chooser.teach(word, word)
    return rewriter


def filed(word):
    return Rewriter(synonyms=Synonyms({}, pairs={word: [word]}))


def labelled(word):
    rewriter = Rewriter()
    rewriter.chooser.label(word, appropriate=True)
    return rewriter


PROTECTING = [taught, filed, labelled]


@pytest.mark.parametrize("protect", PROTECTING)
@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("購入 購入する 購入した 購入しました 購入される 券を購入", "券を購入しなかった。"),
        ("迅速 迅速だ 迅速な 迅速に 迅速です 迅速ではない", "迅速な人が迅速に動く。"),
        ("広範囲 広範囲だ 広範囲に 範囲", "広範囲な調査だ。"),
        ("用いる 用いた 用いて 用いられている", "火を用いつつある。"),
        ("継続 継続的 継続的だ 継続的な", "継続的に学ぶ。"),
        ("ｶﾞｽの価格 ガスの価格", "ガスの価格とｶﾞｽの価格"),
    ],
)
def test_a_word_is_protected_however_it_is_given(rewriter, protect, words, text):
    assert rewriter.rewrite(text).edits
    for word in words.split():
        assert protect(word).rewrite(text).edits == [], word


@pytest.mark.parametrize("protect", PROTECTING)
@pytest.mark.parametrize("word", ["する", "入", "券"])
def test_a_protected_word_holds_back_no_other(rewriter, protect, word):
    assert protect(word).rewrite("券を購入する。").text == "券を買う。"


def test_phrases_that_overlap_are_both_protected(rewriter):
    for phrase in ("古い雑誌", "雑誌と書籍"):
        rewriter.chooser.teach(phrase, phrase)
    assert rewriter.rewrite("古い雑誌と書籍だ。").edits == []


def test_an_exact_pair_beats_the_protection_of_another_form():
    rewriter = taught("購入する")
    rewriter.chooser.teach("購入", "買い物")
    assert rewriter.rewrite("購入を考え、券を購入した。").text == "買い物を考え、券を購入した。"


def forms_of(entry):
    """Return the ways in which a user may give an expression, and a sentence that has it."""
    word = entry.expression
    if entry.category == "adjective" and word.endswith("だ"):
        return [word[:-1] + ending for ending in ("", "だ", "な", "に")], f"{word[:-1]}な人だ。"
    if entry.category == "verbal noun" and word.endswith("する") and len(word) > 3:
        forms = [word[:-2] + ending for ending in ("", "する", "した", "されます")]
        return forms, f"それを{word[:-2]}しました。"
    if entry.category in VERBS and (verb := predicate(word)) and verb.is_verb:
        return [word], f"それを{verb.inflect(Form.POLITE, 'ました')}。"
    return [word], {"noun": f"その{word}を見た。"}.get(entry.category, f"雨{word}、行く。")


@given(st.data(), st.sampled_from(PROTECTING))
def test_any_shipped_expression_can_be_protected(data, protect):
    entry = data.draw(st.sampled_from(shipped().entries))
    forms, text = forms_of(entry)
    word = unicodedata.normalize("NFD", data.draw(st.sampled_from(forms)))
    assert entry.expression not in [edit.word for edit in protect(word).rewrite(text).edits]
