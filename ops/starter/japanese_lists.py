"""Build the list of everyday words, and sort and credit the paraphrase dictionary.

python ops/starter/japanese_lists.py FOLDER

The folder has lsj_word_levels.tsv.xz, lsj_paraphrases.tsv.xz and tsutsuji.tsv.xz, each with a
header. The README in the package's data folder names their makers. Run this after editing the
dictionary, which is a source file: only its order and its last column are derived.
"""

import argparse
import csv
import gzip
import lzma
import re
from collections import defaultdict
from pathlib import Path

DATA = Path(__file__).parents[2] / "models" / "wordtide" / "japanese" / "data"
_ADVANCED = "上級"


def _table(path: Path) -> list[dict[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def everyday_words(folder: Path) -> bytes:
    rows = _table(folder / "lsj_word_levels.tsv.xz")
    words = sorted(row["word"] for row in rows if row["level"] != _ADVANCED)
    return gzip.compress("".join(f"{word}\n" for word in words).encode(), mtime=0)


def credited(lines: list[str], folder: Path) -> list[str]:
    """Name beside `model` each list that has the same pair. An `lsj` row must be in that list."""
    lsj, classes, tsutsuji = (defaultdict[str, set[str]](set) for _ in range(3))
    for row in _table(folder / "lsj_paraphrases.tsv.xz"):
        lsj[row["word"]].add(row["simpler"])
    for row in _table(folder / "tsutsuji.tsv.xz"):
        classes[row["meaning_class"]].add(row["expression"])
    for members in classes.values():
        for member in members:
            tsutsuji[member] |= members

    rows = []
    for *entry, source in (line.split("\t") for line in lines):
        words, wordings = _stems(entry[0]), _stems(entry[1])
        lists = [
            name
            for name, others in [("lsj", lsj), ("tsutsuji", tsutsuji)]
            if any(others[word] & wordings for word in words)
        ]
        if source != "lsj":
            source = "+".join(["model", *lists])
        elif "lsj" not in lists:
            raise SystemExit(f"lsj does not have {entry[0]} → {entry[1]}")
        rows.append([*entry, source])
    rows.sort(key=lambda row: row[0].partition("|")[0])  # an expression's senses keep their order
    return ["\t".join(row) for row in rows]


def _stems(cell: str) -> set[str]:
    words = re.split("[|/]", cell.replace("?", ""))
    return {word.removesuffix(ending) for word in words for ending in ("", "する", "だ")}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    (DATA / "everyday_words.txt.gz").write_bytes(everyday_words(folder))
    for path in (DATA / "paraphrases").glob("*.tsv"):
        header, *lines = path.read_text("utf-8").splitlines()
        path.write_text("\n".join([header, *credited(lines, folder), ""]), "utf-8")
