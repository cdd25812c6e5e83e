"""`wordtide eval choice`: the lexical choice paper's experiments, on labelled words."""

import json
from importlib.util import find_spec
from pathlib import Path

import click

from wordtide_stream.cli import options

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("choice", short_help="Cross-validate lexical choice on labelled words.")
@click.argument("labels", type=_FILE, required=False)
@click.option(
    "--test",
    "tests",
    type=_FILE,
    multiple=True,
    help="Also score on this list, with the rule learned from LABELS. May be repeated.",
)
@options.report_options
@options.read_state_option
def command(
    labels: Path | None, tests: tuple[Path, ...], as_json: bool, plot: Path | None, state: Path
) -> None:
    """Cross-validate lexical choice on labelled words, with the state's counts.

    LABELS is a TSV or CSV file with the columns `word`, `topic` (optional) and either `label` or
    one for each judge: `judge1`, `judge2` and so on. A mark is appropriate, inappropriate or
    neutral. Without LABELS, the 545 model-labelled words that come with wordtide are used.
    The plot is the paper's Figure 4.

    \b
    Example:
      wordtide eval choice marks.tsv --plot figure4.png
    """
    if not find_spec("sklearn"):
        raise click.ClickException("this needs scikit-learn: pip install 'wordtide[eval]'")
    from wordtide_stream.learning.state import read_models
    from wordtide_stream.studies import choice_labels, choice_report
    from wordtide_stream.studies.choice import Study

    gold = choice_labels.read(labels) if labels else choice_labels.shipped()
    held_out = {path.name: choice_labels.read(path).labels for path in tests}
    study = Study(read_models(state, only=["ja"], kinds=()).chooser, gold.labels)
    tables = {
        "labels": [gold.summary()],
        "corpora": study.corpora(),
        "table5": study.leave_one_out(),
        "table6": study.adaptation(topical=True),
        "table7": study.adaptation(topical=False),
        "ten_fold": study.ten_fold(),
        "held_out": [study.held_out(name, words) for name, words in held_out.items()],
    }
    click.echo(json.dumps(tables) if as_json else choice_report.text(tables))
    if plot:
        choice_report.plot(study, plot)
