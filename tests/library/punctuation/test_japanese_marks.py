"""The Japanese punctuator. All sentences are model-written."""

from random import Random

import pytest

from wordtide import Punctuator, starter
from wordtide.japanese import locate
from wordtide.punctuation import Pause, Restorer, SpeechFeed, Word, _draft, _restorer
from wordtide.spacing import closed_up

MARKED = "会場は駅の北側にありますが、駐車場はございません。何時に来られますか？お待ちしています。"
ODD = [
    *"、。？！「」（）ー々・%　\n♪𠮷ｶﾞ\u3099\ud800\0",
    " ",
    "\n\n",
    "3.5",
    "New York",
    "<i>",
    "[拍手]",
]


def bare(text):
    return text.translate(dict.fromkeys(map(ord, "、。？")))


def words_of(text):
    return [text[start:end] for _, start, end in locate(text)]


def timed(*items):
    """Make timed words of texts, and of the seconds of silence between them."""
    words, now = [], 0.0
    for item in items:
        if isinstance(item, str):
            words.append(Word(item, now, now + 1))
        now += 1 if isinstance(item, str) else item
    return words


def live(restorer, finals):
    feed = SpeechFeed(carry=True)
    results = [*(restorer.update(feed, final) for final in finals), restorer.update(feed, end=True)]
    return closed_up("".join(result.text[: result.stable] for result in results))


def without_insertions(result):
    added = dict(result.insertions)
    assert all(result.text[at] == sign and sign in "、。？" for at, sign in added.items())
    return "".join(char for at, char in enumerate(result.text) if at not in added)


@pytest.fixture(scope="module")
def japanese():
    return starter.restorer("ja")


def test_the_starter_adds_all_three_marks(japanese):
    assert japanese.predict_one(bare(MARKED)) == MARKED
    assert japanese.punctuator.predict_one(bare(MARKED)) == MARKED


@pytest.mark.parametrize("split", [words_of, list])
def test_spaced_input_gets_the_same_marks(japanese, split):
    assert closed_up(japanese.predict_one(" ".join(split(bare(MARKED))))) == MARKED


def test_a_live_feed_gets_the_same_marks(japanese):
    assert live(japanese, words_of(bare(MARKED))) == MARKED


def test_latin_words_keep_their_spaces_and_get_no_mark_between_them(japanese):
    said = "来月はNew York Cityに行きますiPhone 15も持っていきます"
    assert (
        japanese.predict_one(said) == "来月はNew York Cityに行きます。iPhone 15も持っていきます。"
    )
    assert "New York" in live(japanese, ["来月は", "New", "York", "に行きます"])


def test_a_blank_model_learns_marks_from_pages():
    model, page = Punctuator(lang="ja"), "朝は、霧が出ました。昼は晴れますか？たぶん晴れます。"
    assert model.predict_one(bare(page)) == bare(page) + "。"
    scores = [model.learn_one(page) for _ in range(30)]
    assert (scores[0].f1, scores[-1].f1) == (0, 1)
    assert model.predict_one(bare(page)) == page


def test_the_starter_goes_on_learning_and_a_saved_copy_keeps_the_lesson(japanese, tmp_path):
    model, page = (
        starter.punctuator("ja"),
        "本日の演目は狂言、附子。演者は茂森一門。どうぞご覧ください。",
    )
    assert model.predict_one(bare(page)) != page
    for _ in range(200):
        model.learn_one(page)
    model.save(tmp_path / "marks")
    loaded = Restorer(japanese.capitalizer, Punctuator.load(tmp_path / "marks"), "ja")
    assert model.predict_one(bare(page)) == loaded.predict_one(bare(page)) == page


def test_a_restorer_refuses_a_punctuator_of_the_wrong_kind(japanese):
    with pytest.raises(ValueError, match=r"needs a Punctuator\(lang='ja'\)"):
        Restorer(japanese.capitalizer, Punctuator(), "ja")


@pytest.mark.parametrize(
    ("first", "seconds", "second", "expected"),
    [
        ("昨日届いた", 0, "荷物は玄関にある", "昨日届いた荷物は玄関にある。"),
        ("昨日届いた", 2, "荷物は玄関にある", "昨日届いた。荷物は玄関にある。"),
        ("部長", 0, "電話です", "部長電話です。"),
        ("部長", 2, "電話です", "部長、電話です。"),
        ("資料を", 2, "配ります", "資料を配ります。"),
    ],
)
def test_a_pause_gets_the_mark_that_the_grammar_allows(japanese, first, seconds, second, expected):
    assert closed_up(japanese.restore(timed(first, seconds, second)).text) == expected


@pytest.mark.parametrize(
    "text",
    [
        MARKED,
        "はいそうです。昨日届いた荷物は玄関にありますが中身はまだ見ていません。",
        "では、先ほど申しましたとおり進めます。よろしいですかと聞かれました。",
        "最後に、「ありがとうございました」私はそう言いました。",
    ],
)
def test_punctuated_text_gains_nothing_wherever_the_speaker_pauses(japanese, text):
    assert japanese.predict_one(text) == live(japanese, words_of(text)) == text
    for at in range(1, len(text)):
        for pause in Pause(at, 3.0), Pause(at, new_speaker=True):
            assert japanese.restore(text, pauses=[pause]).text == text


def test_a_sure_end_that_the_recogniser_dropped_is_added_at_a_pause(japanese):
    said = [
        "今日は晴れです。",
        "ご視聴ありがとうございました",
        "東京では雪が降りました",
        "はい、そうです。",
    ]
    words = timed(said[0], said[1], 3, said[2], 1, said[3])
    expected = (
        "今日は晴れです。ご視聴ありがとうございました。東京では雪が降りました。はい、そうです。"
    )
    assert live(japanese, [[word] for word in words]) == expected
    assert closed_up(japanese.restore(words).text) == expected
    assert live(japanese, [[word] for word in timed(*said)]) == "".join(said)


@pytest.mark.parametrize(("speaker", "mark"), [("A", ""), ("B", "？")])
def test_or_before_a_new_speaker(japanese, speaker, mark):
    finals = [
        [Word("では、資料は届きましたか", speaker="A")],
        [Word("はい、届きました。", speaker=speaker)],
    ]
    assert live(japanese, finals) == f"では、資料は届きましたか{mark}はい、届きました。"


def test_a_stable_word_does_not_gain_an_end_later(japanese):
    feed, said = SpeechFeed(), ["では、東京では雪が降りました", "大阪では雨が降りました"]
    partial = japanese.update(feed, timed(*said), final=False)
    assert partial.stable > len(said[0])
    assert japanese.update(feed, timed(said[0], 2, said[1])).text == partial.text


def test_punctuated_english_gains_no_end_at_a_pause(online):
    text = "It is fine today. Thank you very much It snowed in Rome."
    assert online.restore(text, pauses=[Pause(text.index(" It s"), 3.0, True)]).insertions == []


def test_no_character_is_ever_altered(japanese, monkeypatch):
    monkeypatch.setattr(_restorer, "_PART", 37)
    monkeypatch.setattr(_draft, "_MOST_HELD", 60)
    random, pieces, feed = Random(0), words_of(bare(MARKED)) * 2 + ODD, SpeechFeed()
    for _ in range(200):
        text = "".join(random.choices(pieces, k=random.randrange(40)))
        pauses = [Pause(random.randint(0, len(text)), 2.0, turn) for turn in (False, True)]
        assert without_insertions(japanese.restore(text, pauses=pauses)) == text
        result = japanese.update(feed, text, final=random.random() < 0.7, pauses=pauses)
        assert without_insertions(result) == text


def test_a_long_text_with_no_marks_is_punctuated_throughout(japanese):
    marked = japanese.predict_one(bare(MARKED) * 1100)  # three parts
    assert bare(marked) == bare(MARKED) * 1100
    assert marked.count("ございません。") == marked.count("ますか？") == 1100


def test_a_long_text_with_no_sentences_comes_back_whole(japanese):
    assert bare(japanese.predict_one("あ" * 25_000)) == "あ" * 25_000
