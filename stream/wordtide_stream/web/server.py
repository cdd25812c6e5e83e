"""Runs the HTTP server on a thread of its own."""

import socket
import threading

import uvicorn
from starlette.applications import Starlette

from wordtide import WordtideError
from wordtide_stream.core import limits
from wordtide_stream.core.workers import Worker
from wordtide_stream.web.admission import Admission, Connection


class WebServer(Worker):
    """Binds at once, so that a port in use is an error before anything else has started."""

    def __init__(self, app: Starlette, host: str, port: int, stopping: threading.Event) -> None:
        super().__init__("http", stopping)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]  # the rest repeats the address
            raise WordtideError(
                f"cannot listen on {host}:{port} ({cause}): choose another --listen"
            ) from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name = f"[{host}]" if family == socket.AF_INET6 else host
        self.url = f"http://{name}:{self._socket.getsockname()[1]}"
        admission = Admission(app)
        self._server = uvicorn.Server(
            uvicorn.Config(
                admission,
                http=Connection,
                ws="websockets-sansio",
                ws_max_size=limits.FRAME_BYTES,
                ws_per_message_deflate=False,
                lifespan="off",
                log_config=None,
                log_level="warning",  # or it logs each WebSocket's address, with any token in it
                access_log=False,
                server_header=False,
                timeout_keep_alive=limits.KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=3,
                callback_notify=self._tick,
                timeout_notify=0,
            )
        )
        admission.connections = self._server.server_state.connections

    def work(self) -> None:
        self.ready = True
        self._server.run([self._socket])

    def finish(self) -> None:
        """Take no new connections, and end once the requests in hand are answered."""
        self._server.should_exit = True

    async def _tick(self) -> None:
        self._server.should_exit = not self.going()
