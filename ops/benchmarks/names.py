"""Counts the names that are right in captions, with and without what wordtide has read.

    names.py calls CORPORA [--fitted] [--ways briefed news] [--out FOLDER]
    names.py bulletins FOLDER...

`calls` captions real recognisers' output for the earnings calls that the weights were not fitted
on, or with --fitted for the others. `bulletins` does so for folders that bulletins.py made.
"""

import argparse
import gzip
import json
import lzma
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import bulletins
from wordtide import NameBook, starter
from wordtide.captions import Captioner, Reader, Settings
from wordtide.punctuation import Restorer
from wordtide_stream.answers.briefing import find_names

_NAMED = {"PERSON", "ORG", "PRODUCT", "GPE", "FAC"}
_NEWS_PAGES = 3000
_MESSAGE = 30  # words
_RECOGNISERS = {
    "starter": ("kaldi", "amazon", "espnet"),
    "briefed": ("kaldi", "amazon", "espnet", "perfect"),
    "news": ("kaldi", "perfect"),
    "glossary": ("kaldi", "amazon", "espnet", "perfect"),
}

Row = dict[str, Any]


@dataclass
class Studio:
    """A language's models."""

    restorer: Restorer
    book: NameBook

    @classmethod
    def having_read(cls, pages: Iterable[Row], lang: str = "en") -> "Studio":
        capitalizer, punctuator = starter.capitalizer(lang), starter.punctuator(lang)
        book = NameBook(lang)
        for page in pages:
            time = page.get("time") and datetime.fromisoformat(page["time"])
            for learn in capitalizer.learn_one, punctuator.learn_one, book.learn_one:
                learn(page["text"], time)
        capitalizer = capitalizer.with_glossary("programme")
        return cls(Restorer(capitalizer, punctuator, lang, encoder=True), book)

    def brief(self, pages: Sequence[Row], people: Iterable[str]) -> "Studio":
        """Do as `wordtide teach` does with a list of people, and with `--from`."""
        for name in people:
            self.restorer.capitalizer.teach(name)
        texts, lang = [page["text"] for page in pages], self.book.lang
        for name, uses in find_names(texts, lang, starter.capitalizer(lang)).items():
            self.restorer.capitalizer.teach(name, uses=uses)
        return self

    def caption(self, messages: Iterable[Row], *, names: bool = True) -> str:
        settings, reader = Settings(partials=False, names=names), Reader()
        captioner = Captioner(self.restorer, settings, names=self.book)
        texts = [captioner.hear(reader.read(message)).committed for message in messages]
        return "".join(texts) + captioner.close().committed


def pages_of(call: Row) -> list[Row]:
    return [{"text": text} for text in (*call["pages"], "\n".join(call["people"]))]


def reference(call: Row) -> list[tuple[str, bool]]:
    """Return each word, and whether it is a name: a labelled one that is never in lower case."""
    said = [(w, kinds) for text, _, kinds in call["reference"] for w in spoken(text)]
    written = [word for word, _ in said] + spoken(" ".join(call["pages"]))
    small = set(filter(str.islower, written))
    return [
        (w, bool(_NAMED & {*kinds}) and w.lower() not in small and not re.search(r"\d|^.$", w))
        for w, kinds in said
    ]


def spoken(text: str) -> list[str]:
    return bulletins.words(re.sub(r"<[^ >]*>", " ", text))


def caption_call(studio: Studio, call: Row, recogniser: str) -> tuple[str, Counter[str]]:
    """The recogniser "perfect" is the transcript in lower case."""
    said = reference(call)
    heard = call["heard"].get(recogniser) or [{"word": word.lower()} for word, _ in said]
    messages = [{"words": heard[n : n + _MESSAGE]} for n in range(0, len(heard), _MESSAGE)]
    text, given = studio.caption(messages), spoken(" ".join(word["word"] for word in heard))
    return text, bulletins.tally(said, given, spoken(text))


def calls(args: argparse.Namespace) -> None:
    with lzma.open(
        args.corpora / "calls/earnings21_heard.jsonl.xz", "rt", encoding="utf-8"
    ) as file:
        every = list(map(json.loads, file))
    chosen = [call for n, call in enumerate(every) if (n % 3 != 2) == args.fitted][: args.most]

    def studios(way: str) -> Iterator[Studio]:
        if way == "news":
            path = args.corpora / "cased/en_reuters_news.jsonl.gz"
            with gzip.open(path, "rt", encoding="utf-8") as file:
                news = list(map(json.loads, islice(file, _NEWS_PAGES)))
            yield from [Studio.having_read(news + [p for c in every for p in pages_of(c)])] * len(
                chosen
            )
        for call in chosen if way != "news" else ():
            people = [re.split(r" [-–] ", row)[0].strip() for row in call["people"]]
            studio = Studio.having_read(pages_of(call) if way == "briefed" else ())
            yield studio if way == "starter" else studio.brief(pages_of(call), people)

    for way in args.ways:
        totals = {name: Counter[str]() for name in args.recognisers or _RECOGNISERS[way]}
        for call, studio in zip(chosen, studios(way), strict=True):
            for recogniser, total in totals.items():
                text, counts = caption_call(studio, call, recogniser)
                total += counts
                if args.out:
                    (folder := args.out / way / recogniser).mkdir(parents=True, exist_ok=True)
                    (folder / f"{call['id']}.txt").write_text(text, "utf-8")
        for recogniser, total in totals.items():
            report(f"{way}, {recogniser}", total)


def news(args: argparse.Namespace) -> None:
    for folder in args.folders:
        pages, messages = (rows(folder / name) for name in ("pages.jsonl", args.heard))
        blank, studio = (Studio.having_read(some, pages[0]["lang"]) for some in ((), pages))
        for way, text in (
            ("starter", blank.caption(messages)),
            ("news, names off", studio.caption(messages, names=False)),
            ("news", studio.caption(messages)),
        ):
            report(f"{folder.name}, {way}", bulletins.count(folder, text, args.heard))


def rows(path: Path) -> list[Row]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def report(title: str, counts: Counter[str]) -> None:
    changes = ", ".join(f"{counts[key]} {key}" for key in ("mended", "spoiled", "invented"))
    right = f"{counts['right'] / counts['names']:.3f} of {counts['names']:,} names right"
    print(f"{title:28} {right}; {changes} in {counts['words']:,} words", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    commands = parser.add_subparsers(required=True, prog="names.py")
    on_calls, on_news = commands.add_parser("calls"), commands.add_parser("bulletins")
    on_calls.add_argument("corpora", type=Path)
    on_calls.add_argument("--fitted", action="store_true")
    on_calls.add_argument("--most", type=int, help="calls")
    ways = list(_RECOGNISERS)
    on_calls.add_argument("--ways", nargs="+", choices=ways, default=ways)
    on_calls.add_argument("--recognisers", nargs="+")
    on_calls.add_argument("--out", type=Path, help="a folder for the captions")
    on_calls.set_defaults(run=calls)
    on_news.add_argument("folders", type=Path, nargs="+")
    on_news.add_argument("--heard", default="whisper.json")
    on_news.set_defaults(run=news)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
