"""The routes of live caption feeds: writing by POST or WebSocket, and following as they go."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import anyio
import msgspec
from starlette.background import BackgroundTask
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from wordtide_stream.answers import caption
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.endpoints import CAPTION
from wordtide_stream.answers.options import gathered
from wordtide_stream.core import clock, languages, limits
from wordtide_stream.core.feed_messages import Envelope, FeedResult
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.web import views
from wordtide_stream.web.events import EventStream, ServerSentEvents, SocketEvents
from wordtide_stream.web.exchange import ask, body_of, json_response
from wordtide_stream.web.programmes import FEED

_THREADS = 32  # so that a few long messages leave other feeds a thread


class _Places:
    """Counts the open connections of a kind. Only the event loop uses it."""

    def __init__(self, kind: str, most: int) -> None:
        self._kind, self._most, self._taken = kind, most, 0

    @contextmanager
    def take(self) -> Iterator[None]:
        if self._taken >= self._most:
            problem = f"{self._most} {self._kind} are open, which is the limit"
            raise RejectedError(Reason.OVER_LIMIT, problem)
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1


class FeedRoutes:
    def __init__(self, answerer: Answerer) -> None:
        self._answerer = answerer
        self._threads = anyio.CapacityLimiter(_THREADS)
        self._readers = _Places("event streams", limits.READERS)
        self._websockets = _Places("WebSockets", limits.WEBSOCKETS)

    def routes(self) -> list[BaseRoute]:
        return [
            Route(FEED, self._post, methods=["POST"]),
            WebSocketRoute(FEED, self._converse),
            Route(f"{FEED}/events", self._events),
            WebSocketRoute(f"{FEED}/events", self._socket_events),
            views.asset("/feeds/{feed}", "overlay/index.html"),
        ]

    async def _run(self, work: Callable[..., Any], *arguments: object) -> Any:
        return await anyio.to_thread.run_sync(work, *arguments, limiter=self._threads)

    async def _post(self, request: Request) -> Response:
        envelope, body = _envelope(request), await body_of(request)
        read = partial(caption.read, envelope=envelope)
        response = json_response(await self._run(ask, CAPTION, self._answerer, read, body))
        response.background = BackgroundTask(caption.delivered, self._answerer, envelope.feed, body)
        return response

    def _reply(self, envelope: Envelope, body: bytes) -> FeedResult:
        """Answer a WebSocket's message, even if it is refused."""
        id = None

        def read(body: bytes) -> caption.CaptionRequest:
            nonlocal id
            request = caption.read(body, envelope)
            id = request.id
            return request

        try:
            result: FeedResult = ask(CAPTION, self._answerer, read, body)
        except RejectedError as error:
            result = caption.unanswered(self._answerer, envelope.feed, error, id)
        return result

    async def _converse(self, socket: WebSocket) -> None:
        """Answer each message in turn, and send unasked what a silence commits."""
        loop, owed, turn = asyncio.get_running_loop(), asyncio.Event(), asyncio.Lock()

        def wake(_feed: str) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(owed.set)

        async def send(work: Callable[..., Any], *arguments: object) -> bool:
            """Send any result of some work, and say whether it was an answer and was sent."""
            async with turn:
                if not (result := await self._run(work, *arguments)):
                    return False
                try:
                    await socket.send_text(msgspec.json.encode(result).decode())
                except (WebSocketDisconnect, RuntimeError):  # `receive` will report it
                    if not result.error:
                        await self._run(caption.take_back, self._answerer, envelope.feed)
                    return False
                return not result.error

        async def send_late() -> None:
            while await owed.wait():
                owed.clear()
                with anyio.CancelScope(shield=True):  # what is collected must be sent or taken back
                    await send(caption.collect, self._answerer, envelope.feed)

        envelope = _envelope(socket)._replace(wake=wake)
        options = caption.read(b"", envelope).options  # bad options fail the handshake
        if options.lang:
            models, lang = self._answerer.models, languages.normalize(options.lang)
            await self._run(models.prepare_captions, lang, options.glossary)
        with self._websockets.take():
            await socket.accept()
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(send_late)
                while (frame := await socket.receive())["type"] == "websocket.receive":
                    body = frame.get("bytes") or (frame.get("text") or "").encode()
                    if await send(self._reply, envelope, body):
                        envelope = envelope._replace(repeated=True)
                        await self._run(caption.delivered, self._answerer, envelope.feed, body)
                tasks.cancel_scope.cancel()

    async def _events(self, request: Request) -> ASGIApp:
        return partial(self._follow, ServerSentEvents, request)

    async def _socket_events(self, socket: WebSocket) -> None:
        await self._follow(SocketEvents, socket, socket.scope, socket.receive, socket.send)

    async def _follow(
        self,
        kind: type[EventStream],
        reader: HTTPConnection,
        scope: Scope,
        receive: Receive,
        send: Send,
    ) -> None:
        feed, recorder = reader.path_params["feed"], self._answerer.recorder
        if (last := _last_event_id(reader)) is None:
            last = await self._run(recorder.archive.revision, feed)
        stream = kind(last, partial(recorder.archive.events, feed))
        with self._readers.take(), recorder.audience.joined(feed, stream.deliver):
            await stream(scope, receive, send)


def _last_event_id(request: HTTPConnection) -> int | None:
    """A web page cannot set the header on a new connection, so the query may have the id."""
    if not (given := request.headers.get("last-event-id") or request.query_params.get("after")):
        return None
    if not re.fullmatch("[0-9]{1,16}", given) or int(given) > 1000 * (clock.now() + 86_400):
        raise RejectedError(Reason.MALFORMED, f"{given!r:.40} is not the id of an event")
    return int(given)


def _envelope(connection: HTTPConnection) -> Envelope:
    options = gathered(connection.query_params.multi_items())
    options.pop("token", None)
    return Envelope(connection.path_params["feed"], options)
