"""Build the lists of everyday words and of synonyms, and sort and credit the paraphrase dictionary.

python ops/starter/japanese_lists.py FOLDER SUDACHI_SYNONYMS

The folder has lsj_word_levels.tsv.xz, lsj_paraphrases.tsv.xz, wordnet_synsets.tsv.xz and
tsutsuji.tsv.xz, each with a header. The README in the package's data folder names their makers.
Run this after editing the dictionary, which is a source file: only its order and its last column
are derived. Even where two thesauri agree, a third of their pairs cannot be used, so a synonym is
shipped only once it has been read and put in synonyms.tsv. This keeps those that a thesaurus has.
"""

import argparse
import csv
import gzip
import lzma
import re
from collections import defaultdict
from pathlib import Path

from wordtide.japanese import Synonyms

DATA = Path(__file__).parents[2] / "models" / "wordtide" / "japanese" / "data"
_ADVANCED = "上級"


def _table(path: Path) -> list[dict[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def everyday_words(folder: Path) -> bytes:
    rows = _table(folder / "lsj_word_levels.tsv.xz")
    words = sorted(row["word"] for row in rows if row["level"] != _ADVANCED)
    return gzip.compress("".join(f"{word}\n" for word in words).encode(), mtime=0)


def synonyms(lines: list[str], folder: Path, sudachi: Synonyms) -> list[str]:
    """Keep the synonyms that a thesaurus has, and name each thesaurus that has one."""
    lsj, wordnet = (defaultdict[str, set[str]](set) for _ in range(2))
    for row in _table(folder / "lsj_paraphrases.tsv.xz"):
        lsj[row["word"]].add(row["simpler"])
    for row in _table(folder / "wordnet_synsets.tsv.xz"):
        members = {lemma.partition("+")[0] for lemma in row["lemmas"].split("|")}
        for member in members:
            wordnet[member] |= members

    rows = []
    for word, say, *_ in sorted((line.split("\t") for line in lines), key=lambda row: row[0]):
        lists = {"sudachi": set(sudachi.of(word)), "wordnet": wordnet[word], "lsj": lsj[word]}
        if names := [name for name, others in lists.items() if others & _stems(say)]:
            rows.append(f"{word}\t{say}\t{'+'.join(names)}")
    return rows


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
    parser.add_argument("sudachi", type=Synonyms.load)
    given = parser.parse_args()
    folder = given.folder
    header, *lines = (DATA / "synonyms.tsv").read_text("utf-8").splitlines()
    lines = synonyms(lines, folder, given.sudachi)
    (DATA / "synonyms.tsv").write_text("\n".join([header, *lines, ""]), "utf-8")
    (DATA / "everyday_words.txt.gz").write_bytes(everyday_words(folder))
    for path in (DATA / "paraphrases").glob("*.tsv"):
        header, *lines = path.read_text("utf-8").splitlines()
        path.write_text("\n".join([header, *credited(lines, folder), ""]), "utf-8")
