"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
import platformdirs

_Command = TypeVar("_Command", bound=Callable[..., Any])


def setting(flag: str, *names: str, **attributes: Any) -> Callable[[_Command], _Command]:
    """Make an option that a variable can also set: `--topic-prefix` by WORDTIDE_TOPIC_PREFIX."""
    variable = "WORDTIDE_" + flag.removeprefix("--").replace("-", "_").upper()
    attributes.setdefault("show_default", True)
    return click.option(flag, *names, envvar=variable, show_envvar=True, **attributes)


class Language(click.ParamType[str]):
    """A language code in any common spelling, given to the command in its shortest."""

    name = "code"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from wordtide_stream import languages

        try:
            return languages.normalize(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


state_option = setting(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: platformdirs.user_data_path("wordtide", appauthor=False),
    show_default="your data folder",
    help="Folder that holds the models.",
)

synonyms_option = setting(
    "--synonyms",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Suggest alternatives to flagged words from this file: Sudachi's format, or two columns.",
)
