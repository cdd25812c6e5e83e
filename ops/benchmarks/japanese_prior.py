"""Rebuild the chooser's table of word frequencies from the published lists.

python ops/benchmarks/japanese_prior.py TUBELEX_LEMMAS WIKIPEDIA_SURFACES

The lists are tubelex-ja-lemma-pos.tsv and jawiki-frequency-20221020.tsv, packed with gzip or xz.
models/wordtide/japanese/data/README.md credits them.
"""

import argparse
import csv
import gzip
import lzma
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from wordtide import japanese
from wordtide.japanese._tokens import CONTENT, Kind, locate, normalize

TABLE = Path(japanese.__file__).parent / "data" / "frequencies.tsv.gz"
LEAST_WRITTEN, LEAST_SPOKEN = 37, 20
CONTENT_TAGS = ("名詞-普通名詞", "名詞-固有名詞", "動詞", "形容詞", "形状詞-一般", "形状詞-タリ")


def rows(path: Path, least: int) -> Iterator[dict[str, str]]:
    with (lzma.open if path.suffix == ".xz" else gzip.open)(path, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["word"] != "[TOTAL]" and int(row["count"]) >= least:
                yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tubelex", type=Path)
    parser.add_argument("wikipedia", type=Path)
    arguments = parser.parse_args()

    written: Counter[str] = Counter()
    spoken: Counter[str] = Counter()
    speakers: Counter[str] = Counter()
    written_total = spoken_total = 0
    for row in rows(arguments.tubelex, LEAST_SPOKEN):
        count = int(row["count"])
        spoken_total += count * row["pos"].startswith(CONTENT_TAGS)
        lemma = normalize(row["word"]).partition("-")[0]
        if "固有名詞" not in row["pos"] and row["pos"] != "UNK" and lemma.isalpha():
            spoken[lemma] += count
            speakers[lemma] = max(speakers[lemma], int(row["channels"]))
    for row in rows(arguments.wikipedia, LEAST_WRITTEN):  # surfaces, so find their lemmas
        if len(spans := locate(row["word"])) == 1:
            token, count = spans[0].token, int(row["count"])
            written_total += count * (token.kind in CONTENT)
            if token.lemma in spoken or (
                token.known and token.kind not in (Kind.NAME, Kind.SYMBOL)
            ):
                written[token.lemma] += count

    # Two significant digits are all that a logarithm needs, and they pack well.
    lines = ["lemma\twritten\tspoken\tspeakers"]
    for lemma in sorted(written.keys() | spoken.keys()):
        counts = (int(float(f"{table[lemma]:.2g}")) for table in (written, spoken, speakers))
        lines.append("\t".join([lemma, *map(str, counts)]))
    TABLE.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))
    print(f"{len(lines) - 1:,} lemmas in {TABLE.stat().st_size:,} bytes")
    print(f"content words: {written_total:,} written, {spoken_total:,} spoken")


if __name__ == "__main__":
    main()
