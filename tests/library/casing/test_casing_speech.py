"""Speakers, sounds, songs and initials, alike in a text, among many texts and on a feed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import starter
from wordtide.casing import Feed


@pytest.fixture(scope="module")
def english():
    return starter.capitalizer("en")


def on_a_feed(model, lines):
    feed = Feed()
    return [model.caption(line, feed=feed).text for line in lines]


@pytest.mark.parametrize(
    "line",
    [
        ">> Thank you",
        "&gt;&gt; Thank you",
        ">>> Thank you",
        "- Thank you",
        "<i>– Thank you</i>",
        "Ann: Thank you",
        ">> Ann: Thank you",
        "- <i>João:</i> Thank you",
        "Man 2: Over here",
        "Man #2: Over here",
        "John Smith: Over here",
        "Dr. Watson: Over here",
        "Ann (ON PHONE): Over here",
        "Ann: (LAUGHS) Over here",
        "[APPLAUSE] Ann: Over here",
        "[SPEAKER_01]: Not yet",
        "[SPEAKER_01] Not yet",
        "[ANN]: Not yet",
        "(SPEAKER 1) Not yet",
        "<v ANN>Not yet <v BO>Why not",
        "♪ Row the boat ♪",
        "# Row the boat",
        "so >> Thank you",
    ],
)
def test_speech_after_any_label_starts_a_sentence(english, line):
    said = line.upper().replace("&GT;", "&gt;").replace("<V", "<v").replace("I>", "i>")
    assert english.predict_one(f"WE LEFT AND\n{said}") == f"We left and\n{line}"
    assert on_a_feed(english, ["WE LEFT AND", said]) == ["We left and", line]
    assert english.predict_many(["x", said])[1][1:] == line[1:]


@pytest.mark.parametrize(
    "line",
    [
        "-5 degrees",
        "-- or not",
        "he said: no",
        "this: no",
        "a list like this: one",
        "10:30 or so",
        "http://a.example",
        "<v Ann>or not",
        "(a) or not",
        "(at last) - or not",
        "[applause] early",
    ],
)
def test_the_same_speaker_goes_on(english, line):
    """A capital may follow a colon within a turn. So the case is that of the text on one line."""
    running = english.predict_one(f"it was {line.removeprefix('<v Ann>')}").removeprefix("It was ")
    wanted = "<v Ann>" * line.startswith("<v") + running
    assert wanted[0] == line[0]
    assert english.predict_one(f"<v Ann>it was\n{line}") == f"<v Ann>It was\n{wanted}"
    assert on_a_feed(english, ["<v Ann>it was", line])[1] == wanted


@pytest.mark.parametrize(
    "sound",
    ["[APPLAUSE]", "[london traffic]", "(LAUGHS)", "<i>(air whooshing)</i>", "[DOOR\r\nSLAMS]"],
)
def test_a_sound_is_kept_and_the_sentence_runs_past_it(english, sound):
    assert english.predict_one(f"{sound} THANK YOU") == f"{sound} Thank you"
    assert english.predict_one(f"WE LEFT\n{sound}\nEARLY") == f"We left\n{sound}\nearly"
    lines = ["We left", sound, "early.", sound, "It rained"]
    assert on_a_feed(english, [x if x == sound else x.upper() for x in lines]) == lines


def test_brackets_do_not_reach_from_one_text_or_paragraph_to_the_next(english):
    assert english.predict_many(["we [left", "london]"]) == ["We [left", "London]"]
    assert english.predict_one("we [left\n\nlondon]") == "We [left\n\nLondon]"


@pytest.mark.parametrize("ending", ["♪", ">>", "\nAnn:"])
def test_a_turn_at_the_end_of_a_caption_holds_for_the_next(english, ending):
    assert on_a_feed(english, [f"row the boat {ending}", "that was lovely"])[1] == "That was lovely"


@pytest.mark.parametrize(
    "wanted",
    [
        "The N. H. S. says",
        "We asked the N. H. S. about it",
        "We asked the N.H.S. about it",
        "We left at 9 a. m. today",
        "Use e. g. a pen",
        "Ask J. K. Rowling about it",
        "So do I. A man came",
    ],
)
def test_spaced_initials_are_read_as_one_abbreviation(english, wanted):
    assert english.predict_one(wanted.lower()) == wanted


def test_the_letters_of_an_endless_abbreviation_keep_a_confidence(english):
    words = english.caption("we saw " + "q." * 500).words
    assert all(0 < word.confidence <= 1 for word in words)


@pytest.mark.parametrize("said", ["to&so=1", "so&to&do", "to & so", "4x&so", "so&eth;to", "so&too"])
def test_an_ampersand_alone_raises_no_word(english, said):
    cased = english.predict_one(f"we typed {said} in the q&a")
    assert ("SO" in cased, cased.endswith("Q&A")) == (False, True)


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("Shares in Corvex rose 12% today.", None),
        ("shares in Corvex rose 12% today.", "Shares in Corvex rose 12% today."),
        ("Corvex rose 12% today", None),
        ("We met Anna at the gate while the house voted.", None),
        ("We met Anna in new york on monday", "We met Anna in New York on Monday"),
        ("We saw the white house", "We saw the White House"),
        ("We met Anna. we saw the white house", "We met Anna. We saw the White House"),
    ],
)
def test_keeping_capitals_keeps_the_small_letters_that_were_meant(english, given, wanted):
    assert english.predict_one(given, keep_capitals=True) == (wanted or given)


_PIECES = ["\n", " ", "[", "]", "(", ")", ">>", "- ", ":", "♪", "<v a>", "ann", "n. ", "WE", "2"]


@given(st.lists(st.lists(st.sampled_from(_PIECES)).map("".join), max_size=4), st.booleans())
def test_only_case_changes_whatever_the_labels(english, texts, keep):
    lowered = [text.lower() for text in texts]
    assert [text.lower() for text in english.predict_many(texts, keep_capitals=keep)] == lowered
    assert [text.lower() for text in on_a_feed(english, texts)] == lowered
