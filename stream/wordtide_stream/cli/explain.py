"""`wordtide explain`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordtide_stream.cli import glossaries, options

if TYPE_CHECKING:
    from wordtide.casing import SeenSpelling


@click.command("explain")
@click.argument("text", nargs=-1, required=True)
@click.option("--lang", type=options.Language(), help="Language of the text, if not to be guessed.")
@glossaries.glossary_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as /v1/explain does.")
@options.read_state_option
def command(
    text: tuple[str, ...], lang: str | None, glossary: str | None, as_json: bool, state: Path
) -> None:
    """Show why each word of a text gets its case.

    It is taught, a sentence start, learned or guessed. Then come the spellings seen, their faded
    counts and the sources that last gave them.

    \b
    Example:
      wordtide explain --lang en "she flew to london"
    """
    import msgspec

    from wordtide_stream.answers.explain import explain
    from wordtide_stream.answers.language import guess
    from wordtide_stream.core.source_messages import ExplainRequest
    from wordtide_stream.learning.state import read_models

    given = " ".join(text)
    lang = lang or guess(read_models(state, only=()).cased_pages(), given)
    models = read_models(state, only=[lang], kinds=["capitalizer"])
    glossaries.choose(models.capitalizer(lang), glossary)  # it warns of a mistyped name
    result = explain(models, ExplainRequest(given, lang, None, glossary))
    if as_json:
        click.echo(msgspec.json.encode(result))
        return
    click.echo(result.text.strip() + "\n")
    width = max((len(word.word) for word in result.words), default=0)
    for word in result.words:
        seen = "; ".join(map(_seen, word.spellings))
        reason = word.reason.replace("_", " ")
        click.echo(f"{word.word:{width}}  {reason:14}  {word.confidence:6.1%}  {seen}".rstrip())


def _seen(seen: "SeenSpelling") -> str:
    sources = (
        f" ({', '.join(name or 'no source' for name in seen.sources)})" if seen.sources else ""
    )
    return f"{seen.spelling} {seen.uses:.1f}{sources}"
