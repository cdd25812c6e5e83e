"""Build the starter punctuators. The README beside them lists the corpora.

python ops/starter/punctuation_starter.py CORPORA          every language, into the package
python ops/starter/punctuation_starter.py CORPORA en pt    only these
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

import house_style
import japanese_speech
import name_swaps
import speech_corpora
import speech_noise
import text_corpora
import word_clusters
from wordtide import Punctuator, _packing, starter
from wordtide._kernels.maxent import WEIGHTS
from wordtide._kernels.native import Records
from wordtide._kernels.table import WAYS, Table
from wordtide._text.alphabet import encode
from wordtide.punctuation._words import AHEAD, BEHIND, PERIOD, scan
from wordtide.spacing import JAPANESE
from wordtide.state import State, digest

_FEATURES = {"en": 300_000, JAPANESE: 250_000}  # that are kept
_USUAL_FEATURES = 150_000
_SENTENCES_A_PASSAGE, _PASSAGES_A_PAGE = 12, 4
_SHORT_SENTENCE = re.compile(
    r"(?m)(?:^|(?<=[^\W\d]{2}[.?!] ))[¿¡]?[A-ZÀ-Þ](?:[\w'’-]*,? ){0,11}[\w'’-]{2,} ?[.?!](?!\S)"
)
_QUESTION_USES, _EVERYDAY_USES = 2, 12
_ROOMY = {"capacity": 8_000_000, "sample": 1}
_ROUNDS = 16  # of the second pass, each followed by pruning
_WEIGHT_STEP = 128  # weights are rounded to this many UNITs, which halves their size on disk


def train(passages: Sequence[str], features: int, lang: str = "") -> State:
    """Learn everything, then learn it again while only the most useful features may stay."""
    starts = range(0, len(passages), _PASSAGES_A_PAGE)
    pages = ["\n".join(passages[at : at + _PASSAGES_A_PAGE]) for at in starts]
    blank = Punctuator(lang=lang).to_state()
    if lang != JAPANESE:  # whose words have parts of speech instead
        scanned = (scan(encode(page), teaching=True)[BEHIND:-AHEAD] for page in pages)
        brief = np.dtype([("hash", "i8"), ("written", "i1")])
        words = np.concatenate([words[["hash", "written"]].astype(brief) for words in scanned])
        blank["clusters"] = word_clusters.cluster(words)

    weights = _learned(blank, np.zeros(0, WEIGHTS), pages)
    for part in range(_ROUNDS):
        weights = _learned(blank, _most_useful(weights, features), pages[part::_ROUNDS])
    return blank | {"weights": _table(_rounded(_most_useful(weights, features)), 1_000_000)}


def _learned(blank: State, weights: Records, pages: Sequence[str]) -> Records:
    settings = blank["settings"] | _ROOMY
    table = _table(weights, 8 * len(weights) + WAYS)
    model = Punctuator.from_state(blank | {"settings": settings, "weights": table})
    for page in pages:
        model.learn_one(page)
    records: Records = model.to_state()["weights"]["records"]
    held: Records = records[records["key"] != 0]
    return held


def _most_useful(weights: Records, limit: int) -> Records:
    """A feature is as useful as its weights are strong and its errors have been many."""
    values = weights["values"].astype(np.float32)
    use = np.ptp(values, axis=1) ** 2 * (weights["squares"] + 1.0)
    kept: Records = weights[np.argsort(-use, kind="stable")[:limit]]
    return kept


def _rounded(weights: Records) -> Records:
    weights["values"] = np.rint(weights["values"] / _WEIGHT_STEP).clip(-255, 255) * _WEIGHT_STEP
    weights["squares"] = 2 ** np.log2(weights["squares"] + 1.0).round().clip(max=14)
    weights["used"] = 0
    return weights


def _table(records: Records, slots: int) -> State:
    """Put each record in its bucket. A table rehashes whenever its size changes."""
    spare = np.zeros(WAYS - len(records) % WAYS + slots, records.dtype)
    heap = {"records": np.concatenate([records, spare]), "dropped": 0}
    return Table.from_state(heap, records.dtype).fitted(slots).to_state() | {"dropped": 0}


def english(corpora: Path, cache: Path) -> Iterator[str]:
    """Yield the encoder's training text, made to look like a recogniser's."""
    random = Random(0)
    for corpus in speech_corpora.CORPORA:
        text = speech_corpora.load(corpora, corpus, cache).training

        def any_word(text: speech_corpora.Text = text) -> str:
            return text.spellings[int(text.words[random.randrange(len(text))])]

        for start, stop in pairwise(
            np.flatnonzero(text.marks >= PERIOD)[::_SENTENCES_A_PASSAGE] + 1
        ):
            words = speech_noise.recognised(text.read(start, stop), "en", any_word, random)
            yield " ".join(word + ["", ",", ".", "?"][max(mark, 0)] for word, mark, _ in words)


def written(corpora: Path, lang: str) -> Iterator[str]:
    """Yield a language's text a few paragraphs at a time, with titles as they are said.

    Then yield its short sentences again: people say far more of them than parliaments do.
    """
    short: set[str] = set()
    for source in text_corpora.SOURCES[lang]:
        for text in text_corpora.read(corpora, lang, source, source.marks):
            said = house_style.as_said(text, lang)
            short.update([] if "tatoeba" in source.path else _SHORT_SENTENCE.findall(said))
            yield from _passages(said.splitlines(), "\n")
    questions = [sentence for sentence in short if sentence.endswith("?")]
    everyday = _SHORT_SENTENCE.findall("\n".join(name_swaps.everyday(lang)))
    again = [*short, *questions * _QUESTION_USES, *everyday * _EVERYDAY_USES]
    again.sort()
    Random(0).shuffle(again)
    yield from _passages(again, " ")


def _passages(parts: Sequence[str], between: str) -> Iterator[str]:
    for at in range(0, len(parts), _SENTENCES_A_PASSAGE):
        yield between.join(parts[at : at + _SENTENCES_A_PASSAGE])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=Path, help="the folder that holds cased/, ja/ and the rest")
    parser.add_argument("languages", nargs="*", default=starter.languages("punctuator"))
    parser.add_argument("--out", type=Path, default=_packing.FOLDER, help="where the files go")
    given = parser.parse_args()
    if unknown := set(given.languages) - set(starter.languages("punctuator")):
        parser.error(f"there are no corpora for {min(unknown)!r}")
    for lang in given.languages:
        with TemporaryDirectory() as cache:
            if lang == "en":
                texts = english(given.corpora, Path(cache))
            elif lang == JAPANESE:
                texts = japanese_speech.passages(given.corpora)
            else:
                texts = written(given.corpora, lang)
            passages = text_corpora.shuffled(texts)
        state = train(passages, _FEATURES.get(lang, _USUAL_FEATURES), lang)
        _packing.write(path := given.out / f"{lang}.punctuator.zip", state)
        print(
            f"{path}: {path.stat().st_size / 1e6:.1f} MB, digest {digest(state)[:16]}", flush=True
        )


if __name__ == "__main__":
    main()
