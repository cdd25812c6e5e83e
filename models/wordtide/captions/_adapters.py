"""Reads the messages that need more than a description: repeats, pieces of words and the like."""

import math
from itertools import chain, pairwise, repeat
from typing import Any

from wordtide.captions._fields import Message, confidence_of, each, first, flag, label, seconds
from wordtide.captions._shape import (
    PASSED_OVER,
    Memory,
    Results,
    Shape,
    as_described,
    on_channel,
    recording,
)
from wordtide.captions._timed import joined, spread, written
from wordtide.live import Result
from wordtide.punctuation import Word

_END = Result((), final=False, end=True)  # it leaves the last partial standing
_PIECE_SECONDS = 0.25  # the usual length of a piece of a word
_LETTER_SECONDS = 1 / 15
_GOOGLE_RESULT_END = "result_end_time|result_end_offset"
_GOOGLE_END = f"{_GOOGLE_RESULT_END}|audio_processed"
_GOOGLE_FINISHED = "alternatives.0.words.0|alternatives.0.confidence"
_OPEN_ITEMS, _LONGEST_PARTIAL = 4, 8000  # how many of OpenAI's partials are kept, and characters


def control(_shape: Shape, _message: Message, _memory: Memory) -> Results:
    yield PASSED_OVER


def end(_shape: Shape, _message: Message, _memory: Memory) -> Results:
    yield _END


def own(_shape: Shape, message: Message, _memory: Memory) -> Results:
    channel = label(message.get("channel"))
    speaker = channel if message.get("speaker") is None else message["speaker"]
    words = spread(message.get("text", ""), message.get("start"), message.get("end"), speaker)
    if given := message.get("words"):
        fields = (
            (w["word"], w.get("start"), w.get("end"), w.get("speaker", speaker), confidence_of(w))
            for w in given
        )
        words = [word for item in fields for word in spread(*item)]
    close = flag(message.get("close", False))
    if "text" in message or "words" in message:
        channel = speaker if channel is None and not words else channel
        yield Result(words, flag(message.get("final", True)) or close, close, channel)
    elif close:
        yield _END


def sherpa(_: Shape, message: Message, memory: Memory) -> Results:
    """Read timed pieces of words. A segment is also final once its number changes."""
    times = message.get("timestamps") or []
    if isinstance(times, str):  # older versions quote the list
        times = times.strip("[]").replace(",", " ").split()
    starts = [(seconds(message.get("start_time")) or 0) + float(time) for time in times]
    spans = [(at, min(at + _PIECE_SECONDS, to)) for at, to in pairwise([*starts, math.inf])]
    tokens = [token.replace("▁", " ") for token in message.get("tokens") or []]
    if not any(token[:1] == " " for token in tokens):  # `written` then puts words together
        tokens = [" " + token for token in tokens]
    sure = chain(map(_from_log, each(message, "ys_probs.*|ys_log_probs.*")), repeat(None))
    pieces = zip(tokens, spans, sure, strict=False)
    timed = joined(Word(token, *span, None, confidence) for token, span, confidence in pieces)
    words, number = written(message["text"], timed), label(message.get("segment"))
    final = flag(message.get("is_final", number is None))
    if memory.notes.pop("segment", number) != number:
        yield Result(memory.held)
    memory.held = [] if final else words
    if not final:
        memory.notes["segment"] = number
    yield Result(words, final)


def _from_log(value: Any) -> float | None:
    """Return the probability whose logarithm this is, or None if the value cannot be one."""
    return math.exp(max(value, -100)) if type(value) in (int, float) and value <= 0 else None


def whisper_cpp(shape: Shape, message: Message, memory: Memory) -> Results:
    """Read segments and their tokens. With --max-len, a segment may be just part of a word."""
    segments, pieces = message["transcription"], []
    spaced = next((s["text"][0] == " " for s in segments if s["text"]), False)
    for segment in segments:
        turn = memory.notes.get("turns", 0)
        speaker = segment.get("speaker", turn if "speaker_turn_next" in segment else None)
        memory.notes["turns"] = turn + bool(segment.get("speaker_turn_next"))
        tokens = joined(
            word._replace(word=token["text"])
            for token in segment.get("tokens", [])
            if "offsets" in token and token["text"][:2] != "[_"
            for word in shape.timed(token, "-", speaker, is_word=True)
        )
        words = shape.timed(segment, text := segment["text"], speaker)
        # With --vad, tokens are timed by the audio without its silences, so they come too early.
        if words and tokens and (tokens[0].start or 0) > (words[0].start or 0) - _PIECE_SECONDS:
            words = written(text, tokens)
        goes_on = spaced and text[:1] != " "
        pieces += [
            w._replace(word=" " * (n > 0 or not goes_on) + w.word) for n, w in enumerate(words)
        ]
    yield Result(joined(pieces))


def whisper_live(shape: Shape, message: Message, memory: Memory) -> Results:
    """Read the segments that follow the last completed one, which is known by its start or text."""
    segments, stream = message["segments"], label(message["uid"])
    marks = [seconds(s["start"]) if "start" in s else s["text"].strip()[:200] for s in segments]
    finals = [flag(s.get("completed", s is not segments[-1])) for s in segments]
    known, last = memory.notes.get("live", (None, None))
    known_at = (n + 1 for n, mark in enumerate(marks) if _is_old(mark, last, finals[n]))
    new = max(known_at, default=0) if known == stream else 0
    yield PASSED_OVER
    for n in range(new, len(segments)):
        yield on_channel(shape.said(segments[n]), finals[n])
        if finals[n]:
            memory.notes["live"] = [stream, marks[n]]


def _is_old(mark: object, last: object, final: bool) -> bool:
    if isinstance(mark, float) and isinstance(last, float):
        return mark <= last
    return final and mark == last  # a partial with the same text is a new utterance


def deepgram(shape: Shape, message: Message, _: Memory) -> Results:
    index, count = message.get("channel_index") or (None, 1)
    words = shape.said(first(message["channel"]["alternatives"], "0", {}))
    yield on_channel(words, flag(message["is_final"]), index if count > 1 else None)


def deepgram_channels(message: Message) -> list[Message]:
    channels = each(message, "results.channels.*")
    return [{**first(one, "alternatives.0", {}), "channel": n} for n, one in enumerate(channels)]


def speechmatics_channels(message: Message) -> list[Message]:
    channels: dict[Any, list[Message]] = {}
    for item in message["results"]:
        channels.setdefault(item.get("channel"), []).append(item)
    return [{"channel": name, "results": items} for name, items in channels.items()]


def azure_phrases(message: Message) -> list[Message]:
    """Return a recording's phrases in order of time, which is not always that of its list."""
    phrases = each(message, "recognized_phrases.*|audio_file_results.0.segment_results.*")
    return sorted(phrases, key=lambda phrase: float(first(phrase, "offset_in_ticks|Offset", 0)))


def assembly(shape: Shape, message: Message, memory: Memory) -> Results:
    """Read a turn, unless it is the formatted repeat of the one that has just ended."""
    turn = label(first(message, "turn_order|audio_start"))
    if turn is not None and memory.notes.get("turn") == turn:
        yield PASSED_OVER
        return
    for result in as_described(shape, message, memory):
        memory.notes["turn"] = turn if result.final else None
        yield result


def assembly_begins(_shape: Shape, _message: Message, memory: Memory) -> Results:
    memory.notes.pop("turn", None)
    yield PASSED_OVER


def openai(shape: Shape, message: Message, memory: Memory) -> Results:
    """Add up an item's deltas until its final, which is a repeat if segments came before it."""
    item, event = str(label(message.get("item_id"))), message["type"].rpartition(".")[2]
    if (id := label(message.get("event_id"))) and memory.notes.get("event") == id:
        yield PASSED_OVER  # it has been sent again
        return
    partials, memory.notes["event"] = dict(memory.notes.get("partials", {})), id
    so_far = partials.pop(item, "")
    if event == "delta":
        partials[item] = (so_far + first(message, "delta", ""))[:_LONGEST_PARTIAL]
        yield Result(spread(partials[item]), final=False, channel=item)
    elif event != "segment" and memory.notes.pop("segmented", None) == item:
        yield PASSED_OVER
    else:
        yield Result(shape.said(message), channel=item)
    if event == "segment":
        memory.notes["segmented"] = item
    memory.notes["partials"] = dict(list(partials.items())[-_OPEN_ITEMS:])


def google(shape: Shape, message: Message, _: Memory) -> Results:
    """Read Google's or Riva's results, in whose JSON a false or a zero is the same as nothing."""
    parts = each(message, str(shape.parts))
    # An interim may have no flag at all. It lacks what a recording has: words, confidence, a bill.
    bare = len(parts) == 1 and each(parts[0], _GOOGLE_END) and not each(parts[0], _GOOGLE_FINISHED)
    billed = each(message, "total_billed_time|metadata|response")
    streamed = each(parts, "*.is_final|*.stability") or (bare and not billed)
    yield from (_google_stream if streamed else _google_recording)(shape, parts)


def _google_words(shape: Shape, part: Message) -> list[Word]:
    """Return a result's words. A speaker of 0 counts only if another speaker is named as well."""
    words = shape.listed(part)
    zero = 0 if any(word.speaker for word in words) else None
    return [w._replace(speaker=w.speaker or zero, confidence=w.confidence or None) for w in words]


def _google_stream(shape: Shape, parts: list[Message]) -> Results:
    interims: dict[Any, str] = {}  # by channel, since they come as consecutive pieces
    for part in parts:
        channel, text = first(part, shape.channel) or None, first(part, shape.text, "")
        if not flag(first(part, "is_final", False)):
            interims[channel] = interims.get(channel, "") + text
            continue
        timed = _google_words(shape, part)
        if timed and timed[0].speaker is not None:  # diarisation lists all the words so far
            timed = timed[max(len(timed) - len(text.split()), 0) :]
            yield PASSED_OVER
        words = written(text, timed) if text else timed
        if not timed and (until := seconds(first(part, _GOOGLE_RESULT_END))):
            words = spread(text, max(until - _LETTER_SECONDS * len(text), 0), until)
        yield on_channel(words, True, channel)
    for channel, interim in interims.items():
        yield on_channel(spread(interim), False, channel)


def _google_recording(shape: Shape, parts: list[Message]) -> Results:
    channels: dict[Any, list[Word]] = {}
    ends: dict[Any, Any] = {}
    for part in parts:
        channel, until = label(first(part, shape.channel)) or None, first(part, _GOOGLE_END)
        words, timed = channels.setdefault(channel, []), _google_words(shape, part)
        text = first(part, shape.text, "")
        if _lists_again(timed, words, text):
            words[:] = timed
        elif timed:
            words += written(text, timed) if text else timed
        else:  # a result says only when it ends, so it began when the one before ended
            words += spread(text, until and ends.get(channel, 0), until)
        ends[channel] = until or ends.get(channel, 0)
    yield Result(recording(channels))


def _lists_again(timed: list[Word], earlier: list[Word], text: str) -> bool:
    """Tell whether a result lists the earlier words again with their speakers, as the last does."""
    if not (timed and earlier and timed[0].speaker is not None):
        return False
    start, middle = timed[0].start, earlier[(len(earlier) - 1) // 2].start
    return not text if start is None or middle is None else start <= middle
