"""`wordtide inspect`: describes a state folder."""

import hashlib
import json
from pathlib import Path

import click

from wordtide_stream.cli import options


@click.command("inspect")
@options.read_state_option
def command(state: Path) -> None:
    """Show what a state holds, as JSON.

    Two states have the same `digest` only if their models are equal bit for bit.

    \b
    Example:
      wordtide inspect --state ./state
    """
    from wordtide_stream.learning.state import read_models
    from wordtide_stream.store.snapshots import Snapshots

    models = read_models(state)
    models.complete_settings()
    described = {lang: models.describe(lang) for lang in sorted(models.pages)}
    digests = {lang: each["digest"] for lang, each in described.items()}
    report = {
        "state": str(state),
        "snapshots": [path.name for path in Snapshots(state).paths()],
        "log": models.log,
        "position": models.position,
        "digest": hashlib.sha256(json.dumps(digests).encode()).hexdigest(),
        "settings": models.settings,
        "models": described,
    }
    click.echo(json.dumps(report, indent=2, ensure_ascii=False))
