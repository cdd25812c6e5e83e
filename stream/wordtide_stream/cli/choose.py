"""`wordtide choose`: which words of a Japanese text would sound stiff if spoken."""

import sys
from typing import Any

import click

from wordtide_stream.cli.lines import answer_each, by_line, harmless, input_options

_SHOWN_ALTERNATIVES = 3


@click.command("choose", short_help="Flag the Japanese words that do not suit speech.")
@input_options
@click.option(
    "--json/--text",
    "as_json",
    default=None,
    help="Write JSON Lines, or the text with its stiff words marked. [default: text on a terminal]",
)
def command(as_json: bool | None, **given: Any) -> None:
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

    as_json = not sys.stdout.isatty() if as_json is None else as_json
    for paragraph, request, result in answer_each(ChooseRequest, choose, **given):
        if as_json:  # even for an error, so that results stay in step with requests
            for each in by_line(paragraph, result, "words"):
                click.echo(msgspec.json.encode(each))
        elif "error" not in result:
            click.echo(_marked(request.text, result))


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
