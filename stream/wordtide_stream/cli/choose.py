"""`wordtide choose`: which words of a Japanese text would sound stiff if spoken."""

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

_SHOWN_ALTERNATIVES = 3


@click.command("choose", short_help="Flag the Japanese words that do not suit speech.")
@input_options
@click.option(
    "--json/--text",
    "as_json",
    default=None,
    help="Write JSON Lines, or the text with its stiff words marked. [default: text on a terminal]",
)
def command(
    file: BinaryIO,
    topic: str | None,
    as_json: bool | None,
    synonyms: Path | None,
    encoding: str,
    synonyms_encoding: str | None,
    state: Path,
) -> None:
    """Flag the Japanese words in FILE or standard input that do not suit speech.

    Each line is plain text or a JSON request, and is answered as soon as it arrives.

    \b
    Examples:
      echo "当該事由により延期する" | wordtide choose --topic business
      echo '{"text": "事由", "candidates": {"事由": ["所以", "理由"]}}' | wordtide choose
    """
    import msgspec

    from wordtide_stream.answers.choose import choose
    from wordtide_stream.core.messages import ChooseRequest
    from wordtide_stream.core.rejection import RejectedError
    from wordtide_stream.learning.state import read_models

    thesaurus = load_synonyms(synonyms, synonyms_encoding or encoding)
    models = read_models(state, only=["ja"], kinds=())
    as_json = not sys.stdout.isatty() if as_json is None else as_json
    failed = False
    for number, line in read_paragraphs(file, encoding):
        if not line.strip():
            continue
        request = None
        try:
            request = read_request(line, ChooseRequest, topic)
            result = choose(models, request, thesaurus)
        except RejectedError as error:
            failed = True
            click.echo(f"line {number}: {error}", err=True)
            result = {"id": request and request.id, "error": str(error)}
        if as_json:  # even for an error, so that results stay in step with requests
            for each in by_line(line, result, "words"):
                click.echo(msgspec.json.encode(each))
        elif request and "error" not in result:
            click.echo(_marked(request.text, result))
    if failed:
        raise SystemExit(1)


def _marked(text: str, result: dict[str, Any]) -> str:
    """Return the text with flagged words in brackets, and what to say instead."""
    text = harmless(text)
    pieces, shown = [], 0
    for word in result["words"]:
        if word["appropriate"] and not word["alternatives"]:
            continue
        mark = click.style(
            text[word["start"] : word["end"]], fg=None if word["appropriate"] else "red", bold=True
        )
        if word["thin"]:
            mark += "?"
        if best := [other["text"] for other in word["alternatives"][:_SHOWN_ALTERNATIVES]]:
            mark += " → " + click.style(harmless("、".join(best)), fg="green")
        pieces += [text[shown : word["start"]], f"({mark})" if word["appropriate"] else f"[{mark}]"]
        shown = word["end"]
    return "".join([*pieces, text[shown:]])
