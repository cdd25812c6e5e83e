"""Options that several commands share."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click
import platformdirs
from click.core import ParameterSource

_Command = TypeVar("_Command", bound=Callable[..., Any])
_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def setting(flag: str, *names: str, **attributes: Any) -> Callable[[_Command], _Command]:
    """Make an option that a variable can also set: `--topic-prefix` by WORDTIDE_TOPIC_PREFIX."""
    variable = "WORDTIDE_" + flag.removeprefix("--").replace("-", "_").upper()
    attributes.setdefault("show_default", True)
    return click.option(flag, *names, envvar=variable, show_envvar=True, **attributes)


def is_named(option: str) -> bool:
    """Tell whether the user gave an option a value, by its flag or its variable."""
    return click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT


class Language(click.ParamType[str]):
    """A language code in any common spelling. The command gets its shortest form."""

    name = "code"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from wordtide_stream.core import languages

        try:
            return languages.normalize(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


class _Input(click.File):
    """A file to read. New users tend to give the text itself in its place."""

    def fail(
        self, message: str, param: click.Parameter | None = None, ctx: click.Context | None = None
    ) -> NoReturn:
        super().fail(f"{message}. Name a file, or send text on standard input.", param, ctx)


input_argument = click.argument("file", type=_Input("rb"), default="-")


def _note_missing_state(ctx: click.Context, _param: click.Parameter, state: Path) -> Path:
    """Warn if the folder does not exist, since its name may be mistyped."""
    typed = ctx.get_parameter_source("state") is ParameterSource.COMMANDLINE
    if typed and not ctx.resilient_parsing and not state.exists():
        click.echo(f"There is no folder {state}, so the starter models answer.", err=True)
    return state


_state_option = partial(
    setting,
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: platformdirs.user_data_path("wordtide", appauthor=False),
    show_default="your data folder",
    help="Folder that holds the models.",
)
state_option = _state_option()
read_state_option = _state_option(callback=_note_missing_state)

synonyms_option = setting(
    "--synonyms",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your own Japanese pairs in two columns, or Sudachi's synonyms to suggest from.",
)


def combined(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    """Make one decorator of several options."""

    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _split_languages(ctx: click.Context, param: click.Parameter, codes: str | None) -> object:
    return codes and frozenset(
        Language().convert(code, param, ctx) for code in codes.replace(",", " ").split()
    )


def _split_address(_ctx: click.Context, _param: click.Parameter, address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (port.isascii() and port.isdigit() and int(port) < 2**16):
        raise click.BadParameter(f"{address!r} is not HOST:PORT")
    return host.strip("[]") or "127.0.0.1", int(port)


listen_option = setting(
    "--listen",
    metavar="HOST:PORT",
    default="127.0.0.1:8765",
    callback=_split_address,
    help="Where to serve HTTP. Port 0 takes any that is free.",
)

languages_option = setting(
    "--languages",
    metavar="CODE,...",
    callback=_split_languages,
    help="Learn these languages only, and skip pages in any other.",
)


def check_encoding(_ctx: click.Context, _param: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode("utf-8" if name is None else name)
    except LookupError:
        raise click.BadParameter(f"{name!r} is not an encoding, like cp1252 or cp932") from None
    return name


def _own_names(_ctx: click.Context, _param: click.Parameter, pairs: tuple[str, ...]) -> object:
    if not pairs:
        return {}
    from wordtide_stream.pages.fields import NAMES

    named = {}
    for pair in pairs:
        field, _, name = map(str.strip, pair.partition("="))
        if field not in NAMES or not name:
            raise click.BadParameter(f"{pair!r} is not FIELD=NAME, for one of {', '.join(NAMES)}")
        named[field] = name
    return named


field_option = setting(
    "--field",
    "own_names",
    metavar="FIELD=NAME",
    multiple=True,
    callback=_own_names,
    help="What your pages call a field, as in text=story or url=meta.link. Repeatable.",
)

encoding_option = click.option(
    "--encoding",
    callback=check_encoding,
    help="Encoding of text, CSV and JSON files, if not UTF-8.",
)

files_options = combined(
    click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, allow_dash=True)),
    click.option("--lang", type=Language(), help="Language of the pages that name none."),
    click.option("--topic", help="Topic of the pages that name none."),
    encoding_option,
    field_option,
)

new_state_options = combined(
    setting(
        "--blank", is_flag=True, help="Start a new state from nothing, not the starter models."
    ),
    setting(
        "--half-life-days",
        type=click.FloatRange(0, min_open=True),
        help="For a new state: days in which a capitalizer's unused feature loses half its weight.",
    ),
    setting(
        "--capacity",
        type=click.IntRange(1),
        help="For a new state: the most features that one capitalizer holds.",
    ),
    setting(
        "--features",
        type=click.Choice(["full", "paper"]),
        help="For a new state: which features the capitalizer uses.",
    ),
    setting(
        "--chooser-method",
        type=click.Choice(["logistic", "tree", "svm"]),
        help="For a new state: how the lexical chooser decides.",
    ),
    click.option(
        "--learn-punctuation/--no-learn-punctuation",
        default=None,
        envvar="WORDTIDE_LEARN_PUNCTUATION",
        show_envvar=True,
        help="For a new state: whether its punctuators learn. If not, the starters punctuate.",
    ),
)


def _check_plot(_ctx: click.Context, _param: click.Parameter, path: Path | None) -> Path | None:
    """Check that the plot can be written before the study runs, which may take minutes."""
    if path and path.suffix.lower() not in _PLOT_SUFFIXES:
        raise click.BadParameter(f"{path} must end in one of {', '.join(_PLOT_SUFFIXES)}")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if path and not find_spec("matplotlib"):
        raise click.ClickException("a plot needs matplotlib: pip install 'wordtide[eval]'")
    return path


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")

report_options = combined(
    json_option,
    click.option(
        "--plot",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_check_plot,
        help="Also draw the result in this PNG, SVG or PDF file.",
    ),
)
