"""The routes that read or delete what a caption feed has stored."""

from collections import defaultdict
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from wordtide import WordtideError
from wordtide.captions import FORMATS
from wordtide_stream.answers.describing import listed
from wordtide_stream.answers.recorder import Recorder
from wordtide_stream.core import clock, limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.store.programme import Programme
from wordtide_stream.web import hls
from wordtide_stream.web.exchange import json_response, query_of, text_response

FEED = "/v1/feeds/{feed}"


class ProgrammeQuery(Struct):
    programme: int | None = None


class PlaylistQuery(ProgrammeQuery):
    mpegts: Annotated[int, Meta(ge=0, lt=2**33)] = 0
    window: Annotated[int, Meta(ge=6, le=limits.PROGRAMME_SECONDS)] = hls.WINDOW_SECONDS


class ProgrammeRoutes:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._archive = recorder, recorder.archive

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/v1/feeds", self._list),
            Route(FEED, self._delete, methods=["DELETE"]),
            Route(f"{FEED}/transcript", self._transcript),
            *(Route(f"{FEED}/captions.{to}", partial(self._track, to)) for to in FORMATS),
            Route(f"{FEED}/captions.m3u8", self._playlist),
            Route(f"{FEED}/segments/{{number:int}}.vtt", self._segment),
        ]

    def _list(self, _: Request) -> Response:
        now, feeds = clock.now(), defaultdict[str, list[Programme]](list)
        for programme in self._archive.programmes(most=limits.LISTED_PROGRAMMES):
            if programme.summary.lang:
                feeds[programme.feed].append(programme)
        readers = self._recorder.audience.of
        described = [
            {**listed(own, now), "readers": len(readers(feed))} for feed, own in feeds.items()
        ]
        return json_response({"feeds": described})

    def _delete(self, request: Request) -> Response:
        programmes = [programme.id for programme in self._asked(request)]
        self._recorder.delete(request.path_params["feed"], programmes)
        return json_response({"deleted": programmes})

    def _transcript(self, request: Request) -> Response:
        transcript = self._archive.transcript(self._asked(request)[0])
        return text_response(transcript and f"{transcript}\n", "text/plain")

    def _track(self, to: str, request: Request) -> Response:
        found = self._asked(request, may_be_early=to == "vtt")
        try:
            writer = FORMATS[to]((found and found[0].summary.lang) or "")
        except WordtideError as error:
            raise RejectedError(Reason.MALFORMED, str(error)) from error
        cues = self._archive.track(found[0]) if found else []
        return text_response(writer.add(cues) + writer.close(), writer.media_type)

    def _playlist(self, request: Request) -> Response:
        window = query_of(request, PlaylistQuery).window
        programme = next(iter(self._asked(request, may_be_early=True)), None)
        given = request.query_params
        passed_on = {name: given[name] for name in ("mpegts", "token") if name in given}
        playlist = hls.playlist(programme, clock.now(), passed_on, window)
        return text_response(playlist, hls.MEDIA_TYPE)

    def _segment(self, request: Request) -> Response:
        number = min(request.path_params["number"], 2**53)
        cues = self._archive.segment(self._asked(request)[0], number)
        return text_response(hls.segment(cues, query_of(request, PlaylistQuery).mpegts), "text/vtt")

    def _asked(self, request: Request, *, may_be_early: bool = False) -> list[Programme]:
        """Return the programme that a request names, or else all of its feed's, the latest first.

        A player may come before the speech, and is then given an empty track.
        """
        feed, id = request.path_params["feed"], query_of(request, ProgrammeQuery).programme
        found = [each for each in self._archive.programmes(feed) if id in (None, each.id)]
        if not found and not (may_be_early and id is None):
            what = "programme" if id is None else f"programme {id}"
            raise HTTPException(404, f"no {what} of the feed {feed!r:.200} is stored here")
        return found
