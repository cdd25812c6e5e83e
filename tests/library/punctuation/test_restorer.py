"""Whole texts and live feeds. Every text here is model-written."""

import re
from itertools import accumulate

import pytest

from wordtide import starter
from wordtide.punctuation import Pause, SpeechFeed, Word

TALK = "we walked to the station and bought two tickets the train was late so we waited outside "


def bare(text):
    return re.sub(r"[,.?]", "", text).lower()


def timed(text, pause_after=None, seconds=1.5):
    words, clock = [], 0.0
    for word in text.split():
        words.append(Word(word, clock, clock + 0.3))
        clock += 0.3 + seconds * (word == pause_after)
    return words


def test_words_stay_whole_at_apostrophes_and_hyphens(english):
    said = "let's go we're gonna be late for the well-known show"
    result = english.restore(said)
    assert [result.text[word.start : word.end].lower() for word in result.words] == said.split()
    assert bare(result.text) == said


@pytest.mark.parametrize(
    "text", ["She paid 4.50, then left.", "Well I think so but who knows?", "Stop! It is late."]
)
def test_a_punctuated_sentence_is_left_alone(english, text):
    assert english.predict_one(text) == text


def test_a_long_run_of_rare_words_overruns_no_window(english):
    said = "zorvanite quorvexol molvium " * 400
    assert bare(english.predict_one(said)) == said


def test_the_first_and_last_words_are_kept(english):
    assert english.predict_one("where did you put it") == "Where did you put it?"


@pytest.mark.parametrize("text", ["", " \n", "🎉", "[music]", "♪"])
def test_a_text_without_words_is_left_alone(english, text):
    result = english.restore(text)
    assert (result.text, result.words, result.confidence) == (text, [], None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<i>thank you</i>", "<i>Thank you.</i>"),
        ("thank you [APPLAUSE]", "Thank you. [APPLAUSE]"),
        ("it rose by 50 %", "It rose by 50 %."),
        ("we went to the\nnearest shop", "We went to the\nnearest shop."),
        ("we went home\n\nand slept", "We went home.\n\nAnd slept."),
        ("- we went home\n- and slept", "- We went home.\n- And slept."),
        ("we sang\n♪ row the boat ♪\nwe slept", "We sang.\n♪ Row the boat ♪\nWe slept."),
        ("♪♪ thank you ♪♪", "♪♪ Thank you. ♪♪"),
        ("we went home >> and slept", "We went home. >> And slept."),
        ("<v A>we went home\n<v B>and slept", "<v A>We went home.\n<v B>And slept."),
        ("MAN 2: we went home\nANN: and slept", "MAN 2: We went home.\nANN: And slept."),
    ],
)
def test_markup_sounds_and_speakers(online, text, expected):
    assert online.predict_one(text, keep_capitals=True) == expected


@pytest.mark.parametrize(
    ("text", "shown"),
    [("we expect 300 $325 million in sales this year", ", $325"), ("it cost 300 $", "300 $.")],
)
def test_a_mark_never_parts_a_sign_from_its_figure(text, shown):
    assert shown in starter.restorer("en").restore(text).text


def test_each_language_has_its_typography(restorers):
    spanish = restorers("es").predict_one(
        "hola buenos días dónde está la estación de tren hoy mismo"
    )
    assert spanish == "Hola, buenos días. ¿Dónde está la estación de tren hoy mismo?"
    assert restorers("fr").predict_one("où est la gare") == "Où est la gare\N{NO-BREAK SPACE}?"


@pytest.mark.parametrize(
    "wanted",
    ["¿Qué hora es?", "Oye, ¿qué haces aquí?", "¿Qué dices, qué quieres?", "Vienes, ¿verdad?"],
)
def test_a_spanish_question_is_opened_once_and_where_it_starts(wanted):
    said = wanted.lower() if "verdad" in wanted else wanted.lower().replace("¿", "")
    assert starter.restorer("es").predict_one(said) == wanted


def test_the_end_of_a_text_does_not_get_a_sentence_of_its_own(english):
    said = "we met angela merkel in new york on friday"
    assert english.predict_one(said) == "We met Angela Merkel in New York on Friday."


def test_a_stream_does_not_depend_on_its_pieces(online):
    text = TALK * 300
    pieces = (text[at : at + 777] for at in range(0, len(text), 777))
    assert "".join(online.stream(pieces)) == online.predict_one(text)


SAID = "she was very tired after that she went home"


@pytest.mark.parametrize(
    ("pause_after", "expected"),
    [("tired", "tired. After"), ("that", "tired after that. She")],
)
def test_a_pause_decides_what_the_words_leave_open(english, pause_after, expected):
    assert expected in english.restore(timed(SAID, pause_after)).text
    at = SAID.index(pause_after) + len(pause_after)
    assert expected in english.restore(SAID, pauses=[Pause(at, 1.5)]).text


def test_so_does_a_new_speaker(english):
    words = [Word(word, speaker=n > 3) for n, word in enumerate(SAID.split())]
    result = english.restore(words)
    assert result.words[3].mark in (".", "?")
    assert [word.said for word in result.words] == words


def test_the_breaks_between_cues_count_only_where_they_follow_the_sense(online):
    cues = ["the road was closed", "rain fell all night", "we stayed in", "nobody phoned"] * 20
    said = " ".join(cues)

    def ends(cuts):
        words = online.restore(said, pauses=map(Pause, cuts)).words
        return {n for n, word in enumerate(words) if word.mark == "."}

    wanted = {count - 1 for count in accumulate(len(cue.split()) for cue in cues)}
    plain, by_sense = ends([]), ends(accumulate(len(cue) + 1 for cue in cues[:-1]))
    assert len(by_sense ^ wanted) < len(plain ^ wanted) / 2
    assert len(ends(range(23, len(said), 23)) ^ plain) < len(wanted) / 10


def test_times_without_any_silence_say_nothing(online):
    assert online.restore(timed(TALK)).text == online.predict_one(TALK.strip())


def test_nor_does_a_gap_that_is_left_between_all_words(online):
    words = timed(TALK, "late")
    spaced = [word._replace(end=word.end - 0.08) for word in words]
    close, apart = ([word.confidence for word in online.restore(w).words] for w in (words, spaced))
    assert apart == pytest.approx(close, abs=0.001)


def test_bad_arguments_are_named(online):
    with pytest.raises(ValueError, match="times of 'so' must be finite"):
        online.restore([Word("so", 0, float("nan"))])
    with pytest.raises(ValueError, match="pause at 9 is outside"):
        online.restore("so", pauses=[Pause(9)])
    with pytest.raises(ValueError, match="count must be 0 to 1"):
        online.settle(SpeechFeed(), [Word("so")], 2)
    with pytest.raises(ValueError, match="lookahead must be 1 to 64"):
        SpeechFeed(lookahead=0)


def test_a_sentence_runs_over_several_finals(english):
    feed = SpeechFeed()
    assert english.update(feed, "we walked to the").text == "We walked to the"
    result = english.update(feed, "station", end=True)
    assert (result.previous_mark, result.text) == ("", "station.")


def test_the_next_update_gives_the_mark_that_a_final_left_open(online):
    feed = SpeechFeed()
    assert online.update(feed, "i think").text == "I think"
    result = online.update(feed, "ANN: we left early", end=True, keep_capitals=True)
    assert (result.previous_mark, result.text) == (".", "ANN: We left early.")


def test_a_feed_holds_little_however_long_it_runs(online):
    feed = SpeechFeed(carry=True)
    for _ in range(100):
        online.update(feed, timed(TALK, "late"))
    assert len(feed.held.said) == len(feed.stable) + feed.lookahead
    assert len(feed.held.text) + len(feed.to_state()["context"]["heard"]) < 100
