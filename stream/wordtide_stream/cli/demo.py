"""`wordtide demo`."""

import logging
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import click

from wordtide_stream.cli import options
from wordtide_stream.cli.serve import stop_on_signal


@click.command("demo", short_help="Stream a bundled sample through the whole pipeline.")
@click.option("--serve", is_flag=True, help="Then play a bulletin, and open the caption desk.")
@options.listen_option
@click.option(
    "--state",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep what is learned in this new folder. Otherwise nothing is kept.",
)
def command(serve: bool, listen: tuple[str, int], state: Path | None) -> None:
    """Stream the bundled sample through the whole pipeline, and show the result.

    \b
    Examples:
      wordtide demo
      wordtide demo --serve
    """
    from wordtide_stream.demo import bulletin
    from wordtide_stream.demo.tour import tour
    from wordtide_stream.service import ServiceSettings, running
    from wordtide_stream.web.guard import is_loopback

    if state and state.exists() and any(state.iterdir()):
        raise click.UsageError(f"{state} is not empty, and the demo's invented news would mix in")
    if serve and not is_loopback(listen[0]):
        raise click.UsageError("the demo has no token, so it listens on loopback only")
    logging.getLogger("wordtide_stream.service").setLevel(logging.ERROR)  # its notes on starting
    stopping = stop_on_signal() if serve else threading.Event()
    with ExitStack() as stack:
        state = state or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = ServiceSettings(state, listen=listen if serve else None)
        service = stack.enter_context(running(settings, stopping))
        click.echo("Starting. A first run also compiles the kernels.", err=True)
        service.supervise(until_ready=True)
        for line in tour(service):
            if stopping.is_set():
                break
            click.echo(line)
        if service.url and service.answerer and not stopping.is_set():
            import webbrowser

            player = threading.Thread(target=bulletin.play, args=[service.answerer, stopping])
            player.start()
            stack.callback(player.join)
            stack.callback(stopping.set)
            desk = f"{service.url}/desk?feed={bulletin.FEED}"
            click.echo(f"\nA bulletin is playing at {desk}\nCtrl-C stops it.")
            threading.Thread(target=webbrowser.open, args=[desk], daemon=True).start()
            service.supervise()
