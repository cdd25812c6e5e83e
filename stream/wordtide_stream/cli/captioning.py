"""Runs a recogniser's messages through a feed for `wordtide caption`, and writes the result."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace

import click
import msgspec

from wordtide.captions import FORMATS, CueWriter, Result, Settings, Update
from wordtide_stream.answers.feed import OpenFeed, spoken
from wordtide_stream.answers.outlet import as_result
from wordtide_stream.cli.arrivals import Arrival, Arrivals
from wordtide_stream.cli.shelf import StateShelf
from wordtide_stream.core.feed_messages import parse
from wordtide_stream.core.rejection import RejectedError

_HOPELESS = 5  # give up after this many refusals, if no message has been read yet
_FASTEST_SPEECH = 5  # words a second


def caption(
    arrivals: Arrivals,
    models: StateShelf,
    lang: str | None,
    glossary: str | None,
    settings: Settings,
    to: str,
) -> None:
    if to in FORMATS:
        settings = replace(settings, layout=FORMATS[to](lang or "").fit(settings.layout))
    feed = OpenFeed()
    reading, output = _Reading(feed), _Output(to, lambda: feed.session.lang or lang or "")
    try:
        live = output.timed = arrivals.are_live()
        for arrival in arrivals.messages(lambda: feed.due, live):
            if arrival is None:
                output.close(feed.close())
            elif results := reading.results(arrival):
                output.timed |= any(w.start is not None for each in results for w in each.words)
                on_air = live and reading.at_speaking_pace
                # Finals are more accurate, so use partials only if someone is waiting for them.
                partials = on_air or to == "json" or (live and to == "text")
                settings = replace(settings, partials=partials, live=on_air or None)
                with feed.tuned(models, spoken(results), lang, glossary):
                    update = feed.hear(models, results, settings, arrival.time if live else 0)
                models.warn(feed)
                output.write(update)
    except KeyboardInterrupt:
        output.finish(feed.close())
        raise
    except Exception:
        output.abandon()
        raise
    output.finish(feed.close())
    if reading.refused:
        raise click.ClickException(f"messages that could not be read: {reading.refused:,}")


class _Reading:
    """Reports each message that cannot be read, and goes on."""

    def __init__(self, feed: OpenFeed) -> None:
        self.refused = 0
        self._feed = feed
        self._first: float | None = None  # when the first message with a result came
        self._seconds, self._final_words, self._partial_words = 0.0, 0, 0

    @property
    def at_speaking_pace(self) -> bool:
        """Whether words come as slowly as speech, unlike a recording that is piped in."""
        return self._final_words + self._partial_words < _FASTEST_SPEECH * self._seconds

    def results(self, arrival: Arrival) -> list[Result]:
        try:
            results = self._feed.read(parse(arrival.message))
        except RejectedError as error:
            if b"\n" in arrival.message and arrival.message.lstrip()[:1] not in b"{[":
                return [result for line in _lines(arrival) for result in self.results(line)]
            self.refused += 1
            problem = f"line {arrival.line}: {error}"
            if self.refused >= _HOPELESS and self._first is None:
                raise click.ClickException(problem) from error
            click.echo(problem, err=True)
            return []
        if results:
            self._first = arrival.time if self._first is None else self._first
            self._seconds = arrival.time - self._first
            self._final_words += sum(len(each.words) for each in results if each.final)
            self._partial_words = 0 if results[-1].final else len(results[-1].words)
        return results


def _lines(arrival: Arrival) -> Iterator[Arrival]:
    for number, line in enumerate(arrival.message.splitlines(), arrival.line):
        yield Arrival(line, number, arrival.time)


class _Output:
    def __init__(self, to: str, lang: Callable[[], str]) -> None:
        self._to, self._lang = to, lang
        self._writer: CueWriter | None = None  # made at the first cue, when the language is known
        self._in_line = False
        self.timed = False  # whether the words have times, from the recogniser or their arrival

    def write(self, update: Update) -> None:
        if self._to == "json":
            shown = update if self.timed else replace(update, cues=(), words=())
            _put(msgspec.json.encode(as_result(shown)).decode() + "\n")
        elif self._to == "text":
            _put(update.committed if self._in_line else update.committed.lstrip(" "))
            self._in_line |= bool(update.committed)
        elif update.cues:
            if not self.timed:
                raise click.ClickException(
                    f"--to {self._to} needs the times of the words, and this input lacks them: ask "
                    "the recogniser for them (in Vosk, SetWords(True)), or use --to text"
                )
            _put(self._begun().add(update.cues))

    def close(self, update: Update) -> None:
        """Write the last words before a silence, which ends a line of the transcript."""
        if update.committed or update.cues:
            self.write(update)
        _put("\n" * self._in_line)
        self._in_line = False

    def finish(self, update: Update) -> None:
        self.close(update)
        if self._to in FORMATS:
            _put(self._begun().close())

    def abandon(self) -> None:
        """Leave what has been written well formed."""
        if self._writer:
            _put(self._writer.close())

    def _begun(self) -> CueWriter:
        self._writer = self._writer or FORMATS[self._to](self._lang())
        return self._writer


def _put(text: str) -> None:
    if text:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
