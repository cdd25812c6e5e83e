"""How long live captions wait, and how quickly many feeds are answered.

TALKS is JSON Lines of punctuated speech, each line with `words`: [word, start, end, speaker]. They
are replayed as a recogniser would send them: bare words, in a partial five times a second, and in
a final after each pause.
"""

import asyncio
import json
import re
import subprocess
import time
from collections import Counter, deque
from collections.abc import Iterator
from itertools import count, cycle, islice, pairwise, zip_longest
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.request import urlopen

import click
import numpy as np
from rapidfuzz.distance import Indel
from websockets.asyncio.client import connect
from websockets.sync import client

from rig import WORDTIDE, Rig, rig
from wordtide import starter
from wordtide.captions import Captioner, Cue, Reader, Settings, Update
from wordtide.punctuation import Restorer
from wordtide_stream.studies.punctuation import score

Talk = list[tuple[str, float, float, str]]
_TICK = 0.2  # seconds between a recogniser's messages
_ENDPOINT = 0.5  # seconds of silence, after which it sends a final
_OPTIONS = "lang=en&numbers=true"
_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*[,.?!;:]*")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("talks", type=_FILE)
@click.option("--sample", default=30, show_default=True, help="Talks, spread over the file.")
@click.option("--words", default=200, show_default=True, help="Of each talk.")
@click.option("--delay", "delays", multiple=True, default=[1, 2, 4, 8], show_default=True)
def delay(talks: Path, sample: int, words: int, delays: list[int]) -> None:
    """From a word's arrival to its commit, on the speech's own clock; and what waiting gains."""
    chosen, restorer = [talk[:words] for talk in _talks(talks, sample)], starter.restorer("en")
    minutes = sum(talk[-1][2] for talk in chosen) / 60
    total = sum(map(len, chosen))
    print(f"{total:,} words, at {total / minutes:.0f} a minute")
    print("delay  median     p90     max  marks F1  ends F1  capitals F1  CPU a message, p99")
    for setting in delays:
        replay = _Replay(restorer, Settings(setting))
        captions = iter([replay.caption(talk) for talk in chosen])
        rows = score(map(_text, chosen), lambda _: next(captions))  # noqa: B023
        f1 = {row["measure"]: row["f1"] for row in rows}
        waits = "".join(f"{wait:6.2f} s" for wait in np.percentile(replay.waits, [50, 90, 100]))
        print(
            f"{setting:5}{waits}{f1['marks']:10.3f}{f1['sentence ends']:9.3f}"
            f"{f1['capitals']:13.3f}{np.mean(replay.costs) * 1000:12.1f} ms"
            f"{np.percentile(replay.costs, 99) * 1000:5.1f}",
            flush=True,
        )
    lengths = np.array([cue.end - cue.start for cue in replay.cues])
    speeds = np.array([len(" ".join(cue.lines)) for cue in replay.cues]) / lengths
    print(
        f"{len(lengths)} cues: median {np.median(lengths):.1f} s and {np.median(speeds):.1f} "
        f"characters a second; {np.mean(speeds > 20):.0%} over 20, "
        f"{np.mean(lengths < 0.83):.0%} under 5/6 s"
    )


@main.command()
@click.argument("talks", type=_FILE)
@click.option("--sample", default=100, show_default=True, help="Talks, spread over the file.")
def overlap(talks: Path, sample: int) -> None:
    """Send each speaker's partials apart and interleaved, and count the words that go astray."""
    restorer, total = starter.restorer("en"), Counter[str]()
    for talk in _talks(talks, sample):
        talk.sort(key=lambda word: word[2])
        speakers = {who: [word for word in talk if word[3] == who] for *_, who in talk}
        reader, captioner, update = Reader(), Captioner(restorer), Update()
        for tick, messages in enumerate(zip_longest(*map(_messages, speakers.values())), 1):
            if (due := captioner.due) is not None and due <= tick * _TICK:
                update += captioner.close()
            for message, _ in filter(None, messages):
                if message["words"]:
                    update += captioner.hear(reader.read(message), tick * _TICK)
        update += captioner.close()
        for who, words in speakers.items():
            said = [_bare(word[0]) for word in words]
            shown = [_bare(word.word) for word in update.words if word.speaker == who]
            total.update(edit.tag for edit in Indel.editops(said, shown))
        total["words"] += len(talk)
        total["overlapping"] += sum(b[1] < a[2] and a[3] != b[3] for a, b in pairwise(talk))
    print(
        f"{total['words']:,} words, of which {total['overlapping']:,} overlap another speaker's: "
        f"{total['delete']:,} lost, {total['insert']:,} doubled or under the wrong speaker"
    )


@main.command()
@click.argument("talks", type=_FILE)
@click.argument("corpus", type=_FILE)
@click.option("--kafka", default="127.0.0.1:9092", show_default=True)
@click.option("--feeds", default=20, show_default=True)
@click.option("--seconds", default=30, show_default=True)
@click.option("--over", type=click.Choice(["websocket", "kafka"]), default="websocket")
def load(talks: Path, corpus: Path, kafka: str, feeds: int, seconds: int, over: str) -> None:
    """Feeds with figures on, while the service learns CORPUS again at 100,000 words a second."""
    chosen = _talks(talks, feeds)
    pages = [json.loads(line) for line in corpus.read_bytes().splitlines()]
    with rig(kafka) as bench:
        state = bench.folder / "state"
        subprocess.check_output([*WORDTIDE, "learn", "--blank", "--state", state, corpus])
        service = bench.serve(state="state")
        fresh = ({**page, "text": f"{page['text']} {n}"} for n, page in enumerate(cycle(pages)))

        async def run(name: str, seconds: int, learning: bool) -> list[float]:
            url = f"ws{service.url.removeprefix('http')}/v1/feeds/{name}"
            trickle = asyncio.create_task(_trickle(bench, fresh)) if learning else None
            speakers = (
                _speak(f"{url}-{n}?{_OPTIONS}", talk, seconds, 1 + _TICK * n / feeds)
                for n, talk in enumerate(chosen)
            )
            if over == "kafka":
                times = await asyncio.to_thread(_speak_over_kafka, bench, name, chosen, seconds)
            else:
                times = [each for feed in await asyncio.gather(*speakers) for each in feed]
            if trickle:
                trickle.cancel()
            return times

        for name, learning in {"idle": False, "learning": True}.items():
            asyncio.run(run(f"before-{name}", 3, learning))
            before, start = service.metric("wordtide_words_learned_total"), time.perf_counter()
            times = asyncio.run(run(name, seconds, learning))
            learned = service.metric("wordtide_words_learned_total") - before
            p50, p99, worst = np.percentile(times, [50, 99, 100]) * 1000
            print(
                f"{name:9} p50 {p50:5.1f} ms  p99 {p99:5.1f} ms  max {worst:5.1f} ms  of "
                f"{len(times):,}, learning {learned / (time.perf_counter() - start):,.0f} words/s"
            )


@main.command()
@click.argument("talks", type=_FILE)
@click.argument("corpus", type=_FILE)
@click.option("--kafka", default="127.0.0.1:9092", show_default=True)
@click.option("--hours", default=6, show_default=True)
def endurance(talks: Path, corpus: Path, kafka: str, hours: int) -> None:
    """One feed of many hours, sent as fast as it is answered by a service that knows CORPUS."""
    speech: Talk = []
    for talk in cycle(_talks(talks, 1000)):
        if (at := speech[-1][2] + 1 if speech else 0) > hours * 3600:
            break
        speech += ((text, at + start, at + end, who) for text, start, end, who in talk)
    with rig(kafka) as bench:
        state, messages = bench.folder / "state", _messages(speech)
        subprocess.check_output([*WORDTIDE, "learn", "--blank", "--state", state, corpus])
        service = bench.serve(state="state")
        print("hour  CPU a message   median      p99  resident    stored")
        url = f"ws{service.url.removeprefix('http')}/v1/feeds/long?{_OPTIONS}"
        with client.connect(url, proxy=None) as feed:
            for hour in range(1, hours + 1):
                times, cpu = [], service.metric("process_cpu_seconds_total")
                for id, (message, _) in enumerate(islice(messages, round(3600 / _TICK))):
                    start = time.perf_counter()
                    feed.send(json.dumps({**message, "id": f"{hour}.{id}"}))
                    while "id" not in (result := json.loads(feed.recv())):
                        pass  # what a silence committed
                    if "error" in result:
                        raise click.ClickException(result["error"])
                    times.append(time.perf_counter() - start)
                cpu = (service.metric("process_cpu_seconds_total") - cpu) / len(times)
                p50, p99 = np.percentile(times, [50, 99]) * 1000
                resident = service.metric("process_resident_memory_bytes") / 1e6
                stored = (state / "feeds.sqlite").stat().st_size / 1e6
                print(
                    f"{hour:4}{cpu * 1000:12.2f} ms{p50:6.1f} ms{p99:6.1f} ms{resident:7.0f} MB"
                    f"{stored:7.1f} MB",
                    flush=True,
                )
        with urlopen(f"{service.url}/v1/feeds/long/captions.vtt") as track:
            print(f"its track has {track.read().count(b' --> '):,} cues")


def _talks(path: Path, sample: int) -> list[Talk]:
    """Keep the plain words, so that the captions' can be matched to them one by one."""
    lines, talks = path.read_bytes().splitlines(), []
    for line in lines[:: max(len(lines) // sample, 1)][:sample]:
        words = [word for word in json.loads(line)["words"] if _WORD.fullmatch(word[0])]
        zero = min(word[1] for word in words)
        talks.append([(text, start - zero, end - zero, who) for text, start, end, who in words])
    return talks


def _bare(word: str) -> str:
    return word.rstrip(",.?!;:").lower()


def _text(talk: Talk) -> str:
    return " ".join(word[0] for word in talk)


def _messages(talk: Talk) -> Iterator[tuple[dict[str, Any], int]]:
    """Yield the message of each tick, and how many words are new in it."""
    ahead, words = deque(talk), list[dict[str, Any]]()
    for tick in count(1):
        now, before = tick * _TICK, len(words)
        while ahead and ahead[0][2] <= now:
            text, start, end, speaker = ahead.popleft()
            words.append({"word": _bare(text), "start": start, "end": end, "speaker": speaker})
        quiet = min(now, ahead[0][1]) if ahead else now
        final = bool(words) and quiet - words[-1]["end"] >= _ENDPOINT
        yield {"words": words[:], "final": final}, len(words) - before
        if final:
            words.clear()
        if not (ahead or words):
            return


class _Replay:
    """Captions talks on their own clock, and keeps the measurements."""

    def __init__(self, restorer: Restorer, settings: Settings) -> None:
        self.waits: list[float] = []
        self.costs: list[float] = []
        self.cues: list[Cue] = []
        self._restorer, self._settings = restorer, settings

    def caption(self, talk: Talk) -> str:
        reader, captioner = Reader(), Captioner(self._restorer, self._settings)
        arrivals, transcript = deque[float](), []

        def note(update: Update, now: float) -> None:
            self.waits += [now - arrivals.popleft() for _ in update.words]
            self.cues += update.cues
            transcript.append(update.committed)

        for tick, (message, new) in enumerate(_messages(talk), 1):
            now = tick * _TICK
            if (due := captioner.due) is not None and due <= now:
                note(captioner.close(), due)
            arrivals += [now] * new
            start = time.thread_time()
            update = captioner.hear(reader.read(message), now)
            self.costs.append(time.thread_time() - start)
            note(update, now)
        if (due := captioner.due) is not None:
            note(captioner.close(), due)
        return "".join(transcript)


async def _speak(url: str, talk: Talk, seconds: int, lead: float) -> list[float]:
    """Time each message from when it was due, so that a stall counts for all that it holds up."""
    start, times = time.perf_counter() + lead, []
    async with connect(url, proxy=None) as feed:
        for tick, (message, _) in enumerate(islice(_messages(talk), round(seconds / _TICK))):
            due, body = start + tick * _TICK, json.dumps({**message, "id": tick})
            await asyncio.sleep(due - time.perf_counter())
            await feed.send(body)
            while (result := json.loads(await feed.recv())).get("id") != tick:
                pass  # what a silence committed
            if "error" in result:
                raise click.ClickException(result["error"])
            times.append(time.perf_counter() - due)
    return times


def _speak_over_kafka(bench: Rig, name: str, talks: list[Talk], seconds: int) -> list[float]:
    """Time each message from when it was due until its result has been committed and read."""
    start, ticks = time.perf_counter() + 1, round(seconds / _TICK)
    planned = sorted(
        (start + _TICK * (tick + n / len(talks)), f"{name}-{n}", message)
        for n, talk in enumerate(talks)
        for tick, (message, _) in enumerate(islice(_messages(talk), ticks))
    )

    def speak() -> None:
        for due, feed, message in planned:
            time.sleep(max(due - time.perf_counter(), 0))
            body = message | {"id": str(due), "lang": "en", "numbers": True}
            bench.send("caption.requests", body, feed.encode())

    results, times = bench.listen("caption.results"), list[float]()
    results.seek_to_end()
    Thread(target=speak).start()
    while len(times) < len(planned):
        for result in (json.loads(m.value) for some in results.poll(100).values() for m in some):
            if "id" in result:
                times.append(time.perf_counter() - float(result["id"]))
    return times


async def _trickle(bench: Rig, pages: Iterator[dict[str, Any]]) -> None:
    due = time.perf_counter()
    for page in pages:
        bench.send("pages", page)
        due += len(page["text"].split()) / 100_000
        await asyncio.sleep(due - time.perf_counter())


if __name__ == "__main__":
    main()
