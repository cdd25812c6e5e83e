"""`wordtide eval choice`: the lexical choice paper's experiments, on labelled words."""

import json
from importlib.util import find_spec
from pathlib import Path

import click

from wordtide_stream.cli.eval_casing import _check_plot
from wordtide_stream.cli.options import state_option

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("choice")
@click.argument("labels", type=_FILE, required=False)
@click.option(
    "--test",
    "tests",
    type=_FILE,
    multiple=True,
    help="Also score on this list, with the rule learned from LABELS. May be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_plot,
    help="Also draw Figure 4 in this PNG, SVG or PDF file.",
)
@state_option
def choice(
    labels: Path | None, tests: tuple[Path, ...], as_json: bool, plot: Path | None, state: Path
) -> None:
    """Cross-validate lexical choice on labelled words, with the state's counts.

    LABELS is a TSV or CSV file with the columns `word`, `topic` (optional) and either `label` or
    one for each judge: `judge1`, `judge2` and so on. A mark is appropriate, inappropriate or
    neutral. Without LABELS, the 545 model-labelled words that come with wordtide are used.

    \b
    Example:
      wordtide eval choice marks.tsv --plot figure4.png
    """
    if not find_spec("sklearn"):
        raise click.ClickException("this needs scikit-learn: pip install 'wordtide[eval]'")
    from wordtide_stream.replica.folder import read_models
    from wordtide_stream.studies import choice_labels, choice_report
    from wordtide_stream.studies.choice import Study

    gold = choice_labels.read(labels) if labels else choice_labels.shipped()
    held_out = {path.name: choice_labels.read(path).labels for path in tests}
    study = Study(read_models(state, only=["ja"]).chooser, gold.labels)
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


commands = [choice]
