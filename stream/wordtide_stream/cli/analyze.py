"""`wordtide analyze`: the language, style and topic of each page."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordtide_stream.cli import options
from wordtide_stream.core.rejection import RejectedError, SkippedError

if TYPE_CHECKING:
    from wordtide.japanese import Analysis, LexicalChooser


@click.command("analyze", short_help="Print each page's language, style and topic.")
@click.argument("files", nargs=-1, type=click.Path(exists=True, allow_dash=True))
@click.option("--lang", type=options.Language(), help="Language of the pages that name none.")
@options.encoding_option
@options.field_option
@options.read_state_option
def command(files: tuple[str, ...], state: Path, **reading: Any) -> None:
    """Print the language of each page, and for Japanese its style and topic. Nothing is learned.

    It reads what `wordtide learn` reads, from FILES or standard input, and writes JSON Lines.
    "topic" is the classifier's answer, or null if it is unsure, whatever the page itself says.

    \b
    Example:
      echo "明日は晴れるといいですね" | wordtide analyze
    """
    import msgspec

    from wordtide_stream.learning.state import read_models
    from wordtide_stream.pages.documents import prepare
    from wordtide_stream.pages.files.batches import prepare_all
    from wordtide_stream.pages.files.reading import read_pages

    chooser = read_models(state, only=["ja"], kinds=()).chooser
    failed = False
    for where, page in prepare_all(read_pages(files or ["-"], **reading), prepare):
        result: dict[str, Any] = {"where": where}
        if isinstance(page, SkippedError):
            result["skipped"] = str(page)
        elif isinstance(page, RejectedError):
            failed = True
            click.echo(f"{where}: {page}", err=True)
            result["error"] = str(page)
        else:
            result |= {"id": page.id, "lang": page.lang}
            if page.analysis:
                result |= _describe(page.analysis, chooser)
        click.echo(msgspec.json.encode(result))
    if failed:
        raise SystemExit(1)


def _describe(page: "Analysis", chooser: "LexicalChooser") -> dict[str, Any]:
    found = chooser.classify(page)
    return {
        "style": page.style,
        "f_ratio": round(page.f_ratio, 4),
        "p_ratio": round(page.p_ratio, 4),
        "sentences": page.sentences,
        "topic": found.topic,
        "nearest": found.nearest,
        "margin": found.margin,
    }
