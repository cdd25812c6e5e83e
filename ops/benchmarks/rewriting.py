"""Measure the Japanese rewriter, with the starter's counts. docs/rewriter.md has the results.

python ops/benchmarks/rewriting.py sentences TABLE     stiff sentences against accepted rewrites
python ops/benchmarks/rewriting.py faults TABLE        sentences that are easy to get wrong
python ops/benchmarks/rewriting.py warnings TEXT       warning terms lost from gzipped bulletins
python ops/benchmarks/rewriting.py sample CORPUS...    draw edits to label, and count edits
python ops/benchmarks/rewriting.py verdicts CORPUS...  score the labelled sample
python ops/benchmarks/rewriting.py changes PAIRS       people's one-word changes that are found
python ops/benchmarks/rewriting.py topics STATE        words whose verdict differs by topic
python ops/benchmarks/rewriting.py speed CORPUS        against a bare fugashi loop

A corpus is gzipped JSON Lines. Tables are tab-separated with a header, and may be in xz.
"""

import argparse
import csv
import gzip
import hashlib
import json
import lzma
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import fugashi

from wordtide import Rewriter, starter
from wordtide.japanese import Edit
from wordtide.japanese._paraphrase.dictionary import shipped
from wordtide.japanese._tokens import Kind, locate
from wordtide_stream.learning.state import read_models

VERDICTS = Path(__file__).with_name("rewriting_verdicts.tsv")
SAMPLE = 400
PAGES = 300  # of each corpus
SENTENCE = re.compile(r"[^。\n]+。")
WARNING_TERM = re.compile(
    "警戒|注意|留意|警報|厳重|最大級|おそれ|恐れ|危険|避難|非常に|猛烈|激し|暴風|氾濫|土砂災害|浸水|"
    "増水|落雷|突風|竜巻|高潮|高波|大しけ|可能性|見込み|直ちに|ただちに|重大|記録的|顕著|著し|局地的"
)


def table(path: Path) -> list[dict[str, str]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def held_out(path: Path) -> list[dict[str, Any]]:
    """Return pages from the half, by a hash of their ids, that is not to be developed on."""
    with gzip.open(path) as file:
        pages = {hashlib.sha1(page["id"].encode()).digest(): page for page in map(json.loads, file)}
    return [pages[key] for key in sorted(pages) if key[-1] % 2][:PAGES]


def sentences(path: Path) -> None:
    """The columns are `kind`, `text`, its one `stiff` expression, and the `accepted` rewrites."""
    rewriter, counts = Rewriter(starter.chooser()), Counter[str]()
    for row in table(path):
        text = row["text"]
        result = rewriter.rewrite(text)
        flagged = [
            word for word in rewriter.chooser.predict_one(text).words if not word.appropriate
        ]
        if row["kind"] == "plain":
            counts.update({"plain": 1, "plain, untouched": result.text == text})
            counts["plain, with no flag from choose"] += not flagged
            continue
        start = text.index(row["stiff"])
        end = start + len(row["stiff"])
        counts["stiff"] += 1
        counts["has an edit"] += any(e.start < end and start < e.end for e in result.edits)
        counts["flagged by choose"] += any(w.start < end and start < w.end for w in flagged)
        counts["rewritten"] += result.text != text
        counts["rewritten as listed"] += result.text in row["accepted"].split("|")
    for name, count in counts.items():
        print(f"{name}: {count}")


def faults(path: Path) -> None:
    """The columns are `kind`, with any flags in brackets, `input`, and the `right` rewrites."""
    rewriter, rows, right = Rewriter(starter.chooser()), table(path), 0
    for row in rows:
        topic = re.search(r"--topic (\w+)", row["kind"])
        polite = "--polite" in row["kind"]
        text = rewriter.rewrite(row["input"], topic[1] if topic else None, polite=polite).text
        if text in row["right"].split("|"):
            right += 1
        else:
            print(row["kind"], row["input"], text, sep="\t")
    print(f"as listed: {right} of {len(rows)}")


def warnings(path: Path) -> None:
    """Print each sentence that has fewer of some warning term once it is rewritten."""
    rewriter, texts = Rewriter(starter.chooser()), gzip.decompress(path.read_bytes()).decode()
    for polite in (False, True):
        pairs = [(text, rewriter.rewrite(text, polite=polite).text) for text in texts.splitlines()]
        weakened = 0
        for pair in pairs:
            before, after = (Counter(WARNING_TERM.findall(text)) for text in pair)
            if before - after:
                weakened += 1
                print(*pair, sep="\t")
        print(f"{polite=}: {weakened} of {len(pairs)} lose a term")


def _edits(path: Path) -> Iterator[tuple[dict[str, Any], list[Edit]]]:
    rewriter = Rewriter(starter.chooser())
    for page in held_out(path):
        yield page, rewriter.rewrite(page["text"]).edits


def sample(*paths: Path) -> None:
    """Print as many applied edits from each corpus, each in its sentence.

    The pages of the last sample are left out, since its verdicts may have led to changes.
    """
    used = {row["page"] for row in table(VERDICTS)}
    for path in paths:
        fresh = ((page, edits) for page, edits in _edits(path) if page["id"] not in used)
        applied = [(page, edit) for page, edits in fresh for edit in edits if edit.applied]
        for page, edit in random.Random(0).sample(applied, SAMPLE // len(paths)):
            before = re.split("[。\n]", page["text"][: edit.start])[-1]
            after = re.split("[。\n]", page["text"][edit.end :])[0]
            passage = f"{before}【{edit.before}→{edit.after}】{after}"
            print(path.name, page["id"], edit.start, edit.before, edit.after, passage, sep="\t")


def verdicts(*paths: Path) -> None:
    """Score the labels, count edits, and tell how many of the labelled ones are still made."""
    rows = table(VERDICTS)
    print(f"all: {dict(Counter(row['verdict'] for row in rows))}")
    for path in paths:
        found = list(_edits(path))
        made = {(p["id"], str(e.start), e.after) for p, edits in found for e in edits if e.applied}
        labelled = [row for row in rows if row["corpus"] == path.name]
        still = [row for row in labelled if (row["page"], row["start"], row["after"]) in made]
        hundreds = sum(len(SENTENCE.findall(page["text"])) for page, _ in found) / 100
        suggested = sum(not edit.applied for _, edits in found for edit in edits)
        print(
            f"{path.name}: {dict(Counter(row['verdict'] for row in labelled))}, of which still "
            f"made {dict(Counter(row['verdict'] for row in still))}; per 100 sentences "
            f"{len(made) / hundreds:.0f} edits and {suggested / hundreds:.0f} suggestions"
        )


def changes(path: Path) -> None:
    """The columns are `original` and `simple`. A change puts one content word for another."""
    rewriter, counts = Rewriter(starter.chooser()), Counter[str]()
    for row in table(path):
        for start, end, lemma in _one_word_changes(row["original"], row["simple"]):
            text = row["original"]
            edits = [e for e in rewriter.rewrite(text).edits if e.start < end and start < e.end]
            offered = [locate(wording) for edit in edits for wording in edit.alternatives]
            counts["changes"] += 1
            counts["with an edit or a suggestion"] += bool(edits)
            counts["with an edit"] += any(edit.applied for edit in edits)
            counts["with the same word among the alternatives"] += any(
                span.token.lemma == lemma for spans in offered for span in spans
            )
    for name, count in counts.items():
        print(f"{name}: {count:,} ({count / counts['changes']:.0%})")


def _one_word_changes(original: str, simple: str) -> Iterator[tuple[int, int, str]]:
    """Yield the offsets of each word that was replaced, and the lemma of its replacement."""
    sides = [[s for s in locate(text) if s.token.lemma != "為る"] for text in (original, simple)]
    old, new = ([span.token.lemma for span in side] for side in sides)
    for step, at, end, new_at, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if step == "replace" and end - at == new_end - new_at == 1:
            kinds = {sides[0][at].token.kind, sides[1][new_at].token.kind}
            if kinds <= {Kind.NOUN, Kind.VERB, Kind.ADJECTIVE}:
                yield sides[0][at].start, sides[0][at].end, new[new_at]


def topics(state: Path) -> None:
    """List the nouns and verbal nouns that some topics keep and others replace."""
    rewriter = Rewriter(read_models(state, only=["ja"]).chooser)
    frames = {"noun": "その{}がある。", "verbal noun": "それを{}。"}
    for word, frame in {e.expression: frames.get(e.category) for e in shipped().entries}.items():
        by_topic = {
            topic: edit
            for topic in (rewriter.chooser.topics if frame else ())
            for edit in rewriter.rewrite(str(frame).format(word), topic).edits
            if edit.evidence and edit.reason != "unsure"
        }
        if len({edit.applied for edit in by_topic.values()}) > 1:
            print(word)
            for topic, edit in by_topic.items():
                if (found := edit.evidence) and found.counts == "topic":
                    verdict = edit.after if edit.applied else "kept"
                    print(f"  {topic}: {verdict} ({found.heard} against {found.heard_instead})")


def speed(path: Path) -> None:
    """The loops take turns page by page, after a warm-up on other pages."""
    texts = [page["text"] for page in held_out(path)]
    tagger, rewriter = fugashi.Tagger(), Rewriter(starter.chooser())
    loops: dict[str, Callable[[str], object]] = {
        "bare fugashi": lambda text: [(n.feature.lemma, n.feature.pos1) for n in tagger(text)],
        "rewrite": rewriter.rewrite,
    }
    seconds = dict.fromkeys(loops, 0.0)
    warm_up = len(texts) // 3
    for number, text in enumerate(texts):
        for name, loop in loops.items():
            start = time.process_time()
            loop(text)
            seconds[name] += (time.process_time() - start) * (number >= warm_up)
    characters = sum(map(len, texts[warm_up:]))
    for name, spent in seconds.items():
        ratio = seconds["bare fugashi"] / spent
        print(f"{name}: {characters / spent:,.0f} characters a second, {ratio:.2f} × bare fugashi")


if __name__ == "__main__":
    measures: list[Callable[..., None]] = [sentences, faults, warnings, sample, verdicts]
    measures += [changes, topics, speed]
    by_name = {measure.__name__: measure for measure in measures}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("measure", choices=by_name)
    parser.add_argument("paths", nargs="+", type=Path)
    given = parser.parse_args()
    by_name[given.measure](*given.paths)
