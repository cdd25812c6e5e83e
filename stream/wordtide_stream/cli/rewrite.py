"""`wordtide rewrite`: written Japanese, reworded so that it can be spoken."""

import sys
from typing import Any

import click

from wordtide_stream.cli.lines import answer_each, by_line, harmless, input_options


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
def command(polite: bool, as_json: bool | None, **given: Any) -> None:
    """Reword the Japanese in FILE or standard input so that it can be spoken.

    Each line is plain text or a JSON request, and is answered as soon as it arrives. The lines
    of a hard-wrapped paragraph are read as one text.

    \b
    Examples:
      echo "本日、会議が開始した。" | wordtide rewrite --text --polite
      wordtide rewrite --json --topic business --synonyms pairs.tsv script.txt
    """
    import msgspec

    from wordtide.japanese import Synonyms
    from wordtide_stream.answers.rewrite import rewrite
    from wordtide_stream.core.messages import RewriteRequest
    from wordtide_stream.learning.models import Models

    def answer(models: Models, request: RewriteRequest, pairs: Synonyms | None) -> dict[str, Any]:
        request.polite |= polite
        return rewrite(models, request, pairs)

    marked = as_json is None and sys.stdout.isatty()
    as_json = not marked if as_json is None else as_json
    answers = answer_each(RewriteRequest, answer, blank_lines=not as_json, **given)
    for paragraph, request, result in answers:
        if "error" in result:  # its text still comes out, so that no line is lost
            result |= {"text": request.text, "edits": []}
        if marked:
            click.echo(_marked(harmless(request.text), result["edits"]))
            continue
        for each in by_line(paragraph, result, "edits"):
            text = each["text"].replace("\r\n", "\n").replace("\n", " ")
            plain = harmless(text) if sys.stdout.isatty() else text.encode()
            click.echo(msgspec.json.encode(each) if as_json else plain)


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
