"""Times the capitalizer beside its peers, on one core.

    python ops/benchmarks/casing.py CORPUS.jsonl --lang en

CORPUS has a page a line, with its `text`. It needs the `benchmarks` extra, and Linux.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

_WORDTIDE = [sys.executable, "-m", "wordtide_stream"]
_SACREMOSES = [str(Path(sys.executable).with_name("sacremoses")), "--quiet"]
_WORDS_TO_CASE = 3_000_000
_WORDS_FOR_LIBRARIES = 100_000
_UPDATES = 20_000
_CAPTION_WORDS = 12


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def _run(label: str, *command: object, stdin: Path = Path(os.devnull), words: int = 0) -> Cost:
    """Time a whole command with its children. Memory is the peak of its largest process."""
    with stdin.open("rb") as source, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdin=source, stdout=subprocess.DEVNULL, stderr=log
        )
        _, process.returncode, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            sys.exit(f"{label} failed:\n{log.read().decode()}")
    cost = Cost(used.ru_utime + used.ru_stime, wall, used.ru_maxrss * 1024 / 1e6)
    rate = f"{words / cost.cpu:12,.0f} words a CPU second" if words else ""
    print(f"{label:28}{cost.cpu:7.2f} s CPU{wall:8.2f} s wall{cost.megabytes:6.0f} MB{rate}")
    return cost


def _ratio(label: str, a: Cost, b: Cost) -> None:
    print(f"  {label}: {a.cpu / b.cpu:.1f} by CPU, {a.wall / b.wall:.1f} by wall time")


def _texts(corpus: Path, most_words: int = sys.maxsize) -> Iterator[str]:
    with corpus.open(encoding="utf-8-sig") as pages:
        for page in filter(str.strip, pages):
            yield (text := json.loads(page)["text"])
            most_words -= len(text.split())
            if most_words <= 0:
                return


def _write(path: Path, texts: Iterator[str]) -> int:
    words = 0
    with path.open("w", encoding="utf-8") as file:
        for text in texts:
            print(text, file=file)
            words += len(text.split())
    return words


def _time_commands(corpus: Path, lang: str, state: Path, folder: Path) -> None:
    cased, lower, line, one, tenth, moses = (
        folder / name for name in ("cased", "lower", "line", "one.jsonl", "tenth.jsonl", "moses")
    )
    words = _write(cased, _texts(corpus))
    asked = _write(lower, map(str.lower, _texts(corpus, _WORDS_TO_CASE)))
    _write(line, iter(["we met in paris"]))
    with corpus.open("rb") as pages, tenth.open("wb") as file:
        file.writelines(islice(pages, 0, None, 10))
    with corpus.open("rb") as pages:
        one.write_bytes(pages.readline())
    print(f"{words:,} words to learn, {asked:,} to case")

    learn = [*_WORDTIDE, "learn", "--blank", "--lang", lang, "--state"]
    _run("warm-up, which may compile", *learn, folder / "warm", one)
    truecase = [*_WORDTIDE, "truecase", "--lang", lang, "--state"]
    _run("warm-up, which may compile", *truecase, folder / "warm", line)

    ours = _run("wordtide learn", *learn, state, corpus, words=words)
    train = [*_SACREMOSES, "train-truecase", "-m", moses]
    _ratio("times as fast", _run("sacremoses train", *train, stdin=cased, words=words), ours)
    _ratio("tenfold input", ours, _run("wordtide learn, a tenth", *learn, folder / "small", tenth))
    size = sum(path.stat().st_size for path in state.rglob("*") if path.is_file())
    print(f"  state on disk: {size / 1e6:.0f} MB")

    ours = _run("wordtide truecase", *truecase, state, lower, words=asked)
    case = [*_SACREMOSES, "truecase", "-m", moses]
    _ratio("times as fast", _run("sacremoses truecase", *case, stdin=lower, words=asked), ours)
    _run("wordtide truecase, one line", *truecase, state, line)


def _examples(texts: list[str]) -> Iterator[tuple[list[str], int]]:
    """Yield the paper's three features of each word, and its case from 1 to 3."""
    for text in texts:
        words = text.replace("|", "/").replace(":", ";").split()  # both are syntax to Vowpal Wabbit
        low = ["^", *map(str.lower, words), "$"]
        for word, left, middle, right in zip(words, low, low[1:], low[2:], strict=False):
            case = 1 if word == middle else 3 if word.isupper() else 2
            yield [f"w={middle}", f"l={left}_{middle}", f"r={middle}_{right}"], case


def _time_libraries(texts: list[str]) -> None:
    from river.linear_model import SoftmaxRegression
    from vowpalwabbit import Workspace

    from wordtide import Capitalizer

    words = sum(len(text.split()) for text in texts)
    print(f"In process, learning {words:,} words with the paper's three features:")

    @contextmanager
    def timed(label: str) -> Iterator[None]:
        start = time.process_time()
        yield
        print(f"{label:28}{words / (time.process_time() - start):12,.0f} words a CPU second")

    Capitalizer().learn_one(texts[0])  # loads the kernels
    ours, river = Capitalizer(features="paper"), SoftmaxRegression()
    wabbit = Workspace("--oaa 3 --loss_function logistic -b 22 --quiet")
    with timed("wordtide"):
        for text in texts:
            ours.learn_one(text)
    with timed("Vowpal Wabbit"):
        for features, case in _examples(texts):
            wabbit.learn(f"{case} | {' '.join(features)}")
    with timed("river SoftmaxRegression"):
        for features, case in _examples(texts):
            river.learn_one(dict.fromkeys(features, 1), case)


def _time_captions(texts: list[str], lang: str, state: Path) -> None:
    """Send each caption word by word, as partials and then a final."""
    from wordtide.casing import Feed
    from wordtide_stream.learning.state import read_models

    model, feed = read_models(state, only=[lang]).capitalizer(lang), Feed()
    words = " ".join(texts).lower().split()[:_UPDATES]
    for name, clock in ("CPU", time.thread_time), ("wall", time.perf_counter):
        seconds = []
        for n in range(len(words)):
            place = n % _CAPTION_WORDS
            text = " ".join(words[n - place : n + 1])
            start = clock()
            model.caption(text, feed=feed, final=place == _CAPTION_WORDS - 1)
            seconds.append(clock() - start)
        cuts = statistics.quantiles(seconds, n=100)
        print(f"caption update, {name}: p50 {cuts[49] * 1e3:.2f} ms, p99 {cuts[98] * 1e3:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--lang", default="en")
    parser.add_argument("--keep", type=Path, help="keep the learned state in this new folder")
    arguments = parser.parse_args()
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} exists: --keep needs a new folder")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        state = arguments.keep or Path(folder, "state")
        _time_commands(arguments.corpus, arguments.lang, state, Path(folder))
        texts = list(_texts(arguments.corpus, _WORDS_FOR_LIBRARIES))
        _time_captions(texts, arguments.lang, state)
        _time_libraries(texts)


if __name__ == "__main__":
    main()
