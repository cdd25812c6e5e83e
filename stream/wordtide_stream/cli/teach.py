"""`wordtide teach`."""

import csv
import os
import re
from io import BufferedReader, StringIO
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from wordtide_stream.cli import glossaries, options
from wordtide_stream.cli.kafka_options import kafka_options
from wordtide_stream.cli.lessons import append, send
from wordtide_stream.cli.texts import Text
from wordtide_stream.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from wordtide import Capitalizer
    from wordtide_stream.cli.glossary_files import GlossaryRow
    from wordtide_stream.learning.models import Models
    from wordtide_stream.log.records import Spelling

_TABLES = (".csv", ".tsv")
_DOCUMENTS = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".pdf", ".json")
_MOST_NAMED = 100  # entries in one message


@click.command("teach")
@click.argument("spellings", metavar="SPELLING|FILE...", nargs=-1)
@click.option("--lang", type=options.Language(), help="Language to teach. Only --from needs none.")
@glossaries.glossary_option
@click.option(
    "--from",
    "pages",
    metavar="FILE...",
    multiple=True,
    help="Teach the names in these scripts or pages, which may be any that `learn` reads.",
)
@click.option(
    "--heard-as",
    metavar="WORDS",
    multiple=True,
    help="What a recogniser writes for the spelling, for `caption` to replace. May be repeated.",
)
@click.option("--remove", is_flag=True, help="Forget the spellings, or only their --heard-as.")
@click.option("--list", "listing", is_flag=True, help="Print the glossary's spellings.")
@click.option("--table", is_flag=True, help="With --list: as TSV, with what each is heard as.")
@options.encoding_option
@options.field_option
@options.state_option
@kafka_options
def command(
    spellings: tuple[str, ...],
    lang: str | None,
    glossary: str | None,
    pages: tuple[str, ...],
    heard_as: tuple[str, ...],
    remove: bool,
    listing: bool,
    table: bool,
    encoding: str | None,
    own_names: dict[str, str],
    state: Path,
    kafka: KafkaSettings | None,
) -> None:
    """Fix how a name or phrase is written.

    It holds at once, also in a service that is running on the state or on --kafka, and never fades.
    A FILE is a .csv or .tsv table, a .txt list with a spelling a line, or - for standard input.
    With --from, every FILE is a programme's script or pages, and the names in it are taught.

    \b
    Examples:
      wordtide teach --lang en QuorVex "van der Berg"
      wordtide teach --lang en --glossary business QuorVex --heard-as "core vex"
      wordtide teach --lang en --glossary football squads.csv
      wordtide teach --glossary evening --from script.txt stories/
      wordtide teach --lang en --list
      wordtide teach --lang en --remove QuorVex
    """
    if pages:
        if listing or table or heard_as:
            raise click.UsageError("--from goes with neither --list nor --heard-as")
        from wordtide_stream.cli import briefing

        found = briefing.find([*pages, *spellings], lang, encoding, own_names)
        briefing.teach(found, glossary, remove, state, kafka)
        return
    if not lang:
        raise click.MissingParameter(param_hint="'--lang'", param_type="option")
    if listing == bool(spellings) or (listing and (remove or heard_as)) or table > listing:
        raise click.UsageError("give either spellings or --list")
    if not all(map(str.strip, spellings)):
        raise click.UsageError("a spelling is empty")
    if heard_as and (len(spellings) > 1 or _is_file(spellings[0])):
        raise click.UsageError("--heard-as goes with one spelling: put a phrase in quotes")
    from wordtide.spacing import JAPANESE
    from wordtide_stream.cli.glossary_files import GlossaryRow
    from wordtide_stream.learning.state import read_models

    entries: list[GlossaryRow] = []
    for given in spellings:
        if _is_file(given):  # removing a file's entries removes them whole
            read = _read(given, encoding or "UTF-8", lang)
            entries += [entry._replace(heard_as=(), uses=0) if remove else entry for entry in read]
        else:
            entries.append(GlossaryRow(0, given, heard_as))
    messages = [_message(entry, lang, glossary, remove) for entry in entries]
    lessons = list(map(_lesson, entries, messages))
    models = read_models(state, only=[lang], kinds=["capitalizer"])
    known = lang in {*models.cased_languages, JAPANESE}
    capitalizer = models.glossaries(lang) if known else None
    if listing and capitalizer:
        _list(glossaries.choose(capitalizer, glossary), table)
    elif lessons and kafka:
        send(kafka, messages)
    elif lessons:
        _append(state, models, lessons)
    if capitalizer and not remove:
        _warn_of_everyday_words(capitalizer, lessons)


def _is_file(given: str) -> bool:
    """Tell a file's name from a spelling, which may be "robots.txt" or "AC/DC"."""
    suffix = Path(given).suffix.lower()
    if given == "-" or suffix in _TABLES:
        return True
    exists = os.access(given, os.R_OK) and not Path(given).is_dir()
    if exists and suffix in _DOCUMENTS:
        raise click.ClickException(f"{given} cannot be read: save it as CSV")
    if not exists and suffix in (".txt", *_DOCUMENTS):
        click.echo(f"There is no file {given}, so it is taken for a spelling.", err=True)
    return exists and (suffix == ".txt" or "/" in given)


def _read(name: str, encoding: str, lang: str) -> list["GlossaryRow"]:
    from wordtide_stream.cli import glossary_files as glossary

    with click.open_file(name, "rb") as file:
        text = "".join(Text(cast(BufferedReader, file), encoding).pieces())
    entries, remark = glossary.read(text, table=name.lower().endswith(_TABLES))
    if remark:
        click.echo(remark, err=True)
    code = options.Language()
    own = [entry for entry in entries if not entry.lang or code(entry.lang) == lang]
    if others := len(entries) - len(own):
        click.echo(f"Rows in other languages than {lang!r} are left out: {others:,}.", err=True)
    if not own:
        where = "on standard input" if name == "-" else f"in {name}"
        raise click.ClickException(f"there is no spelling {where}")
    return own


def _message(entry: "GlossaryRow", lang: str, glossary: str | None, remove: bool) -> bytes:
    import msgspec

    from wordtide_stream.core.messages import Feedback

    glossary, heard_as = entry.glossary or glossary, list(entry.heard_as) or None
    feedback = Feedback(
        lang, entry.spelling, remove, glossary=glossary, heard_as=heard_as, uses=entry.uses
    )
    return msgspec.json.encode(feedback)


def _lesson(entry: "GlossaryRow", message: bytes) -> "Spelling":
    """Check a message as the service will, so that a mistake shows here."""
    from wordtide_stream.core.rejection import RejectedError
    from wordtide_stream.pages import feedback

    try:
        return cast("Spelling", feedback.prepare(message))
    except RejectedError as error:
        where = f"line {entry.line}: " if entry.line else ""
        raise click.ClickException(f"{where}{error}") from None


def _list(capitalizer: "Capitalizer", table: bool) -> None:
    if table:
        rows = [(e.spelling, "; ".join(e.heard_as), e.uses or "") for e in capitalizer.entries]
        columns = 3 if any(uses for *_, uses in rows) else 2
        writer = csv.writer(tsv := StringIO(), delimiter="\t", lineterminator="\n")
        writer.writerows(row[:columns] for row in [("spelling", "heard_as", "uses"), *rows])
        click.echo(tsv.getvalue(), nl=False)
    else:
        click.echo("".join(f"{spelling}\n" for spelling in capitalizer.taught), nl=False)


def _append(state: Path, models: "Models", lessons: list["Spelling"]) -> None:
    from wordtide_stream.learning.state import require_local

    require_local(models, instead="`wordtide teach --kafka`")
    for lesson in dict.fromkeys(lessons):  # a rehearsal, so that a refusal shows here
        if lesson.remove:
            _unteach(models.glossaries(lesson.lang).with_glossary(lesson.glossary), lesson)
        else:
            models.apply(lesson)
    append(state, models, lessons)


def _unteach(capitalizer: "Capitalizer", lesson: "Spelling") -> None:
    spelling, heard_as = lesson.spelling, lesson.heard_as
    changed = capitalizer.unteach(spelling, heard_as=heard_as)
    if heard_as and not changed:
        raise click.ClickException(f"{spelling!r} is not heard as that: see --list --table")
    inside = re.compile(rf"(?<!\w){re.escape(spelling)}(?!\w)", re.IGNORECASE)
    phrases = [] if heard_as else list(filter(inside.search, capitalizer.taught))
    if phrases and changed:
        click.echo(f"{spelling!r} now holds only within {_named(phrases)}.", err=True)
    elif phrases:
        raise click.ClickException(f"{spelling!r} has been taught only within {_named(phrases)}")
    elif not changed:
        raise click.ClickException(f"{spelling!r} has not been taught: see --list")


def _warn_of_everyday_words(capitalizer: "Capitalizer", lessons: list["Spelling"]) -> None:
    def everyday(lesson: "Spelling") -> bool:
        return capitalizer.with_glossary(lesson.glossary).is_everyday(lesson.spelling)

    raised = [lesson for lesson in lessons if not (lesson.spelling.islower() or lesson.uses)]
    shared = [lesson for lesson in lessons if lesson.glossary in (None, "default")]
    advice = " A named --glossary keeps that to one programme." * bool(shared)
    heard = (words for lesson in shared for words in lesson.heard_as)
    for fate, texts in (
        ("will always be so written", [lesson.spelling for lesson in filter(everyday, raised)]),
        ("every feed loses them", list(filter(capitalizer.is_everyday, heard))),
    ):
        if texts:
            warning = f"these are also everyday words, and {fate}: {_named(texts)}"
            click.echo(f"Warning: {warning}.{advice}", err=True)


def _named(texts: list[str]) -> str:
    more = len(texts) - _MOST_NAMED
    return ", ".join(map(repr, texts[:_MOST_NAMED])) + f" and {more:,} more" * (more > 0)
