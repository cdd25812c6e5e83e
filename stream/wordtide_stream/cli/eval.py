"""`wordtide eval`: gathers the experiments on both models under one command."""

import click

from wordtide_stream.cli import eval_casing, eval_choice


@click.group("eval", commands=[*eval_casing.commands, eval_choice.command])
def command() -> None:
    """Run the papers' experiments on your own corpus or labels.

    \b
    Example:
      wordtide eval retraining news.jsonl.gz
    """
