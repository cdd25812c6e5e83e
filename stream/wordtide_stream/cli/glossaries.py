"""How a command picks its glossary."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from wordtide import Capitalizer


def _check_name(_ctx: click.Context, _param: click.Parameter, name: str | None) -> str | None:
    if name is None:
        return None
    from wordtide.names import glossary_name

    try:
        return glossary_name(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


glossary_option = click.option(
    "--glossary",
    metavar="NAME",
    callback=_check_name,
    help="Use this named glossary, which holds on top of the default one.",
)


def choose(capitalizer: "Capitalizer", name: str | None) -> "Capitalizer":
    """Return the model with a glossary on top, and keep a mistyped name from passing unseen."""
    from wordtide_stream.answers.language import untaught

    if warning := untaught(capitalizer, name):
        click.echo(warning, err=True)
    return capitalizer.with_glossary(name)
