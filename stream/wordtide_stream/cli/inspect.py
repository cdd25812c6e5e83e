"""`wordtide inspect`."""

import hashlib
import json
from dataclasses import asdict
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
    from wordtide_stream.log.records import JAPANESE
    from wordtide_stream.replica.folder import read_models
    from wordtide_stream.replica.snapshots import Snapshots

    models = read_models(state)
    digests = models.digests()
    report = {
        "state": str(state),
        "snapshots": [path.name for path in Snapshots(state).paths()],
        "log": models.log,
        "position": models.position,
        "digest": hashlib.sha256(json.dumps(digests).encode()).hexdigest(),
        "settings": asdict(models.settings),
        "models": {
            lang: {
                "pages": models.pages[lang],
                "size": models.model(lang).size,
                "evictions": models.model(lang).evictions,
                **(
                    {"topics": models.chooser.topics}
                    if lang == JAPANESE
                    else {"taught": len(models.capitalizer(lang).taught)}
                ),
                "digest": digest,
            }
            for lang, digest in digests.items()
        },
    }
    click.echo(json.dumps(report, indent=2, ensure_ascii=False))
