"""Each recogniser's own messages, model-written after its documentation."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordtide.captions import RECOGNISERS, MessageError, Reader


def read(*messages):
    """Write results as `word@start-end/speaker`, with `…` after a partial and `■` at an end.

    The reader is stored and restored after each message, as a feed's is.
    """

    def shown(word):
        times = "" if word.start is None else f"@{word.start:.4g}-{word.end:.4g}"
        return word.word + times + ("" if word.speaker is None else f"/{word.speaker}")

    reader, results = Reader(), []
    for message in messages:
        results += reader.read(message)
        reader = Reader.from_state(json.loads(json.dumps(reader.to_state())))
    return [
        " ".join([*map(shown, result.words), *["■" if result.end else "…"] * (not result.final)])
        for result in results
    ]


HI = {"word": "hi", "start": 0.3, "end": 0.6}
SHERPA = {"text": "HELLO BO", "tokens": [" HE", "LLO", "▁BO"], "timestamps": [0.3, 0.5, 1.0]}
SEGMENT = {"start": 0.0, "end": 1.0, "text": " Hi."}
CPP = {"offsets": {"from": 0, "to": 600}, "text": " Hi."}
LIVE = {"start": "0.000", "end": "0.600", "text": " Hi", "completed": True}
HEARD = {"transcript": "hi", "words": [{**HI, "speaker": 0, "punctuated_word": "Hi,"}]}
TURN = {"type": "Turn", "turn_order": 0, "transcript": "hi", "speaker_label": "A"}
TURN["words"] = [{"text": "hi", "start": 300, "end": 600}]
ITEM = {"Content": "Hi", "StartTime": 0.3, "EndTime": 0.6, "Speaker": "0"}
AWS = {"Transcript": "Hi.", "Items": [ITEM, {**ITEM, "Content": ".", "Type": "punctuation"}]}
GOOGLE = {"transcript": "hi", "words": [{"word": "hi", "startTime": "0.3s", "endTime": "0.6s"}]}
PIECE = {"start_time": 0.3, "end_time": 0.6, "alternatives": [{"content": "Hi", "speaker": "S1"}]}
MARK = {**PIECE, "attaches_to": "previous", "alternatives": [{"content": "."}]}
TICKS = {"Offset": 3_000_000, "Duration": 3_000_000}
TICKED = {"offsetInTicks": 3e6, "durationInTicks": 3e6, "offset": "PT0.3S", "duration": "PT0.3S"}
SPOKEN = "conversation.item.input_audio_transcription"


def item(content, start=None, **more):
    """Make a word or a mark of AWS's or Speechmatics' batch results."""
    times = {} if start is None else {"start_time": str(start), "end_time": str(start + 0.5)}
    return {"alternatives": [{"content": content}], **times, **more}


def google(text, *words, **more):
    """Make one of Google's results. Each word is its text, its start and perhaps its speaker."""
    listed = [
        {"word": word, "startTime": f"{at}s", "endTime": f"{at + 1}s", "speakerTag": sum(tag)}
        for word, at, *tag in words
    ]
    return {"alternatives": [{"transcript": text, "words": listed}], **more}


def channel(*words):
    """Make one channel of Deepgram's. Each word is its text and its start."""
    listed = [{"word": word, "start": at, "end": at + 0.5} for word, at in words]
    return {"alternatives": [{"words": listed}]}


def phrase(text, seconds, **more):
    """Make one of the phrases of Azure's batch results."""
    return {**TICKED, "offsetInTicks": seconds * 1e7, "nBest": [{"display": text}], **more}


EXAMPLES = [
    ("Vosk", [{"partial": "hi os"}, {"text": "hi", "result": [HI]}], ["hi os …", "hi@0.3-0.6"]),
    ("Vosk", [{"partial": "hi", "partial_result": [HI]}, {"text": ""}], ["hi@0.3-0.6 …", ""]),
    ("Vosk", [{"alternatives": [{"text": "hi"}, {"text": "high"}]}], ["hi"]),
    ("Vosk", [{"text": "hi", "spk": [0.1], "spk_frames": 9}, {"eof": 1}], ["hi", "■"]),
    ("sherpa-onnx", [{"text": "HI", "is_final": False}], ["HI …"]),
    (
        "sherpa-onnx",
        [{**SHERPA, "start_time": 10, "segment": 1, "is_final": True}],
        ["HELLO@10.3-10.75 BO@11-11.25"],
    ),
    (
        "sherpa-onnx",
        [{"text": "HI", "segment": 0}, {"text": "SO", "segment": 1}],
        ["HI …", "HI", "SO …"],
    ),
    ("Whisper", [{"text": " Hi.", "segments": [{**SEGMENT, "words": [HI]}]}], ["Hi.@0.3-0.6"]),
    ("Whisper", [{"segments": [{**SEGMENT, "text": " Hi Bo"}]}], ["Hi@0-0.5 Bo@0.5-1"]),
    ("Whisper", [{"text": "Hi.", "language": "english", "words": [HI]}], ["Hi.@0.3-0.6"]),
    ("whisper.cpp", [{"result": {"language": "en"}, "transcription": [CPP]}], ["Hi.@0-0.6"]),
    (
        "whisper.cpp",
        [{"transcription": [{**CPP, "speaker_turn_next": turn} for turn in (True, False)]}],
        ["Hi.@0-0.6/0 Hi.@0-0.6/1"],
    ),
    ("WhisperLive", [{"uid": "a", "segments": [LIVE]}] * 2, ["Hi@0-0.6"]),
    (
        "Deepgram",
        [{"type": "Results", "is_final": False, "channel": {"alternatives": [HEARD]}}],
        ["Hi,@0.3-0.6/0 …"],
    ),
    ("Deepgram", [{"type": "TurnInfo", "event": "EndOfTurn", **HEARD}], ["Hi,@0.3-0.6/0"]),
    ("Deepgram", [{"results": {"channels": [{"alternatives": [HEARD]}]}}], ["Hi,@0.3-0.6/0"]),
    ("Deepgram", [{"type": "UtteranceEnd", "channel": [0, 1]}, {"type": "Metadata"}], []),
    ("AssemblyAI", [{"type": "Begin"}, *[{**TURN, "end_of_turn": True}] * 2], ["hi@0.3-0.6/A"]),
    (
        "AWS Transcribe",
        [{"Transcript": {"Results": [{"IsPartial": True, "Alternatives": [AWS]}]}}],
        ["Hi.@0.3-0.6/0 …"],
    ),
    ("Google", [{"results": [{"isFinal": True, "alternatives": [GOOGLE]}]}], ["hi@0.3-0.6"]),
    ("Google", [{"results": [{"stability": 0.9, "alternatives": [GOOGLE]}]}], ["hi …"]),
    ("Speechmatics", [{"message": "AddTranscript", "results": [PIECE, MARK]}], ["Hi.@0.3-0.6/S1"]),
    ("Speechmatics", [{"message": "AudioAdded"}, {"message": "EndOfTranscript"}], ["■"]),
    (
        "Azure",
        [{"Text": "hi", **TICKS}, {"RecognitionStatus": "Success", "DisplayText": "Hi.", **TICKS}],
        ["hi@0.3-0.6 …", "Hi.@0.3-0.6"],
    ),
    ("Azure", [{"RecognitionStatus": "NoMatch", **TICKS}], []),
    ("CTM", [";; note\r\nt 1 .3 0.3 hi 0.9\r\n\r\nt 1 0.6 0.1 <unk>"], ["hi@0.3-0.6"]),
    ("CTM", ["t A 2 1 late\nt B 0 1 early"], ["early@0-1/B late@2-3/A"]),
    ("whisper_streaming", ["300 900 Hi Bo"], ["Hi@0.3-0.6 Bo@0.6-0.9"]),
    ("wordtide", [{"text": "hi", "final": False}, {"close": True}], ["hi …", "■"]),
    ("wordtide", [{"words": [{**HI, "speaker": "Ann"}], "id": 1}], ["hi@0.3-0.6/Ann"]),
]
# fmt: off
EXAMPLES += [
    # Whole recordings. Marks join their words, and speakers may be in a list of their own.
    ("AWS Transcribe", [{"results": {
        "items": [item("¿"), item("Sí", 1), item("?"), item("No", 2), item(".")],
        "speaker_labels": {"segments": [{"items": [{"start_time": "1", "speaker_label": "a"}]},
                                        {"items": [{"start_time": "2", "speaker_label": "b"}]}]}}}],
     ["¿Sí?@1-1.5/a No.@2-2.5/b"]),
    ("AWS Transcribe", [{"results": {"items": [item("Hi", 1)], "speaker_labels": {
        "segments": [{"start_time": "0.5", "speaker_label": "a"}]}}}], ["Hi@1-1.5/a"]),
    ("AWS Transcribe", [{"results": {"items": [item("Hi", 1, speaker_label="a"), item(",")]}}],
     ["Hi,@1-1.5/a"]),
    ("AWS Transcribe", [{"results": {"transcripts": [], "channel_labels": {"channels": [
        {"channel_label": "l", "items": [item("Late", 5)]},
        {"channel_label": "r", "items": [item("Early", 1), item(".")]}]}}}],
     ["Early.@1-1.5/r Late@5-5.5/l"]),
    ("AWS Transcribe", [{"Transcript": [{"Content": "Hi.", "ParticipantRole": "AGENT",
                                         "BeginOffsetMillis": 300, "EndOffsetMillis": 600}]}],
     ["Hi.@0.3-0.6"]),
    ("AssemblyAI", [{"audio_url": "a", "status": "completed", "text": "Hi.", "utterances": None,
                     "words": [{**TURN["words"][0], "speaker": "A"}]}], ["Hi.@0.3-0.6/A"]),
    ("Azure", [{"recognizedPhrases": [phrase("Yes.", 4, channel=0), phrase("So?", 1, channel=0),
                                      phrase("No.", 2, channel=1)]}],
     ["So?@1-1.3/0 No.@2-2.3/1 Yes.@4-4.3/0"]),
    ("Azure", [{"recognizedPhrases": [{"channel": 0, "speaker": 2, "nBest": [{"display": "22.",
        "words": [{"word": "twenty", **TICKED},
                  {"word": "two", **TICKED, "offsetInTicks": 7e6}]}]}]}],
     ["22.@0.3-1/2"]),
    ("Azure", [{"combinedPhrases": [], "phrases": [{"speaker": 1, "text": "Hi.", "words": [
        {"text": "Hi.", "offsetMilliseconds": 300, "durationMilliseconds": 300}]}]}],
     ["Hi.@0.3-0.6/1"]),
    ("Speechmatics", [{"results": [
        item("mother", 1), item("-", 1.5, attaches_to="both"), item("tongue", 1.5),
        {"type": "speaker_change"}, item("3 May", 3), item("?", 4, attaches_to="none")]}],
     ["mother-tongue@1-2 3@3-3.167 May@3.167-3.5 ?@4-4.5"]),
    ("Speechmatics", [{"results": [item("Hi", 1, channel="l"), item("Oh", 1.2, channel="r"),
                                   item("!", 1.5, channel="l")]}], ["Hi!@1-1.5/l Oh@1.2-1.7/r"]),
    ("Speechmatics", [{"job": {}, "speakers": [{"name": "F1", "time": "0.2"}], "words": [
        {"name": "Hi", "time": "0.3", "duration": "0.3"},
        {"name": ".", "time": "0.6", "duration": "2"}]}], ["Hi.@0.3-0.6/F1"]),
    ("Rev.ai", [{"monologues": [{"speaker": 0.0, "elements": [
        {"value": "Hi", "ts": 0.3, "end_ts": 0.6}, {"value": ","}, {"value": " "},
        {"value": "Bo", "ts": 1, "end_ts": 2}]}]}], ["Hi,@0.3-0.6/0 Bo@1-2/0"]),
    ("Deepgram", [{"results": {"channels": [channel(("we", 1), ("met.", 1.5), ("So", 2)),
                                            channel(("oh", 1.2), ("yes", 1.7))]}}],
     ["we@1-1.5/0 met.@1.5-2/0 oh@1.2-1.7/1 yes@1.7-2.2/1 So@2-2.5/0"]),
    ("Google", [{"response": {"results": [{"alternatives": [{"transcript": "hi", "words": [
        {"word": "hi", "start_time": {}, "end_time": {"seconds": "1", "nanos": 5e8}}]}]}]}}],
     ["hi@0-1.5"]),
    ("Google", [{"results": [google("hi", ("hi", 0)), google(" yes", ("yes", 2)),
                             google("", ("hi", 0, 1), ("yes", 2, 2))]}], ["hi@0-1/1 yes@2-3/2"]),
    ("Google", [{"results": [google("hi", ("hi", 0, 1)), google(" yes", ("yes", 2, 2))]}],
     ["hi@0-1/1 yes@2-3/2"]),
    ("Google", [{"results": {"gs://a": {"transcript": {"results": [
        google("hi", resultEndOffset="2s"), {"resultEndOffset": "5s"},
        google("yes", resultEndOffset="6s")]}}}}], ["hi@0-2 yes@5-6"]),
    ("Riva", [{"results": [{"audioProcessed": 1.0, "channelTag": 1, "alternatives": [
        {"transcript": "hi ", "words": [{"word": "hi", "startTime": 300, "endTime": 600}]}]}]}],
     ["hi@0.3-0.6"]),
    ("ElevenLabs", [{"language_code": "eng", "language_probability": 1, "text": "Hi", "words": [
        {"text": "Hi", "start": 0.3, "end": 0.6, "speaker_id": "s"}, {"text": " "}]}],
     ["Hi@0.3-0.6/s"]),
    ("Gladia", [{"result": {"transcription": {"utterances": [{**SEGMENT, "words": [HI]}]}}}],
     ["Hi.@0.3-0.6"]),
    ("NeMo", [{"pred_text": "Hi.", "text": "high", "word": [HI]}], ["Hi.@0.3-0.6"]),
    ("IBM Watson", [{"result_index": 0, "results": [{"final": False, "alternatives": [
        {"transcript": "hi ", "timestamps": [["hi", 0.3, 0.6]]}]}]}], ["hi@0.3-0.6 …"]),

    # Whisper's relatives.
    ("Whisper", [{"segments": [{**SEGMENT, "words": [
        {"text": "[*]", "start": 0, "end": 0.3}, {"text": "Hi.", "start": 0.3, "end": 0.6}]}]}],
     ["Hi.@0.3-0.6"]),
    ("Whisper", [{**SEGMENT, "seek": 0, "tokens": [1], "words": words}
                 for words in (None, [[0.3, 0.6, " Hi.", 0.9]])], ["Hi.@0-1", "Hi.@0.3-0.6"]),
    ("Whisper", [{"segments": [{**SEGMENT, "text": "12", "speaker": "A",
                                "words": [{"word": "12"}]}]}], ["12@0-1/A"]),
    ("Hugging Face", [{"text": " All-new. Ok", "chunks": [
        {"text": " All", "timestamp": [0, 1]}, {"text": "-new.", "timestamp": [1, 2]},
        {"text": " Ok", "timestamp": [3, None]}]}], ["All-new.@0-2 Ok@3-3.2"]),
    ("whisper.cpp", [{"transcription": [{**CPP, "text": " Café", "tokens": [
        {"text": text, "offsets": {"from": 100, "to": 200}}
        for text in (" Caf", "\ufffd", "\ufffd")]}]}], ["Café@0.1-0.2"]),
    ("whisper.cpp", [{"transcription": [{**CPP, "text": text} for text in texts]}
                     for texts in (["", " in", "to"], ["in", "to"])],
     ["into@0-0.6", "in@0-0.6 to@0-0.6"]),
    ("WhisperLive", [{"uid": "a", "segments": [{"text": text} for text in texts]}
                     for texts in (["Hi"], ["Hi. ", "So"], ["Hi. ", "So on"])],
     ["Hi …", "Hi.", "So …", "So on …"]),
    ("whisper_streaming", ["2100.25 300 900 12 men"], ["12@0.3-0.5571 men@0.5571-0.9"]),
    ("whisper.cpp", [{"transcription": [{**CPP, "offsets": {"from": 5000, "to": 5600},
                                         "tokens": [CPP]}]}], ["Hi.@5-5.6"]),
    ("Whisper", [{"language": "ja", "text": "はい" * 300, "words": [{"word": "はい"}] * 300}],
     [" ".join(["はい"] * 300)]),

    # Streams.
    ("Deepgram", [{"type": "SpeechStarted", "channel": [0, 1], "timestamp": 0.3}], []),
    ("OpenAI", [{"type": "session.created", "session": {"prompt": "Bo"}},
                {"type": f"{SPOKEN}.delta", "item_id": "a", "delta": "Hel"},
                {"type": f"{SPOKEN}.delta", "item_id": "b", "delta": "So"},
                {"type": f"{SPOKEN}.delta", "item_id": "a", "delta": "lo"},
                {"type": f"{SPOKEN}.completed", "item_id": "a", "transcript": "Hello."}],
     ["Hel …", "So …", "Hello …", "Hello."]),
    ("OpenAI", [{"type": "transcript.text.segment", **SEGMENT, "speaker": "A"},
                *[{"type": "transcript.text.done", "text": "Hi."}] * 2], ["Hi.@0-1/A", "Hi."]),
    ("Google", [{"results": [google("hi", resultEndOffset="1s")]},
                {"results": [google("hi", isFinal=True)], "speechEventType": 0},
                {"speechEventType": "SPEECH_ACTIVITY_END"}], ["hi …", "hi"]),
    ("Google", [{"results": [google("yes", ("hi", 0, 1), ("yes", 2, 2), is_final=True)]}],
     ["yes@2-3/2"]),
    ("AssemblyAI", [{"message_type": f"{kind}Transcript", "audio_start": 0, "words": TURN["words"]}
                    for kind in ("Partial", "Final", "Final")], ["hi@0.3-0.6 …", "hi@0.3-0.6"]),
    ("AssemblyAI", [{"type": "Heartbeat", "total_ms": 1}, {"type": "Warning", "warning": "Slow"}],
     []),
    ("AWS Transcribe", [{"Transcript": {"Results": [{"ChannelId": "l", "Alternatives": [
        {**AWS, "Items": [{"Type": "speaker-change"}, ITEM]}]}]}}], ["Hi.@0.3-0.6/l-0"]),
    ("Azure", [{"RecognitionStatus": 0, "SpeakerId": "Unknown", **TICKS,
                "NBest": [{"Display": "Hi.", "Words": None}]}], ["Hi.@0.3-0.6"]),
    ("Rev.ai", [{"type": "connected", "id": "a"},
                {"type": "partial", "ts": 1, "end_ts": 2, "elements": [{"value": "hi"}]}],
     ["hi@1-2 …"]),
    ("sherpa-onnx", [{"text": "So it's", "tokens": ["So", "it", "'s"], "timestamps": "[0, 1, 2]"}],
     ["So@0-0.25 it's@1-2.25"]),
    ("CTM", ["t A 0 1 it;tag\nt A * * <ALT_BEGIN>\nt A 1 1 was\nt A * * <ALT>\nt A 1 1 is\n"
             "t A * * <ALT_END>\nt A 2 1 so;"], ["it@0-1 was@1-2 so;@2-3"]),
]
# fmt: on


@pytest.mark.parametrize(("name", "messages", "expected"), EXAMPLES)
def test_a_recognisers_messages_are_read_as_they_are(name, messages, expected):
    assert read(*messages) == expected


def with_confidence(value):
    """Return a message of each recogniser whose one word has that confidence."""
    word = {**HI, "confidence": value}
    piece = {**PIECE, "alternatives": [{"content": "Hi", "confidence": value}]}
    mark = {**MARK, "alternatives": [{"content": ".", "confidence": 0.01}]}
    aws = {"Transcript": "Hi.", "Items": [{**ITEM, "Confidence": str(value)}]}
    azure = {"Display": "Hi.", "Words": [{"Word": "hi", "Confidence": value, **TICKS}]}
    turn = {**TURN, "end_of_turn": True, "words": [{"text": "hi", "confidence": value}]}
    google = {"transcript": "hi", "words": [{**GOOGLE["words"][0], "confidence": value}]}
    return [
        {"words": [word]},
        {"words": [{"word": "hi", "confidence": value}]},
        {"text": "hi", "result": [{**HI, "conf": value}]},
        {"segments": [{**SEGMENT, "words": [{**HI, "probability": value}]}]},
        {"segments": [{**SEGMENT, "words": [{**HI, "score": value}]}]},
        {"uid": "a", "segments": [{**LIVE, "words": [{**HI, "probability": value}]}]},
        {"transcription": [{**CPP, "tokens": [{**CPP, "p": value}]}]},
        {"type": "TurnInfo", "event": "EndOfTurn", "words": [word]},
        turn,
        {"Transcript": {"Results": [{"IsPartial": False, "Alternatives": [aws]}]}},
        {"results": [{"alternatives": [google]}]},
        {"message": "AddTranscript", "results": [piece, mark]},
        {"RecognitionStatus": "Success", "NBest": [azure], **TICKS},
        f"t 1 0.3 0.3 hi {value}",
    ]


def confidences(message):
    return [word.confidence for result in Reader().read(message) for word in result.words]


@pytest.mark.parametrize("value", [0.25, "0.25", 1])
def test_a_words_confidence_is_kept(value):
    for message in with_confidence(value):
        assert confidences(message) == [float(value)], message


@pytest.mark.parametrize("value", [None, True, -0.1, 87, 10**400, float("nan"), "NA", [], {}])
def test_one_that_is_no_probability_is_ignored(value):
    for message in with_confidence(value):
        assert confidences(message) == [None], message


def test_so_are_a_whole_messages_and_googles_zero():
    assert confidences({"text": "hi", "confidence": 0.5}) == [None]
    best = {"transcript": "hi", "words": [{**HI, "confidence": 0}]}
    assert confidences({"results": [{"alternatives": [best]}]}) == [None]
    assert confidences({"words": best["words"]}) == [0]


def test_a_word_is_as_sure_as_its_least_sure_part():
    assert confidences({**SHERPA, "ys_probs": [-0.1, -1, 0]}) == pytest.approx([0.368, 1], 0.01)
    assert confidences({**SHERPA, "ys_probs": [10**400, "x"]}) == [None, None]
    said = [{**HI, "word": w, "conf": p} for w, p in [("twenty", 0.9), ("two", 0.4), ("men", 1)]]
    assert confidences({"text": "22 men", "result": said}) == [0.4, 1]


def test_every_format_has_an_example():
    assert {name for name, *_ in EXAMPLES} == set(RECOGNISERS)


@pytest.mark.parametrize(
    ("message", "complaint"),
    [
        ({"utterance": "hi"}, r"\['utterance'\] is of no known shape"),
        ({"text": "hi", "finished": False}, "'finished'.* no known shape"),
        ({"type": "Error", "description": "bad audio"}, "no known shape"),
        ("plain words", "'plain words' is of no known shape"),
        (7, "no known shape"),
        ("t 1 0 1 hi\nplain words", "'plain words' is not CTM"),
        ({"text": "hi", "final": "false"}, "neither true nor false"),
        ({"text": None}, "None is not text"),
        ({"text": "x" * 501}, "more than 500"),
        ({"words": [{**HI, "start": "nan"}]}, "not a time"),
        ({"words": [{**HI, "speaker": []}]}, "not a speaker"),
        ({"words": [{**HI, "speaker": 0.5}]}, "not a speaker"),
        ({"type": "Results", "channel": {}}, "Deepgram's lacks 'alternatives'"),
    ],
)
def test_any_other_message_is_refused_by_name(message, complaint):
    with pytest.raises(MessageError, match=complaint):
        Reader().read(message)


@pytest.mark.parametrize(
    "message",
    [
        {"speechEventType": 0, "hypothesis": {"transcript": "hi"}},
        {"uid": "a", "translated_segments": [SEGMENT]},
        {"segments": [SEGMENT, {"lines": [SEGMENT]}]},
        {"RecognitionStatus": "Success", "NBest": [{"Lexical": "hi"}]},
        {"type": "Heard", "utterance": "hi"},
        {"results": [{"sentence": "hi"}]},
    ],
)
def test_words_in_an_unexpected_field_are_not_lost_in_silence(message):
    with pytest.raises(MessageError, match=r"holds words|no known shape"):
        Reader().read(message)


def test_a_silent_recording_is_no_fault():
    silent = {"results": {"transcripts": [{"transcript": ""}], "items": []}, "jobName": "a talk"}
    assert read(silent, {"alternatives": [{"text": ""}, {"text": "a"}]}) == ["", ""]


@pytest.mark.parametrize(
    "message",
    [
        {"results": {"sentences": ["hi"]}},
        {"transcription": "hi"},
        {"segments": [{"text": 7}]},
        {"text": "hi", "tokens": [1], "is_final": True},
        {"results": [{"alternatives": [{"transcript": 7}]}]},
    ],
)
def test_a_refusal_names_no_recogniser_for_a_shape_that_many_share(message):
    with pytest.raises(MessageError) as refusal:
        Reader().read(message)
    assert not [name for name in RECOGNISERS if name in str(refusal.value)]


def test_a_recognisers_own_complaint_is_passed_on():
    with pytest.raises(MessageError, match="No audio"):
        Reader().read({"audio_url": "a", "status": "error", "text": None, "error": "No audio"})


def test_a_long_text_keeps_its_times_where_its_list_differs():
    text = " ".join(f"w{n}" if n % 50 else f"w{n}-x" for n in range(5000))
    spoken = [(part, n) for n, word in enumerate(text.split()) for part in word.split("-")]
    words = [{"word": part, "start": n, "end": n + 1} for part, n in spoken]
    (result,) = Reader().read({"text": text, "language": "en", "words": words})
    assert [(word.word, word.start) for word in result.words] == list(
        zip(text.split(), range(5000), strict=True)
    )


def test_what_a_reader_remembers_stays_small():
    reader = Reader.from_state({"a later field": 1})
    for n in range(100):
        reader.read({"type": f"{SPOKEN}.delta", "item_id": f"a{n}", "delta": "never ended " * 9})
        reader.read({"uid": "a", "language": "de" * 1000})
    assert len(json.dumps(reader.to_state())) < 1000


def test_a_refused_message_is_not_remembered():
    reader = Reader()
    with pytest.raises(MessageError):
        reader.read({"uid": "a", "segments": [LIVE, {}]})
    assert reader.read({"uid": "a", "segments": [LIVE]})


def spoiled(draw, value):
    if isinstance(value, dict | list) and value and draw(st.integers(0, 4)):
        key = draw(st.sampled_from(list(value if isinstance(value, dict) else range(len(value)))))
        value = value.copy()
        value[key] = spoiled(draw, value[key])
        return value
    return draw(st.sampled_from([None, True, -5, 1e300, 10**400, "", "a b", [], [[]], {}]))


@settings(max_examples=300)
@given(st.sampled_from([each for _, messages, _ in EXAMPLES for each in messages]), st.data())
def test_a_spoiled_message_gives_sound_words_or_a_refusal(message, data):
    try:
        results = Reader().read(spoiled(data.draw, message))
    except MessageError:
        return
    for word in (word for result in results for word in result.words):
        assert word.word.split() == [word.word]
        assert word.start is word.end is None or 0 <= word.start <= word.end < 1e11
