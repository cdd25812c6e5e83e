"""Plays a news bulletin into a caption feed, word by word, as a recogniser would hear it."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle

from wordtide_stream.answers import caption
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.core.feed_messages import Envelope
from wordtide_stream.core.rejection import RejectedError

FEED = "evening-news"

# It is model-written. The sample's pages have the names that are misheard, except for Tamsin Rhee,
# who is left for the viewer to correct.
_TURNS = (
    ("Presenter", "good evening the battery maker core vex has opened its new plant in lisbon"),
    ("Presenter", "our reporter tamsin ree is at copper bridge what have you seen there today"),
    ("Reporter", "well the first batteries left the factory this morning and i watched them go"),
    ("Reporter", "the founder ingrid vallon told me that she has hired six hundred people"),
    ("Presenter", "and what do the neighbours think of it"),
    ("Reporter", "most of them are pleased but some want core vex to show that its cells are safe"),
    ("Presenter", "thank you very much and now the weather it will stay dry until friday"),
)
_WORD_SECONDS, _PAUSE_SECONDS = 0.36, 0.9


def play(answerer: Answerer, stopping: threading.Event) -> None:
    """Play the bulletin again and again. The options are set once, so a viewer may change them."""
    options = {"lang": "en", "numbers": "true"}
    for wait, message in _messages():
        if stopping.wait(wait):
            return
        body = json.dumps(message).encode()
        with suppress(RejectedError):  # a viewer has chosen a language that has no model
            caption.answer(answerer, caption.read(body, Envelope(FEED, options)))
        options = {}


def _messages() -> Iterator[tuple[float, dict[str, object]]]:
    """Yield each message, with the seconds to wait before it."""
    now = 0.0
    for speaker, text in cycle(_TURNS):
        said, words = text.split(), list[dict[str, object]]()
        for word in said:
            wait = _WORD_SECONDS + (0 if words else _PAUSE_SECONDS)
            now += wait
            words.append({"word": word, "start": now - _WORD_SECONDS, "end": now})
            yield wait, {"words": words, "speaker": speaker, "final": len(words) == len(said)}
