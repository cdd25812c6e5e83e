"""The state of a live feed. The models hold none: they are functions of a context and words."""

from wordtide.live._backlog import Backlog
from wordtide.live._session import Session
from wordtide.live._values import UNKNOWN_SPEAKERS, Heard, Result

__all__ = ["UNKNOWN_SPEAKERS", "Backlog", "Feed", "Heard", "Result", "Session", "SpeechFeed"]

# These are the names under which `wordtide.casing` and `wordtide.punctuation` offer a session.
Feed = Session
SpeechFeed = Session
