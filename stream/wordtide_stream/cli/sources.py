"""`wordtide sources`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordtide_stream.cli import lessons, options
from wordtide_stream.cli.kafka_options import kafka_options
from wordtide_stream.kafka.settings import KafkaSettings

if TYPE_CHECKING:
    from wordtide_stream.core.messages import Standing
    from wordtide_stream.core.source_messages import Order, SourcesResult
    from wordtide_stream.learning.models import Models
    from wordtide_stream.log.records import SourceStanding

_STANDINGS: dict[str, "Standing"] = {"block": "blocked", "trust": "trusted", "reset": "normal"}


@click.command("sources")
@click.argument("action", type=click.Choice(list(_STANDINGS)), required=False)
@click.argument("names", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--order",
    type=click.Choice(["pages", "disagreement", "over_share", "blocked", "standing", "source"]),
    default="pages",
    help="Sort by this, a figure's highest first.",
)
@click.option("--search", default="", help="List only those whose name has this in it.")
@click.option("--min-pages", default=0, help="List only those with at least so many pages.")
@click.option("--limit", type=click.IntRange(1), default=1000, help="List no more than so many.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as /v1/sources does.")
@options.state_option
@kafka_options
def command(
    action: str | None,
    names: tuple[str, ...],
    order: "Order",
    search: str,
    min_pages: int,
    limit: int,
    as_json: bool,
    state: Path,
    kafka: KafkaSettings | None,
) -> None:
    """List the pages' sources, or block, trust or reset one.

    A standing holds at once, also in a service that is running on the state or on --kafka. A block
    also takes back the spellings and names that rest on that source, and `wordtide rebuild` undoes
    the rest. The list is always that of --state.

    \b
    Examples:
      wordtide sources --order disagreement --min-pages 5
      wordtide sources block spam.example
    """
    if action and not names:
        raise click.UsageError(f"name the source to {action}")
    import msgspec

    from wordtide_stream.answers.explain import list_sources
    from wordtide_stream.core.messages import Feedback
    from wordtide_stream.core.source_messages import SourcesRequest
    from wordtide_stream.learning.state import read_models
    from wordtide_stream.pages import feedback

    if action is None:
        request = SourcesRequest(limit, order, search=search, min_pages=min_pages)
        result = list_sources(read_models(state), request)
        if (search or min_pages) and not (result.sources or as_json):
            click.echo("No source matches. Without --search and --min-pages, all are listed.")
        else:
            click.echo(msgspec.json.encode(result) if as_json else _table(result))
        return
    standings = [feedback.standing(name, _STANDINGS[action]) for name in names]
    if kafka:
        messages = (Feedback(source=each.name, standing=each.standing) for each in standings)
        lessons.send(kafka, map(msgspec.json.encode, messages))
        remarks = [""] * len(standings)
    else:
        models = read_models(state)
        _append(state, models, standings)
        remarks = [_remark(models, standing) for standing in standings]
    for standing, remark in zip(standings, remarks, strict=True):
        click.echo(f"{standing.name} is now {standing.standing}. {remark}".rstrip(), err=True)


def _remark(models: "Models", lesson: "SourceStanding") -> str:
    """Say what a standing leaves undone, and catch a name that is not quite the one meant."""
    from wordtide_stream.pages.naming import host_of, source_of

    if lesson.standing == "normal":
        return ""
    pages = sum(map(models.sources.pages, models.sources.covered_by(lesson.name)))
    if pages and (taken := models.sources.taken_back.get(lesson.name)):
        return (
            f"Pages learned from it: {pages:,}. Spellings taken back: {taken.spellings:,}. Names "
            f"taken off the air: {taken.names:,}. To undo the rest, see `wordtide rebuild --help`."
        )
    if pages:
        return ""
    site = source_of(None, host_of(lesson.name))
    if site and site != lesson.name:
        kept = " Until then, its spellings stay." * (lesson.standing == "blocked")
        return f"For all of its site, name {site}.{kept}"
    return "No page has been learned under that name."


def _append(state: Path, models: "Models", standings: list["SourceStanding"]) -> None:
    from wordtide_stream.learning.state import require_local

    require_local(models, instead="`wordtide sources --kafka`")
    for standing in standings:  # a rehearsal on our own copy, so that a refusal shows here
        models.apply(standing)
    lessons.append(state, models, standings)


def _table(result: "SourcesResult") -> str:
    if not result.sources:
        return "There is no source to list. A page names its own with `source` or `url`."
    width = max(len("source"), *(len(each.source) for each in result.sources))
    lines = [f"{'source':{width}}      pages   share  disagrees  over share  standing"]
    for each in result.sources:
        disagrees = "-" if each.disagreement is None else f"{each.disagreement:.1%}"
        kept_out = f" ({each.blocked:,} kept out)" if each.blocked else ""
        lines.append(
            f"{each.source:{width}}  {each.pages:9,}  {each.share:6.1%}  {disagrees:>9}  "
            f"{each.over_share:10,}  {each.standing}{kept_out}"
        )
    if more := result.total - len(result.sources):
        lines.append(f"and {more:,} more: see --limit")
    return "\n".join(lines)
