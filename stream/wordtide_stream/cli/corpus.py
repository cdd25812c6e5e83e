"""Reads the files that a study is run on."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import click

from wordtide_stream.core.rejection import RejectedError, SkippedError
from wordtide_stream.log.records import Document
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.files.batches import prepare_all
from wordtide_stream.pages.files.reading import read_pages


def read_corpus(files: Sequence[str], lang: str | None, *, dated: bool = False) -> list[Document]:
    """Return the pages of one cased language, each once. Say what was left out."""
    pages: dict[int, Document] = {}
    left_out: Counter[str] = Counter()
    read = read_pages(files, lang=lang, progress=True)
    for where, page in prepare_all(read, partial(prepare, only=[lang] if lang else None)):
        if isinstance(page, RejectedError):
            if not isinstance(page, SkippedError):
                click.echo(f"{where}: {page}", err=True)
            left_out[page.reason] += 1
        elif not page.text:
            left_out["other_language"] += 1
        elif dated and page.time is None:
            left_out["undated"] += 1
        elif page.fingerprint in pages:
            left_out["duplicate"] += 1
        else:
            pages[page.fingerprint] = page
    if left_out:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in left_out.most_common())
        click.echo(f"Pages left out: {counts}", err=True)
    if len(found := {page.lang for page in pages.values()}) > 1:
        raise click.UsageError(f"the pages are in {', '.join(sorted(found))}: pick one with --lang")
    return list(pages.values())
