"""`wordtide eval`: the capitalization paper's experiments, on a dated corpus."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from wordtide_stream.cli.options import Language, combined, report_options

_corpus_options = combined(
    click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True)),
    click.option("--lang", type=Language(), help="Language to study, and of pages that name none."),
    click.option(
        "--periods",
        type=click.IntRange(2),
        default=6,
        show_default=True,
        help="Periods of equal size to cut the corpus into.",
    ),
    report_options,
)
_model_options = combined(
    click.option(
        "--features",
        type=click.Choice(["full", "paper"]),
        help="With `paper`, only the word and its two bigrams.",
    ),
    click.option(
        "--half-life-days",
        type=click.FloatRange(0, min_open=True),
        help="Days in which an unused feature loses half its weight.",
    ),
    click.option(
        "--capacity", type=click.IntRange(10_000), help="The most features a model holds."
    ),
)
_vocabulary_option = click.option(
    "--vocabulary",
    type=click.IntRange(1),
    default=30_000,
    show_default=True,
    help="How many of a period's commonest words count as known.",
)


def _command(
    name: str, study: str, title: str, options: Callable[[Any], Any] = _model_options
) -> click.Command:
    @click.command(
        name,
        help=f"{title}.\n\n\b\nExample:\n  wordtide eval {name} news.jsonl --plot {name}.png",
        short_help=f"{title}.",
    )
    @_corpus_options
    @options
    def command(
        files: Sequence[str],
        lang: str | None,
        periods: int,
        as_json: bool,
        plot: Path | None,
        **given: Any,
    ) -> None:
        from wordtide import Capitalizer
        from wordtide_stream.cli.corpus import read_corpus
        from wordtide_stream.studies import casing, casing_report, tables

        settings = {key: value for key, value in given.items() if value is not None}
        pages = read_corpus(files, lang, dated=True)
        corpus = casing.split(
            [casing.StudyPage(p.time, p.text) for p in pages if p.time is not None], periods
        )
        subject = settings.get("vocabulary") or partial(Capitalizer, **settings)
        rows = list(getattr(casing, study)(corpus, subject))
        if as_json:
            click.echo(json.dumps({"study": name, "settings": settings, "rows": rows}))
        else:
            click.echo(tables.table(rows))
        if plot:
            casing_report.plot(rows, title, plot)

    return command


commands = [
    _command(
        "unknown-words", "unknown_words", "Unknown words against time gap", _vocabulary_option
    ),
    _command("periods", "isolated", "One capitalizer for each period"),
    _command("retraining", "retraining", "One capitalizer, retrained period by period"),
    _command("direction", "direction", "Learning forward against backward in time"),
    _command("frozen", "frozen", "A frozen capitalizer against one still learning"),
    _command("capacity", "capacity", "Error at the full size cap, half and a tenth"),
]
