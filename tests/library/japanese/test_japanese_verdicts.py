import gzip
import sys

import pytest

from wordtide import WordtideError
from wordtide.japanese import Analysis, LexicalChooser, Rewriter, Synonyms, _labels
from wordtide.state import digest


def verdicts(text, topic=None, chooser=None, **options):
    choice = (chooser or LexicalChooser()).predict_one(text, topic, **options)
    return {word.lemma: word for word in choice.words}


def flagged(*arguments, **options):
    return [
        lemma for lemma, word in verdicts(*arguments, **options).items() if not word.appropriate
    ]


def test_a_new_model_flags_stiff_words_without_their_labels():
    words = verdicts("友達は、権利を有するという事由で、それを使う", "any")
    assert [lemma for lemma, word in words.items() if not word.appropriate] == ["有する", "事由"]
    assert {"友達", "使う"} < words.keys()
    assert not any(word.labelled for word in words.values())


@pytest.mark.parametrize(
    ("text", "surface", "lemma"),
    [
        ("当該経営者", "経営者", "経営者"),
        ("来月に実施する", "実施する", "実施する"),
        ("来月に実施した", "実施し", "実施する"),
        ("会議は非公開だ", "非公開", "非公開"),
        ("国へ帰った", "帰っ", "帰る"),
        ("これはｶﾞｽだ", "ｶﾞｽ", "ガス"),
        ("あのか\u3099っこう", "か\u3099っこう", "がっこう"),
    ],
)
def test_words_are_what_a_reader_sees(text, surface, lemma):
    word = verdicts(text)[lemma]
    assert word.surface == text[word.start : word.end] == surface


@pytest.mark.parametrize("before", ["⑫番は…", "🎉㈱\r\n", "\0\ud800ｶﾞ", "あ、" * 700])
def test_offsets_point_into_the_text_as_sent(before):
    assert verdicts(before + "避難する")["避難する"].start == len(before)


@pytest.mark.parametrize(
    ("text", "judged"),
    [
        ("国立国会図書館へ行く", ["行く"]),
        ("田中さんは東京都へ行く", ["行く"]),
        ("大阪地方裁判所とNHKへ行く", ["行く"]),
        ("三千ヘクタールを12名が歩く", ["歩く"]),
        ("読売新聞の記者が来た。", ["記者", "来る"]),
        ("中華人民共和国の地図", ["地図"]),
        ("雨について、町において話している", ["雨", "町", "において", "話す"]),
        ("出発に際して帰らざるを得ないかもしれない", ["出発", "に際して", "ざるを得ない"]),
        ("雨にもかかわらず行かなければならない", ["雨", "にもかかわらず", "行く"]),
    ],
)
def test_names_numbers_and_the_parts_of_set_phrases_are_not_judged(text, judged):
    assert list(verdicts(text)) == judged


def test_a_word_that_nobody_has_met_is_marked_thin():
    words = verdicts("喘鳴と友達と擱筆とヌポポチャ")
    assert [lemma for lemma, word in words.items() if word.thin] == ["擱筆", "ヌポポチャ"]
    assert words["ヌポポチャ"].appropriate  # it may be a name


def test_hearing_a_word_makes_it_appropriate():
    chooser = LexicalChooser()
    assert flagged("骨子", chooser=chooser) == ["骨子"]
    for _ in range(20):
        chooser.learn_one("これが骨子だよね。" * 10)
    assert flagged("骨子", chooser=chooser) == []


def test_reading_a_word_that_is_never_heard_makes_it_inappropriate():
    chooser = LexicalChooser()
    assert flagged("権限", chooser=chooser) == []
    chooser.learn_one("権限による。" * 5_000)
    assert flagged("権限", chooser=chooser) == ["権限"]


@pytest.fixture(scope="module")
def lawyers():
    """約款 is jargon that lawyers write and say; 天気 is as common among them as elsewhere."""
    chooser = LexicalChooser()
    for topic, noun, pages in [("law", "約款", 2), ("food", "料理", 60)]:
        for _ in range(pages):
            chooser.learn_one(f"{noun}と天気だ。" * 10, topic=topic)
            chooser.learn_one(f"{noun}と天気だよ。" * 2, topic=topic)
    return chooser


def test_jargon_suits_its_own_topic_only(lawyers):
    assert flagged("約款", "law", lawyers) == []
    assert flagged("約款", "food", lawyers) == ["約款"]


def test_topical_words_use_the_topics_counts_and_others_the_global_ones(lawyers):
    jargon, weather = (word.evidence for word in verdicts("約款と天気", "law", lawyers).values())
    assert (jargon.topical, jargon.counts, jargon.written, jargon.spoken) == (True, "topic", 20, 4)
    assert (weather.topical, weather.counts, weather.written) == (False, "global", 620)
    assert jargon.ratio == pytest.approx(jargon.p_spoken / jargon.p_written, rel=0.01)


@pytest.mark.parametrize(
    ("written", "spoken", "topical"),
    # Against 10 in 1,000 elsewhere, 20 has p = 0.063 and 21 has p = 0.044.
    [(21, 21, True), (20, 21, False), (90, 10, False), (10, 90, False), (1, 1, False)],
)
def test_a_word_is_topical_if_significantly_commoner_in_both_styles(written, spoken, topical):
    chooser = LexicalChooser()
    for topic, counts in [("health", (written, spoken)), ("sport", (10, 10))]:
        for familiar, count in enumerate(counts):
            page = Analysis(1, familiar, 0, {"転移": count, "時間": 1_000 - count}, [], {})
            chooser.learn_one(page, topic=topic)
    assert verdicts("転移", "health", chooser)["転移"].evidence.topical is topical


def test_the_topic_is_guessed_when_not_given(lawyers):
    assert lawyers.predict_one("約款を読む").topic == "law"


def test_a_topic_with_no_pages_gets_the_global_counts(lawyers):
    assert verdicts("約款", "sport", lawyers)["約款"].evidence.counts == "global"


@pytest.mark.parametrize("method", ["tree", "svm"])
def test_the_papers_methods_decide_by_the_streams_counts_alone(method):
    labels = _labels.default_labels().held.values()
    chooser = LexicalChooser(method=method)
    everyday = "、".join(label.word for label in labels if label.appropriate) + "、腫瘤"
    stiff = "、".join(label.word for label in labels if not label.appropriate) + "、友達"
    for _ in range(5):
        chooser.learn_one(f"{everyday}だよね")
        chooser.learn_one(f"{everyday}、{stiff}")
    assert flagged("腫瘤と友達", chooser=chooser) == ["友達"]


def test_the_papers_methods_name_the_extra_that_they_need(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.tree", None)
    with pytest.raises(WordtideError, match=r"wordtide\[eval\]"):
        LexicalChooser(method="tree").predict_one("雨")


@pytest.mark.parametrize(
    ("word", "text", "lemma"),
    [
        ("使う", "使った", "使う"),
        ("実施", "実施した", "実施する"),
        ("経営者", "経営者が来る", "経営者"),
        ("経営方針", "経営方針を話す", "経営方針"),
        ("について", "雨について", "について"),
        ("東京", "東京へ行く", "東京"),
        (" ｶﾞｽ", "ガスを止める", "ガス"),
    ],
)
def test_a_labelled_word_obeys_its_latest_label(word, text, lemma):
    chooser = LexicalChooser()
    chooser.label(word, False)
    assert flagged(text, chooser=chooser) == [lemma]
    assert verdicts(text, chooser=chooser)[lemma].labelled
    chooser.label(word, True)
    assert flagged(text, chooser=chooser) == []


def test_a_topics_label_beats_a_general_one_which_beats_a_shipped_one():
    chooser = LexicalChooser()
    assert flagged("当該", "business", chooser) == flagged("当該", None, chooser) == ["当該"]
    chooser.label("当該", False, "health")
    chooser.label("当該", True)
    assert flagged("当該", "business", chooser) == []
    assert flagged("当該", "health", chooser) == ["当該"]


def test_a_label_does_not_spread_to_a_word_with_the_same_lemma():
    chooser = LexicalChooser()
    chooser.label("返る", False)
    assert flagged("国へ帰る。我に返る", chooser=chooser) == ["返る"]


def test_labels_move_the_decision_for_other_words():
    chooser = LexicalChooser()
    before = verdicts("骨子", chooser=chooser)["骨子"].p_inappropriate
    for word in ["所以", "約款", "瑕疵", "具備", "罹患", "勘案", "蓋然", "斟酌", "敷衍", "齟齬"]:
        chooser.label(word, True)
    assert verdicts("骨子", chooser=chooser)["骨子"].p_inappropriate < before - 0.05


def test_one_label_too_many_is_refused_until_there_is_room(monkeypatch):
    monkeypatch.setattr(_labels, "MAX_LABELS", 2)
    chooser = LexicalChooser()
    for word, appropriate in [("雨", True), ("雪", False), ("雨", False)]:
        chooser.label(word, appropriate)
    with pytest.raises(ValueError, match="'風' would be one more than the limit of 2"):
        chooser.label("風", False)
    assert flagged("雨と雪と風", chooser=chooser) == ["雨", "雪"]
    chooser.unlabel("雪")
    chooser.label("風", False)
    assert flagged("雨と雪と風", chooser=chooser) == ["雨", "風"]


@pytest.mark.parametrize("word", ["", " ", "あ" * 201])
def test_a_label_needs_a_word(word):
    chooser = LexicalChooser()
    before = digest(chooser.to_state())
    with pytest.raises(ValueError, match="1 to 200 characters"):
        chooser.label(word, True)
    assert digest(chooser.to_state()) == before


@pytest.mark.parametrize(
    ("text", "word", "ranking"),
    [
        ("権利を有している", "有する", ["持つ", "保有する", "具備する"]),
        ("当該の件", "当該", ["その", "該当する"]),
        ("実施した", "実施", ["やる", "遂行する"]),
        ("可及的速やかに帰る", "可及的速やかに", ["すぐに", "迅速に"]),
        ("予め帰る", "予め", ["先に", "事前に"]),
    ],
)
def test_candidates_come_back_judged_and_ranked(text, word, ranking):
    words = verdicts(text, candidates={word: ranking[::-1]}).values()
    (alternatives,) = [word.alternatives for word in words if word.alternatives]
    assert [other.text for other in alternatives] == ranking
    assert alternatives[0].appropriate


def test_of_two_wordings_that_are_as_plain_the_shorter_comes_first():
    word = verdicts("使用する", candidates={"使用する": ["使ってみる", "使う"]})["使用する"]
    assert [other.text for other in word.alternatives] == ["使う", "使ってみる"]


def test_candidates_are_ranked_for_the_requests_topic(lawyers):
    def best(topic):
        word = verdicts("文", topic, lawyers, candidates={"文": ["約款", "条項"]})["文"]
        return {other.text: other.p_inappropriate for other in word.alternatives}["約款"]

    assert best("law") < 0.5 < best("food")


@pytest.mark.parametrize(
    ("text", "count", "limit"), [("雨", 5_001, "5,000"), ("雨、" * 1_001, 100, "100,000")], ids="ab"
)
def test_too_many_candidates_are_refused(text, count, limit):
    with pytest.raises(ValueError, match=f"the limit is {limit}"):
        verdicts(text, candidates={"雨": [f"雪{n}" for n in range(count)]})


def test_only_flagged_words_get_suggestions_and_only_better_ones():
    synonyms = Synonyms({"骨子": ["梗概", "要点", "ポイント"], "友達": ["友人"]})
    words = verdicts("骨子を友達に話す", synonyms=synonyms)
    assert [other.text for other in words["骨子"].alternatives] == ["ポイント", "要点"]
    assert words["友達"].alternatives == []


SUDACHI = """\
000001,1,0,1,0,0,0,(),事由,,
000001,1,0,2,0,0,0,(),理由,,
000001,1,0,2,0,0,2,(),りゆう,,
000001,1,1,3,0,0,0,(),訳,,
000001,1,2,4,0,0,0,(),故,,

000002,1,0,1,0,0,0,(),友達,,
"""


@pytest.mark.parametrize(
    "content",
    [
        SUDACHI,
        "事由\t理由\n事由\t訳\n",
        '\ufeff# pairs\r\n"事由","理由"\r\n\r\n事由, 訳,\r\n',
        "word;replacement\n事由;理由\n事由;訳",
    ],
)
@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.txt.gz", gzip.compress)])
def test_synonyms_load_from_either_format(tmp_path, content, name, pack):
    (tmp_path / name).write_bytes(pack(content.encode()))
    synonyms = Synonyms.load(tmp_path / name)
    assert (synonyms.of("事由"), synonyms.of("訳")) == (["理由", "訳"], [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SUDACHI.replace(",0,", ",0.0,").encode(), "line 1: expected"),
        (b"\n", "no synonyms"),
        ("単語,言い換え\n".encode(), "no synonyms"),
        ("事由 理由\n".encode(), "line 1: expected"),
        ("単語,放送用\n事由,理由\n".encode(), "line 1 may be a header or a pair"),
        ("言い換え,備考\n理由,法律\n".encode(), "line 1 may be a header or a pair"),
        ("1,事由,理由\n".encode(), "line 1: expected"),
        ("NGワード,言い換え\n事由,理由\n".encode(), "line 1 may be a header or a pair"),
        ('事由,"理由\n骨子,要点\n'.encode(), "line 1: .* check its quotes"),
        ("事由\t理由\n事由\n".encode(), "line 2: expected"),
        ("事由,理由".encode("cp932"), "UTF-8"),
    ],
)
def test_a_bad_synonyms_file_names_the_cause(tmp_path, content, message):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(WordtideError, match=message):
        Synonyms.load(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("単語,言い換え\n事由,理由\n骨子,要点", ""),
        ("Word\tSay\tNotes\n事由\t理由\t法律, 契約\n骨子\t要点", ""),
        ("No.,置換後,置換前（必須）\n1,理由,事由\n2,要点,骨子", ""),
        ("単語,言い換え\n事由,理由\n\ufeff単語,言い換え\n骨子,要点", ""),
        (",事由,理由\n,骨子,要点", ""),
        ("分野,元の表現,言換え案\n法律,事由,理由\n,骨子,要点", "not read: 分野"),
        ("言い換え集,\n作成,4月\n,\n単語,言い換え\n事由,理由\n骨子,要点", "starts at line 4"),
        ("言い換え集\n\n事由,理由\n骨子,要点", "starts at line 3"),
        ('事由;理由;法律, 契約\n骨子;要点;"会議,\n資料;報告"', "only the first two columns"),
    ],
)
def test_only_the_rows_of_a_table_are_pairs(tmp_path, caplog, content, warning):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    synonyms = Synonyms.load(tmp_path / "a.csv")
    assert Rewriter(synonyms=synonyms).rewrite("単語の事由と骨子").text == "単語の理由と要点"
    assert synonyms._pairs == {"事由": ["理由"], "骨子": ["要点"]}
    assert warning in caplog.text
    assert bool(caplog.text) == bool(warning)


@pytest.mark.parametrize(
    ("content", "word", "wordings"),
    [
        ("事由,理由\n表現,言い方", "表現", ["言い方"]),
        ("事由,理由\nR&D;部,開発部", "R&D;部", ["開発部"]),
        ("用語,言葉", "用語", ["言葉"]),
        ("単語,言い換え\n換言,言い換え", "換言", ["言い換え"]),
        ("単語,言い換え1,言い換え2\n事由,理由,訳", "事由", ["理由", "訳"]),
    ],
)
def test_a_pair_may_be_about_words_or_have_several_wordings(tmp_path, content, word, wordings):
    (tmp_path / "a.csv").write_text(content, "utf-8")
    assert Synonyms.load(tmp_path / "a.csv").of(word) == wordings
