"""Live feeds and taught spellings."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wordtide import Capitalizer, starter
from wordtide.casing import Feed
from wordtide.names import check_spelling


def finals(model, *texts):
    feed = Feed()
    return [model.caption(text, feed=feed).text for text in texts]


def test_the_last_two_words_of_a_partial_are_provisional(model):
    feed = Feed()
    partials = ["we saw new", "we saw new york", "we saw new york today"]
    captions = [model.caption(text, feed=feed, final=False) for text in partials]
    assert [c.text[: c.stable] for c in captions] == ["We", "We saw", "We saw New"]
    final = model.caption("we saw new york today", feed=feed)
    assert (final.text, final.stable) == ("We saw New York today", 21)


def test_a_partial_leaves_nothing_behind(model):
    feed = Feed()
    model.caption("go to the the. new york", feed=feed, final=False)
    assert model.caption("go to the park", feed=feed).text == "Go to the park"


def test_sentences_and_names_run_across_captions(model):
    assert finals(model, "we left after", "the show.", "", "it ended", "?", "we won") == [
        *("We left after", "the show.", "", "It ended", "?", "We won")
    ]
    assert finals(model, "we left." + " 🎉" * 99, "we won")[1] == "We won"
    for _ in range(20):
        model.learn_one("They met in Central Park today. We like the park and a park likes us.")
    assert finals(model, "they met in central", "park today")[1] == "Park today"
    assert finals(model, "they met in the", "park today")[1] == "park today"


def test_stable_text_holds_while_the_model_changes(model):
    feed = Feed()
    first = model.caption("ask quorvex about the plant", feed=feed, final=False)
    assert first.text[: first.stable] == "Ask quorvex about"
    model.teach("QuorVex")
    for text in "ask quorvex", "ASK  QUORVEX, ABOUT IT", "ask quorvex about quorvex":
        assert "quorvex" in model.caption(text, feed=feed, final=False).text
    assert model.caption("ask quorvex about quorvex", feed=feed).text == "Ask quorvex about QuorVex"
    assert model.caption("ask quorvex", feed=feed).text == "ask QuorVex"


def test_a_word_that_the_recogniser_revises_is_cased_afresh(model):
    feed = Feed()
    model.caption("we saw lon at the gate", feed=feed, final=False)
    assert model.caption("we saw london at the gate", feed=feed).text == "We saw London at the gate"


_WORDS = "we saw new york the bbc. i dr. watson it's a.m. 5g - zorv youtube, <i> 🎉".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(_WORDS), min_size=1, max_size=15))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_growing_partial_keeps_its_promise_and_ends_as_the_whole_would(model, words):
    feed, promised = Feed(), ""
    for n in range(1, len(words) + 1):
        caption = model.caption(" ".join(words[:n]), feed=feed, final=False)
        assert caption.text.startswith(promised)
        assert sum(word.end > caption.stable for word in caption.words) <= 2
        promised = caption.text[: caption.stable]
    assert model.caption(" ".join(words), feed=feed).text == model.predict_one(" ".join(words))


def test_a_feed_does_not_grow(model):
    feed, sizes = Feed(), []
    for n in range(300):
        model.caption(f"we saw word{n} in london" if n < 200 else "🎉 ...", feed=feed)
        sizes.append(len(pickle.dumps(feed)))
    assert max(sizes) < sizes[20] + 200


def test_unknown_words_and_confidence_need_no_labels(model):
    known, strange = model.caption("we saw london"), model.caption("blorf snee 12 grax")
    assert (known.unknown, strange.unknown) == (0, 3)
    assert [(start, end) for start, end, _ in known.words] == [(0, 2), (3, 6), (7, 13)]
    assert 0.25 < strange.words[1].confidence < known.words[1].confidence <= 1
    assert known.confidence == pytest.approx(sum(word.confidence for word in known.words) / 3)
    assert model.caption("...").confidence is None


@pytest.mark.parametrize(
    ("spelling", "wanted"),
    [
        ("QuorVex", "QuorVex is in Paris"),
        ("The QuorVex plant opened", "The QuorVex plant opened"),
        ("van der Berg", "Ask van der Berg, not the van"),
        ("van der Berg", "Van der Berg left"),
        ("van  der Berg ", "We took the van. Der berg"),
        ("iZorb", "iZorb won. iZorb's gate"),
        ("london", "London is not london"),
        ("AT&T", "Ask AT&T at the gate"),
        ("C++", "We like C++ more"),
        (".NET", "We like .NET and the net"),
        ("O'Zorn", "Ask O’Zorn"),
    ],
)
def test_a_taught_spelling_holds_at_once(model, spelling, wanted):
    model.teach(spelling)
    assert model.predict_one(wanted.lower()) == wanted
    assert model.predict_one(wanted.upper()) == wanted


def test_a_name_is_picked_up_from_one_sentence(model):
    model.learn_one("The QuorVex plant opened")
    assert model.predict_one("ask quorvex") == "Ask QuorVex"
    assert model.predict_one("quorvex is in paris") == "QuorVex is in Paris"


def test_a_taught_sentence_fixes_the_unmistakable_names_in_it(model):
    model.teach("The QuorVex plant opened")
    assert model.predict_one("ask quorvex at the gate") == "Ask QuorVex at the gate"
    model.unteach("the quorvex plant opened")
    assert model.predict_one("ask quorvex") == "Ask quorvex"


def test_the_longest_phrase_wins_even_across_captions(model):
    model.teach("BERG")
    model.teach("van der Berg")
    assert model.predict_one("ask van der berg or berg") == "Ask van der Berg or BERG"
    assert finals(model, "ask van der", "berg") == ["Ask van der", "Berg"]


def test_spellings_can_be_listed_replaced_and_removed(model):
    for spelling in "Quorvex", "LONDON", "QuorVex":
        model.teach(spelling)
    assert model.taught == ["LONDON", "QuorVex"]
    assert [model.unteach(s) for s in ("london", "london", "")] == [True, False, False]
    assert model.predict_one("ask quorvex in london") == "Ask QuorVex in London"


def test_taught_spellings_neither_fade_nor_yield_to_pages():
    model = Capitalizer(half_life_days=1, capacity=1000)
    model.teach("QuorVex")
    for day in range(100):
        model.learn_one("We asked Quorvex today.", day * 86_400)
    assert model.predict_one("ask quorvex") == "Ask QuorVex"


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("", "no letter with case"),
        ("서울", "no letter with case"),
        ("א\u0345", "no letter with case"),
        ("𠀀\u0345", "only rare kanji"),
        ("A\nB", "line break"),
        ("A " * 9, "1 to 8 words"),
        ("A" * 61, "over 60 letters"),
        ("A" * 201, "200 characters"),
    ],
)
def test_a_bad_spelling_is_refused_with_its_cause(spelling, cause):
    for check in check_spelling, Capitalizer().teach:
        with pytest.raises(ValueError, match=cause):
            check(spelling)


def test_one_thread_may_teach_while_another_asks(model):
    def teach():
        for n in range(3000):
            (model.unteach if n // 20 % 2 else model.teach)(f"{'.' * (n % 20)}QuorVex plant")

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor() as pool:
            teaching = pool.submit(teach)
            while not teaching.done():
                assert model.predict_one("a quorvex plant " * 20).lower() == "a quorvex plant " * 20
            teaching.result()
    finally:
        sys.setswitchinterval(interval)


def test_markup_at_the_end_of_a_caption_leaves_no_trace_in_the_next(model):
    feed = Feed()
    model.caption('hello</font></b></i><font color="#ff0000"><b><i>', feed=feed)
    partial = model.caption("we saw", feed=feed, final=False)
    assert (partial.stable, [word[:2] for word in partial.words]) == (0, [(0, 2), (3, 6)])


def test_doubt_about_a_sentence_start_lowers_confidence():
    model = starter.capitalizer("en")
    doubtful, sure = (model.caption(f"at {time}. we left") for time in ["5 p.m", "five"])
    assert doubtful.words[-2].confidence < 0.9 < sure.words[-2].confidence


def test_taught_spellings_have_a_limit():
    model = Capitalizer()
    for n in range(10_000):
        model.teach(f"Name{n}")
    model.teach("NAME1")
    with pytest.raises(ValueError, match="10,000"):
        model.teach("Another")
