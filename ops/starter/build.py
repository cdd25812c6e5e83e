"""Build the starter models. The README beside them lists the corpora and the word lists.

python ops/starter/build.py CORPORA            all of them, into the package
python ops/starter/build.py CORPORA en pt      only these
"""

import argparse
import gzip
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import case_lessons
import cased_starter
import japanese_starter
import text_corpora
import word_lists
from wordtide import _packing
from wordtide.state import State, digest

T = TypeVar("T")

_RUNS = 4  # whose weights are averaged
_FEATURES = {"en": 700_000}  # that are kept
_USUAL_FEATURES = 250_000
_JAPANESE = {  # corpus: its topic if it has but one, and one page in how many is learned
    "ami_meetings": ("business", 1),
    "annual_reports": ("business", 1),
    "medical_reports": ("health", 1),
    "multiparty_chat": (None, 1),
    "ordinances": (None, 2),
    "realpersonachat": (None, 3),
    "wikinews": (None, 1),
    "wikipedia_jaquad": (None, 2),
}
_JAPANESE_SENTENCES = {  # corpus: one page in how many gives sentences, and how many
    "realpersonachat": (9, 4),
    "wikinews": (2, 4),
    "wikipedia_jaquad": (2, 40),
    "wikipedia_kyoto": (2, 4),
}


def cased(corpora: Path, lang: str) -> State:
    lessons = case_lessons.gather(corpora, lang)
    state = cased_starter.train(lessons, _RUNS, _FEATURES.get(lang, _USUAL_FEATURES))
    return state if lang == "en" else cased_starter.soften(state)


def japanese(corpora: Path) -> State:
    sources = [
        [(text, topic) for text in _texts(corpora / f"ja/{name}.jsonl.gz")[::step]]
        for name, (topic, step) in _JAPANESE.items()
    ]
    # Requests are short, and it takes short pages to learn that 右 alone is not radiology.
    for name, (step, count) in _JAPANESE_SENTENCES.items():
        texts = _texts(corpora / f"ja/{name}.jsonl.gz")[1::step]
        sentences = (re.findall("[^。\n]{10,}。?", text)[1 : count + 1] for text in texts)
        sources.append([(sentence, None) for some in sentences for sentence in some])
    return japanese_starter.train(_interleaved(sources))


def _texts(path: Path) -> list[str]:
    with gzip.open(path) as file:
        return [json.loads(line)["text"] for line in file if line.strip()]


def _interleaved(sources: Sequence[Sequence[T]]) -> list[T]:
    """Spread each source evenly over the whole."""
    placed = [((n + 0.5) / len(pages), page) for pages in sources for n, page in enumerate(pages)]
    return [page for _, page in sorted(placed, key=lambda pair: pair[0])]


def main() -> None:
    recipes: dict[str, Callable[[Path], State]]
    recipes = {lang: partial(cased, lang=lang) for lang in text_corpora.SOURCES} | {"ja": japanese}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=Path, help="the folder that holds cased/, ja/ and the rest")
    parser.add_argument("languages", nargs="*", default=list(recipes))
    parser.add_argument("--out", type=Path, default=_packing.FOLDER, help="where the files go")
    given = parser.parse_args()
    if unknown := [lang for lang in given.languages if lang not in recipes]:
        parser.error(f"there is no recipe for {unknown[0]!r}, only for: {', '.join(recipes)}")
    if not all(map(find_spec, word_lists.PACKAGES)):
        parser.exit(1, "word lists are missing: pip install -r ops/starter/requirements.txt\n")
    if not all(map(Path.exists, word_lists.DEBIAN.values())):
        parser.exit(1, f"word lists are missing: apt-get install {' '.join(word_lists.DEBIAN)}\n")

    for lang in given.languages:
        try:
            state = recipes[lang](given.corpora)
        except FileNotFoundError as error:
            parser.exit(1, f"the {lang} starter needs {error.filename}, which is missing\n")
        given.out.mkdir(parents=True, exist_ok=True)
        path = given.out / f"{lang}.zip"
        _packing.write(path, state)
        print(
            f"{path}: {path.stat().st_size / 1e6:.1f} MB, digest {digest(state)[:16]}", flush=True
        )


if __name__ == "__main__":
    main()
