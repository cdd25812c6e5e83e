"""One adapter for each recogniser, and the table that tells their messages apart."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple, TypeAlias

from wordtide.captions._fields import (
    confidence_of,
    flag,
    joined,
    label,
    listed,
    on_channel,
    probability,
    seconds,
    spread,
    written,
)
from wordtide.live import Result
from wordtide.punctuation import Word

Message: TypeAlias = dict[str, Any]
Results: TypeAlias = Iterator[Result]

_END = Result((), final=False, end=True)  # it leaves the last partial standing
_ONLY = 0  # the channel of a recogniser that has one partial at a time, whoever is speaking
_PLAIN = "word start end speaker"
_OWN_FIELDS = {"text", "words", "final", "close", "start", "end", "speaker", "channel"}
_OWN_FIELDS |= {"id", "feed", "lang", "glossary", "numbers"}
_MILLISECONDS, _TICKS = 1e-3, 1e-7
_PIECE_SECONDS = 0.25  # sherpa-onnx says only when a word piece starts
_GOOGLE = (
    "word startTime endTime speakerLabel",
    "word startOffset endOffset speakerLabel",
    "word start_time end_time speaker_label",
    "word start_offset end_offset speaker_label",
)
_CTM_NOISE = re.compile(r"<.*>|!sil", re.IGNORECASE)


@dataclass
class Memory:
    """What some recognisers expect a reader to remember."""

    lang: str | None = None
    notes: dict[str, Any] = field(default_factory=dict)  # a few labels and numbers, by name
    held: list[Word] = field(default_factory=list)  # the words of a segment that is still open


def _own(message: Message, memory: Memory) -> Results:
    memory.lang = message.get("lang", memory.lang)
    given, channel = message.get("words"), label(message.get("channel"))
    speaker = channel if message.get("speaker") is None else message["speaker"]
    whole = spread(message.get("text", ""), message.get("start"), message.get("end"), speaker)
    words = listed(given, _PLAIN, speaker) if given else whole
    close = flag(message.get("close", False))
    if "text" in message or "words" in message:
        channel = speaker if channel is None and not words else channel
        yield Result(words, flag(message.get("final", True)) or close, close, channel)
    elif close:
        yield _END


def _vosk(message: Message, _: Memory) -> Results:
    if "partial" in message:
        timed = listed(message.get("partial_result", []), _PLAIN)
        yield Result(written(message["partial"], timed), final=False)
    else:
        best = (message.get("alternatives", [message]) or [{"text": ""}])[0]
        yield Result(written(best["text"], listed(best.get("result", []), _PLAIN)))


def _from_log(value: Any) -> float | None:
    """Read the logarithm of a probability. Anything else says nothing."""
    return math.exp(max(value, -100)) if type(value) in (int, float) and value <= 0 else None


def _sherpa(message: Message, memory: Memory) -> Results:
    memory.lang = (message.get("lang") or "").strip("<|>") or memory.lang
    offset = seconds(message.get("start_time")) or 0
    starts = [offset + time for time in message.get("timestamps", [])]
    spans = [(at, min(at + _PIECE_SECONDS, to)) for at, to in pairwise([*starts, float("inf")])]
    tokens = (token.replace("▁", " ") for token in message.get("tokens", []))
    logs = message.get("ys_probs") or message.get("ys_log_probs")
    sure = chain(map(_from_log, logs if isinstance(logs, list) else []), repeat(None))
    pieces = zip(tokens, spans, sure, strict=False)
    timed = joined(Word(token, *span, None, confidence) for token, span, confidence in pieces)
    words, number = written(message["text"], timed), label(message.get("segment"))
    final = flag(message.get("is_final", number is None))
    if memory.notes.get("segment", number) != number:
        yield Result(memory.held)
    memory.notes["segment"], memory.held = number, words
    if final:
        del memory.notes["segment"]
        memory.held = []
    yield Result(words, final)


def _segment(segment: Message) -> list[Word]:
    whole = spread(segment["text"], segment["start"], segment["end"], segment.get("speaker"))
    timed = listed(segment.get("words") or [], _PLAIN, segment.get("speaker"))
    return written(segment["text"], timed, whole)


def _whisper(message: Message, memory: Memory) -> Results:
    memory.lang = message.get("language")
    words = [word for segment in message.get("segments") or [] for word in _segment(segment)]
    timed = listed(message.get("words") or [], _PLAIN)  # where the hosted service puts them
    yield Result(
        written(message["text"], timed) if timed else words or spread(message.get("text", ""))
    )


def _whisper_cpp(message: Message, memory: Memory) -> Results:
    def piece(item: Message, speaker: Any) -> Word:
        start, end = (seconds(item["offsets"][edge], _MILLISECONDS) for edge in ("from", "to"))
        return Word(item["text"], start, end, speaker, confidence_of(item))

    memory.lang = message.get("result", {}).get("language")
    pieces: list[Word] = []  # with --max-len, a segment may be just part of a word
    for segment in message["transcription"]:
        turn = memory.notes.get("turns", 0)
        speaker = segment.get("speaker", turn if "speaker_turn_next" in segment else None)
        whole = piece(segment, speaker)
        tokens = [t for t in segment.get("tokens", []) if "offsets" in t and t["text"][:2] != "[_"]
        parts = [piece(token, speaker) for token in tokens]
        pieces += parts if "".join(part.word for part in parts) == whole.word else [whole]
        memory.notes["turns"] = turn + bool(segment.get("speaker_turn_next"))
    yield Result(joined(pieces))


def _whisper_live(message: Message, memory: Memory) -> Results:
    for segment in message["segments"]:
        stream, start = memory.notes.get("live", (None, -1))
        if message["uid"] != stream or float(segment["start"]) > start:
            final = flag(segment.get("completed", False))
            yield Result(_segment(segment), final, channel=_ONLY)
            if final:
                memory.notes["live"] = [label(message["uid"]), float(segment["start"])]


def _deepgram(message: Message, _: Memory) -> Results:
    if message.get("type") == "TurnInfo":
        best, final = message, message["event"] == "EndOfTurn"
    elif "channel" in message:
        best, final = message["channel"]["alternatives"][0], flag(message["is_final"])
    else:  # a whole recording
        best, final = message["results"]["channels"][0]["alternatives"][0], True
    items = [{"punctuated_word": item["word"], **item} for item in best.get("words", [])]
    words = listed(items, "punctuated_word start end speaker")
    words = words or spread(best["transcript"])
    index, count = message.get("channel_index") or (None, 1)
    yield (
        on_channel(words, final, index) if count > 1 else Result(words, final, False, label(index))
    )


def _aws(message: Message, _: Memory) -> Results:
    for result in message["Transcript"]["Results"]:
        best = result["Alternatives"][0]
        items = [item for item in best.get("Items", []) if item.get("Type") != "punctuation"]
        timed = listed(items, "Content StartTime EndTime Speaker")
        final = not flag(result["IsPartial"])
        yield on_channel(written(best["Transcript"], timed), final, result.get("ChannelId"))


def _google(message: Message, _: Memory) -> Results:
    interims: dict[Any, str] = {}  # by channel
    for result in message["results"]:
        best = result["alternatives"][0]
        channel = label(result.get("channelTag", result.get("channel_tag"))) or None
        # A whole recording's results have no flag, and neither a stability.
        if not flag(result.get("isFinal", result.get("is_final", "stability" not in result))):
            interims[channel] = interims.get(channel, "") + best["transcript"]
        elif text := best.get("transcript", "").strip():
            items = best.get("words", [])[-len(text.split()) :]  # diarisation repeats all so far
            fields = next((f for f in _GOOGLE if items and f.split()[2] in items[0]), _PLAIN)
            # To Google, a confidence of zero means that there is none.
            timed = [w._replace(confidence=w.confidence or None) for w in listed(items, fields)]
            yield on_channel(written(text, timed), True, channel)
    for channel, interim in interims.items():
        yield on_channel(spread(interim), False, channel)


def _assembly(message: Message, memory: Memory) -> Results:
    if message["type"] == "Begin":
        memory.notes.pop("turn", None)
    elif message["turn_order"] != memory.notes.get("turn"):  # else it is the formatted repeat
        fields, speaker = "text start end speaker", message.get("speaker_label")
        words = listed(message.get("words", []), fields, speaker, _MILLISECONDS)
        words = words or spread(message["transcript"])
        yield Result(words, flag(message["end_of_turn"]), channel=_ONLY)
        if message["end_of_turn"]:
            memory.notes["turn"] = label(message["turn_order"])


def _speechmatics(message: Message, _: Memory) -> Results:
    pieces = []
    for item in message["results"]:
        best, space = item["alternatives"][0], "" if item.get("attaches_to") == "previous" else " "
        times = item["start_time"], item["end_time"]
        pieces.append(
            Word(space + best["content"], *times, best.get("speaker"), confidence_of(best))
        )
    words, final = joined(pieces), message["message"] == "AddTranscript"
    channel = message.get("channel")
    yield on_channel(words, final, channel) if channel else Result(words, final, channel=_ONLY)


def _azure(message: Message, _: Memory) -> Results:
    def timed(item: Message, text: str) -> list[Word]:
        end = item["Offset"] + item["Duration"]
        speaker = message.get("SpeakerId")
        return spread(text, item["Offset"], end, speaker, confidence_of(item), unit=_TICKS)

    if "RecognitionStatus" not in message:
        yield Result(timed(message, message["Text"]), final=False, channel=_ONLY)
    elif message["RecognitionStatus"] == "Success":
        best = (message.get("NBest") or [{"Display": message["DisplayText"]}])[0]
        words = [word for item in best.get("Words", []) for word in timed(item, item["Word"])]
        yield Result(
            written(best["Display"], words, timed(message, best["Display"])), channel=_ONLY
        )


def _ignore(_message: Message, _memory: Memory) -> Results:
    yield from ()


def _end(_message: Message, _memory: Memory) -> Results:
    yield _END


def ctm(rows: list[list[str]]) -> Results:
    """Read rows of recording, channel, start, duration, word, confidence. Channels are speakers."""
    recordings: dict[str, list[Word]] = {}
    several = len({row[1] for row in rows}) > 1
    for recording, channel, start, duration, text, *rest in rows:
        if not _CTM_NOISE.fullmatch(text):
            end, confidence = float(start) + float(duration), probability(rest[0] if rest else None)
            word = spread(text, start, end, channel if several else None, confidence)
            recordings.setdefault(recording, []).extend(word)
    for n, words in enumerate(recordings.values(), 1):
        yield Result(sorted(words, key=lambda word: word.start or 0), end=n < len(recordings))


def whisper_streaming(rows: list[list[str]]) -> Results:
    """Read rows of start, end and words."""
    for start, end, *words in rows:
        yield Result(spread(" ".join(words), start, end, unit=_MILLISECONDS))


class Adapter(NamedTuple):
    name: str
    fits: Callable[[Message], object]
    read: Callable[[Message, Memory], Results]


def _has(*keys: str) -> Callable[[Message], bool]:
    return lambda message: not message.keys().isdisjoint(keys)


def _has_text_and(*keys: str) -> Callable[[Message], bool]:
    return lambda message: "text" in message and _has(*keys)(message)


def _is_own(message: Message) -> bool:
    """Another field may hold a figure, such as a confidence. A flag might mean "partial"."""
    others = (value for name, value in message.items() if name not in _OWN_FIELDS)
    harmless = all(value is None or type(value) in (int, float) for value in others)
    return _has("text", "words", "close")(message) and harmless


def _is(key: str, *values: str) -> Callable[[Message], bool]:
    return lambda message: message.get(key) in values


# The first that fits reads a message. Many have a `text`, so those that have little else are last.
# Those with no name are for control messages.
ADAPTERS = (
    Adapter("", _is("type", "CloseStream", "Finalize", "Termination"), _end),
    Adapter("", lambda m: m.get("message") == "EndOfTranscript" or m.keys() == {"eof"}, _end),
    Adapter("AssemblyAI", _is("type", "Turn", "Begin"), _assembly),
    Adapter("", _is("type", "Metadata", "SpeechStarted", "UtteranceEnd"), _ignore),
    Adapter("", _is("type", "KeepAlive", "Connected"), _ignore),
    Adapter("Deepgram", _is("type", "Results", "TurnInfo"), _deepgram),
    Adapter(
        "Deepgram", lambda m: dict in (type(m.get("channel")), type(m.get("results"))), _deepgram
    ),
    Adapter("Speechmatics", _is("message", "AddTranscript", "AddPartialTranscript"), _speechmatics),
    Adapter("WhisperLive", lambda m: "uid" in m and "segments" in m, _whisper_live),
    Adapter("", _has("uid", "speechEventType"), _ignore),
    Adapter("", _is("message", "RecognitionStarted", "AudioAdded", "EndOfUtterance"), _ignore),
    Adapter("", _is("message", "Info", "Warning"), _ignore),
    Adapter("", lambda m: m.keys() == {"config"}, _ignore),  # as sent to Vosk's server
    Adapter("AWS Transcribe", _has("Transcript"), _aws),
    Adapter("Azure", lambda m: "RecognitionStatus" in m or {"Text", "Offset"} <= m.keys(), _azure),
    Adapter("Google", _has("results"), _google),
    Adapter("whisper.cpp", _has("transcription"), _whisper_cpp),
    Adapter("Whisper", _has("segments"), _whisper),
    Adapter("Whisper", _has_text_and("language", "usage"), _whisper),
    Adapter("sherpa-onnx", _has_text_and("segment", "is_final", "tokens"), _sherpa),
    Adapter("Vosk", _has("partial", "alternatives"), _vosk),
    Adapter("Vosk", _has_text_and("result", "spk"), _vosk),
    Adapter("wordtide", _is_own, _own),
)
