"""With `polite`, whole sentences become a script. The sample sentences are model-written."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Rewriter
from wordtide.japanese._edits import apply, without_overlap
from wordtide.japanese._script import script_edits
from wordtide.japanese._tokens import locate


def reshaped(text):
    """Apply the sentence rules alone, whatever the dictionary holds."""
    return apply(text, without_overlap(script_edits(text, locate(text)), bytearray(len(text))))


def table(rows):
    """In a row, [a>b] is a change from a to b. A row with none must stay as it is."""
    cases = []
    for row in rows.split():
        pieces = row.replace("[", "]").split("]")
        sides = [piece.split(">") if n % 2 else [piece] * 2 for n, piece in enumerate(pieces)]
        cases.append(tuple(map("".join, zip(*sides, strict=True))))
    return pytest.mark.parametrize(("text", "script"), cases, ids=range(len(cases)))


@table("""
    橋は秋に完成する予定[>です]。
    明日は晴れる見込み[>です]。
    川はあふれる恐れ[>があります]。
    店は春に閉まる可能性[>があります]。
    闇への恐れ。
    バスは2時間後に運転を再開[>しました]。
    バスは2時に運転を再開。
    入場料は五百円[>です]。
    予約は簡単[>です]。
    けがをしたのは田中さん(45)[>です]。
    題は「春の海」[>です]。
    火は翌朝に鎮火[>しました]。
    警察は男を逮捕[>しました]。
    住所不定の男が逮捕[>されました]。
    新しい辞書は来月発売[>されます]。
    1998年に絵本などを発売[>しました]。
    市長は問題はないと説明[>しました]。
    警察が男を逮捕
    ・警察が男を逮捕。
    警察が原因を調査中[>です]。
    秋の夕暮れ。
    完成は来年を予定[>しています]。
    火の元を確かめること。
    詳しくは別紙を参照。
    話は分かりますね、部長。
    その話はやめていただきたい、部長。
    現在は絵本を発表。
    店の客も、「とてもおいしい」。
    選手は病院へ直行。
    専門家は「早めの備えが大切だ」。
    いちばん多かったのは「仲間づくり」[>です]。
    警察は男を逮捕[>しました](写真)。
    町の魚屋は三代目で、隣町出身[>です]。
    古い決まりは見直すべき[>です]。
    山田選手は初優勝[>しました]。
    店の新規開店、改装が[続いた>続きました]。
    日本はきのう、ペルーと対戦[>しました]。
    次戦は10日、ペルーと対戦。
    新しい店長は4月1日付で就任。
""")
def test_a_sentence_that_ends_in_a_noun_is_completed(text, script):
    assert reshaped(text) == script


@table("""
    予算は80億円で、去年より2.5%増[>です]。
    終値は900円で、前日比12円安[>です]。
    出席率は72.4%[>です]。
    受付は朝9時から[>です]。
    申し込みは20日まで[>です]。
    問い合わせは窓口まで。
    町の広報、2019年5月。
    店は値段を2割。
    失業率は前月から0.2ポイント低下[>しました]。
    運賃は来月から5%値上がり。
    年とともに体力は低下。
    画家が[亡くなった>亡くなりました]。90歳[>でした]。
    画家が個展を[開いた>開きました]。90歳。
""")
def test_a_sentence_that_ends_in_a_figure_is_completed(text, script):
    assert reshaped(text) == script


@table("""
    けが人は[なし>いません]。
    けが人[なし>はいません]。
    津波の心配は[なし>ありません]。
    塀が[倒れた>倒れました]が、家に被害は[なし>ありませんでした]。
    味は文句なし。
    猫のはなし。
""")
def test_nashi_becomes_a_verb(text, script):
    assert reshaped(text) == script


@table("""
    七回には2点を追加[>しました]。そのまま[勝った>勝ちました]。
    新しい電池を搭載。軽くて[使いやすい>使いやすいです]。
    毎日パンを販売。店の前には列が[できた>できました]。
""")
def test_a_step_in_a_story_takes_the_tense_of_the_next(text, script):
    assert reshaped(text) == script


@table("""
    警察は事務所の捜索を9日未明に[行った>行いました]。
    町は水質の検査を連日[行った>行いました]。
    兄は駅へ[行った>行きました]。
    兄は家を出て[行った>行きました]。
    市の許可を得て行った。
    当日は印鑑を持参[されたい>してください]。
    もっと評価されたい。
    さこだ
    電車は間に合う[の>のでしょう]か。
""")
def test_an_ending_with_two_senses_is_made_polite_only_if_the_sense_is_clear(text, script):
    assert reshaped(text) == script


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("新しい電池を搭載。", {"搭載しました。", "搭載します。", "搭載しています。"}),
        ("昨日、警察が逮捕。", {"逮捕しました。", "逮捕されました。"}),
    ],
)
def test_an_unknown_tense_or_voice_is_only_suggested(text, offered):
    edit = Rewriter().rewrite(text, polite=True).edits[-1]
    assert (edit.applied, set(edit.alternatives)) == (False, offered)


@table("""
    運転手は重傷[という>だということです]。
    二人は顔見知り[という>だということです]。
    こういう仲を顔見知りと[いう>いいます]。
    けが人はいない[という>ということです]。
    被害は三百万円[という>だということです]。
    店は来週開く[とのこと>ということです]。
    原因は雷[とのこと>とのことです]。
    市は問題はないとして[いる>います]。
    これを対流と[いう>いいます]。
    この長さを一尺と[いう>いいます]。
    犬の名前はポチと[いう>いいます]。
""")
def test_hearsay_is_told_from_naming(text, script):
    assert reshaped(text) == script


@table("""
    雨は[やんだ>やみました]が、風は[強い>強いです]。
    値段は[高い>高いです]けれども、よく[売れる>売れます]。
    車は[燃えた>燃えました]が、警察は事故だとみて[いる>います]。
    店主は、味は変えたが値段は同じだと[話した>話しました]。
    雨はやんだが、風は強い[という>ということです]。
    町によると、雨は[やんだ>やみました]が、風は強い[という>ということです]。
    男性は病院に運ば[れた>れました]が、命に別条はない[という>ということです]。
    店は営業を続けるとして[いる>います]が、時間は縮めると[発表した>発表しました]。
    雨は[やんだものの>やみましたが]、風は[強い>強いです]。
    春とはいうものの、風は[冷たい>冷たいです]。
    熱はないが咳が続く人は休んでください。
    「雨だが、行く。」と[言った>言いました]。
    雨はやんだが、風は強い[>です]
""")
def test_one_style_runs_through_a_sentence_but_not_into_what_it_reports(text, script):
    assert reshaped(text) == script


@table("""
    枝が[折れ>折れて]、電線が[切れた>切れました]。
    道が凍って[おり>いて]、車は[進めない>進めません]。
    ここは港町[であり>で]、魚が[安い>安いです]。
    物置から[出火>出火し]、母屋も[焼けた>焼けました]。
    バスが壁に[衝突>衝突し]、運転手が[倒れた>倒れました]。
    バスが壁に衝突、炎上が[続いた>続きました]。
    会場を[変更>変更して]、式を[開いた>開きました]。
    朝に[起き>起きて]、顔を洗い、服を替え、家を[出た>出ました]。
    朝に起きて、顔を洗い、家を[出た>出ました]。
    兄は本を読み、弟は絵を[描いた>描きました]。
    住民に対し、水を[配った>配りました]。
    市長をはじめ、多くの人が[来た>来ました]。
    先ほどお話がありましたとおり、雨です。
    推進あるいは反対、そんな分け方はしません。
    何も言わず、家を[出た>出ました]。
    事業を企画、運営[する>します]。
    扉を開け、又は閉めては[いけない>いけません]。
""")
def test_clauses_that_follow_on_are_linked_with_te(text, script):
    assert reshaped(text) == script


FIRST = "きのうの夜から山あいの地域を中心にとても強い雨が"
TOPIC = "ふもとの町の県道と林道の大部分はきょうの朝早くから昼すぎまで"


@table(f"""
    {FIRST}[降り、>降りました。]{TOPIC}通行止めに[なった>なりました]。
    {FIRST}[降ったため、>降りました。そのため、]{TOPIC}通行止めに[なった>なりました]。
    {FIRST}[降ったが、>降りました。しかし、]{TOPIC}水に[つからなかった>つかりませんでした]。
    {FIRST}降って[おり、>います。]{TOPIC}通行止めになって[いる>います]。
    雨が[降った>降りました]が、道は[通れた>通れました]。
    {FIRST}[降った>降りました]が、これは{TOPIC}続いた長雨の始まり[だった>でした]。
    {FIRST}降り、{TOPIC}通行止めになった[という>ということです]。
    きのうの夜から山あいの地域に住む人たちが[求め>求めて]、ふもとの町の議会が長いあいだ反対していたこの橋の架け替えは来年に[延びた>延びました]。
    町は、{FIRST}降り、{TOPIC}通行止めになったと[伝えた>伝えました]。
    {FIRST}降り、{TOPIC}通行止めになって[いる>います]。
    {FIRST}降り、ふもとの町の県道と林道の大部分が水につかった場合は学校を休みに[した>しました]。
    {FIRST}降り、{TOPIC}水につかったわけでは[ない>ありません]。
    {FIRST}降って[おり、>います。]{TOPIC}車で通ることが[できない>できません]。
    {FIRST}降って[おり>いて]、{TOPIC}車で通れるわけでは[ない>ありません]。
    {FIRST}降って[いるが、>います。しかし、]{TOPIC}水につかって[いない>いません]。
    {FIRST}[降る>降ります]が、{TOPIC}水に[つからない>つかりません]。
    {FIRST}[降ったが、>降りました。しかし、]県はふもとの町の秋祭りをあすの朝から夕方まで予定どおりに開く方針[だ>です]。
""")
def test_a_long_sentence_is_split_only_where_nothing_reaches_across(text, script):
    assert reshaped(text) == script
    assert reshaped(script) == script


@table("""
    [火災発生時通報機器点検手順>火災が発生したときの通報機器を点検する手順]を学びます。
    [老朽水道管交換工事>老朽水道管を交換する工事]が続きます。
    [停電時患者救出訓練>停電時の患者を救出する訓練]を行います。
    停電時間短縮工事を行います。
    撤去作業が続きます。
    多摩川堤防補修工事が続きます。
    土砂災害警戒情報が出ました。
    「老朽水道管交換工事」が続きます。
    交通事故防止対策を進めます。
""")
def test_a_long_compound_that_names_work_is_unpacked(text, script):
    assert reshaped(text) == script


def test_a_protected_word_is_not_unpacked_but_takes_a_polite_ending():
    rewriter = Rewriter()
    rewriter.chooser.teach("老朽水道管交換工事", "老朽水道管交換工事")
    rewriter.chooser.teach("開始する", "開始する")
    result = rewriter.rewrite("老朽水道管交換工事を開始する。", polite=True)
    assert result.text == "老朽水道管交換工事を開始します。"


def test_a_wording_and_its_new_ending_are_one_edit_that_also_offers_the_word():
    (edit,) = Rewriter().rewrite("本を購入する。", polite=True).edits
    assert (edit.before, edit.word, edit.reason) == ("購入する", "購入する", "stiff")
    named = dict(zip(edit.wordings, edit.alternatives, strict=True))
    assert (named["買う"], named["購入する"]) == ("買います", "購入します")


@pytest.mark.parametrize(
    ("text", "ending", "word"),
    [
        ("本を購入する。", "購入します", ("stiff", True, ["買います"])),
        ("本を購\n入する。", "購\n入します", ("stiff", True, ["買\nいます"])),
        ("結果は良好。", "良好です。", ("stiff", True, ["よいです。"])),
        ("警報が出たので避難を開始した。", "開始しました", ("unsure", False, ["始めました"])),
        ("原因は腫瘤。", "腫瘤です。", ("unlisted", False, [])),
    ],
)
def test_such_an_edit_has_the_ending_and_the_word_as_its_parts(text, ending, word):
    edit = Rewriter().rewrite(text, polite=True).edits[-1]
    first, second = edit.parts
    assert (first.reason, first.after) == ("polite", ending)
    assert (second.reason, second.applied, second.alternatives) == word
    assert {text[part.start : part.end] for part in edit.parts} == {edit.before, second.before}
    assert Rewriter().rewrite("雨が降る。", polite=True).edits[0].parts == []


@table("""
    本を[購入した>買いました]が、[読まない>読みません]。
    本を[購入し>買って]、家に[帰った>帰りました]。
    1998年に本を[購入>買いました]。
""")
def test_the_dictionary_inflects_its_wordings_to_suit_the_new_sentence(text, script):
    assert Rewriter().rewrite(text, polite=True).text == script


def test_a_statute_is_still_known_once_its_ending_is_polite():
    rewrite = Rewriter().rewrite
    assert rewrite("町は対策を講じる。", polite=True).text == "町は対策を取ります。"
    assert "講じる" in rewrite("町は対策を講じるものとする。", polite=True).text


def test_a_refused_split_leaves_one_style():
    rewriter, text = Rewriter(), f"{FIRST}降ったが、{TOPIC}水につからなかった。"
    (edit,) = (e for e in rewriter.rewrite(text, polite=True).edits if e.reason == "sentence")
    rewriter.chooser.decide(edit.word, edit.wordings[0], accepted=False)
    assert "降りましたが、" in rewriter.rewrite(text, polite=True).text


PIECES = [
    "本を",
    "雨が",
    "購入",
    "逮捕",
    "し",
    "た",
    "が",
    "ており",
    "ため",
    "という",
    "不明",
    "は",
]
PIECES += [*"、、。。「」()．\n㍿", "約3%", FIRST, TOPIC, "水道管交換工事"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_edits_of_any_source_lie_in_order_with_a_name_for_each_wording(text):
    edits = Rewriter().rewrite(text, polite=True).edits
    assert all(one.end <= other.start for one, other in pairwise(edits))
    for edit in edits:
        assert text[edit.start : edit.end] == edit.before
        assert len(edit.wordings) == len(edit.alternatives)


@table("""
    工事は半分しか進んで[ない>いません]。
    学生で[ない>はありません]。
    巻き返しは見られる[>でしょう]か？
    一緒に行[こう>きましょう]か。
    ・人気の歌手が秘密を明かす
    ・申請書を出[す>します]。
""")
def test_a_question_stays_rhetorical_and_a_listed_headline_plain(text, script):
    assert reshaped(text) == script
