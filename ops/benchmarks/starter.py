"""Measure the starter models. docs/starter-models.md has the results, and the
README beside the models lists the corpora.

python ops/benchmarks/starter.py CORPORA            everything
python ops/benchmarks/starter.py CORPORA quality    capitals with no learning, beside `truecase`
python ops/benchmarks/starter.py CORPORA encoder    what the encoders' second opinion adds to them
python ops/benchmarks/starter.py CORPORA marks      marks, in every language but English
python ops/benchmarks/starter.py CORPORA errors     the kinds of wrong case in news
python ops/benchmarks/starter.py CORPORA style      how soon a user's house style takes over
python ops/benchmarks/starter.py CORPORA harm       what years of news do to other text
python ops/benchmarks/starter.py CORPORA topics     the topics of Japanese pages it never saw
python ops/benchmarks/starter.py CORPORA loading    load time, and what the first live page costs
"""

import argparse
import gzip
import json
import lzma
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from wordtide import Capitalizer, starter
from wordtide.punctuation import Restorer
from wordtide_stream.studies.punctuation import score

sys.path.append(str(Path(__file__).parents[1] / "starter"))
from text_corpora import held_out

NEWS = {"en": ("en_reuters_news", "2013-09-01"), "pt": ("pt_jamildo_news", "2014-10-01")}
"""Each corpus, and the first day of its test period."""
SPEECH = ["en_gum_spoken", "en_subtitles", "pt_rodaviva_spoken"]
SENTENCES = ["de_commonvoice", *(f"{lang}_tatoeba" for lang in ("es", "fr", "it", "nl", "pt"))]
HELD_OUT = [
    "cased/de_bundestag_speeches.jsonl.gz",
    "languages/es_congreso.jsonl.xz",
    "languages/fr_belgian_chamber.jsonl.xz",
    "languages/nl_belgian_chamber.jsonl.xz",
]
OTHER_SPEECH = ["languages/it_quirinale.jsonl.xz", "cased/pt_rodaviva_spoken.jsonl.gz"]
WHOLE, SAMPLED_WORDS = ("en_gum_spoken", "en_wikipedia"), 30_000
MONTHS = "fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"
HOUSE_STYLE = {"en": ["president", "administration"], "pt": [MONTHS, "governo", "deputado"]}

WORD = re.compile(r"[^\W_]+")
TOKEN = re.compile(r"\S+")
PEER_TOKEN = re.compile(r"(?:\w\.){2,}|n't|'(?:s|re|ve|ll|d|m)\b|\w+(?=n't)|\w+|\S")
STOP = re.compile(r"[.!?…:]\W*\s")

Pair = tuple[str, str]  # a word as it was written, and as it was restored


def read(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else lzma.open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def lines_of(pages: list[dict[str, Any]]) -> list[str]:
    return [line for page in pages for line in page["text"].splitlines() if WORD.search(line)]


def news(corpora: Path, lang: str) -> tuple[list[dict[str, Any]], list[str]]:
    """Return the pages before the test period, and the lines within it."""
    name, cut = NEWS[lang]
    pages = read(corpora / f"cased/{name}.jsonl.gz")
    before = [page for page in pages if page["time"] < cut]
    return before, lines_of(pages[len(before) :])


def restore(recase: Callable[[list[str]], Iterable[str]], lines: list[str]) -> list[Pair]:
    lowered = [line.replace("İ", "i").lower() for line in lines]  # İ would become two characters
    return list(zip(lines, recase(lowered), strict=True))


def words(lines: list[Pair], unit: re.Pattern[str] = WORD, inner: bool = False) -> Iterator[Pair]:
    """`inner` leaves out the first word of each sentence."""
    for written, restored in lines:
        end = 0
        for word in unit.finditer(written):
            if not inner or (end and not STOP.search(written, end, word.start())):
                yield word[0], restored[word.start() : word.end()]
            end = word.end()


def rates(pairs: Iterator[Pair]) -> tuple[float, float]:
    """Return F1 and the slot error rate. A slot is a word that has a capital."""
    slots = guessed = right = errors = 0
    for written, restored in pairs:
        slots += written != written.lower()
        guessed += restored != restored.lower()
        right += written == restored != written.lower()
        errors += written != restored
    return 2 * right / (slots + guessed), errors / slots


def peer() -> Callable[[list[str]], list[str]]:
    """The `truecase` package, on tokens cut by a pattern so that nothing but case changes."""
    from truecase import get_truecaser

    caser = get_truecaser()

    def recase(line: str) -> str:
        tokens = PEER_TOKEN.findall(line)
        forms = iter(caser.get_true_case_from_tokens(tokens))
        line = PEER_TOKEN.sub(
            lambda old: new if len(new := next(forms)) == len(old[0]) else old[0], line
        )
        return re.sub(r"(^\W*|\w\w ?[.!?]\W*\s\W*)(\w)", lambda at: at[1] + at[2].upper(), line)

    return lambda lines: list(map(recase, lines))


def _case_tests(corpora: Path) -> dict[str, list[str]]:
    tests = {"en_wikipedia": (corpora / "wiki/test.txt").read_text("utf-8").splitlines()}
    tests |= {NEWS[lang][0]: news(corpora, lang)[1] for lang in NEWS}
    tests |= {name: lines_of(read(corpora / f"cased/{name}.jsonl.gz")) for name in SPEECH}
    for name in SENTENCES:
        tests[name] = lines_of(read(corpora / f"languages/{name}.jsonl.xz"))
    return dict(sorted(tests.items()))


def _print_rates(name: str, system: str, restored: list[Pair]) -> None:
    by_word, by_token = (rates(words(restored, unit))[0] for unit in (WORD, TOKEN))
    _, ser = rates(words(restored, inner=True))
    print(f"| {name} | {system} | {by_word:.4f} | {by_token:.4f} | {ser:.4f} |", flush=True)


def quality(corpora: Path) -> None:
    truecase = peer()
    print("| Test | System | F1, all words | F1, tokens | Inner SER |")
    for name, lines in _case_tests(corpora).items():
        _print_rates(name, "starter", restore(starter.capitalizer(name[:2]).predict_many, lines))
        if name[:2] == "en":
            _print_rates(name, "truecase", restore(truecase, lines))


def encoder(corpora: Path) -> None:
    """It is slow, so the larger test sets are sampled."""
    print("| Test | System | F1, all words | F1, tokens | Inner SER |")
    for name, lines in _case_tests(corpora).items():
        size = sum(len(line.split()) for line in lines)
        sample = lines if name in WHOLE else lines[:: max(size // SAMPLED_WORDS, 1)]
        restorer = starter.restorer(name[:2])
        _print_rates(name, "starter", restore(restorer.capitalizer.predict_many, sample))
        _print_rates(name, "with the encoder", restore(partial(map, restorer.recase), sample))


def marks(corpora: Path) -> None:
    """Each document is given whole, as bare words in lower case."""
    tests = {path: held_out(corpora, path) for path in HELD_OUT}
    tests |= {path: [page["text"] for page in read(corpora / path)] for path in OTHER_SPEECH}
    print("| Test | System | Marks F1 | Sentence ends | Questions |")
    for path, texts in tests.items():
        name = Path(path).name.partition(".")[0]
        both = starter.restorer(name[:2])
        alone = Restorer(both.capitalizer, both.punctuator, both.lang)
        for system, restorer in ("with the encoder", both), ("punctuator alone", alone):
            f1 = {row["measure"]: row["f1"] for row in score(texts, restorer.predict_one)}
            figures = f1["marks"], f1["sentence ends"], f1["questions"]
            print("", name, system, *figures, "", sep=" | ", flush=True)


def errors(corpora: Path) -> None:
    """Print the share of each kind among the errors inside sentences of news."""
    for lang in NEWS:
        model = starter.capitalizer(lang)
        inner = words(restore(model.predict_many, news(corpora, lang)[1]), inner=True)
        kinds: Counter[str] = Counter()
        for (written, restored), count in Counter(inner).items():
            if written != restored:
                missed = "a name or rare word", "an everyday word"
                kind = f"no capital on {missed[model.is_everyday(written)]}"
                kind = kind if restored == restored.lower() else "the wrong kind of capital"
                kinds["a capital too many" if written == written.lower() else kind] += count
        print(lang, {kind: f"{count / kinds.total():.0%}" for kind, count in kinds.most_common()})


def style(corpora: Path) -> None:
    """Learn the last pages before the test period. Show how often telltale words get a capital."""
    for lang, telltales in HOUSE_STYLE.items():
        pages, lines = news(corpora, lang)
        print(f"| {lang} | Inner SER | {' | '.join(group.split()[0] for group in telltales)} |")
        _print_style("as written", [(line, line) for line in lines], telltales)
        for count in 0, 100, 300, 1000:
            for name, model in ("starter", starter.capitalizer(lang)), ("blank", Capitalizer()):
                for page in pages[len(pages) - count :]:
                    model.learn_one(page["text"], datetime.fromisoformat(page["time"]))
                _print_style(f"{name} + {count}", restore(model.predict_many, lines), telltales)


def _print_style(name: str, lines: list[Pair], telltales: list[str]) -> None:
    inner = list(words(lines, inner=True))
    uses, shares = Counter(restored for _, restored in inner), []
    for group in telltales:
        small = sum(uses[word] for word in group.split())
        capital = sum(uses[word.capitalize()] for word in group.split())
        shares.append(f"{capital / (small + capital):.0%}")
    print(f"| {name} | {rates(iter(inner))[1]:.3f} | {' | '.join(shares)} |")


def harm(corpora: Path) -> None:
    """Learn all the news before the test period, and score the model with and without advice."""
    tests = _case_tests(corpora)
    for lang, others in ("en", ["en_gum_spoken", "en_wikipedia"]), ("pt", ["pt_rodaviva_spoken"]):
        model = starter.capitalizer(lang)
        keeper = starter.capitalizer(lang, half_life_days=None, capacity=20_000_000)
        for page in news(corpora, lang)[0]:
            for each in model, keeper:
                each.learn_one(page["text"], datetime.fromisoformat(page["time"]))
        unadvised, keeper = (
            Capitalizer.from_state(each.to_state() | {"starter": None}) for each in (model, keeper)
        )
        systems = {
            "the starter": starter.capitalizer(lang),
            "after the news": model,
            "without advice": unadvised,
            "without advice or forgetting": keeper,
        }
        names = [NEWS[lang][0], *others]
        print("| Inner SER", *names, "CPU seconds |", sep=" | ")
        for system, each in systems.items():
            each.predict_one("to load what it needs")
            start = time.process_time()
            restored = [restore(each.predict_many, tests[name]) for name in names]
            seconds = time.process_time() - start
            figures = (f"{rates(words(lines, inner=True))[1]:.4f}" for lines in restored)
            print(f"| {system}", *figures, f"{seconds:.2f} |", sep=" | ", flush=True)


def topics(corpora: Path) -> None:
    """Then teach it livedoor's nine topics, to see that a user's own fit beside the starter's."""
    chooser = starter.chooser()
    for name in "livedoor", "diet_excerpts", "bsd":
        found: dict[str, Counter[str | None]] = {}
        for page in read(corpora / f"ja/{name}.jsonl.gz")[:: 1 if name == "bsd" else 8]:
            topic = page["topic"] if name == "diet_excerpts" else "all"
            found.setdefault(topic, Counter())[chooser.classify(page["text"]).topic] += 1
        for topic, guesses in sorted(found.items()):
            shares = (f"{guesses[t] / guesses.total():.0%} {t}" for t in [*chooser.topics, None])
            print(f"{name}, {topic}, {guesses.total()} pages: {', '.join(shares)}")

    pages = read(corpora / "ja/livedoor.jsonl.gz")
    for name, model in ("starter", chooser), ("blank", type(chooser)()):
        for page in pages[::16]:
            model.learn_one(page["text"], topic=page["topic"])
        right = [model.classify(page["text"]).topic == page["topic"] for page in pages[7::16]]
        print(f"{name} + {len(pages[::16])} livedoor pages: accuracy {sum(right) / len(right):.3f}")


def loading(corpora: Path) -> None:
    for lang in starter.LANGUAGES:
        load = starter.chooser if lang == "ja" else partial(starter.capitalizer, lang)
        size = load().size  # and the imports are done
        start = time.process_time()
        load()
        print(f"{lang}: {size:,} records, loaded in {time.process_time() - start:.2f} s of CPU")

    lines = (corpora / "wiki/test.txt").read_text("utf-8").splitlines()
    model = starter.capitalizer("en", half_life_days=30)
    before = rates(words(restore(model.predict_many, lines)))[0]
    model.learn_one("The first page comes from Lisbon.", datetime(2040, 1, 1))
    after = rates(words(restore(model.predict_many, lines)))[0]
    print(
        f"F1 before and after a page of 2040, at a half-life of 30 days: {before:.4f}, {after:.4f}"
    )


if __name__ == "__main__":
    measures = quality, encoder, marks, errors, style, harm, topics, loading
    by_name = {measure.__name__: measure for measure in measures}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=Path, help="the folder that holds cased/, ja/ and the rest")
    parser.add_argument("measure", nargs="?", choices=by_name)
    given = parser.parse_args()
    for name in [given.measure] if given.measure else by_name:
        by_name[name](given.corpora)
