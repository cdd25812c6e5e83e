"""Streams a feed's events to a reader that may be slow or may have been away."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

import anyio
from starlette.types import Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect

from wordtide_stream.core import limits

_logger = logging.getLogger(__name__)
_QUIET_SECONDS = 15  # after which an empty message keeps proxies from hanging up
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-accel-buffering", b"no"),  # for nginx
]


class EventStream(ABC):
    """A response that sends each event after the id `last`, once and in order.

    First come those that are `stored`, and then what any thread delivers. It ends if its reader
    falls far behind.
    """

    _OPENING: ClassVar[Message]
    _CLOSING: ClassVar[Message]

    def __init__(self, last: int, stored: Callable[[int], list[tuple[int, bytes]]]) -> None:
        self._loop = asyncio.get_running_loop()
        self._last, self._stored = last, stored
        self._unsent: list[tuple[int, bytes]] = []
        self._unsent_bytes = 0
        self._arrived = asyncio.Event()
        self._more = True
        self._reading = anyio.CancelScope()

    def deliver(self, event: tuple[int, bytes] | None) -> None:
        """Send an event; or with None, end the stream. It never waits."""
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._queue, event)

    def _queue(self, event: tuple[int, bytes] | None) -> None:
        if event is None:
            self._more = False
        elif self._unsent_bytes <= limits.READER_BYTES:
            self._unsent.append(event)
            self._unsent_bytes += len(event[1])
        elif not self._reading.cancel_called:
            _logger.warning("dropped a reader that fell %d bytes behind", self._unsent_bytes)
            self._reading.cancel()
        self._arrived.set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def notice_leaving() -> None:
            while not (await receive())["type"].endswith(".disconnect"):
                pass
            self._reading.cancel()

        await send({**self._OPENING})
        self._more = self._more and scope.get("method") != "HEAD"
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(notice_leaving)
            with self._reading, suppress(WebSocketDisconnect):
                await self._pour(send)
            tasks.cancel_scope.cancel()

    async def _pour(self, send: Send) -> None:
        await send(self._message([]))  # it has the id, so that even a quiet feed can be resumed
        while self._more and (missed := await anyio.to_thread.run_sync(self._stored, self._last)):
            await send(self._next(missed))
        while self._more:
            with anyio.move_on_after(_QUIET_SECONDS):
                await self._arrived.wait()
            self._arrived.clear()
            events, self._unsent, self._unsent_bytes = self._unsent, [], 0
            await send(self._next(events))
        await send(self._CLOSING)

    def _next(self, events: list[tuple[int, bytes]]) -> Message:
        """Return a message with those of the events that have not been sent."""
        new = []
        for event in events:
            if event[0] > self._last:
                self._last = event[0]
                new.append(event)
        return self._message(new)

    @abstractmethod
    def _message(self, events: list[tuple[int, bytes]]) -> Message: ...


class ServerSentEvents(EventStream):
    _OPENING: ClassVar = {"type": "http.response.start", "status": 200, "headers": _HEADERS}
    _CLOSING: ClassVar = {"type": "http.response.body"}

    def _message(self, events: list[tuple[int, bytes]]) -> Message:
        body = b"".join(b"id: %d\ndata: %b\n\n" % event for event in events)
        body = body or b"retry: 1000\nid: %d\n\n" % self._last
        return {"type": "http.response.body", "body": body, "more_body": True}


class SocketEvents(EventStream):
    """For web pages, since a browser opens only six HTTP connections to a host."""

    _OPENING: ClassVar = {"type": "websocket.accept"}
    _CLOSING: ClassVar = {"type": "websocket.close", "code": 1012}

    def _message(self, events: list[tuple[int, bytes]]) -> Message:
        results = b",".join(result for _, result in events)
        text = b'{"id":%d,"results":[%b]}' % (self._last, results)
        return {"type": "websocket.send", "text": text.decode()}
