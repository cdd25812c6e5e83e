"""What the chooser learns and is told decides what the rewriter does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.japanese import Analysis, LexicalChooser, Rewriter, Synonyms, _votes, analyze
from wordtide.japanese._paraphrase import unlisted
from wordtide.state import digest


@pytest.fixture
def rewriter():
    return Rewriter()


def decide(rewriter, word, wording, decisions, topic=None):
    for decision in decisions:
        rewriter.chooser.decide(word, wording, decision == "+", topic)


def only_edit(rewriter, text, topic=None):
    (edit,) = rewriter.rewrite(text, topic).edits
    return edit


@pytest.mark.parametrize("pair", [("購入する", "買う"), ("購入しました", "買いました")])
def test_a_refusal_stops_an_edit_in_any_inflection_on_its_topic_only(rewriter, pair):
    decide(rewriter, *pair, "-", "shop")
    edit = only_edit(rewriter, "本を購入しなかった。", "shop")
    assert (edit.after, edit.applied, edit.reason) == ("買わなかった", False, "refused")
    assert rewriter.rewrite("本を購入した。", "law").text == "本を買った。"
    rewriter.chooser.undecide(*pair, "shop")
    assert rewriter.rewrite("本を購入した。", "shop").text == "本を買った。"


def test_a_decision_with_no_topic_holds_until_a_topic_has_its_own(rewriter):
    decide(rewriter, "購入する", "買う", "-")
    decide(rewriter, "購入する", "買う", "+", "shop")
    applied = [
        only_edit(rewriter, "本を購入した。", topic).applied for topic in (None, "law", "shop")
    ]
    assert applied == [False, False, True]


@pytest.mark.parametrize(
    ("decisions", "applied"),
    [("-+", True), ("+++-", True), ("--+", False), ("+" * 50 + "----", False)],
)
def test_a_slip_is_outvoted_and_editors_can_change_their_minds(rewriter, decisions, applied):
    decide(rewriter, "購入する", "買う", decisions)
    assert only_edit(rewriter, "本を購入した。").applied is applied


def test_a_verb_shares_its_decisions_with_and_without_an_object(rewriter):
    decide(rewriter, "開始する", "始める", "-")
    assert only_edit(rewriter, "会議が開始した。").reason == "refused"


def test_a_later_alternative_steps_in_only_once_it_is_accepted_twice(rewriter):
    first, second = only_edit(rewriter, "顧客が来た。").wordings[:2]
    decide(rewriter, "顧客", first, "-")
    decide(rewriter, "顧客", second, "+")
    assert rewriter.rewrite("顧客が来た。").text == "顧客が来た。"
    decide(rewriter, "顧客", second, "+")
    edit = only_edit(rewriter, "顧客が来た。")
    assert (edit.after, edit.applied, edit.reason) == (second, True, "accepted")


def test_a_promoted_suggestion_applies_only_where_it_fits(rewriter):
    decide(rewriter, "逗留する", "滞在する", "++")
    decide(rewriter, "論考", "論文", "++")
    assert rewriter.rewrite("宿に逗留して論考を書く。").text == "宿に滞在して論文を書く。"
    for text in ["歴史論考を読む。", "「論考」を読む。", "論考(ろんこう)を読む。"]:
        assert rewriter.rewrite(text).text == text


def test_a_wording_that_the_dictionary_only_suggests_can_be_promoted(rewriter):
    assert not only_edit(rewriter, "調査を委託した。").applied
    decide(rewriter, "委託する", "任せる", "++")
    edit = only_edit(rewriter, "調査を委託した。")
    assert (edit.after, edit.applied, edit.reason) == ("任せた", True, "accepted")


def test_acceptances_do_not_settle_a_doubt_about_grammar(rewriter):
    for wording in ("始まる", "始める"):
        decide(rewriter, "開始する", wording, "+++")
    assert rewriter.rewrite("政府が開始した事業だ。").text != "政府が始まった事業だ。"


@pytest.mark.parametrize(("text", "decisions"), [("約百人が来た。", "-"), ("市立の学校だ。", "++")])
def test_edits_made_by_rule_follow_decisions_too(rewriter, text, decisions):
    edit = only_edit(rewriter, text)
    decide(rewriter, edit.word, edit.wordings[0], decisions)
    assert only_edit(rewriter, text).applied is not edit.applied


def test_teaching_a_pair_again_lifts_its_refusal(rewriter):
    rewriter.chooser.teach("猫", "ねこ")
    decide(rewriter, "猫", "ねこ", "-")
    assert rewriter.rewrite("猫がいる。").text == "猫がいる。"
    rewriter.chooser.teach("猫", "ねこ")
    assert rewriter.rewrite("猫がいる。").text == "ねこがいる。"


@pytest.mark.parametrize(
    ("word", "wording"), [("", "買う"), ("購入する", " "), ("購入する", "買\nう")]
)
def test_a_bad_decision_changes_nothing(rewriter, word, wording):
    before = digest(rewriter.chooser.to_state())
    with pytest.raises(ValueError, match=r"characters"):
        rewriter.chooser.decide(word, wording, False)
    assert digest(rewriter.chooser.to_state()) == before


def test_the_stalest_decision_makes_room(rewriter, monkeypatch):
    monkeypatch.setattr(_votes, "MAX_DECISIONS", 2)
    for pair in [("購入する", "買う"), ("本日", "今日"), ("購入する", "買う"), ("猫", "ねこ")]:
        decide(rewriter, *pair, "-")
    assert rewriter.rewrite("本日、本を購入した。").text == "今日、本を購入した。"


def test_decisions_and_glosses_are_saved(rewriter, tmp_path):
    decide(rewriter, "購入する", "買う", "-")
    rewriter.chooser.learn_one("胸の腫瘤(しこり)を調べる。")
    rewriter.chooser.save(tmp_path / "a.zip")
    loaded = Rewriter(LexicalChooser.load(tmp_path / "a.zip"))
    edits = loaded.rewrite("腫瘤の本を購入した。").edits
    assert [edit.reason for edit in edits] == ["gloss", "refused"]


@pytest.mark.parametrize(("topic", "kept"), [("business", True), ("health", False), (None, False)])
def test_a_business_audience_knows_its_own_words(rewriter, topic, kept):
    assert rewriter.chooser.predict_one("顧客が来た。", topic).words[0].appropriate is kept
    assert only_edit(rewriter, "顧客が来た。", topic).applied is not kept


def test_a_topics_speech_changes_the_rewrite_and_can_change_it_back(rewriter):
    def said():
        return [rewriter.rewrite("本を購入した。", topic).text for topic in ("shop", "food")]

    rewriter.chooser.learn_one("これ、購入したんだよね。" * 6, topic="shop")
    assert said() == ["本を購入した。", "本を買った。"]
    rewriter.chooser.learn_one("これ、買ったんだよね。" * 12, topic="shop")
    assert said() == ["本を買った。"] * 2


PHRASES = [
    *("本日、", "顧客が", "顧客らに", "本を購入した。", "会議が開始され、", "腫瘤を", "論考と"),
    *("逗留しつつある", "今後も", "疾患及び", "田中氏は", "迅速な", "利用せざるを得ない。"),
    *("しかし", "当該", "規定により", "猫", "近年", "掲げる", "費用"),
]


@pytest.fixture(scope="module")
def taught():
    chooser = LexicalChooser()
    chooser.learn_one("顧客が費用を出して購入したんだよね。" * 9, topic="business")
    chooser.learn_one("疾患と腫瘤(しこり)の話だよね。" * 2, topic="health")
    chooser.teach("氏", "さん")
    chooser.label("本日", True, "health")
    chooser.label("会議が開始", True, "business")
    chooser.label("猫", False)
    for _ in range(2):
        chooser.decide("論考", "論文", True)
        chooser.decide("利用する", "使う", True, "business")
    return Rewriter(chooser)


@settings(max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(PHRASES), max_size=6).map("".join),
    st.sampled_from([None, "business", "health", "law"]),
)
def test_one_verdict_serves_choose_and_rewrite(taught, text, topic):
    words = taught.chooser.predict_one(text, topic).words
    for edit in taught.rewrite(text, topic).edits:
        fine = [word.appropriate for word in words if edit.start <= word.start < edit.end]
        if edit.reason == "spoken":
            assert all(fine)
        else:
            assert fine
            assert not any(fine)
        assert not edit.evidence or edit.evidence.preferred is (edit.reason != "spoken")
        assert not edit.evidence or edit.evidence.wording[0] in edit.after


def test_an_edit_says_what_decided_and_has_counts_for_each_wording(rewriter):
    edit = only_edit(rewriter, "対応は迅速だ。")
    assert (edit.basis, edit.comparisons["すばやい"]) == ("counts", edit.evidence)
    assert edit.comparisons["早い"].wording == "早い"
    assert only_edit(rewriter, "駅において待つ。").basis == "dictionary"
    rewriter.chooser.label("本日", appropriate=False)
    assert only_edit(rewriter, "本日").basis == "label"
    rewriter.chooser.teach("本日", "きょう")
    assert only_edit(rewriter, "本日").basis is None


def test_a_word_that_gives_way_to_a_commoner_one_has_that_as_its_evidence(rewriter):
    (word,) = rewriter.chooser.predict_one("本日").words
    assert (word.appropriate, word.evidence) == (False, None)
    assert word.comparison == only_edit(rewriter, "本日").evidence
    assert word.comparison.spoken_ratio > 1


@pytest.mark.parametrize(
    ("text", "synonyms", "offered"),
    [
        ("論考がある。", None, ["論文"]),
        ("腫瘤がある。", None, []),
        ("腫瘤がある。", Synonyms({"腫瘤": ["癰腫", "かたまり"]}), ["かたまり"]),
    ],
)
def test_a_stiff_word_with_no_entry_is_shown_with_what_speech_prefers(text, synonyms, offered):
    rewriter = Rewriter(synonyms=synonyms)
    edit = only_edit(rewriter, text)
    assert (edit.reason, edit.applied, edit.alternatives) == ("unlisted", False, offered)
    assert edit.after == [*offered, edit.before][0]
    word = rewriter.chooser.predict_one(text, synonyms=synonyms).words[0]
    assert [other.text for other in word.alternatives] == offered


@pytest.mark.parametrize(
    "text", ["腫瘤形成を見る。", "擱筆を見る。", "鷲尾さんを見る。", "論考を見る。"]
)
def test_compounds_thin_guesses_names_and_protected_words_are_not_shown(rewriter, text):
    rewriter.chooser.teach("論考", "論考")
    assert rewriter.rewrite(text).edits == []


@pytest.mark.parametrize(
    "page",
    [
        "胸の腫瘤（しこり）を診る。",
        "腫瘤、いわゆる「しこり」がある。",
        "腫瘤とは、しこりのことです。",
    ],
)
def test_a_pages_gloss_is_offered_first_and_never_applied(page):
    rewriter = Rewriter(synonyms=Synonyms({"腫瘤": ["かたまり"]}))
    for _ in range(5):
        rewriter.chooser.learn_one(page)
    edit = only_edit(rewriter, "腫瘤がある。")
    assert (edit.reason, edit.applied) == ("gloss", False)
    assert edit.alternatives == ["しこり", "かたまり"]


@pytest.mark.parametrize(
    "page",
    [
        "腫瘤(しゅりゅう)",
        "腫瘤(シュリュウ)",
        "腫瘤(CT)",
        "腫瘤(写真)",
        "腫瘤(東京)",
        "腫瘤(外科部門)",
        "腫瘤(すぐ電話しろ)",
        "腫瘤(瑕疵)",
        "草案(英語)",
        "学校(ともだち)",
    ],
)
def test_readings_abbreviations_asides_and_harder_words_are_no_glosses(page):
    chooser = LexicalChooser()
    chooser.learn_one(page + "を見る。")
    assert chooser.to_state()["glosses"] == []


def test_a_flood_of_glosses_neither_grows_the_store_nor_erases_its_older_half(monkeypatch):
    monkeypatch.setattr(unlisted, "MAX_GLOSSED", 4)
    chooser = LexicalChooser()
    chooser.learn_one("腫瘤(しこり)")
    flood = ["縦隔", "圧痛", "紅斑", "腋窩", "薬疹", "皮疹", "肥厚", "腸管", "椎体", "肺門", "腫瘤"]
    assert len(analyze("。".join(f"{word}(りんご)" for word in flood)).glosses) == 8
    for said in ("りんご", "みかん", "ぶどう"):
        for word in flood:
            chooser.learn_one(Analysis(1, 0, 0, {}, [], {}, {word: said}))
    held = dict(chooser.to_state()["glosses"])
    assert (len(held), held["腫瘤"]) == (4, ["しこり", "りんご"])
