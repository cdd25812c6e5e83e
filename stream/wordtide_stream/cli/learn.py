"""`wordtide learn`."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import click

from wordtide_stream.cli import options
from wordtide_stream.cli.tally import Tally
from wordtide_stream.core.rejection import RejectedError, attempt


@click.command("learn")
@options.files_options
@options.state_option
@options.languages_option
@options.new_state_options
def command(
    files: tuple[str, ...],
    lang: str | None,
    topic: str | None,
    encoding: str | None,
    own_names: dict[str, str],
    state: Path,
    languages: frozenset[str] | None,
    blank: bool,
    **model_settings: Any,
) -> None:
    """Learn from files, folders, or - for standard input.

    It reads JSON Lines, CSV, Parquet, XML, feeds, plain text, Markdown, HTML, WARC and WET,
    compressed or not. The state changes in one step at the end, so a run that is cut short can be
    repeated.

    \b
    Examples:
      wordtide learn news.jsonl.gz
      wordtide learn --lang ja --topic health reports/
    """
    from wordtide_stream.learning.settings import from_options
    from wordtide_stream.learning.state import catch_up, open_for_writing, require_local
    from wordtide_stream.learning.watch import main
    from wordtide_stream.pages.documents import prepare
    from wordtide_stream.pages.files.batches import prepare_all
    from wordtide_stream.pages.files.reading import read_pages
    from wordtide_stream.store.folder import is_new

    tally, words = Tally(), Counter[str]()
    if is_new(state) and not options.is_named("state"):
        click.echo(f"This starts a new state, which no service has used: {state}.", err=True)
    with open_for_writing(state, from_options(**model_settings), blank=blank) as folder:
        require_local(folder.models, instead="`wordtide feed`")
        catch_up(folder.models, state)
        folder.models.take_up()
        pages = read_pages(
            files, lang=lang, topic=topic, encoding=encoding, own_names=own_names, progress=True
        )
        for where, page in prepare_all(pages, partial(prepare, only=languages)):
            if isinstance(page, RejectedError):
                tally.refuse(where, page)
                continue
            scores = attempt(folder.models.apply, page)
            if isinstance(scores, RejectedError):
                tally.refuse(where, scores)
            else:
                tally.use(page.ignored)
                words[page.lang] += main(scores).words
        if tally:
            folder.models.era += 1
            folder.save(folder.drift)
    by_language = ", ".join(f"{code}: {count:,} words" for code, count in words.items())
    tally.conclude("learned", by_language and f"({by_language})")
