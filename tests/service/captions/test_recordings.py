"""Whole recordings, as recognisers write them to files. Every one is model-written."""

import io
import json

import pytest

from wordtide.captions import Reader
from wordtide_stream.cli.arrivals import Arrivals
from wordtide_stream.core import limits
from wordtide_stream.core.feed_messages import parse
from wordtide_stream.core.rejection import RejectedError


def words(file):
    arrivals = Arrivals(io.BytesIO(file)).messages(lambda: None, live=False)
    results = [result for each in arrivals for result in Reader().read(parse(each.message))]
    return [word.word for result in results for word in result.words]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_file_may_be_larger_than_a_message(indent):
    padded = {"segments": [{"text": " Hi."}], "notes": " " * limits.MESSAGE_BYTES, "more": [1]}
    assert words(json.dumps(padded, indent=indent).encode()) == ["Hi."]


def test_a_character_may_be_split_between_tokens_but_a_file_must_be_utf8():
    times = b'"offsets": {"from": 0, "to": 500}'
    tokens = b", ".join(b'{"text": "%s", %s}' % (t, times) for t in (b" th", b"\xc3", b"\xa9"))
    segment = b'{"text": " th\xc3\xa9", %s, "tokens": [%s]}' % (times, tokens)
    assert words(b'{"transcription": [%s]}' % segment) == ["thé"]
    with pytest.raises(RejectedError, match="not UTF-8"):
        words(b'{"text": "th\xe9"}')


def test_pythons_nan_is_no_time_but_stays_in_a_text():
    segment = {"text": "NaN", "words": [{"word": "NaN", "start": float("nan")}]}
    assert words(json.dumps({"segments": [segment]}).encode()) == ["NaN"]
