"""Only marks and case change, whatever the text and however it is cut."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.punctuation import Pause, SpeechFeed, Word, _draft, _restorer

WORDS = "where did you put it thank so well we left dónde está la estación hola où est gare"
ODD = ["it's", "4.50", "u.s.", "mr.", ",", ".", "?", "¿", " - ", "\n", "\n\n", "\n- ", ">> ", "%"]
ODD += ["<i>", "</i>", "<v A>", "[music]", "[", "]", "ANN: ", "♪", "&amp;", "www.a.org/B", "—", "ß"]
ODD += ["İ", "ΑΣ", "ǅ", "e\u0301", "\u00ad", "\ud800", "\0", "👩‍🚀"]
words = st.sampled_from([f"{word} " for word in WORDS.split()])
texts = st.lists(st.one_of(words, words, st.sampled_from(ODD), st.text(max_size=3)), max_size=30)
texts = texts.map("".join)
languages = st.sampled_from(["en", "es", "fr"])


def without_insertions(result, stop=None):
    text = result.text[:stop]
    for at, sign in reversed(result.insertions):
        if at < len(text):
            assert sign in {",", ".", "?", "¿", "\u00a0?"}
            assert text[at : at + len(sign)] == sign
            text = text[:at] + text[at + len(sign) :]
    return text


def same_but_for_case(a, b):
    return len(a) == len(b) and a.casefold() == b.casefold()


def check_words(result):
    edges = [edge for word in result.words for edge in (word.start, word.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(result.text) for edge in [*edges, result.stable])
    for word in result.words:
        assert (
            result.text[word.start : word.end].strip() == result.text[word.start : word.end] != ""
        )
        assert 0 <= word.confidence <= 1


@given(texts, languages, st.booleans())
@settings(max_examples=300)
def test_only_marks_and_case_change_in_a_whole_text(restorers, text, lang, keep):
    result = restorers(lang).restore(text, keep_capitals=keep)
    assert same_but_for_case(without_insertions(result), text)
    assert restorers(lang).predict_one(text, keep_capitals=keep) == result.text
    assert [word.mark for word in result.words if word.mark] == [
        sign for _, sign in result.insertions if sign != "¿"
    ]
    check_words(result)


@given(texts, st.lists(st.tuples(st.integers(0, 120), st.floats(-1, 99), st.booleans())))
@settings(max_examples=60)
def test_the_same_holds_with_pauses_anywhere_and_with_the_encoder(english, text, pauses):
    pauses = [Pause(*pause) for pause in pauses if pause[0] <= len(text)]
    result = english.restore(text, pauses=pauses)
    assert same_but_for_case(without_insertions(result), text)
    check_words(result)


@given(texts, st.lists(st.integers(0, 120), max_size=4))
@settings(max_examples=30)
def test_and_for_partials_cut_anywhere(english, text, cuts):
    feed = SpeechFeed()
    for cut in [*sorted(cuts), None]:
        result = english.update(feed, text[:cut], final=cut is None)
        assert same_but_for_case(without_insertions(result), text[:cut])
        check_words(result)


@given(st.lists(texts, max_size=8).map("".join), languages, st.sampled_from([40, 10_000]))
def test_the_same_holds_across_the_parts_of_a_long_text(restorers, text, lang, held):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_restorer, "_PART", 23)
        patch.setattr(_draft, "_MOST_HELD", held)
        result = restorers(lang).restore(text)
    assert same_but_for_case(without_insertions(result), text)
    check_words(result)


@given(st.lists(st.tuples(texts, st.sampled_from([0, 0, 1, 1, 2])), max_size=6), languages)
@settings(max_examples=200)
def test_each_result_has_the_words_of_its_update_however_they_are_revised(restorers, updates, lang):
    feed = SpeechFeed()
    for text, kind in updates:
        result = restorers(lang).update(feed, text, final=kind > 0, end=kind > 1)
        assert same_but_for_case(without_insertions(result), text)
        assert not kind or result.stable == len(result.text)
        check_words(result)


@given(st.lists(st.tuples(texts, st.lists(st.integers(0, 90))), max_size=4), languages)
@settings(max_examples=150)
def test_the_stable_parts_of_finals_add_up_to_the_transcript(restorers, finals, lang):
    restorer, feed, transcript = restorers(lang), SpeechFeed(carry=True), ""
    for text, cuts in finals:
        for cut in cuts:
            check_words(restorer.update(feed, text[:cut], final=False))
        result = restorer.update(feed, text)
        transcript += without_insertions(result, result.stable)
    transcript += without_insertions(restorer.update(feed, end=True))
    said = " ".join(text for text, _ in finals)
    assert transcript.casefold().split() == said.casefold().split()


@given(
    st.lists(st.lists(words, min_size=1, max_size=14), max_size=4),
    languages,
    st.integers(1, 5),
    st.booleans(),
    st.booleans(),
)
def test_stable_text_never_changes_and_never_lags(restorers, finals, lang, lookahead, carry, timed):
    feed, stable = SpeechFeed(lookahead=lookahead, carry=carry), ""
    for said in finals:
        for count in range(1, len(said) + 2):
            speech = [Word(word, n, n + 0.8) for n, word in enumerate(said[:count])]
            speech = speech if timed else "".join(said[:count]).strip()
            result = restorers(lang).update(feed, speech, final=count > len(said))
            assert result.text[: result.stable].startswith(stable)
            assert sum(word.start >= result.stable for word in result.words) <= lookahead
            stable = result.text[: result.stable]
        stable = ""


@given(st.lists(st.tuples(texts, st.integers(0, 30), st.booleans()), max_size=5), languages)
def test_settling_makes_just_the_words_asked_for_stable(restorers, steps, lang):
    feed = SpeechFeed()
    for text, count, end in steps:
        said = text.split()
        count = len(said) if end else min(count, len(said))
        result = restorers(lang).settle(feed, list(map(Word, said)), count, end=end)
        assert same_but_for_case(without_insertions(result), " ".join(said))
        assert same_but_for_case(without_insertions(result, result.stable), " ".join(said[:count]))
        check_words(result)
