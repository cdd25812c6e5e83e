"""Streams the bundled sample through a running service, and says what changed."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from wordtide_stream import demo
from wordtide_stream.answers import caption, choose
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.core.feed_messages import Envelope
from wordtide_stream.core.messages import ChooseRequest
from wordtide_stream.pages.documents import prepare
from wordtide_stream.service import Service

_UTTERANCES = (  # as a recogniser gives them
    {"text": "the quorvex plant in lisbon opened on monday", "start": 0.4, "end": 3.2},
    {"text": "it will hire two hundred people", "start": 4.2, "end": 6.1, "close": True},
)
_CAPTIONS = {
    "en": "on monday ingrid vallon opened the core vex plant",
    "pt": "a lume tejo abriu uma fábrica em lisboa",
}
_DRIFT_COLUMNS = ("slot error", "if frozen", "unknown words", "vocabulary shift")
_SENTENCE = "当該会社は広い土地を有する。友達もよく使う。"


def tour(service: Service) -> Iterator[str]:
    writer, answerer = service.writer, service.answerer
    assert writer and answerer  # noqa: PT018

    def stream(pages: list[bytes]) -> dict[str, str]:
        for page in pages:
            writer.accept("pages", page)
        service.wait_until_learned()
        return {lang: _caption(answerer, lang, text) for lang, text in _CAPTIONS.items()}

    pages = demo.PAGES.read_bytes().splitlines()
    turn = demo.TURNING_POINT.timestamp()
    earlier = sum((prepare(page).time or 0) < turn for page in pages)
    before, after = stream(pages[:earlier]), stream(pages[earlier:])

    counts = Counter(json.loads(page)["lang"] for page in pages)
    mix = ", ".join(f"{lang} {count}" for lang, count in sorted(counts.items()))
    yield f"Learned {len(pages)} model-written pages ({mix})."

    yield _heading(f"Misheard names, before and after the news of {demo.TURNING_POINT:%Y-%m-%d}")
    for lang, text in _CAPTIONS.items():
        yield f"  heard   {text}\n  before  {before[lang]}\n  after   {after[lang]}"

    yield _heading("A recogniser's words become timed captions")
    yield from _captioned(answerer)

    yield _heading(f"Words for speech: {_SENTENCE}")
    words = choose.answer(answerer, ChooseRequest(_SENTENCE))["words"]
    for name, appropriate in [("stiff", False), ("fine", True)]:
        listed = [word for word in words if word["appropriate"] == appropriate]
        yield f"  {name:8}" + "  ".join(
            f"{w['surface']} {w['p_inappropriate']:.2f}" for w in listed
        )

    yield _heading(f"Drift   {'  '.join(_DRIFT_COLUMNS)}  rising")
    for lang, report in answerer.watch.report()["languages"].items():
        if lang in counts:
            yield _drift(lang, report)


def _caption(answerer: Answerer, lang: str, text: str) -> str:
    message = json.dumps({"text": text, "close": True}).encode()
    request = caption.read(message, Envelope(f"news-{lang}", {"lang": lang}))
    return caption.answer(answerer, request).committed.strip()


def _captioned(answerer: Answerer) -> Iterator[str]:
    feed = Envelope("demo", {"lang": "en", "numbers": "true", "silence": "60"})
    yield f"  heard      {' '.join(str(each['text']) for each in _UTTERANCES)}"
    for each in _UTTERANCES:
        for cue in caption.answer(answerer, caption.read(json.dumps(each).encode(), feed)).cues:
            yield f"  {cue.start:.1f}-{cue.end:.1f} s  {' / '.join(cue.lines)}"


def _heading(text: str) -> str:
    return "\n" + click.style(text, bold=True)


def _drift(lang: str, report: dict[str, Any]) -> str:
    recent, shift = report["recent"], report["shift"] or {}
    figures = [
        recent.get("ser"),
        recent.get("frozen_ser"),
        recent["unknown"],
        shift.get("distance"),
    ]
    cells = [
        ("-" if figure is None else f"{figure:.2f}").ljust(len(title) + 2)
        for figure, title in zip(figures, _DRIFT_COLUMNS, strict=True)
    ]
    rising = ", ".join(entry["word"] for entry in shift.get("rising", [])[:3])
    return f"  {lang:6}{''.join(cells)}{rising}".rstrip()
