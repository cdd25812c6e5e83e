"""What recognisers really send: repeats, overlaps, odd times. Every message is model-written."""

import re

import pytest

from wordtide import starter
from wordtide.captions import Captioner, Layout, Reader, Settings, Turn, Update
from wordtide.live import Result, Session
from wordtide.punctuation import Restorer, Word


@pytest.fixture(scope="module")
def restorer():
    return starter.restorer("en")


def caption(restorer, *messages, seconds=0.2, **options):
    reader, captioner = Reader(), Captioner(restorer, Settings(**options))
    updates = [captioner.hear(reader.read(m), n * seconds) for n, m in enumerate(messages)]
    return sum([*updates, captioner.close()], Update())


def bare(text):
    return re.sub("[,.?]", "", text).lower().strip()


def said(text, start=None, end=None, **fields):
    times = {} if start is None else {"start": start, "end": end or start + len(text.split()) / 2}
    return {"text": text.rstrip("…"), "final": not text.endswith("…"), **times, **fields}


def by_speaker(update):
    texts = {}
    for word in update.words:
        texts[word.speaker] = f"{texts.get(word.speaker, '')} {bare(word.word)}".strip()
    return texts


@pytest.mark.parametrize("ids", [({}, {}), ({"id": 7}, {"id": 7}), ({"id": 7}, {"id": 8})])
def test_a_final_that_comes_twice_shows_once_and_on_time(restorer, ids):
    twice = [said("we left early", 3600, **each) for each in ids]
    update = caption(restorer, *twice, said("it rained", 3602))
    assert bare(update.committed) == "we left early it rained"
    assert [word.start for word in update.words][::3] == [3600, 3602]


@pytest.mark.parametrize(("again", "expected"), [("no", "no"), ("go", "no go")])
def test_a_result_whose_confidence_alone_has_changed_is_a_repeat(restorer, again, expected):
    words = [{"word": "no", "confidence": 0.4}, {"word": again, "confidence": 0.9}]
    update = caption(restorer, *({"words": [word], "id": 1} for word in words))
    assert bare(update.committed) == expected


def test_a_partial_whose_first_word_is_its_latest_shows_each_word_once(restorer):
    text = "just going to leave this up here for you"
    words = [{"word": "okay", "start": 9, "end": 9.4, "speaker": "B"}]
    words += [
        {"word": word, "start": 5 + n / 4, "end": 5.2 + n / 4, "speaker": "A"}
        for n, word in enumerate(text.split())
    ]
    partials = [{"words": words[:n], "final": n == len(words)} for n in range(1, len(words) + 1)]
    assert by_speaker(caption(restorer, *partials)) == {"B": "okay", "A": text}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("good evening", ["good…", "good news…", "good news for drivers"], "good news for drivers"),
        (
            "the minister said that he would",
            ["the…", "the police…", "the police left"],
            "the police left",
        ),
        (
            "the minister said that he would",
            ["the police have closed the bridge"],
            "the police have closed the bridge",
        ),
        ("yes", ["no thanks"], "no thanks"),
        ("good evening", ["good evening…", "good evening all…", "good evening all"], "all"),
        ("the minister said that he would", ["a minister said that he will go"], "go"),
        (
            "the minister said that he would",
            ["the minister said that he…", "the minister said that he would"],
            "",
        ),
        ("core vex", ["cortex"], ""),
    ],
)
def test_after_a_silence_a_partial_without_a_final_takes_no_words_from_the_next(
    restorer, before, after, expected
):
    update = caption(restorer, said(f"{before}…"), {"close": True}, *map(said, after))
    assert bare(update.committed) == f"{before} {expected}".strip()


def test_a_sentence_that_is_closed_with_no_further_word_is_followed_by_a_capital(restorer):
    taken_back = said("the minister said that he would…"), said(""), {"close": True}
    update = caption(restorer, *taken_back, said("police have closed the bridge"))
    assert update.committed.startswith("The minister. Police have")


OPENAI = "conversation.item.input_audio_transcription"
GOOGLE = {"alternatives": [{"transcript": "thank you"}], "isFinal": True}


@pytest.mark.parametrize(
    "numbered",
    [
        lambda n: {"results": [GOOGLE | {"resultEndTime": f"{3 * n}.2s"}]},
        lambda n: {"type": f"{OPENAI}.completed", "event_id": f"e{n}", "transcript": "thank you"},
        lambda n: {"type": f"{OPENAI}.delta", "event_id": f"e{n}", "delta": " thank you"},
    ],
)
def test_a_message_with_only_an_end_or_an_event_id_can_be_sent_again(restorer, numbered):
    update = caption(restorer, *map(numbered, [1, 1, 2]))
    assert bare(update.committed) == "thank you thank you"


def test_confidence_survives_mended_times_a_new_clock_and_a_revision():
    backlog = Session().backlog
    backlog.hear(Result([Word("we", 100, 101, None, 0.1)]), 0)
    backlog.hear(Result([Word("sore", 0, 1, None, 0.2)], final=False), 1)
    backlog.commit(2, sentence_ended=False)
    words = [Word("sore", 0, 1, None, 0.3), Word("it", confidence=0.4), Word("go", 2, 9, None, 0.5)]
    backlog.hear(Result(words), 2)
    assert backlog.clock.offset
    assert [(w.said.word, w.said.confidence) for w in backlog.words] == [("it", 0.4), ("go", 0.5)]


def test_so_does_a_run_of_messages_that_is_delivered_again(restorer):
    run = [said("we sore…", 1), said("we saw the…", 1), said("we saw the mill", 1)]
    run += [said("it was…", 4), said("it was shut", 4), said("so we…", 6)]
    last = said("so we left", 6)
    assert caption(restorer, *run, *run, last) == caption(restorer, *run, last)


@pytest.mark.parametrize(
    ("messages", "count"),
    [
        ([said("no", id=1), said("no", id=1)], 1),
        ([said("no", id=1), said("no", id=2)], 2),
        ([said("no"), said("no")], 2),
        ([said("no", 1, 1.3), said("no", 1.28, 1.6)], 2),
    ],
)
def test_a_word_that_was_said_twice_is_no_repeat(restorer, messages, count):
    assert len(caption(restorer, *messages).words) == count


def test_a_recording_that_is_played_again_later_shows_again(restorer):
    talk = [said("we left early", 0), said("it rained all day", 2)]
    pause = [{"type": "KeepAlive"}] * 30
    assert len(caption(restorer, *talk, *pause, *talk, seconds=2).words) == 14


@pytest.mark.parametrize("start", [3, 3600])
def test_a_small_step_back_is_no_restart(restorer, start):
    heard = said("we left", start, start + 4), said("so did they", start - 0.5)
    words = caption(restorer, *heard, said("later", start + 5)).words
    assert (len(words), words[-1].start) == (6, start + 5)


def test_a_long_step_back_is_one(restorer):
    words = caption(restorer, said("we left", 3600), said("so did they", 3000)).words
    assert words[2].start == 3601


def test_a_chunk_that_opens_with_the_same_word_loses_none(restorer):
    update = caption(restorer, said("the rain came down hard", 0), said("the sun was out", 0))
    assert (len(update.words), update.words[5].start) == (9, 2.5)


@pytest.mark.parametrize(
    "chunks",
    [
        ["Platform one is closed.", "Platform two is closed.", "Platform three is open."],
        ["Thank you all for coming.", "Thank you John for that."],
        ["Thank you.", "Next question please.", "Thank you."],
    ],
)
def test_nor_does_one_that_resembles_an_earlier_chunk(restorer, chunks):
    assert caption(restorer, *(said(text, 0, 3) for text in chunks)).committed == " ".join(chunks)


def test_a_partial_may_return_to_an_earlier_reading(restorer):
    readings = (said(text, 1, 1.6) for text in ("i scream…", "ice cream…", "i scream…"))
    assert bare(caption(restorer, *readings).committed) == "i scream"


@pytest.mark.parametrize("start", [None, 0.2])
def test_an_utterance_that_had_no_final_takes_no_words_from_the_next(restorer, start):
    texts = "good evening and welcome to the nine o'clock news", "storms hit the coast last night"
    update = caption(restorer, said(f"{texts[0]}…", start), said(texts[1], start))
    assert bare(update.committed) == " ".join(texts)


def test_an_interjection_does_not_cut_a_cue_short(restorer):
    first = said("So we went to the market for fish.", 10, 15, speaker="A")
    cues = caption(restorer, first, said("Yeah.", 10.5, 10.8, speaker="B")).cues
    assert (cues[0].start, cues[0].end, cues[1].start) == (10, 15, 15)
    assert cues[1].end > 15.5


def deepgram(text, start, final=True, channel=None, **fields):
    words = [
        {"word": word, "start": start + 0.3 * n, "end": start + 0.3 * (n + 1), **fields}
        for n, word in enumerate(text.split())
    ]
    best = {"alternatives": [{"transcript": text, "words": words}]}
    index = {"channel_index": [0, 1] if channel is None else [channel, 2]}
    return {"type": "Results", "is_final": final, "channel": best, **index}


@pytest.mark.parametrize("message", [deepgram, lambda text, at: said(text, at, at + 1.2)])
def test_finals_that_overlap_give_each_word_once(restorer, message):
    update = caption(restorer, message("we walked into the", 0), message("into the hall", 0.6))
    assert bare(update.committed) == "we walked into the hall"


ANN, BO = "i think we should take the early train to the coast", "yes but it is never on time"


def aws(text, start, final, channel):
    best = {"Transcript": text, "Items": []}
    result = {"IsPartial": not final, "ChannelId": channel, "Alternatives": [best]}
    return {"Transcript": {"Results": [result]}}


@pytest.mark.parametrize(
    "message",
    [
        lambda text, at, final, who: said(text + "…" * (not final), at, speaker=who),
        lambda text, at, final, who: said(text + "…" * (not final), speaker=who),
        lambda text, at, final, who: said(text + "…" * (not final), channel=who),
        deepgram,
        aws,
    ],
)
def test_interleaved_partials_lose_and_double_nothing(restorer, message):
    messages = [
        message(" ".join(text.split()[:n]), start, n == len(text.split()), who)
        for n in range(1, 12)
        for who, (text, start) in enumerate([(ANN, 0), (BO, 0.1)])
        if n <= len(text.split())
    ]
    update = caption(restorer, *messages)
    assert by_speaker(update) == {0: ANN, 1: BO}
    assert bare(update.committed) == f"{ANN} {BO}"


def test_provisional_text_says_whose_it_is(restorer):
    reader, captioner = Reader(), Captioner(restorer)
    for message in said("we could…", speaker="A"), said("no…", speaker="B"), said("…", speaker="C"):
        update = captioner.hear(reader.read(message))
    assert [Turn(who, bare(text)) for who, text in update.turns] == [("A", "we could"), ("B", "no")]
    assert "".join(turn.text for turn in update.turns) == update.provisional
    assert not Captioner(restorer).hear(reader.read(said("we could…"))).turns


def test_a_speaker_who_has_stopped_holds_up_no_other(restorer):
    reader, captioner = Reader(), Captioner(restorer)
    captioner.hear(reader.read(said("well…", 0, speaker="A")))
    update = captioner.hear(reader.read(said(f"{ANN}…", 0.5, speaker="B")))
    assert bare(update.committed) == "well i think we should take the early"


@pytest.mark.parametrize(
    "messages",
    [
        [said("we left…", 0), said("we left early", 0, speaker="B")],
        [said("we left…", 1, 3, speaker="A"), said("we left early", 1, 3.9, speaker="B")],
        [said("he left early…", 1, speaker="A"), said("we left early", 1.12, speaker="B")],
        [said("we…", speaker="Unknown"), said("we left early", speaker="B")],
        [said("we left early…", speaker="A"), said("we left early", speaker="B")],
        [deepgram("we", 0, False, speaker="A"), deepgram("we left early", 0.05, speaker="B")],
    ],
)
def test_a_speakers_label_may_be_revised(restorer, messages):
    assert by_speaker(caption(restorer, *messages)) == {"B": "we left early"}


def test_no_number_runs_from_one_speaker_to_the_next(restorer):
    heard = said("about twenty", 0, speaker="A"), said("five at most", 1, speaker="B")
    assert by_speaker(caption(restorer, *heard, numbers=True)) == {
        "A": "about 20",
        "B": "five at most",
    }


def spans(*words):
    return [dict(zip(["word", "start", "end"], word, strict=False)) for word in words]


def test_a_word_without_times_takes_them_from_its_neighbours(restorer):
    words = spans(["We", 1, 1.4], ["sold", 1.4, 1.8], ["12"], ["boats.", 2.2, 2.6])
    words += spans(["Thanks.", 60, 61], ["40", None, None])
    shown = caption(restorer, {"words": words}).words
    assert [word[1:3] for word in shown[2::3]] == [(1.8, 2.2), (61, 61.2)]


def test_times_are_kept_where_the_list_splits_a_word_of_the_text(restorer):
    words = spans(["See", 1, 2], ["Indie", 5, 5.5], ["com", 5.5, 6], ["now", 9, 10])
    message = {"text": "See Indie.com now.", "language": "en", "words": words}
    message["segments"] = [{"text": message["text"], "start": 0, "end": 30}]
    shown = caption(restorer, message).words
    assert [word[:3] for word in shown] == [("See", 1, 2), ("Indie.com", 5, 6), ("now.", 9, 10)]


def test_a_word_that_is_stretched_over_a_silence_shows_with_its_sentence(restorer):
    words = spans(["From", 0.6, 40.9], ["now", 40.9, 41.1], ["on.", 41.1, 70], ["Go.", 70, 71])
    cues = caption(restorer, {"words": words}).cues
    assert (cues[0].lines, round(cues[0].start), round(cues[0].end)) == (("From now on.",), 41, 42)
    assert caption(restorer, said("Thank you.", 0, 30)).words[0].start == 0


def test_marks_are_added_when_a_recogniser_stops_writing_them(restorer):
    texts = (
        "Welcome to the show.",
        "so here we are in lisbon",
        "where did you grow up",
        "Thank you.",
    )
    shown = caption(restorer, *map(said, texts)).committed
    assert shown.endswith(" in Lisbon. Where did you grow up? Thank you.")


@pytest.mark.parametrize(
    "text", ["It is the U.S. team well I think so but who knows?", "Well… so yes I agree."]
)
def test_but_not_while_it_still_does(restorer, text):
    assert caption(restorer, said("Thank you."), said(text)).committed == f"Thank you. {text}"


def test_the_width_may_shrink_under_a_waiting_word(restorer):
    reader, captioner = Reader(), Captioner(restorer)
    captioner.hear(reader.read(said("We sell telecommunications.", 0)))
    captioner.use(restorer, Settings(layout=Layout(width=16)))
    cues = (captioner.hear(reader.read(said("Thank you.", 2))) + captioner.close()).cues
    lines = [line for cue in cues for line in cue.lines]
    assert max(map(len, lines)) <= 16
    assert "".join(lines).replace(" ", "") == "Weselltelecommunications.Thankyou."


def test_a_confidence_or_a_missing_time_refuses_nothing(restorer):
    heard = said("we left", 1, confidence=0.9), {"text": "early", "start": None, "end": None}
    assert [word.start for word in caption(restorer, *heard).words][::2] == [1, 2]


@pytest.fixture(scope="module")
def after_news(restorer):
    model = starter.capitalizer("en")
    for n in range(300):
        model.learn_one(
            f"On day {n}, SocGen met Prime Minister Ann Alder and a prime site's owner."
        )
    return Restorer(model, restorer.punctuator, "en", encoder=True)


@pytest.mark.parametrize(
    ("heard", "shown"),
    [
        ("Shares in Socgen and Nato's bank rose.", "Shares in SocGen and Nato's bank rose."),
        ("The prime minister said so.", "The Prime Minister said so."),
        ("The vice president said so.", None),
        ("We fly in march.", "We fly in March."),
    ],
)
def test_a_recognisers_capitals_are_mended_only_as_a_whole(after_news, heard, shown):
    assert caption(after_news, said(heard)).committed == (shown or heard)


def test_a_mark_that_comes_after_its_final_joins_its_word(restorer):
    first, doubt = said("Good evening", 0), said(",…", 1, 1)
    late = caption(restorer, first, doubt, said("? It is late.", 1))
    assert late.committed == "Good evening? It is late."
    assert [word.word for word in late.words][1:3] == ["evening?", "It"]
    growing = [said(". It is late and we are…", 1), said(". It is late and we are tired.", 1)]
    assert caption(restorer, first, *growing).committed.startswith("Good evening. It is late")
    assert caption(restorer, first, said(".5 percent.", 1)).committed.endswith(" .5 percent.")
