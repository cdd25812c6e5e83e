"""Japanese captions, from a recogniser's words to cues. The sentences are model-written."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import WordtideError, spacing, starter
from wordtide.captions import FORMATS, Captioner, Layout, Reader, Result, Settings, Update
from wordtide.punctuation import Restorer, Word

SPACED = (
    "台風 は 今夜 遅く 九州 の 南部 に 上陸 する 見込み です "
    "気象 庁 は 土砂 災害 に 警戒 する よう 呼びかけ て い ます"
)
SAID = SPACED.replace(" ", "")
WRITTEN = "台風は今夜遅く、九州の南部に上陸する見込みです。皆さん、準備はできていますか？"
NO_START, NO_END = "、。？！」）ーっゃゅょァィッャュョ々%", "「（"


@pytest.fixture(scope="module")
def restorer():
    return starter.restorer("ja")


def captioned(restorer, *results, **options):
    captioner = Captioner(restorer, Settings(**options))
    results = [Result.of(each) if isinstance(each, str) else each for each in results]
    return sum((captioner.hear([each]) for each in results), Update()) + captioner.close()


def bare(text):
    return re.sub("[。、？]", "", text)


def lines_of(update):
    return [line for cue in update.cues for line in cue.lines]


def taught(restorer, spelling, *heard_as, glossary=None):
    capitalizer = type(restorer.capitalizer)().with_glossary(glossary)
    capitalizer.teach(spelling, heard_as=heard_as)
    return Restorer(capitalizer, restorer.punctuator, "ja")


@pytest.mark.parametrize(
    "finals",
    [[SAID], [SPACED], [" ".join(SAID)], SPACED.split(), [SAID[:12], SAID[12:]]],
    ids=["unspaced", "spaced", "by characters", "a final a word", "cut inside a word"],
)
def test_sentences_are_found_however_the_recogniser_divides_its_words(restorer, finals):
    text = captioned(restorer, *finals).committed
    assert bare(text) == SAID
    assert re.findall("..。", text) == ["です。", "ます。"]


@pytest.mark.parametrize("text", [WRITTEN, WRITTEN.replace("、", " 、 ").replace("。", " 。 ")])
def test_the_recognisers_own_marks_stay_and_none_is_added(restorer, text):
    assert captioned(restorer, text).committed == WRITTEN


def test_the_characters_and_the_spaces_between_latin_words_are_the_recognisers(restorer):
    text = captioned(restorer, "ＮＨＫ と nhk と New York で ｶﾞｽ が 3 . 5 % 増え まし た").committed
    assert bare(text) == "ＮＨＫとnhkとNew Yorkでｶﾞｽが3.5%増えました"
    decomposed = "Cafe\u0301 Parisです。"
    assert captioned(restorer, decomposed).committed == decomposed


def test_a_partial_that_grows_inside_a_committed_word_loses_no_character(restorer):
    captioner = Captioner(restorer)
    first = captioner.hear([Result.of("よろしくお願いしま", final=False)]) + captioner.close()
    rest = captioner.hear([Result.of("よろしくお願いします次の議題です")]) + captioner.close()
    assert bare((first + rest).committed) == "よろしくお願いします次の議題です"


@pytest.mark.parametrize(
    ("partial", "final"),
    [
        ("二千二十四年の夏に", "2024年の夏に"),
        ("2024年の夏に", "二千二十四年の夏に"),
        ("かんせんしょうのたいさくについてせんもんかに", "感染症の対策について専門家に"),
        ("りんごを子どもたちに", "リンゴを子供達に"),
        ("物価が三十五パーセント", "物価が35%"),
        (
            "きのうのゆうがたえきのちかくのしょうてんがいであったかじについて",
            "昨日の夕方駅の近くの商店街であった火事について",
        ),
    ],
)
@pytest.mark.parametrize("silence", [False, True])
def test_a_final_in_another_spelling_neither_loses_nor_repeats_a_word(
    restorer, partial, final, silence
):
    rest, captioner = "話を聞きました", Captioner(restorer)
    update = captioner.hear([Result.of(partial + rest[:4] * (not silence), final=False)])
    update += captioner.close() if silence else Update()
    assert update.committed
    update += captioner.hear([Result.of(final + rest)]) + captioner.close()
    assert bare(update.committed) in (partial + rest, final + rest)


def test_another_sentence_after_a_lost_final_is_no_respelling(restorer):
    captioner = Captioner(restorer)
    update = captioner.hear([Result.of("はいそうです", final=False)]) + captioner.close()
    update += captioner.hear([Result.of("明日の天気は晴れ")]) + captioner.close()
    assert bare(update.committed) == "はいそうです明日の天気は晴れ"


def test_letters_and_digits_are_joined_only_if_all_come_one_by_one(restorer):
    text = "NHKは2024年に153,922人と伝えました"
    assert bare(captioned(restorer, " ".join(text)).committed) == text
    assert "1 2 3" in captioned(restorer, "1 2 3 と 数え ます").committed


def test_a_pause_ends_a_sentence_that_the_words_alone_do_not(restorer):
    def said(pause):
        before = [Word("続いて", 0, 0.5), Word("は", 0.65, 0.8), Word("天気", 0.8, 1.3)]
        return captioned(restorer, Result([*before, Word("東京は晴れです", 1.3 + pause, 5)]))

    assert "天気東京" in said(0).committed
    assert re.search("天気[。、]東京", said(1.4).committed)


def test_a_feed_goes_on_from_its_state_as_it_would_have(restorer):
    partials = [Result.of(SAID[:n], final=n == len(SAID)) for n in range(1, len(SAID) + 1)]
    captioner, update = Captioner(restorer), Update()
    for partial in partials:
        update += captioner.hear([partial])
        captioner = Captioner.from_state(captioner.to_state(), restorer)
    assert update + captioner.close() == captioned(restorer, *partials)


def test_lines_hold_16_characters_and_break_between_phrases(restorer):
    lines = lines_of(captioned(restorer, SAID))
    phrases = "台風は 今夜 遅く 九州の 南部に 上陸する 見込みです 気象庁は 土砂災害に 警戒するよう"
    assert all(bare(line).endswith(tuple(phrases.split())) for line in lines[:-1])
    assert 10 < max(map(len, lines)) <= 16
    assert max(map(len, lines_of(captioned(restorer, SAID, layout=Layout(width=42))))) > 16


def test_two_half_width_characters_take_the_room_of_one(restorer):
    text = "World Baseball Classicです。"
    assert lines_of(captioned(restorer, text)) == [text]


PIECES = [
    "ちょっと",
    "「コーヒー」",
    "（様々な）",
    "チャンピオンシップス" * 2,
    "です。",
    "は、",
    "12%",
]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10), st.integers(10, 16), st.data())
def test_every_line_fits_and_follows_kinsoku(restorer, pieces, width, data):
    text = "".join(pieces)
    stops = sorted(data.draw(st.sets(st.integers(1, len(text)), max_size=6)))
    partials = [Result.of(text[:stop], final=False) for stop in stops]
    update = captioned(restorer, *partials, text, layout=Layout(width=width))
    lines = lines_of(update)
    assert bare("".join(lines)).replace(" ", "") == bare(update.committed) == bare(text)
    assert all(spacing.width(line, "ja") <= width for line in lines)
    assert not [(a, b) for a, b in pairwise(lines) if a[-1] in NO_END or b[0] in NO_START]


@pytest.mark.parametrize("glossary", [None, "evening"])
def test_a_glossary_mends_a_name_and_only_where_it_is_a_whole_word(restorer, glossary):
    update = captioned(taught(restorer, "髙田", "高田", glossary=glossary), "高田さんが来ました")
    assert update.committed == "髙田さんが来ました。"
    assert [(each.heard, each.name) for each in update.mendings] == [("高田", "髙田")]
    assert captioned(taught(restorer, "𠮷田", "吉田"), "吉田です").committed == "𠮷田です。"
    assert captioned(taught(restorer, "堺", "東"), "東京です").committed == "東京です。"


@pytest.mark.parametrize("glossary", [None, "evening"])
def test_a_taught_name_is_kept_on_one_line_and_is_no_mending(restorer, glossary):
    name, text = "海と山の音楽祭", "今年の夏に開かれる海と山の音楽祭に行きます"
    layout = Layout(width=12)
    update = captioned(taught(restorer, name, glossary=glossary), text, layout=layout)
    assert any(name in line for line in lines_of(update))
    assert not update.mendings
    assert not any(name in line for line in lines_of(captioned(restorer, text, layout=layout)))


def test_a_glossary_cases_a_latin_name(restorer):
    assert captioned(taught(restorer, "JAXA"), "jaxaとnasaです").committed == "JAXAとnasaです。"


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("台風 十 二 号 です", "台風12号です"),
        ("およそ三万五千人が一緒に歩きました", "およそ3万5000人が一緒に歩きました"),
        ("予算は一兆二千三百億円です", "予算は1兆2300億円です"),
        ("二〇三〇年三月一日の午後一時十分です", "2030年3月1日の午後1時10分です"),
        ("気温は三十六点五度です", "気温は36.5度です"),
        ("二人が乗り一人がけがをしました", "2人が乗り1人がけがをしました"),
        ("全体の三分の一です", "全体の3分の1です"),
        ("震度五強で試合は三対二のまま止まりました", "震度5強で試合は3対2のまま止まりました"),
        ("あと十分で五から十センチ積もります", "あと10分で5から10センチ積もります"),
        ("金利は零点五パーセントです", "金利は0.5パーセントです"),
        ("十分後に五キロ走ります", "10分後に5キロ走ります"),
    ],
)
def test_kanji_numerals_become_digits(restorer, said, shown):
    partials = [Result.of(said[:n], final=False) for n in range(1, len(said))]
    assert bare(captioned(restorer, said, numbers=True).committed) == shown
    assert bare(captioned(restorer, *partials, said, numbers=True).committed) == shown
    assert bare(captioned(restorer, said).committed) == said.replace(" ", "")


@pytest.mark.parametrize(
    "said",
    [
        "一番大切なのは一般の人に十分に伝えることです",
        "一方で一部の電車が一時止まりました",
        "九州と四国と三重と千葉と八王子と六本木と四日市です",
        "五十嵐さんと一郎さんは八百屋にいます",
        "数十人が二三日かけて何百回も試しました",
        "一人一人がもう一度一生懸命考えます",
        "万一に備えて世界一の七五三を祝います",
        "二度と三日坊主にはなりません",
        "一期一会と三度目の正直と五十歩百歩です",
        "一点二点と返し三点二塁打が出ました",
    ],
)
def test_words_names_and_rough_numbers_keep_their_kanji(restorer, said):
    partials = [Result.of(said[:n], final=False) for n in range(1, len(said))]
    assert bare(captioned(restorer, said, numbers=True).committed) == said
    assert bare(captioned(restorer, *partials, said, numbers=True).committed) == said


def test_hesitations_are_dropped_but_not_the_words_that_sound_like_them(restorer):
    update = captioned(restorer, "えーと、あの店はあのーその角にあります。", fillers="drop")
    assert update.committed == "あの店はその角にあります。"
    meant = "まあー、すごいですね。じゃあー行きます。"
    assert captioned(restorer, meant, fillers="drop").committed == meant


def test_masks_cover_whole_words_however_they_are_divided(restorer):
    said = "この馬鹿野郎と山田工業に言いバカンスに行った。"
    update = captioned(restorer, said, profanity="mask", mask=("山田工業", "バカ"))
    assert update.committed == "".join(lines_of(update)) == "この****と****に言いバカンスに行った。"


def test_a_masked_word_stays_on_one_line(restorer):
    said = "今日の会議では山田工業の話が出ました。"
    update = captioned(restorer, said, mask=("山田工業",), layout=Layout(width=10))
    assert any("****" in line for line in lines_of(update))


def test_a_text_takes_the_times_and_speakers_of_its_listed_words():
    listed = [("はい|ハイ", 0, 1), ("どうぞ|ドウゾ", 3, 2)]
    words = [
        {"word": word, "startTime": f"{at}s", "endTime": f"{at + 1}s", "speakerTag": who}
        for word, at, who in listed
    ]
    message = {"results": [{"alternatives": [{"transcript": "はい。どうぞ。", "words": words}]}]}
    (result,) = Reader().read(message)
    assert [word[:3] for word in result.words] == [("はい。", 0, 1), ("どうぞ。", 3, 4)]


def test_a_long_text_without_a_space_is_no_overlong_word(restorer):
    results = Reader().read({"text": SAID * 30})
    assert bare(captioned(restorer, *results).committed) == SAID * 30


def test_scc_is_refused_since_it_would_garble_the_text():
    with pytest.raises(WordtideError, match="SCC has no Japanese"):
        FORMATS["scc"]("ja")
