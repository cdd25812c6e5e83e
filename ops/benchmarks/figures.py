"""Counts the figures that are right in captions of real recognisers' output.

    figures.py CORPORA [--developed] [--recognisers kaldi amazon] [--out FOLDER]

It captions the earnings calls that the rules were not developed on, or with --developed the
others. A figure is a word of the people's transcript that has a digit.
"""

import argparse
import json
import lzma
import re
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from wordtide import starter
from wordtide.captions import Captioner, Reader, Settings

_MESSAGE = 30  # words
_FILLERS = {"uh", "um", "uhm", "mm", "hmm", "ah", "er"}
_MARKS = re.compile(r"^[^\w$€£&]+|([^\w%&]|'[sS]\b)+$")


def words(text: str) -> list[str]:
    """Hyphens divide words. Marks, possessive endings, fillers and tags do not count."""
    parts = re.split(r"[\s\-–—]+", re.sub(r"<[^ >]*>", " ", text).replace("’", "'"))
    bare = (_MARKS.sub("", part) for part in parts)
    return [word for word in bare if word and word.lower() not in _FILLERS]


def caption(heard: list[dict[str, object]]) -> str:
    reader = Reader()
    captioner = Captioner(starter.restorer("en"), Settings(partials=False, numbers=True))
    messages = ({"words": heard[n : n + _MESSAGE]} for n in range(0, len(heard), _MESSAGE))
    texts = [captioner.hear(reader.read(message)).committed for message in messages]
    return "".join(texts) + captioner.close().committed


def tally(said: list[str], shown: list[str]) -> Counter[str]:
    """Count the figures, those that are shown exactly, and those shown with another value."""
    counts = Counter(figures=sum(map(_has_digit, said)))
    for block in Levenshtein.opcodes(*([word.lower() for word in each] for each in (said, shown))):
        wanted = said[block.src_start : block.src_end]
        given = shown[block.dest_start : block.dest_end]
        for one, other in zip(wanted, given, strict=False):
            if _has_digit(one) and _has_digit(other):
                counts["right"] += one == other
                counts["other value"] += _values(one) != _values(other)
    return counts


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def _values(word: str) -> list[float]:
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", word.replace(",", ""))]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--developed", action="store_true")
    parser.add_argument("--recognisers", nargs="+", default=["kaldi", "espnet", "amazon"])
    parser.add_argument("--out", type=Path, help="a folder for the captions")
    args = parser.parse_args()
    path = args.corpora / "calls/earnings21_heard.jsonl.xz"
    with lzma.open(path, "rt", encoding="utf-8") as file:
        calls = [json.loads(row) for n, row in enumerate(file) if (n % 3 != 2) == args.developed]

    for recogniser in args.recognisers:
        totals = {"as heard": Counter[str](), "captioned": Counter[str]()}
        for call in calls:
            heard = call["heard"][recogniser]
            said = words(" ".join(text for text, *_ in call["reference"]))
            totals["as heard"] += tally(said, words(" ".join(each["word"] for each in heard)))
            totals["captioned"] += tally(said, words(text := caption(heard)))
            if args.out:
                (folder := args.out / recogniser).mkdir(parents=True, exist_ok=True)
                (folder / f"{call['id']}.txt").write_text(text, "utf-8")
        for way, total in totals.items():
            right = f"{total['right'] / total['figures']:.3f} of {total['figures']:,} figures right"
            print(f"{recogniser}, {way}: {right}; {total['other value']} have another value")


if __name__ == "__main__":
    main()
