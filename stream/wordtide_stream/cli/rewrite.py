"""`wordtide rewrite`: written Japanese, reworded so that it can be spoken."""

import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from wordtide_stream.cli.lines import (
    by_line,
    harmless,
    input_options,
    load_synonyms,
    read_paragraphs,
    read_request,
)


@click.command("rewrite", short_help="Reword written Japanese so that it can be spoken.")
@input_options
@click.option("--polite", is_flag=True, help="End sentences in です or ます.")
@click.option(
    "--json/--text",
    "as_json",
    default=None,
    help="Write JSON Lines with every edit, or only a rewritten line for each line. "
    "[default: the text with its edits marked on a terminal, else JSON]",
)
def command(
    file: BinaryIO,
    topic: str | None,
    polite: bool,
    as_json: bool | None,
    synonyms: Path | None,
    encoding: str,
    synonyms_encoding: str | None,
    state: Path,
) -> None:
    """Reword the Japanese in FILE or standard input so that it can be spoken.

    Each line is plain text or a JSON request, and is answered as soon as it arrives. The lines
    of a hard-wrapped paragraph are read as one text.

    \b
    Examples:
      echo "本日、会議が開始した。" | wordtide rewrite --text --polite
      wordtide rewrite --json --topic business --synonyms pairs.tsv script.txt
    """
    import msgspec

    from wordtide_stream.answers.rewrite import rewrite
    from wordtide_stream.core.messages import RewriteRequest
    from wordtide_stream.core.rejection import RejectedError
    from wordtide_stream.learning.state import read_models

    pairs = load_synonyms(synonyms, synonyms_encoding or encoding)
    models = read_models(state, only=["ja"], kinds=())
    marked = as_json is None and sys.stdout.isatty()
    as_json = not marked if as_json is None else as_json
    failed = False
    for number, line in read_paragraphs(file, encoding):
        if as_json and not line.strip():
            continue
        request = RewriteRequest(line)
        try:
            request = read_request(line, RewriteRequest, topic)
            request.polite |= polite
            result = rewrite(models, request, pairs)
        except RejectedError as error:  # its text still comes out, so that no line is lost
            failed = True
            click.echo(f"line {number}: {error}", err=True)
            result = {"id": request.id, "error": str(error), "text": request.text, "edits": []}
        if marked:
            click.echo(_marked(harmless(request.text), result["edits"]))
            continue
        for each in by_line(line, result, "edits"):
            text = each["text"].replace("\r\n", "\n").replace("\n", " ")
            plain = harmless(text) if sys.stdout.isatty() else text.encode()
            click.echo(msgspec.json.encode(each) if as_json else plain)
    if failed:
        raise SystemExit(1)


def _marked(text: str, edits: list[dict[str, Any]]) -> str:
    """Return the text with its edits in brackets, and suggestions in parentheses."""
    pieces, shown = [], 0
    for edit in edits:
        before = text[edit["start"] : edit["end"]]
        after = harmless(edit["after"].replace("\n", ""))
        if edit["applied"]:
            mark = f"[{click.style(before, fg='red')} → {click.style(after, fg='green')}]"
        else:
            instead = "" if edit["after"] == before else f" → {after}"
            mark = f"({click.style(before, bold=True)}{instead}?)"
        pieces += [text[shown : edit["start"]], mark]
        shown = edit["end"]
    return "".join([*pieces, text[shown:]])
