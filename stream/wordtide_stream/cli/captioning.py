"""The work of `wordtide caption`."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import click
import msgspec

from wordtide.captions import WEBVTT_HEADER, Result, Settings, Update, to_srt, to_webvtt
from wordtide_stream.answers.feed import OpenFeed, spoken
from wordtide_stream.answers.outlet import as_result
from wordtide_stream.cli.arrivals import Arrival, Arrivals
from wordtide_stream.cli.shelf import StateShelf
from wordtide_stream.core.feed_messages import parse
from wordtide_stream.core.rejection import RejectedError

_HOPELESS = 5  # refusals before any message has been read


def caption(
    arrivals: Arrivals,
    models: StateShelf,
    lang: str | None,
    glossary: str | None,
    settings: Settings,
    to: str,
) -> None:
    live = arrivals.are_live()
    # Where nobody waits for each word, the finals' words and times are worth waiting for.
    settings = replace(settings, partials=to == "json" or (live and to == "text"))
    feed, output = OpenFeed(), _Output(to, live)
    reading = _Reading(feed)
    try:
        for arrival in arrivals.messages(lambda: feed.due, live):
            if arrival is None:
                output.close(feed.close())
            elif results := reading.results(arrival):
                output.timed |= any(w.start is not None for each in results for w in each.words)
                with feed.tuned(models, spoken(results), lang, glossary):
                    update = feed.hear(models, results, settings, arrival.time if live else 0)
                models.warn(feed)
                output.write(update)
    except KeyboardInterrupt:
        output.finish(feed.close())
        raise
    output.finish(feed.close())
    if reading.refused:
        raise click.ClickException(f"messages that could not be read: {reading.refused:,}")


class _Reading:
    """Reports each message that cannot be read, and goes on."""

    def __init__(self, feed: OpenFeed) -> None:
        self.refused = 0
        self._feed = feed
        self._any_read = False

    def results(self, arrival: Arrival) -> list[Result]:
        try:
            results = self._feed.read(parse(arrival.message))
        except RejectedError as error:
            if b"\n" in arrival.message and arrival.message.lstrip()[:1] not in b"{[":
                return [result for line in _lines(arrival) for result in self.results(line)]
            self.refused += 1
            problem = f"line {arrival.line}: {error}"
            if self.refused >= _HOPELESS and not self._any_read:
                raise click.ClickException(problem) from error
            click.echo(problem, err=True)
            return []
        self._any_read |= bool(results)
        return results


def _lines(arrival: Arrival) -> Iterator[Arrival]:
    for number, line in enumerate(arrival.message.splitlines(), arrival.line):
        yield Arrival(line, number, arrival.time)


class _Output:
    def __init__(self, to: str, live: bool) -> None:
        self._to = to
        self._header = WEBVTT_HEADER if to == "vtt" else ""
        self._numbers = count(1)
        self._in_line = False
        self.timed = live  # whether there is any time to go by

    def write(self, update: Update) -> None:
        if update.cues and not self.timed and self._to in ("srt", "vtt"):
            raise click.ClickException(
                f"--to {self._to} needs the times of the words, and this input lacks them: ask the "
                "recogniser for them (in Vosk, SetWords(True)), or use --to text"
            )
        match self._to:
            case "json":
                shown = update if self.timed else replace(update, cues=(), words=())
                self._put(msgspec.json.encode(as_result(shown)).decode() + "\n")
            case "text":
                self._put(update.committed if self._in_line else update.committed.lstrip(" "))
                self._in_line |= bool(update.committed)
            case "srt":
                self._put("".join(to_srt(cue, next(self._numbers)) for cue in update.cues))
            case "vtt":
                self._put("".join(map(to_webvtt, update.cues)))

    def close(self, update: Update) -> None:
        """Write the last words before a silence, which ends a line of the transcript."""
        if update.committed or update.cues:
            self.write(update)
        self._put("\n" * self._in_line)
        self._in_line = False

    def finish(self, update: Update) -> None:
        self.close(update)
        sys.stdout.buffer.write(self._header.encode())

    def _put(self, text: str) -> None:
        if text:
            sys.stdout.buffer.write((self._header + text).encode())
            sys.stdout.buffer.flush()
            self._header = ""
