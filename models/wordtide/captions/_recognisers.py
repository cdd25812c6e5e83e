"""The table of recognisers' messages: how each is told, and where it keeps its words."""

from wordtide.captions import _adapters as adapters
from wordtide.captions._fields import Message, Test, first, flag, has
from wordtide.captions._shape import Shape

_MILLISECONDS, _TICKS = 1e-3, 1e-7
_OWN_FIELDS = {"text", "words", "final", "close", "start", "end", "speaker", "channel"}
_OWN_FIELDS |= {"id", "feed", "lang", "glossary", "numbers"}
_GOOGLE_RESULTS = (
    "response.results.*.inline_result.transcript.results.*|response.results.*.transcript.results.*|"
    "results.*.inline_result.transcript.results.*|results.*.transcript.results.*|"
    "response.results.*|results.*"
)


def _either(*tests: Test) -> Test:
    return lambda message: any(test(message) for test in tests)


def _flagged(path: str, final: bool = True) -> Test:
    return lambda part: flag(first(part, path, False)) == final


def _is_own(message: Message) -> bool:
    """Test for wordtide's own form. Unknown fields must be numbers: a flag might mean "partial"."""
    others = (value for name, value in message.items() if name not in _OWN_FIELDS)
    harmless = all(value is None or type(value) in (int, float) for value in others)
    return harmless and not message.keys().isdisjoint(["text", "words", "close"])


def _is_bare_event(message: Message) -> bool:
    """Return True for an event, such as a heartbeat, that holds no words and reports no failure."""
    others = (v for name, v in message.items() if name != "type" and not str(name).endswith("id"))
    harmless = all(not value or isinstance(value, int | float) for value in others)
    return harmless and has(type=r"(?i)(?!.*(error|fail))[\w.]+")(message)


def _is_google(message: Message) -> bool:
    signs = "alternatives|result_end_time|result_end_offset|is_final"
    return has(signs)(first(message, _GOOGLE_RESULTS, {})) or message.get("results") == []


# fmt: off
_WHISPER = Shape(
    "Whisper", has("segments"), sure=False, parts="segments.*|.", text="text", lang="language",
    word="word|text|2", start="start|0", end="end|1", speaker="speaker|speaker_id")
_DEEPGRAM = Shape(
    "Deepgram", has("channel.alternatives"), word="punctuated_word|word", otherwise="transcript")
_ASSEMBLY = Shape(
    "AssemblyAI", has(type="Turn"), otherwise="transcript|text", unit=_MILLISECONDS,
    speaker="speaker|speaker_label")
_SPEECHMATICS = Shape(
    "Speechmatics", has(message="Add(Partial)?Transcript"), words="results.*",
    word="alternatives.0.content", start="start_time", end="end_time", channel="channel",
    speaker="alternatives.0.speaker", otherwise="metadata.transcript",
    lang="results.0.alternatives.0.language")
_AZURE = Shape(
    "Azure", has("recognition_status", "n_best.0|display_text"), word="word|display_text",
    text="n_best.0.display|display_text|Text", words="n_best.0.display_words.*|n_best.0.words.*",
    start="offset_in_ticks|offset", end="", duration="duration_in_ticks|duration", unit=_TICKS,
    speaker="speaker|speaker_id", lang="primary_language.language|recognized_phrases.0.locale")
_GOOGLE = Shape(
    "Google", _is_google, sure=False, parts=_GOOGLE_RESULTS, text="alternatives.0.transcript",
    words="alternatives.0.words.*", start="start_time|start_offset|start",
    end="end_time|end_offset|end", speaker="speaker_tag|speaker_label", channel="channel_tag",
    lang="results.0.language_code|response.results.0.language_code", read=adapters.google)
_REV = Shape(
    "Rev.ai", has("monologues"), words="elements.*", word="value", start="ts", end="end_ts",
    speaker="speaker|elements.0.speaker_id")

SHAPES = (
    # Streams that say what kind each message is.
    _DEEPGRAM._replace(fits=_either(_DEEPGRAM.fits, has("channel", type="Results")),
                       read=adapters.deepgram),
    _DEEPGRAM._replace(fits=has(type="TurnInfo"), final=has(event="EndOfTurn")),
    _ASSEMBLY._replace(final=_flagged("end_of_turn"), read=adapters.assembly),
    _ASSEMBLY._replace(fits=has(message_type="(Partial|Final)Transcript"), read=adapters.assembly,
                       final=has(message_type="FinalTranscript")),
    _SPEECHMATICS._replace(final=has(message="AddTranscript")),
    _REV._replace(fits=has("elements", type="partial|final"), final=has(type="final")),
    Shape("OpenAI", has(type=r"(conversation\.item\.input_audio_transcription|transcript\.text)"
                             r"\.(delta|segment|completed|done)"),
          text="transcript|text", read=adapters.openai),

    # Their control messages, which have no name.
    Shape("", _either(has(type="CloseStream|Finalize|Termination"), has(message="EndOfTranscript"),
                      has(message_type="SessionTerminated"), lambda m: m.keys() == {"eof"}),
          read=adapters.end),
    Shape("", _either(has(type="Begin"), has(message_type="SessionBegins")),
          read=adapters.assembly_begins),
    Shape("", _either(
        has(type="Metadata|SpeechStarted|UtteranceEnd|[Cc]onnected|ConfigureSuccess"),
        has(type="SpeakerRevision|Warning"),
        has(type=r"((transcription_)?session|\w+_audio_buffer|conversation|rate_limits)\..*"
                 r"(?<!failed)"),
        has(message="RecognitionStarted|(Channel)?AudioAdded|EndOfUtterance|Info|Warning|"
                    "AudioEvent(Started|Ended)|SpeakersResult"),
        has(message_type="SessionInformation"),
        lambda m: m.keys() == {"config"},  # as sent to Vosk's server
    ), read=adapters.control),

    # Messages that are told by fields of their own.
    Shape("WhisperLive", has("uid", "segments"), text="text", read=adapters.whisper_live),
    Shape("whisper.cpp", has("transcription", "systeminfo|result.language|transcription.0.offsets"),
          start="offsets.from", end="offsets.to", unit=_MILLISECONDS, lang="result.language",
          read=adapters.whisper_cpp),
    _DEEPGRAM._replace(fits=has("results.channels"), parts=adapters.deepgram_channels,
                       channel="channel", lang="results.channels.0.detected_language"),
    Shape("AWS Transcribe", has("transcript.results|transcript_event.transcript.results"),
          parts="transcript.results.*|transcript_event.transcript.results.*",
          text="alternatives.0.transcript", words="alternatives.0.items.*", word="content",
          start="start_time", end="end_time", channel="channel_id",
          final=_flagged("is_partial", final=False)),
    Shape("AWS Transcribe", has("results.transcripts|results.items"),
          parts="results.channel_labels.channels.*|results", words="items.*",
          word="alternatives.0.content", otherwise="transcripts.0.transcript", start="start_time",
          end="end_time", speaker="speaker_label", channel="channel_label",
          turns=("results.speaker_labels.segments.*.items.*|results.speaker_labels.segments.*",
                 "speaker_label"), lang="results.language_code"),
    Shape("AWS Transcribe", has("Transcript.0.BeginOffsetMillis"), parts="Transcript.*",
          otherwise="Content", words="Items.*", word="Content", start="BeginOffsetMillis",
          end="EndOffsetMillis", unit=_MILLISECONDS, channel="ParticipantRole"),
    _AZURE._replace(final=has()),
    _AZURE._replace(fits=has("Text", "Offset"), final=has("RecognitionStatus")),
    _AZURE._replace(fits=has("recognized_phrases|audio_file_results"),
                    parts=adapters.azure_phrases, channel="channel|channel_number"),
    Shape("Azure", has("combined_phrases", "phrases"), parts="phrases.*", text="text",
          start="offset_milliseconds|offset", duration="duration_milliseconds|duration",
          unit=_MILLISECONDS, channel="channel", lang="phrases.0.locale"),
    _ASSEMBLY._replace(fits=_either(has("audio_url|acoustic_model", "status", "words|text"),
                                    has("audio_duration", "id", "words|sentences|paragraphs")),
                       parts="utterances.*|sentences.*|paragraphs.*|.", text="text",
                       lang="language_code"),
    _SPEECHMATICS._replace(fits=_either(has("results.0.alternatives.0.content"),
                                        has("job", "format", "results")),
                           parts=adapters.speechmatics_channels),
    Shape("Speechmatics", has("job", "words"), word="name", start="time", duration="duration",
          turns=("speakers.*", "name"), lang="job.lang"),
    _REV._replace(parts="monologues.*"),
    Shape("IBM Watson", has("results.0.final", "result_index"), parts="results.*", word="0",
          text="alternatives.0.transcript", words="alternatives.0.timestamps.*", start="1|from",
          end="2", turns=("speaker_labels.*", "speaker"), final=_flagged("final")),
    _GOOGLE._replace(name="Riva", fits=has("results.*.audio_processed"), unit=_MILLISECONDS,
                     channel=""),
    _GOOGLE,
    Shape("ElevenLabs", has("language_code", "language_probability", "words"), otherwise="text",
          speaker="speaker_id", lang="language_code"),
    Shape("Gladia", has("result.transcription.utterances|transcription.utterances"), text="text",
          parts="result.transcription.utterances.*|transcription.utterances.*", channel="channel"),
    Shape("NeMo", has("pred_text"), text="pred_text", words="word.*|words.*"),

    # Many have a `text`, so those that have little else come last.
    Shape("Hugging Face", has("chunks"), sure=False, text="text", words="speakers.*|chunks.*",
          start="timestamp.0", end="timestamp.1"),
    _WHISPER._replace(fits=has("text", "words.0", "segments|language|usage|task"), parts="."),
    _WHISPER,
    _WHISPER._replace(fits=_either(has("text", "language|usage"),
                                   has("text", "tokens", "seek|avg_logprob"))),
    Shape("sherpa-onnx", has("text", "segment|is_final|tokens"), sure=False, lang="lang",
          read=adapters.sherpa),
    Shape("Vosk", has("partial"), sure=False, text="partial", words="partial_result.*",
          final=lambda _: False),
    Shape("Vosk", _either(has("alternatives"), has("text", "result|spk")), sure=False,
          parts="alternatives.0|.", text="text", words="result.*", final=has()),
    Shape("wordtide", _is_own, sure=False, lang="lang", read=adapters.own),

    # These have no parts, so one that turns out to hold words is refused.
    Shape("", _either(has("uid|speech_event_type|total_billed_time|RecognitionStatus"),
                      has(type=r"response\..*"), _is_bare_event),
          parts="", final=has(), lang="language"),
)
"""The first shape that fits reads a message."""
# fmt: on
