import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.captions import Cue, CueCutter, Layout, TimedWord, to_srt, to_webvtt


def spoken(text, start=0.0, speaker=None, pace=0.3):
    words = enumerate(text.split())
    return [TimedWord(w, start + pace * n, start + pace * (n + 1), speaker) for n, w in words]


def cut(words, **layout):
    cutter = CueCutter("en", Layout(**layout))
    return cutter.add(words) + cutter.close()


def lines(text, **layout):
    return [cue.lines for cue in cut(spoken(text), **layout)]


def test_each_speaker_has_a_line():
    text = "- Is it locked? - I left the key under the blue pot."
    assert lines(text) == [("- Is it locked?", "- I left the key under the blue pot.")]


@pytest.mark.parametrize(
    "text",
    [
        "The last boat leaves the harbour at noon",
        "The U.K. rate is 4.5 percent.",
        "We waited a long time for Dr. Alder.",
    ],
)
def test_what_fits_is_one_line(text):
    assert lines(text) == [(text,)]


def test_a_sentences_last_word_is_not_left_alone():
    first, second = lines("The last boat leaves the harbour at noon today.", lines=1)
    assert len(first[0].split()) > 1 < len(second[0].split())


@pytest.mark.parametrize("width", range(20, 43, 2))
@pytest.mark.parametrize(
    ("text", "together"),
    [
        ("We spoke for an hour with Mr. Alder about the old mill.", ["Mr. Alder", "an hour"]),
        ("They told Angela Merkel that the Bank of England agreed.", ["Angela Merkel", "k of E"]),
        ("Nobody could find the key or a ladder in my garden shed.", ["the key", "a ladder"]),
    ],
)
def test_no_line_ends_in_a_name_or_after_an_article_or_title(text, together, width):
    shown = "\n".join(line for cue in lines(text, width=width) for line in cue)
    assert all(words in shown for words in together), shown


def test_a_line_breaks_at_a_mark():
    text = "When the rain stopped at last, we all walked down to the sea."
    assert lines(text) == [("When the rain stopped at last,", "we all walked down to the sea.")]


def test_a_pause_or_another_speaker_starts_a_cue():
    cues = cut(spoken("so we", 0, "A") + spoken("went home", 3, "A") + spoken("did you", 3.6, "B"))
    assert [(cue.start, cue.lines, cue.speaker) for cue in cues] == [
        (0, ("so we",), "A"),
        (3, ("went home",), "A"),
        (3.6, ("- did you",), "B"),
    ]


def turns(*speakers, text="so we went"):
    return [word for n, who in enumerate(speakers) for word in spoken(text, 0.9 * n, who)]


@pytest.mark.parametrize(("style", "sign"), [("dash", "- "), ("chevrons", ">> "), ("none", "")])
def test_a_sign_shows_only_a_change_from_one_known_speaker_to_another(style, sign):
    cues = cut(turns(None, 0, "UU", 0, "Unknown", 1, 0), speakers=style)
    signs = [cue.lines[0].removesuffix("so we went") for cue in cues]
    assert signs == ["", "", "", "", "", sign, sign]


@pytest.mark.parametrize(
    ("said", "shown"), [("- Yes.", "- Yes."), (">>Yes.", ">>Yes."), ("-5 it is.", "- -5 it is.")]
)
def test_a_recognisers_own_sign_is_not_doubled(said, shown):
    assert cut(spoken("Well?", 0, "A") + spoken(said, 1, "B"))[1].lines == (shown,)


def test_the_speaker_is_remembered_over_a_silence_and_a_restart():
    first, second = CueCutter("en"), CueCutter("en")
    first.add(spoken("Well?", 0, "A"))
    first.close()
    second.restore(first.to_state())
    second.add(spoken("Yes.", 60, "B"))
    assert second.close()[0].lines == ("- Yes.",)


def test_a_sign_takes_room_and_is_never_alone():
    cues = cut(turns("A", "B", text="absolutely"), width=10, lines=1)
    assert [cue.lines for cue in cues] == [("absolutely",), ("- absolute",), ("ly",)]


@pytest.mark.parametrize("gap", [0, 0.08, 0.5])
def test_a_gap_is_taken_from_the_end_of_a_cue(gap):
    cues = cut(spoken("We all walked down to the sea at last. " * 20), gap=gap)
    assert [cue.start for cue in cues] == pytest.approx([2.7 * n for n in range(20)])
    assert {round(later.start - earlier.end, 3) for earlier, later in pairwise(cues)} == {gap}


@pytest.mark.parametrize("speed", [8, 17, 25])
def test_fast_speech_stays_long_enough_to_read_if_a_pause_follows(speed):
    (cue,) = cut(spoken("This was all said extremely quickly.", pace=0.1), speed=speed)
    assert len(cue.lines[0]) / (cue.end - cue.start) == pytest.approx(speed, abs=0.1)


WORDS = ["a", "the", "Mr.", "Alder", "went", "home.", "and,", "-", ">>", "why?", "x" * 30, "y" * 99]
STEPS = st.tuples(
    st.sampled_from(WORDS),
    st.sampled_from([0, 0, 0, 0.1, 1, 5, -1]),
    st.sampled_from([0, 0.3, 0.3, 2, 9]),
    st.sampled_from("AAAAAAAB"),
)


@given(st.lists(STEPS, max_size=50), st.integers(10, 50), st.integers(1, 3), st.integers(0, 50))
def test_cues_keep_their_limits_and_every_word_however_it_arrives(steps, width, most, split):
    words, now = [], 0
    for text, gap, length, speaker in steps:
        start = max(now + gap, 0)
        words.append(TimedWord(text, start, now := start + length, speaker))
    cues = cut(words, width=width, lines=most, speakers="none")
    shown = "".join(line for cue in cues for line in cue.lines)
    assert shown.replace(" ", "") == "".join(word.word for word in words)
    for cue in cues:
        assert 0 < cue.end - cue.start <= 7
        assert len(cue.lines) <= most
        assert all(0 < len(line) <= width for line in cue.lines)
    assert all(earlier.end <= later.start for earlier, later in pairwise(cues))
    cutter = CueCutter("en", Layout(width, most, speakers="none"))
    assert cutter.add(words[:split]) + cutter.add(words[split:]) + cutter.close() == cues


def live(words, delay=4, lang="en", **layout):
    """Return each cue, and when it was given out."""
    cutter, given = CueCutter(lang, Layout(**layout)), []
    for n, word in enumerate(words):
        ahead = words[n + 1 : n + 1 + delay]
        cues = cutter.add([word]) + cutter.hasten(ahead)
        given += [(cue, [word, *ahead][-1].end) for cue in cues]
    return given + [(cue, words[-1].end) for cue in cutter.close()]


TALK = (
    "When the rain stopped at last we all walked down to the old harbour with Mr. Alder and his "
    "two dogs to look for a boat that could take us over the water before it grew too dark to see "
)


def test_live_cues_come_soon_and_are_no_scraps():
    given = live(spoken(TALK * 4 + "it.", pace=0.35))
    waits = sorted(now - cue.start for cue, now in given)
    assert waits[len(waits) // 2] < 3.7
    assert waits[-1] < 5
    texts = [" ".join(cue.lines) for cue, _ in given]
    assert [text for text in texts if len(text.split()) < 3] == []
    assert not any(text.endswith((" the", " a", " to", " Mr.")) for text in texts)


def test_a_live_cue_is_given_out_as_soon_as_its_sentence_ends():
    cutter = CueCutter("en")
    assert cutter.add(spoken("We went")) + cutter.hasten([]) == []
    assert cutter.add(spoken("home.", 0.6)) == []
    assert [cue.lines for cue in cutter.hasten([])] == [("We went home.",)]


def test_words_that_come_all_at_once_gain_nothing_from_short_cues():
    cutter, words = CueCutter("en"), spoken(TALK + "it.")
    assert cutter.add(words) + cutter.hasten([]) == cut(words)


@given(st.lists(STEPS, min_size=1, max_size=30), st.integers(10, 50), st.sampled_from([0, 0.08, 1]))
def test_live_cues_with_signs_and_gaps_keep_their_limits_too(steps, width, gap):
    words, now = [], 0
    for text, pause, length, speaker in steps:
        start = max(now + pause, 0)
        words.append(TimedWord(text, start, now := start + length, speaker))
    cues = [cue for cue, _ in live(words, width=width, gap=gap, speakers="chevrons")]
    shown = "".join(line for cue in cues for line in cue.lines)
    assert re.sub("[ >]", "", shown) == "".join(word.word for word in words).replace(">", "")
    assert all(0 < cue.end - cue.start <= 7 and max(map(len, cue.lines)) <= width for cue in cues)
    assert all(later.start - earlier.end > gap - 1e-6 for earlier, later in pairwise(cues))


def test_text_stays_text_in_both_formats():
    cue = Cue(3599.9996, 3601, ("<b>a</b> & b --> c",), speaker="A>\n\nB")
    assert to_webvtt(cue) == (
        "01:00:00.000 --> 01:00:01.000\n<v A&gt; B>&lt;b&gt;a&lt;/b&gt; &amp; b --&gt; c\n\n"
    )
    assert to_srt(cue, 1).splitlines()[2] == "‹b›a‹/b› & b --› c"


@pytest.mark.parametrize(
    ("said", "shown"),
    [("<i>so</i> {z} a\\Nb", "‹i›so‹/i› (z) a/Nb"), (">> 2 < 3 > 1 in c:\\x", None)],
)
def test_srt_has_no_markup_and_nothing_invisible(said, shown):
    text = to_srt(Cue(0, 1, (said,)), 1).encode("cp1252").decode("cp1252").splitlines()[2]
    assert text == (shown or said)


def test_a_tag_takes_room_since_it_is_shown_as_text():
    assert len(lines("<i>The last boat leaves the harbour at noon</i>")[0]) == 2


@pytest.mark.parametrize("width", range(20, 43))
@pytest.mark.parametrize(
    ("lang", "text", "together"),
    [
        ("de", "Das Haus wurde schon im frühen 19. Jahrhundert gebaut.", ["19. Jahrhundert"]),
        (
            "fr",
            "Il nous a dit hier soir : « Je pars demain. » Nous restons.",
            ["« Je", "demain. »"],
        ),
    ],
)
def test_an_ordinal_or_a_quotation_mark_stays_with_its_word(lang, text, together, width):
    cutter = CueCutter(lang, Layout(width))
    soon = [cue for cue, _ in live(spoken(text), lang=lang, width=width)]
    for cues in cutter.add(spoken(text)) + cutter.close(), soon:
        shown = "\n".join(line for cue in cues for line in cue.lines)
        assert all(words in shown for words in together), shown


def test_a_number_ends_an_english_sentence_and_a_closing_mark_a_french_one():
    assert lines("She left home when she was only 19. Nobody knew.")[0][-1].endswith("19.")
    cutter, text = CueCutter("fr"), "Il a dit : « Je pars demain. » Nous restons."
    assert (cutter.add(spoken(text)) + cutter.close())[1].lines == ("Nous restons.",)
