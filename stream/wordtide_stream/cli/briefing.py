"""The work of `wordtide teach --from`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import click
import msgspec

from wordtide import names, starter
from wordtide_stream.answers.briefing import find_names
from wordtide_stream.cli import lessons
from wordtide_stream.cli.tally import Tally
from wordtide_stream.core.messages import Feedback
from wordtide_stream.core.rejection import Reason, RejectedError, attempt
from wordtide_stream.kafka.settings import KafkaSettings
from wordtide_stream.learning.kinds import was_found
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.state import read_models, require_local
from wordtide_stream.log.records import Spelling
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.feedback import check_has_names
from wordtide_stream.pages.fields import OwnNames
from wordtide_stream.pages.files.batches import prepare_all
from wordtide_stream.pages.files.reading import read_pages

Found = Mapping[str, Mapping[str, int]]
"""For each language, the uses of each name, the most used first."""


def find(
    files: Sequence[str], lang: str | None, encoding: str | None, own_names: OwnNames
) -> Found:
    """Find the names in some files. With `lang`, pages that name another language are skipped."""
    for file in files:
        click.Path(exists=True, allow_dash=True)(file)
    if lang:
        check_has_names(lang)
    tally, texts = Tally(), defaultdict[str, dict[int, str]](dict)
    pages = read_pages(files, lang=lang, encoding=encoding, own_names=own_names, progress=True)
    for where, page in prepare_all(
        pages, partial(prepare, only=[lang] if lang else names.LANGUAGES)
    ):
        if isinstance(page, RejectedError):
            if page.reason == Reason.OTHER_LANGUAGE and not lang:  # a guess, which may be wrong
                page = RejectedError(page.reason, f"{page}. If that is wrong, give --lang")
            tally.refuse(where, page)
        else:
            tally.use(page.ignored)
            texts[page.lang][page.fingerprint] = page.text
    tally.conclude("read", "")
    found = {
        code: find_names(each.values(), code, starter.capitalizer(code))
        for code, each in sorted(texts.items())
    }
    if not any(found.values()):
        raise click.ClickException("no name was found: names are told by their capitals")
    return found


def teach(
    found: Found, glossary: str | None, remove: bool, state: Path, kafka: KafkaSettings | None
) -> None:
    """Add the names to a glossary, or take them out. What an editor taught stays either way."""
    models = read_models(state, only=list(found), kinds=["capitalizer"])
    if not kafka:
        require_local(models, instead="`wordtide teach --kafka`")
    chosen: list[Spelling] = []
    reports = []
    for lang, counts in found.items():
        every = [Spelling(lang, name, remove, glossary, uses=n) for name, n in counts.items()]
        report = f"Found {len(every):,} name{'s' * (len(every) != 1)} in {lang}"
        if not remove:
            kept = _fitting(models, every)
            report += f". The glossary has room for the {len(kept):,} most used" * (kept != every)
        elif kafka:  # the replicas may know more than this state does
            kept = every
        else:
            model = models.capitalizer(lang) if lang in models.pages else None
            kept = [each for each in every if model and was_found(model, each)]
            report += f", and removed {len(kept):,}"
        chosen += kept
        reports.append(f"{report}.")
    if kafka:
        lessons.send(kafka, map(_message, chosen))
    elif chosen:
        lessons.append(state, models, chosen)
    click.echo("\n".join(reports))
    if not (glossary or remove):
        click.echo("They hold on every feed. A --glossary keeps them to one programme.", err=True)


def _fitting(models: Models, spellings: list[Spelling]) -> list[Spelling]:
    """Rehearse the spellings on our own copy, and return those that it has room for."""
    outcomes = [attempt(models.apply, each) for each in spellings]
    fitting = [each for each, outcome in zip(spellings, outcomes, strict=True) if outcome == {}]
    if spellings and not fitting:
        raise click.ClickException(str(outcomes[0]))
    return fitting


def _message(record: Spelling) -> bytes:
    return msgspec.json.encode(
        Feedback(
            record.lang, record.spelling, record.remove, glossary=record.glossary, uses=record.uses
        )
    )
