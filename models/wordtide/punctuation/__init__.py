"""Turns a recogniser's words into sentences, with commas, full stops, question marks and case."""

from typing import TYPE_CHECKING

from wordtide import _lazy
from wordtide.punctuation._draft import Draft, SpeechContext
from wordtide.punctuation._encoder import has_encoder
from wordtide.punctuation._punctuator import Punctuator
from wordtide.punctuation._restorer import Restorer
from wordtide.punctuation._speech import Speech
from wordtide.punctuation._values import MarkScore, Pause, Restored, RestoredWord, StableWord, Word

if TYPE_CHECKING:
    from wordtide.live import SpeechFeed

__all__ = [
    "Draft",
    "MarkScore",
    "Pause",
    "Punctuator",
    "Restored",
    "RestoredWord",
    "Restorer",
    "Speech",
    "SpeechContext",
    "SpeechFeed",
    "StableWord",
    "Word",
    "has_encoder",
]

__getattr__ = _lazy.from_homes(__name__, {"SpeechFeed": "..live"})
