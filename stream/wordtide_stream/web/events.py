"""Server-sent events, for a reader that may be slow."""

import asyncio
import logging
from contextlib import suppress

import anyio
from starlette.types import Receive, Scope, Send

from wordtide_stream.core import limits

_logger = logging.getLogger(__name__)
_QUIET_SECONDS = 15  # after which a comment keeps proxies from hanging up
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-accel-buffering", b"no"),  # for nginx
]


class EventStream:
    """A response that sends what any thread delivers. It ends if its reader falls far behind."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._unsent = bytearray(b"retry: 1000\n\n")
        self._arrived = asyncio.Event()
        self._more = True
        self._reading = anyio.CancelScope()

    def deliver(self, data: bytes | None) -> None:
        """Send an event; or with None, end the stream. It never waits."""
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._queue, data)

    def _queue(self, data: bytes | None) -> None:
        if data is None:
            self._more = False
        elif len(self._unsent) <= limits.READER_BYTES:
            self._unsent += b"data: %b\n\n" % data
        elif not self._reading.cancel_called:
            _logger.warning("dropped a reader that fell %d bytes behind", len(self._unsent))
            self._reading.cancel()
        self._arrived.set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def notice_leaving() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            self._reading.cancel()

        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        self._more = scope["method"] != "HEAD"
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(notice_leaving)
            with self._reading:
                await self._pour(send)
            tasks.cancel_scope.cancel()

    async def _pour(self, send: Send) -> None:
        while True:
            self._arrived.clear()
            body, more, self._unsent = bytes(self._unsent or b":\n\n"), self._more, bytearray()
            await send({"type": "http.response.body", "body": body, "more_body": more})
            if not more:
                return
            with anyio.move_on_after(_QUIET_SECONDS):
                await self._arrived.wait()
