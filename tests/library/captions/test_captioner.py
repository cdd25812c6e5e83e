"""Committing. No test here rests on where the models put a mark."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide import starter
from wordtide.captions import Captioner, Result, Settings, Update
from wordtide.punctuation import Restorer, Word


@pytest.fixture(scope="module")
def models():
    return starter.capitalizer("en"), starter.punctuator("en")


@pytest.fixture(scope="module")
def restorer(models):
    return Restorer(*models, "en")


@pytest.fixture(scope="module")
def taught(models):
    capitalizer = models[0].with_glossary("news")
    capitalizer.teach("Save the Children Fund")
    capitalizer.teach("Nineteen Eighty Club")
    capitalizer.teach("QuorVex", heard_as=["cortex", "core vex"])
    return Restorer(capitalizer, models[1], "en")


def bare(text):
    return re.sub(r"[,.?]+(?!\S)", "", text)


def results(*texts):
    """A text that ends in `…` is a partial."""
    return [Result.of(text.rstrip("…"), final=not text.endswith("…")) for text in texts]


def growing(text):
    words = text.split()
    return results(*(" ".join(words[:n]) + "…" for n in range(1, len(words) + 1)), text)


def run(restorer, heard, **options):
    captioner = Captioner(restorer, Settings(**options))
    updates = [captioner.hear([result], 0.4 * n) for n, result in enumerate(heard)]
    return sum([*updates, captioner.close()], Update())


def timed(text, start, final=True):
    words = enumerate(text.split())
    return Result([Word(word, start + n / 2, start + (n + 1) / 2) for n, word in words], final)


@pytest.mark.parametrize("delay", [1, 4, 8])
def test_a_word_is_committed_once_so_many_follow_it(restorer, delay):
    captioner, committed = Captioner(restorer, Settings(delay)), ""
    for n, result in enumerate(growing("we went down to the sea and had a long swim")[:-1], 1):
        update = captioner.hear([result])
        committed += update.committed
        assert len(update.provisional.split()) == min(n, delay)
        assert len((committed + update.provisional).split()) == n


def test_a_silence_closes_the_sentence_and_the_late_final_adds_nothing(restorer):
    captioner = Captioner(restorer)
    captioner.hear(results("see you on monday…"), now=10)
    captioner.hear(results("see you on monday…"), now=11)  # no new word
    assert captioner.due == 12
    closed = captioner.close()
    assert (closed.committed, closed.provisional) == ("See you on Monday.", "")
    assert closed.cues[0].lines == ("See you on Monday.",)
    assert captioner.hear(results("see you on monday"), now=13) == Update()
    assert captioner.due is None
    assert captioner.hear(results("thank you"), now=14).provisional.startswith(" Thank you")


@pytest.mark.parametrize(
    ("heard", "transcript"),
    [
        (["go to the the…", "go to the park"], "go to the park"),
        (["we sore the old mill…", "we saw the old mill today"], "we sore the old mill today"),
        (["i scream is what we…", "icecream is what we want"], "i scream is what we want"),
        (["so we went up there…", "and so we went up there too"], "so we went up there too"),
        (["um we went up there…", "we went up there too"], "um we went up there too"),
        (
            ["we went up there now…", "we…", "we went up there now then"],
            "we went up there now then",
        ),
        (["we went up there now…", "then…", "then rain"], "we went up there now then rain"),
        (["no no no no…", "no no no no no", "no"], "no no no no no no"),
    ],
)
def test_a_revision_takes_nothing_back_and_doubles_nothing(restorer, heard, transcript):
    assert bare(run(restorer, results(*heard), delay=2).committed).lower() == transcript


def test_the_sentence_is_closed_even_if_its_last_words_were_taken_back(restorer):
    update = run(restorer, results("we went to the park…", "we went to"), delay=2)
    assert (update.committed, update.cues[0].lines) == ("We went to.", ("We went to.",))


def test_a_final_may_settle_only_the_start_of_a_partial(restorer):
    heard = [timed("we went up the hill to", 0, False), timed("we went", 0)]
    heard += [timed("up the hill to", 1, False), timed("up the hill to bed", 1)]
    assert bare(run(restorer, heard, delay=2).committed).lower() == "we went up the hill to bed"


@pytest.mark.parametrize(("first", "second"), [(50, 0), (0, 0.4)])
def test_times_go_on_when_the_recogniser_starts_again(restorer, first, second):
    heard = [timed("we went up the hill", first), timed("and came down", second)]
    words = run(restorer, heard).words
    assert words[0].start == first
    assert all(earlier.end <= later.start for earlier, later in pairwise(words))


def test_words_without_times_are_placed_by_their_arrival(restorer):
    captioner = Captioner(restorer)
    captioner.hear(results("good…"), now=100)
    captioner.hear(results("good morning"), now=100.4)
    first = captioner.close()
    captioner.hear(results("thank you"), now=130)
    assert first.cues[0].start == 0
    assert captioner.close().words[-1].end == pytest.approx(30)


def test_a_recognisers_own_marks_and_capitals_stay_and_need_no_wait(restorer):
    text = "Shares in Corvex rose 12% today, Zorvania said."
    assert Captioner(restorer).hear(results(text)).committed == text


@pytest.mark.parametrize("text", ["We asked the N. H. S. about it", "We left at 9 a. m. today"])
def test_initials_are_committed_together(restorer, text):
    said = f"{text.lower()} and then we came home"
    assert run(restorer, growing(said)).committed.replace(",", "").startswith(text)


@pytest.mark.parametrize("delay", [1, 4])
@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("we thank save the children fund for it", " Save the Children Fund "),
        ("we asked core vex about it", " QuorVex "),
        ("we asked cortex about it", " QuorVex "),
        ("we met at the nineteen eighty club last night", " Nineteen Eighty Club "),
        ("we sold three hundred and fifty million of them", " 350 million "),
        ("it was in twenty twenty four that we met", " 2024 "),
        ("it came to a hundred and five in all", " to 105 "),
        ("doctors in the n h s are tired", " the NHS "),
        ("it was a z q x phone that rang", " a Z Q X phone "),
        ("we won [CROWD CHEERS AND SINGS] at last", " [CROWD CHEERS AND SINGS] "),
    ],
)
def test_what_may_yet_become_a_name_or_a_number_stays_provisional(taught, said, shown, delay):
    assert shown in bare(run(taught, growing(said), delay=delay, numbers=True).committed)


def test_words_are_replaced_only_on_request(restorer):
    said = "ask cortex about the n h s in twenty twenty four"
    assert bare(run(restorer, results(said)).committed).lower() == said


def test_a_number_takes_the_time_of_its_words(restorer):
    words = run(restorer, [timed("in twenty twenty four", 0)], numbers=True).words
    assert words[-1][:3] == ("2024.", 0.5, 2)


def test_a_long_result_comes_back_whole(restorer):
    said = "zorvanite quorvexol molvium " * 400
    update = run(restorer, [timed(said, 0)])
    assert bare(update.committed).lower() == said.strip()
    assert " ".join(line for cue in update.cues for line in cue.lines) == update.committed


VOCABULARY = "the we new york mr i no don't well-known 4.5 é ß <b> & >> - [music] ♪ ok, so. 雨 %"
WORDS = st.lists(st.sampled_from(VOCABULARY.split()), max_size=14)
DELAYS = st.integers(1, 5)


@settings(max_examples=60)
@given(st.lists(st.tuples(WORDS, st.sampled_from(["partial"] * 3 + ["final", "end"]))), DELAYS)
def test_for_any_results_the_words_cues_and_transcript_agree(restorer, heard, delay):
    captioner, whole = Captioner(restorer, Settings(delay)), Update()
    for n, (words, kind) in enumerate([*heard, ([], "end")]):
        result = Result.of(" ".join(words), final=kind != "partial", end=kind == "end")
        update = captioner.hear([result], n / 3)
        assert not (whole.committed and update.words) or update.committed.lstrip(".")[0] == " "
        whole += update
    assert (whole.provisional, captioner.due) == ("", None)
    assert bare(" ".join(word.word for word in whole.words)) == bare(whole.committed)
    assert " ".join(line for cue in whole.cues for line in cue.lines) == whole.committed
    assert all(earlier.end <= later.start for earlier, later in pairwise(whole.cues))
    said = {bare(word) for words, _ in heard for word in words}
    assert {bare(word.word).lower() for word in whole.words} <= said


@settings(max_examples=60)
@given(st.lists(WORDS, max_size=3), DELAYS, st.data())
def test_no_word_is_lost_doubled_or_changed_unless_it_was_revised(restorer, finals, delay, data):
    """Partials grow and shrink, their last words may be wrong, and silences come at any time."""
    captioner, whole = Captioner(restorer, Settings(delay)), Update()
    for words in finals:
        for size in data.draw(st.lists(st.integers(0, len(words)), max_size=5)):
            wrong = data.draw(st.lists(st.just("uh"), max_size=delay if size > 2 else 0))
            whole += captioner.hear([Result.of(" ".join(words[:size] + wrong), final=False)])
            if not wrong and data.draw(st.booleans()):
                whole += captioner.close()
        whole += captioner.hear([Result.of(" ".join(words))])
    whole += captioner.close()
    said = " ".join(word for words in finals for word in words)
    assert bare(whole.committed).lower() == bare(said)


UTTERANCES = st.tuples(
    st.integers(1, 9),  # words
    st.sampled_from([0, 0.2, 3, -1, -2, None]),  # after the one before; or on a clock of its own
    st.sampled_from([None, "A", "B"]),
)


@settings(max_examples=60)
@given(st.lists(UTTERANCES, max_size=4), DELAYS)
def test_nor_is_a_timed_word_when_speakers_overlap_or_the_clock_starts_again(restorer, said, delay):
    heard, now = [], 0
    vocabularies = ["yes", "no"], ["we", "go"], ["the", "rain"], ["so", "then"]  # none is a repeat
    said = [
        ((own * 5)[:size], *rest) for own, (size, *rest) in zip(vocabularies, said, strict=False)
    ]
    for n, (words, gap, speaker) in enumerate(said):
        start = n / 10 if gap is None else max(now + gap, 0)
        final = [word._replace(speaker=speaker) for word in timed(" ".join(words), start).words]
        heard += [*(Result(final[:size], False) for size in range(1, len(final))), Result(final)]
        now = final[-1].end
    update = run(restorer, heard, delay=delay)
    assert bare(update.committed).lower().split() == [word for words, *_ in said for word in words]
