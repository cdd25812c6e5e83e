"""How fast HTML becomes text, and how much of that text is the article, beside other extractors.

    python ops/benchmarks/extraction.py FOLDER

FOLDER holds saved pages and `ground_truth.json`, which gives some of them an `articleBody`, as in
Zyte's article-extraction-benchmark. Like that benchmark, this compares runs of four words, both
over all the text, which is what a model learns from, and (in brackets) as a mean over the pages.
"""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import trafilatura
import turbohtml
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from wordtide_stream.pages import html

ROUNDS = 5


def resiliparse(page: bytes) -> str:
    markup = bytes_to_str(page, detect_encoding(page, from_html_meta=True) or "utf-8")
    return str(extract_plain_text(markup, main_content=True, alt_texts=False, comments=False))


EXTRACTORS: dict[str, Callable[[bytes], str | None]] = {
    "wordtide, with the date": lambda page: html.read(page).text,
    "trafilatura": lambda page: trafilatura.extract(page, include_comments=False),
    "trafilatura, fast": lambda page: trafilatura.extract(page, include_comments=False, fast=True),
    "resiliparse": resiliparse,
    "turbohtml": lambda page: turbohtml.parse(page, detect_encoding=True).main_text(),
}


def shingles(text: str | None) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text or "")
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def seconds(extract: Callable[[bytes], object], pages: list[bytes]) -> float:
    start = time.process_time()
    for page in pages:
        extract(page)
    return time.process_time() - start


def share(counts: list[tuple[int, int]]) -> str:
    parts, wholes = zip(*counts, strict=True)
    by_page = mean(part / max(whole, 1) for part, whole in counts)
    return f"{sum(parts) / sum(wholes):.3f} ({by_page:.3f})"


def main(folder: Path) -> None:
    pages = {path.name: path.read_bytes() for path in sorted(folder.glob("*.html"))}
    truth = json.loads((folder / "ground_truth.json").read_text("utf-8"))
    rounds = [
        {name: seconds(extract, list(pages.values())) for name, extract in EXTRACTORS.items()}
        for _ in range(ROUNDS)
    ]
    print(
        f"{len(pages)} pages of {mean(map(len, pages.values())) / 1000:.0f} kB, {len(truth)} scored"
    )
    print("| Extractor | Pages a second | Precision | Recall |\n|---|--:|--:|--:|")
    for name, extract in EXTRACTORS.items():
        pairs = [
            (shingles(extract(pages[file])), shingles(truth[file]["articleBody"])) for file in truth
        ]
        precision = share([((got & right).total(), got.total()) for got, right in pairs])
        recall = share([((got & right).total(), right.total()) for got, right in pairs])
        speed = len(pages) / min(times[name] for times in rounds)
        print(f"| {name} | {speed:,.0f} | {precision} | {recall} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
