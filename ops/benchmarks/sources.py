"""Shows what weighing sources costs, in time and in accuracy.

    python ops/benchmarks/sources.py TRAIN.jsonl TEST.txt --lang en

TRAIN has a page a line, with its `text` and `time`. It is learned with no sources, and then dealt
among each number of hosts. TEST is cased text, a paragraph a line.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from wordtide.casing import CaseScore
from wordtide_stream.learning.state import read_models


def _deal(corpus: Path, path: Path, hosts: int, most_pages: int = sys.maxsize) -> Path:
    with corpus.open(encoding="utf-8-sig") as lines, path.open("w", encoding="utf-8") as file:
        for n, line in zip(range(most_pages), filter(str.strip, lines), strict=False):
            page = json.loads(line)
            url = f"https://www.host{n % hosts}.example/{n}" if hosts else None
            dealt = {"text": page["text"], "time": page.get("time"), "url": url}
            print(json.dumps(dealt, ensure_ascii=False), file=file)
    return path


def _learn(pages: Path, lang: str, state: Path) -> float:
    """Return the CPU seconds of the whole command, with its children."""
    command = [sys.executable, "-m", "wordtide_stream", "learn", "--lang", lang]
    before = os.times()
    subprocess.run([*command, "--state", state, pages], check=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def _error_rate(state: Path, lang: str, test: Path) -> float:
    model = read_models(state, only=[lang]).capitalizer(lang)
    score = sum(map(model.score_one, test.read_text("utf-8-sig").splitlines()), CaseScore())
    return score.errors / score.slots


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--lang", default="en")
    parser.add_argument("--hosts", type=int, nargs="+", default=[20, 1000, 10**6, 1])
    parser.add_argument("--keep", type=Path, help="keep the learned states in this folder")
    arguments = parser.parse_args()
    lang = arguments.lang
    with tempfile.TemporaryDirectory() as folder:
        pages = Path(folder, "pages.jsonl")
        _learn(_deal(arguments.train, pages, 20, 50), lang, Path(folder, "warm-up"))
        print("| Hosts | Inner SER | CPU seconds |")
        for hosts in 0, *arguments.hosts:
            state = Path(arguments.keep or folder, f"{hosts}-hosts")
            seconds = _learn(_deal(arguments.train, pages, hosts), lang, state)
            rate = _error_rate(state, lang, arguments.test)
            print(f"| {hosts} | {rate:.4f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
