"""What the rewriter chooses, what users can tell it, and what holds for any text."""

from importlib.resources import files
from itertools import pairwise
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import LexicalChooser, Rewriter, starter
from wordtide.japanese import Synonyms
from wordtide.japanese._paraphrase import pairs
from wordtide.japanese._paraphrase.dictionary import VERBS, Category, shipped
from wordtide.japanese._paraphrase.inflection import predicate
from wordtide.japanese._paraphrase.matching import _CLASSES, _condition
from wordtide.state import digest

DAY = 86_400
PIECES = [
    *("購入", "開始", "容易", "本日", "及び", "において", "つつある", "ざるを得ない", "である"),
    *("する", "され", "ない", "ます", "ている", "ください", "のか", "不明", "ｶﾞ", "\r\n"),
    *"したなだをがはご雨3。．、「」()㍿ﷺ…🎉 \0\ud800\u200b\u3099\u2ee3",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map("".join) | st.text()


@pytest.fixture(scope="module")
def rewriter():
    return Rewriter(starter.chooser())


@given(TEXTS, st.booleans())
def test_the_edits_applied_to_the_input_give_the_output(rewriter, text, polite):
    result = rewriter.rewrite(text, polite=polite)
    rebuilt = text
    for edit in reversed(result.edits):
        assert text[edit.start : edit.end] == edit.before != edit.after == edit.alternatives[0]
        if edit.applied:
            rebuilt = rebuilt[: edit.start] + edit.after + rebuilt[edit.end :]
    assert rebuilt == result.text
    assert all(one.end <= other.start for one, other in pairwise(result.edits))


@given(st.text(st.characters(max_codepoint=0x2E7F) | st.sampled_from("雨がｶﾞ㈱\u3099🎉\ud800")))
def test_text_with_nothing_stiff_comes_back_as_it_was(rewriter, text):
    result = rewriter.rewrite(text)
    assert (result.text, result.edits) == (text, [])


@given(TEXTS)
def test_the_choosers_words_lie_where_their_offsets_say(rewriter, text):
    words = rewriter.chooser.predict_one(text).words
    assert all(text[word.start : word.end] == word.surface for word in words)
    assert all(one.start <= other.start for one, other in pairwise(words))


def test_what_surrounds_an_edit_is_not_normalised(rewriter):
    result = rewriter.rewrite("⑫番は… ｶﾞｽを\t購\u200b入した ")
    assert result.text == "⑫番は… ｶﾞｽを\t買った "


@pytest.mark.parametrize("run", ["本を購入し、", "「", "において", "本日"])
def test_a_long_sentence_is_answered(rewriter, run):
    assert rewriter.rewrite(run * 3_000 + "\n本を購入した", polite=True).text.endswith("買いました")


def test_rewriting_changes_no_state(rewriter):
    before = digest(rewriter.chooser.to_state())
    rewriter.rewrite("本日、本を購入した。", "health", polite=True)
    assert digest(rewriter.chooser.to_state()) == before


def speak(chooser, words, topic, first_day=0):
    for day in range(first_day, first_day + 10):
        chooser.learn_one(f"{words}だよね。" * 3, day * DAY, topic)


def test_a_term_is_kept_where_speakers_use_it_until_they_stop():
    rewriter = Rewriter(LexicalChooser(half_life_days=10))

    def said(topic):
        (edit,) = rewriter.rewrite("その疾患は重い。", topic).edits
        return edit.after if edit.applied else edit.before, edit.reason, edit.evidence.counts

    speak(rewriter.chooser, "疾患", "medicine")
    speak(rewriter.chooser, "病気", "chat")
    assert said("medicine") == ("疾患", "spoken", "topic")
    assert said("chat") == said("unheard of") == ("病気", "stiff", "global")
    assert rewriter.chooser.predict_one("疾患", "medicine").words[0].appropriate
    assert not rewriter.chooser.predict_one("疾患", "chat").words[0].appropriate

    speak(rewriter.chooser, "疾患と病気", "medicine", 10)
    assert said("medicine")[0] == "疾患"
    speak(rewriter.chooser, "病気", "medicine", 20)  # each has now been said 60 times
    assert said("medicine") == ("病気", "stiff", "topic")


def test_writing_a_term_does_not_keep_it():
    rewriter = Rewriter()
    rewriter.chooser.learn_one("疾患がある。" * 100, topic="medicine")
    assert rewriter.rewrite("その疾患は重い。", "medicine").text == "その病気は重い。"


def test_a_topics_speech_picks_the_wording():
    rewriter = Rewriter()
    speak(rewriter.chooser, "この住まいと" * 200, "housing")
    edits = [rewriter.rewrite("住居を探す。", topic).edits[0] for topic in ("housing", "other")]
    assert [edit.alternatives for edit in edits] == [["住まい", "家"], ["家", "住まい"]]


def test_a_pair_applies_whatever_the_counts_say():
    rewriter = Rewriter(synonyms=Synonyms({}, pairs={"買う": ["購入する"]}))
    (edit,) = rewriter.rewrite("本を買わなかった。").edits
    assert (edit.after, edit.applied, edit.reason) == ("購入しなかった", True, "own")


@pytest.mark.parametrize(
    ("word", "say", "text", "spoken"),
    [
        ("氏", "さん", "田中氏の氏名", "田中さんの名前"),
        ("首相", "総理", "岸田首相と副首相", "岸田総理と副首相"),
        ("家", "うち", "徳川家の家", "徳川家のうち"),
        ("約", "およそ", "約百人の約束", "およそ百人の約束"),
        ("死亡", "死", "死亡を知る。父が死亡した。", "死を知る。父が死亡した。"),
        ("開始", "スタート", "試合を開始した", "試合をスタートした"),
        ("負傷", "怪我", "足を負傷した", "足を怪我した"),
    ],
)
def test_a_pair_applies_where_its_word_stands_by_itself(word, say, text, spoken):
    assert Rewriter(synonyms=Synonyms({}, pairs={word: [say]})).rewrite(text).text == spoken


def test_a_topics_pair_beats_a_general_one_then_the_file_then_the_dictionary():
    rewriter = Rewriter(synonyms=Synonyms({}, pairs={"購入する": ["手に入れる"]}))
    chooser = rewriter.chooser

    def said(topic=None):
        return rewriter.rewrite("本を購入した", topic).text

    chooser.teach("購入する", "求める")
    chooser.teach("購入", "購入", "law")
    assert [said("law"), said()] == ["本を購入した", "本を求めた"]
    chooser.unteach("購入する")
    assert said() == "本を手に入れた"
    assert Rewriter(chooser).rewrite("本を購入した").text == "本を買った"


def test_pairs_are_saved_and_one_too_many_is_refused_until_there_is_room(monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 2)
    chooser = LexicalChooser()
    for word, say in [("雨", "アメ"), ("雪", "ゆき"), ("雨", "あめ")]:
        chooser.teach(word, say)
    with pytest.raises(ValueError, match="'風' would be one more than the limit of 2"):
        chooser.teach("風", "かぜ")
    restored = LexicalChooser.from_state(chooser.to_state())
    assert Rewriter(restored).rewrite("雨と雪と風").text == "あめとゆきと風"
    restored.unteach("雪")
    restored.teach("風", "かぜ")
    assert Rewriter(restored).rewrite("雨と雪と風").text == "あめと雪とかぜ"


@pytest.mark.parametrize(
    ("say", "cause"), [(" ", "1 to 200"), ("あ\nめ", "one line"), ("\ufe0f", "can be seen")]
)
def test_a_pair_needs_something_to_say(say, cause):
    with pytest.raises(ValueError, match=cause):
        LexicalChooser().teach("雨", say)


def test_a_word_labelled_appropriate_is_kept():
    rewriter = Rewriter()
    rewriter.chooser.label("購入", True, "shops")
    texts = [rewriter.rewrite("本を購入した", topic).text for topic in ("shops", "news")]
    assert texts == ["本を購入した", "本を買った"]


def flagged(chooser, text, **options):
    words = chooser.predict_one(text, **options).words
    return {w.lemma: [other.text for other in w.alternatives] for w in words if not w.appropriate}


@pytest.mark.parametrize(
    ("text", "lemma", "alternative"),
    [
        ("本を購入した", "購入する", "買っ"),
        ("道具を用いた", "用いる", "使っ"),
        ("書籍を読む", "書籍", "本"),
        ("迅速な人", "迅速だ", "すばやい"),
        ("本日は雨だ", "本日", "今日"),
        ("駅及び空港", "及び", "と"),
        ("駅において会う", "において", "で"),
        ("行かざるを得ない", "ざるを得ない", "行くしかない"),
    ],
)
def test_the_chooser_judges_every_kind_and_offers_it_inflected(rewriter, text, lemma, alternative):
    assert flagged(rewriter.chooser, text)[lemma][0] == alternative


@pytest.mark.parametrize(
    "text",
    ["会費を払う。校庭で遊ぶ。昼ごろ着く。", "読売新聞の記者が来た。", "中華人民共和国の地図"],
)
def test_the_chooser_flags_no_everyday_word_or_name(rewriter, text):
    assert flagged(rewriter.chooser, text) == {}


@pytest.mark.parametrize("text", ["おそらく晴れる。", "行かなければならない。"])
def test_what_people_say_too_is_suggested_but_not_flagged(rewriter, text):
    assert [(e.applied, e.reason) for e in rewriter.rewrite(text).edits] == [(False, "spoken")]
    assert flagged(rewriter.chooser, text) == {}


def test_the_chooser_leaves_a_list_marker_out_of_a_verb(rewriter):
    assert "急騰する" in flagged(rewriter.chooser, "価格が急騰する等、厳しい。")


def test_the_chooser_judges_a_conjunction_with_candidates(rewriter):
    words = rewriter.chooser.predict_one("駅及び空港", candidates={"及び": ["と"]}).words
    (word,) = [word for word in words if not word.appropriate]
    assert (word.lemma, word.evidence.word, word.alternatives[0].text) == ("及び", "及び", "と")


def test_the_dictionary_is_sorted_and_credits_each_row():
    for file in (files("wordtide.japanese") / "data" / "paraphrases").iterdir():
        rows = file.read_text("utf-8").splitlines()[1:]
        expressions = [row.split("\t")[0].partition("|")[0] for row in rows]
        assert expressions == sorted(expressions)
    entries = shipped().entries
    assert len({entry.expression for entry in entries}) >= 3_000
    assert {entry.category for entry in entries} == set(get_args(Category))
    sources = {part for entry in entries for part in entry.source.split("+")}
    assert sources == {"model", "lsj", "tsutsuji"}


def test_every_condition_in_the_dictionary_is_known():
    conditions = [_condition(text) for entry in shipped().entries for text in entry.conditions]
    names = {"after", "before", "near", "polite", "object", "subject", "transitive", "active"}
    assert {name for name, *_ in conditions} == names | {"spoken", "sentence", "legal", "clinical"}
    assert {name for *_, classes in conditions for name in classes} == _CLASSES.keys()


def test_every_wording_of_a_verb_or_an_adjective_inflects():
    wordings = {
        text
        for entry in shipped().entries
        if entry.category in (*VERBS, "adjective")
        for wording in entry.wordings
        for text in (wording.text, wording.transitive)
    }
    assert [text for text in wordings if text and not predicate(text)] == []


def test_a_word_with_a_radical_is_rewritten_whole_and_any_other_radical_stays():
    typed = Rewriter().rewrite("情報を開示する。")
    copied = Rewriter().rewrite("情報を開\u2eacする。")
    assert [(edit.start, edit.end, edit.after) for edit in copied.edits] == [
        (edit.start, edit.end, edit.after) for edit in typed.edits
    ]
    assert copied.edits[0].before == "開\u2eacする"
    assert Rewriter().rewrite("\u2ea9様が来た。").text == "\u2ea9様が来た。"


def test_words_that_were_stored_with_a_radical_still_hold_and_can_be_removed():
    stored = {"labels": [["\u2ea9様", False, None, None]], "pairs": [["\u2ea7肉", None, "ビーフ"]]}
    chooser = LexicalChooser.from_state(LexicalChooser().to_state() | stored | {"version": 4})
    assert not chooser.predict_one("\u2ea9様").words[0].appropriate
    assert Rewriter(chooser).rewrite("\u2ea7肉を焼く").text == "ビーフを焼く"
    chooser.unteach("\u2ea7肉")
    assert Rewriter(chooser).rewrite("牛肉を焼く").text == "牛肉を焼く"
