"""The `wordtide` command. Each subcommand has a module, which imports nothing heavy until run."""

import atexit
import gc
import logging
import sys
from importlib import import_module

import click

from wordtide import WordtideError

_COMMANDS = (  # noqa: SIM905
    "demo learn caption truecase choose rewrite analyze teach correct names explain sources"
    " rebuild serve feed eval inspect"
).split()
_INTERRUPTED = 130  # what a shell reports for Ctrl-C


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a mistyped name load them all, so that click can suggest the nearest.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            self.add_command(import_module(f"{__name__}.{name}").command)
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            raise  # click ends quietly
        except (WordtideError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wordtide", message="wordtide %(version)s")
def main() -> None:
    """Captions, truecasing and spoken Japanese that keep learning from a stream of pages.

    \b
    Examples:
      wordtide learn news.jsonl
      echo "we met in paris" | wordtide truecase
      wordtide caption --to srt talk.json
    """
    atexit.register(gc.freeze)  # or the collector would scan all of numba's objects as Python exits
    logging.basicConfig(format="%(message)s")
    if sys.stderr.isatty():
        logging.getLogger("wordtide.kernels").setLevel(logging.INFO)
    # kafka-python reports every attempt to reconnect. What matters reaches us as an error.
    logging.getLogger("kafka").propagate = False
