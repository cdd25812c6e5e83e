"""From a speech recogniser's messages to captions: committed text, and timed cues.

>>> from wordtide import starter
>>> reader, captioner = Reader(), Captioner(starter.restorer("en"))
>>> update = captioner.hear(reader.read({"text": "thank you", "start": 1, "end": 2}))
>>> print(to_srt((update + captioner.close()).cues[0], 1).strip())
1
00:00:01,000 --> 00:00:02,400
Thank you.
"""

from wordtide.captions._captioner import Captioner
from wordtide.captions._cues import CueCutter
from wordtide.captions._formats import FORMATS
from wordtide.captions._reader import RECOGNISERS, Reader
from wordtide.captions._settings import Layout, Settings
from wordtide.captions._values import Cue, MessageError, TimedWord, Turn, Update
from wordtide.captions._writers import CueWriter, to_srt, to_webvtt
from wordtide.live import Result

__all__ = [
    "FORMATS",
    "RECOGNISERS",
    "Captioner",
    "Cue",
    "CueCutter",
    "CueWriter",
    "Layout",
    "MessageError",
    "Reader",
    "Result",
    "Settings",
    "TimedWord",
    "Turn",
    "Update",
    "to_srt",
    "to_webvtt",
]
