"""Scores and times punctuation, from the English and Japanese starters.

    python ops/benchmarks/punctuation.py accuracy CORPORA
    python ops/benchmarks/punctuation.py news CORPORA
    python ops/benchmarks/punctuation.py cost CORPORA
    python ops/benchmarks/punctuation.py japanese CORPORA

CORPORA holds speech/, cased/ and ja/. `cost` needs Linux.
"""

import argparse
import gzip
import hashlib
import json
import lzma
import re
import resource
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from wordtide import starter
from wordtide.punctuation import Restorer, SpeechFeed, Word
from wordtide_stream.studies.punctuation import bare, score

_SIGNS = {"O": "", "COMMA": ",", "PERIOD": ".", "QUESTION": "?"}
_CALLS = 12  # one stretch of the earnings calls in so many is scored
_DEVELOPMENT_WORDS = 60_000
_FILE_WORDS, _UPDATES = 30_000, 2_000
_JAPANESE_SETS = {"kokorochat": 12, "diet_excerpts": 20, "livedoor": 60}  # one page in so many
_JAPANESE_MARKS = str.maketrans("。！!．？、，", "....?,,")


def _documents(path: Path) -> Iterator[dict[str, Any]]:
    with (gzip if path.suffix == ".gz" else lzma).open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def _talks(corpora: Path, name: str, words: int | None = None) -> str:
    """Read an IWSLT file, which has no case and writes "it 's" as two words."""
    with lzma.open(corpora / f"speech/{name}.tsv.xz", "rt", encoding="utf-8") as file:
        rows = [line.split("\t") for line in islice(file, words)]
    text = " ".join(word.replace("?", "") + _SIGNS[mark.strip()] for word, mark in rows if word)
    text = re.sub(r" (?=n't\b|'(?:s|m|re|ve|d|ll)\b)", "", text)
    return re.sub(r"(?<=[.?] )\w", lambda first: first[0].upper(), text)


def _report(label: str, texts: Sequence[str], restore: Callable[[str], str]) -> None:
    figures = (f"{row['measure']} {row['f1']}" for row in score(texts, restore))
    print(f"{label:40}{', '.join(figures)}", flush=True)


def _word_by_word(restorer: Restorer, text: str, words: str = r"\S+") -> str:
    feed = SpeechFeed(carry=True)
    results = (restorer.update(feed, word) for word in re.findall(words, text))
    settled = "".join(result.text[: result.stable] for result in results)
    return settled + restorer.update(feed, end=True).text


def _timed(call: dict[str, Any]) -> list[Word]:
    return [Word(bare(word), *timing) for word, *timing in call["words"]]


def _both(restorer: Restorer) -> dict[str, Restorer]:
    online = Restorer(restorer.capitalizer, restorer.punctuator, restorer.lang)
    return {"": restorer, ", online alone": online}


def accuracy(corpora: Path) -> None:
    """Score the test sets. The IWSLT talks have no case, so their capitals mean nothing."""
    sets = {name: [_talks(corpora, name)] for name in ("iwslt2011_ref", "iwslt2011_asr")}
    spoken = _documents(corpora / "cased/en_gum_spoken.jsonl.gz")
    sets["gum_spoken"] = [" ".join(document["text"].split()) for document in spoken]
    calls = list(_documents(corpora / "speech/earnings22_timed.jsonl.xz"))[::_CALLS]
    sets["earnings22"] = [" ".join(call["text"].split()) for call in calls]
    timed = dict(zip(map(bare, sets["earnings22"]), map(_timed, calls), strict=True))

    def with_times(restorer: Restorer, text: str) -> str:
        return restorer.restore(timed[text]).text

    for kind, restorer in _both(starter.restorer("en")).items():
        for name, texts in sets.items():
            _report(name + kind, texts, restorer.predict_one)
        _report(f"earnings22, timed{kind}", sets["earnings22"], partial(with_times, restorer))
        live = partial(_word_by_word, restorer)
        _report(f"iwslt2011_ref, live{kind}", sets["iwslt2011_ref"], live)


def news(corpora: Path) -> None:
    """Score the development talks before and after learning ten million words of news."""
    talks = [_talks(corpora, "iwslt2012_dev", _DEVELOPMENT_WORDS)]
    restorers = _both(starter.restorer("en"))
    for kind, restorer in restorers.items():
        _report(f"before{kind}", talks, restorer.predict_one)
    for page in _documents(corpora / "cased/en_reuters_news.jsonl.gz"):
        restorers[""].punctuator.learn_one(page["text"], datetime.fromisoformat(page["time"]))
    for kind, restorer in restorers.items():
        _report(f"after{kind}", talks, restorer.predict_one)


def _by_letters(text: str) -> str:
    """Write each letter of a Japanese text as a word, so that `score` can place the marks."""
    letters = re.sub(r"[^\w。！!．？?、，]", "", text).translate(_JAPANESE_MARKS)
    return re.sub(r"\w", " 字", letters)


def _report_japanese(label: str, texts: Sequence[str], restore: Callable[[str], str]) -> None:
    restored = (_by_letters(restore(re.sub(r"[。！!．？?、，\n]", "", text))) for text in texts)
    _report(label, [_by_letters(text) for text in texts], lambda _: next(restored))


def _untuned(corpora: Path, name: str) -> list[str]:
    """Return the punctuated lines of the pages with an odd hash. The others served for tuning."""
    pages = _documents(corpora / f"ja/{name}.jsonl.gz")
    texts = [page["text"] for page in pages if hashlib.sha1(page["id"].encode()).digest()[-1] % 2]
    return ["".join(re.findall("(?m)^.*[。？！]$", text)) for text in texts]


def japanese(corpora: Path) -> None:
    """Score whole and live, and again after learning the web columns that are not scored."""
    sets = {name: _untuned(corpora, name)[::step] for name, step in _JAPANESE_SETS.items()}
    sets["bsd"] = [page["text"] for page in _documents(corpora / "ja/bsd.jsonl.gz")]
    restorer = starter.restorer("ja")
    for name, texts in sets.items():
        _report_japanese(name, texts, restorer.predict_one)
        _report_japanese(f"{name}, live", texts, partial(_word_by_word, restorer, words="..?"))
    for text in _untuned(corpora, "livedoor"):
        if text not in sets["livedoor"]:
            restorer.punctuator.learn_one(text)
    for name, texts in sets.items():
        _report_japanese(f"{name}, after news", texts, restorer.predict_one)


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def cost(corpora: Path) -> None:
    words = bare(_talks(corpora, "iwslt2012_dev", _FILE_WORDS)).split()
    capitalizer = starter.capitalizer("en")
    capitalizer.predict_one(" ".join(words))
    before = _peak_megabytes()
    restorers = _both(Restorer(capitalizer, starter.punctuator("en"), "en", encoder=True))
    for kind, restorer in restorers.items():
        restorer.predict_one("a warm-up which may compile")
        cpu, wall = time.process_time(), time.perf_counter()
        restorer.predict_one(" ".join(words))
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        print(f"file{kind}: {len(words) / cpu:,.0f} words a CPU second, {len(words) / wall:,.0f}/s")

        feed, seconds = SpeechFeed(carry=True), []
        for word in words[:_UPDATES]:
            start = time.thread_time()
            restorer.update(feed, word)
            seconds.append(time.thread_time() - start)
        for half, part in ("first", seconds[: _UPDATES // 2]), ("last", seconds[_UPDATES // 2 :]):
            cuts = [1e3 * cut for cut in statistics.quantiles(part, n=100)]
            print(f"update{kind}, {half} half: p50 {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms of CPU")
    print(f"peak memory: {before:.0f} MB to case, {_peak_megabytes():.0f} MB to punctuate")


def main() -> None:
    studies = {study.__name__: study for study in (accuracy, news, cost, japanese)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("study", choices=studies)
    parser.add_argument("corpora", type=Path)
    arguments = parser.parse_args()
    studies[arguments.study](arguments.corpora)


if __name__ == "__main__":
    main()
