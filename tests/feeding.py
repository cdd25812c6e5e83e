"""Caption feeds for tests: speech to send, and a service's feeds without its process."""

import json
import re
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from harness import PATIENCE
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.feeds import Feeds
from wordtide_stream.answers.recorder import Recorder
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.learning.watch import Watch

# This bulletin is model-written.
BULLETIN = (
    "good evening the council voted last night to close the old bridge over the river for repairs "
    "engineers said that the work would take until the spring and that buses would go round by the "
    "harbour in other news the hospital has opened a new ward for children and the weather will "
    "stay dry for the rest of the week"
)


def answerer_of(models, archive=None, lang=None):
    recorder = Recorder(archive)
    return Answerer(models, Watch(models, {}), Metrics(list), recorder, Feeds(recorder), lang)


def spoken(text, timed=True, start=0.0, utterance=9):
    """Return a partial for each word, and a final after every few, at 150 words a minute."""
    words, messages = [], []
    for n, word in enumerate(all_words := text.split()):
        times = {"start": round(start + 0.4 * n, 1), "end": round(start + 0.4 * n + 0.3, 1)}
        words.append({"word": word} | (times if timed else {}))
        final = len(words) == utterance or n == len(all_words) - 1
        messages.append({"words": words, "final": final})
        words = [] if final else words[:]
    return messages


def letters(text):
    return re.findall(r"[\w'*]+", text.lower())


def cue_times(webvtt):
    """Return the start and the end of each cue in turn, in one list."""
    clocks = re.findall(r"(\d\d+):(\d\d):(\d\d\.\d{3})", webvtt)
    return [3600 * int(h) + 60 * int(m) + float(s) for h, m, s in clocks]


def cue_text(webvtt):
    return " ".join(line for line in webvtt.splitlines()[1:] if "-->" not in line)


@contextmanager
def asking(server, method, path, headers=None):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=PATIENCE)) as connection:
        connection.request(method, path, headers=headers or {})
        with connection.getresponse() as response:
            yield response


def events(response):
    """Yield the id and the result of each server-sent event."""
    for line in response:
        if line.startswith(b"id:"):
            id = line[3:].strip().decode()
        elif line.startswith(b"data:"):
            yield id, json.loads(line[5:])
