import random
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from wordtide.japanese import Analysis, LexicalChooser, _topics
from wordtide.japanese._decision import fit
from wordtide.japanese._evidence import log_likelihood_ratio
from wordtide.state import digest

DAY = 86_400


def pages(topics, each, seed=0):
    """Return pages topic by topic. Three in four of their nouns are shared by all topics."""
    draw = random.Random(seed)

    def page(topic):
        nouns = [f"{draw.choice([topic, '', '', ''])}{draw.randrange(150)}" for _ in range(40)]
        return Analysis(1, 0, 0, {noun: nouns.count(noun) for noun in nouns}, [], {})

    return [(page(topic), topic) for topic in topics for _ in range(each)]


def learn(chooser, stream, start=0):
    for day, (page, topic) in enumerate(stream, start):
        chooser.learn_one(page, day * DAY, topic)
    return chooser


def accuracy(chooser, topics):
    return np.mean([chooser.classify(page).topic == topic for page, topic in pages(topics, 30, 1)])


def written_count(chooser, word, topic=None):
    return chooser.predict_one(word, topic).words[0].evidence.written


def test_topics_that_arrive_in_long_runs_are_all_learned(monkeypatch):
    monkeypatch.setattr(_topics, "_KEPT_PAGES", 200)
    chooser = learn(LexicalChooser(), pages("abcd", 200))
    assert accuracy(chooser, "abcd") > 0.95
    assert chooser.to_state()["classifier"]["kept"]["pages"] == [50, 50, 50, 50]


def test_without_rehearsal_long_runs_would_be_forgotten(monkeypatch):
    monkeypatch.setattr(_topics, "_REHEARSALS", 0)
    assert accuracy(learn(LexicalChooser(), pages("abcd", 200)), "abcd") < 0.8


def test_an_untrained_or_unsure_classifier_says_so():
    chooser = LexicalChooser()
    assert chooser.classify("野球").topic is None
    chooser.learn_one("野球の試合", topic="sport")
    assert chooser.classify("野球").topic is None  # one topic is no choice
    for _ in range(10):
        chooser.learn_one("料理の試合", topic="food")
        chooser.learn_one("野球の試合", topic="sport")
    answers = [chooser.classify(text).topic for text in ("野球", "料理", "宇宙")]
    assert answers == ["sport", "food", None]


def test_a_close_call_has_a_nearest_topic_but_no_answer():
    chooser = learn(LexicalChooser(), pages("ab", 50))
    found = [chooser.classify(page) for page, _ in pages("z", 50)]
    assert {(x.topic is None, x.margin <= 0.1) for x in found} == {(True, True), (False, False)}
    assert {x.nearest for x in found} <= {"a", "b"}


def test_a_page_with_no_topic_is_counted_under_the_guessed_one():
    chooser = LexicalChooser()
    chooser.learn_one("料理と野菜。" * 100, topic="food")
    chooser.learn_one("野球と試合", topic="sport")
    score = chooser.learn_one("野球と試合と" + "審判と" * 10)
    assert (score.topic, score.words, score.unknown) == ("sport", 12, 10)
    assert chooser.predict_one("審判", "sport").words[0].evidence.affinity > 5


def test_a_topic_past_the_limit_changes_nothing():
    chooser = learn(LexicalChooser(max_topics=2), pages("ab", 2))
    before = digest(chooser.to_state())
    with pytest.raises(ValueError, match="'c' would be one more than the limit of 2"):
        chooser.learn_one("新しい話題", 9 * DAY, "c")
    assert (digest(chooser.to_state()), chooser.topics) == (before, ["a", "b"])


def test_counts_halve_in_a_half_life():
    chooser = LexicalChooser(half_life_days=10)
    for _ in range(5):
        chooser.learn_one("猫。" * 20, 0)
    for day in range(1, 23):  # the clock trails by two pages
        chooser.learn_one("犬", day * DAY)
    assert written_count(chooser, "猫") == pytest.approx(25)


def test_the_rarest_words_make_room():
    chooser = LexicalChooser(max_words=500)
    chooser.learn_one("猫。" * 500 + "犬")
    learn(chooser, pages("abcd", 100) + pages("ab", 50))
    assert chooser.size <= 500 < chooser.size + chooser.evictions
    assert (written_count(chooser, "犬"), round(written_count(chooser, "猫"), -2)) == (0, 500)
    assert accuracy(chooser, "ab") > 0.9


def test_a_page_with_more_words_than_fit_stays_within_the_cap():
    chooser = LexicalChooser(max_words=10)
    for page, topic in pages("ab", 3):
        chooser.learn_one(page, topic=topic)
        assert 0 < chooser.size <= 10


@pytest.mark.parametrize("cut", [0, 1, 70, 130])
def test_saving_midway_changes_nothing_through_fading_and_eviction(tmp_path, cut):
    stream = pages("abc", 50)
    settings = {"half_life_days": 30, "max_words": 300}
    learn(LexicalChooser(**settings), stream[:cut]).save(tmp_path / "state")
    resumed = learn(LexicalChooser.load(tmp_path / "state"), stream[cut:], cut)
    unbroken = learn(LexicalChooser(**settings), stream)
    assert unbroken.evictions > 0
    assert digest(resumed.to_state()) == digest(unbroken.to_state())


def test_a_state_that_has_seen_little_is_small(tmp_path):
    learn(LexicalChooser(), pages("ab", 5)).save(tmp_path / "state")
    assert (tmp_path / "state").stat().st_size < 20_000


@pytest.mark.parametrize(
    "setting", [{"method": "forest"}, {"half_life_days": 0}, {"max_words": 1}, {"max_topics": 0}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        LexicalChooser(**setting)


@pytest.mark.parametrize("table", [(10, 1_000, 20, 9_000), (0, 50, 7, 300), (3, 40, 3, 40)])
def test_dunnings_test_agrees_with_scipy(table):
    hits, trials, others, rest = table
    cells = [[hits, trials - hits], [others, rest - others]]
    expected = chi2_contingency(cells, correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood_ratio(*np.array(table, float)) == pytest.approx(expected, abs=1e-9)


def test_the_logistic_fit_agrees_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression

    draw = np.random.default_rng(0)
    values = draw.normal(size=(300, 3))
    flags = values @ [2, -1, 0] + draw.normal(size=300) > 1.5
    examples = np.column_stack([np.ones(300), values])
    peer = LogisticRegression(class_weight={False: 1, True: 3}, tol=1e-8).fit(values, flags)
    ours = fit("logistic", examples, flags)(examples)
    assert ours == pytest.approx(peer.decision_function(values), abs=0.01)


def test_importing_loads_no_analyser_and_no_service():
    heavy = "{'fugashi', 'sklearn', 'scipy', 'numba', 'wordtide_stream'}"
    code = f"import sys; from wordtide import LexicalChooser; print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
