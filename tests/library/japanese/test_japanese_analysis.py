import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.japanese import Analysis, LexicalChooser, StyleRule, _tokens, analyze
from wordtide.japanese._tokens import locate

AWKWARD = st.text(st.sampled_from('雨がｶﾞ\u3099か㈱⑫… \t\r\n\0\ud800\u200b「」。,"a1🎉\u3000ﷺ々'))


def page(familiar, polite, plain):
    return "雨だね。" * familiar + "雨です。" * polite + "雨が降る。" * plain


@pytest.mark.parametrize(
    ("familiar", "polite", "plain", "style"),
    [
        (0, 0, 20, "written"),
        (0, 1, 19, "ambiguous"),
        (0, 20, 0, "ambiguous"),
        (4, 0, 16, "ambiguous"),
        (5, 0, 15, "spoken"),
        (2, 10, 8, "ambiguous"),
        (3, 4, 13, "ambiguous"),
        (3, 5, 12, "spoken"),
    ],
)
def test_style_follows_the_papers_thresholds(familiar, polite, plain, style):
    found = analyze(page(familiar, polite, plain))
    assert (found.f_ratio, found.p_ratio, found.style) == (familiar / 20, polite / 20, style)


def test_a_chooser_can_have_other_thresholds():
    lenient = LexicalChooser(style_rule=StyleRule(familiar=0.1))
    assert lenient.learn_one(page(3, 0, 17)).style == "spoken"


@pytest.mark.parametrize(
    ("sentence", "familiar", "polite"),
    [
        ("行くよ", 1, 0),
        ("いいわ", 1, 0),
        ("何とかなるさ。", 1, 0),
        ("行くぜ", 1, 0),
        ("寒いなあ", 1, 0),
        ("そうですねー", 1, 1),
        ("見てください", 0, 1),
        ("ございません", 0, 1),
        ("雪でしょう", 0, 1),
        ("静かな町の高さを測る", 0, 0),
        ("先生が本をくださった", 0, 0),
    ],
)
def test_markers_go_by_lemma_and_part_of_speech(sentence, familiar, polite):
    found = analyze(sentence)
    assert (found.familiar, found.polite) == (familiar, polite)


def test_quoted_speech_does_not_make_news_spoken():
    found = analyze("監督は「強いですね。『まだだよ』と言われます」と語った。\n「うれしいよ」")
    assert (found.style, found.sentences) == ("written", 1)


def test_a_script_that_is_all_quotation_is_spoken():
    assert analyze("太郎「寒いね」\n花子「雪ですよ」").style == "spoken"


def test_a_western_full_stop_ends_a_sentence_but_a_decimal_point_does_not():
    assert analyze("腫瘍は3.5センチであった．手術を行った．").sentences == 2


@pytest.mark.parametrize("text", ["", " \n", "No Japanese here.", "🎉 123"])
def test_a_page_with_no_japanese_has_no_style(text):
    assert analyze(text).style == "ambiguous"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("国へ帰る", {"国": 1, "帰る": 1}),
        ("ガスを止める", {"ガス": 1, "止める": 1}),
        ("ｶﾞｽを止める", {"ガス": 1, "止める": 1}),
        ("か\u3099っこうへ行く", {"がっこう": 1, "行く": 1}),
        ("雨\0が降る", {"雨": 1, "降る": 1}),
        ("雨\ud800が降る", {"雨": 1, "降る": 1}),
        ("\ufeff学\u200b校", {"学校": 1}),
        ("雨" + " " * 70_000 + "雪", {"雨": 1, "雪": 1}),
        ("雨が降る。" * 5_000, {"雨": 5_000, "降る": 5_000}),
    ],
    ids=range(9),
)
def test_words_are_counted_in_a_form_fit_to_show(text, words):
    assert analyze(text).words == words


def test_radicals_from_pdfs_count_as_the_kanji_that_they_look_like():
    radicals = "\u2ee3\u2f26、国\u2ea0、社\u2ed1、\u2f3e籍、\u2fca字、\u2eed科"
    assert set(analyze(radicals).words) == {"骨子", "国民", "社長", "戸籍", "黒字", "歯科"}


@pytest.mark.parametrize(
    ("copied", "typed"),
    [
        ("開\u2eacする", "開示する"),
        ("\u2ea9様", "王様"),
        ("\u2ea7\u2ebc", "牛肉"),
        ("\u2e8c説", "小説"),
    ],
)
def test_a_radical_in_a_variant_shape_counts_as_its_kanji_too(copied, typed):
    assert analyze(copied) == analyze(typed)
    assert analyze(copied) != analyze(typed[1:])


def test_spellings_of_one_word_share_a_lemma():
    assert analyze("か\u3099っこうへ行く").lemmas == {"がっこう": "学校"}


def test_spans_leave_out_only_white_space():
    text = "駅へ 行く\t前に "
    assert [(text[s.start : s.end], s.start) for s in locate(text)] == [
        ("駅", 0),
        ("へ", 1),
        ("行く", 3),
        ("前", 6),
        ("に", 7),
    ]


def test_commas_in_dictionary_fields_do_not_shift_them():
    tokens = [span.token for span in locate("昔、丹波の山で暮らした")]
    assert all(token.pos[0] for token in tokens)
    assert [token.form for token in tokens] == [
        "昔",
        "、",
        "丹波",
        "の",
        "山",
        "で",
        "暮らす",
        "た",
    ]


def test_unknown_words_digits_and_emoji_fall_back_to_their_surface():
    assert [span.token.lemma for span in locate("quorvex 42 🎉")] == ["quorvex", "42", "🎉"]


def test_tokens_outlive_the_next_call():
    first = locate("猫が走る")
    locate("明日は雪でしょう")
    assert [span.token.lemma for span in first] == ["猫", "が", "走る"]


def test_each_thread_makes_one_tagger(monkeypatch):
    makers, make = [], _tokens._new_tagger
    monkeypatch.setattr(
        _tokens, "_new_tagger", lambda: makers.append(threading.get_ident()) or make()
    )
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(analyze, [f"猫が{n}匹走る" for n in range(1_000)]))
    assert all(page.words == {"猫": 1, "走る": 1} for page in pages)
    assert 0 < len(makers) == len(set(makers))


def test_two_million_characters_with_no_full_stop():
    found = analyze("雨が降る" * 500_000)
    assert (found.sentences, found.words["雨"]) == (1, 500_000)


@pytest.mark.parametrize("run", ["a ", "a", "「", "\u3099", "ア"])
def test_words_survive_a_long_run_of_anything(run):
    assert analyze(run * 50_000 + "。猫").words["猫"] == 1


@given(AWKWARD | st.text())
def test_any_analysis_travels_as_json(text):
    found = analyze(text)
    assert msgspec.json.decode(msgspec.json.encode(found), type=Analysis) == found


@given(AWKWARD)
def test_each_token_lies_where_its_span_says(text):
    for span in locate(text):
        sent = unicodedata.normalize("NFKC", text[span.start : span.end].replace("\u200b", ""))
        assert span.token.surface in sent


def test_the_stored_format_still_reads():
    stored = (
        '{"sentences":1,"familiar":1,"polite":0,"words":{"国":1,"帰る":1},'
        '"predicates":["帰る"],"lemmas":{"帰る":"返る"}}'
    )
    assert msgspec.json.decode(stored, type=Analysis) == analyze("国へ帰るよ")
