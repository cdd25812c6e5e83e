"""A programme's cues as an HLS subtitle playlist (RFC 8216), whose media time is the feed's own."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urlencode

from wordtide.captions import Cue, to_webvtt
from wordtide_stream.core import limits
from wordtide_stream.store.programme import SEGMENT_SECONDS, Programme

MEDIA_TYPE = "application/vnd.apple.mpegurl"

WINDOW_SECONDS = 20
"""How far a live playlist reaches back, by default.

If the video has no dates, hls.js takes the two playlists to begin together, so they must be alike.
"""


def playlist(
    programme: Programme | None,
    now: float,
    query: Mapping[str, object],
    window: int = WINDOW_SECONDS,
) -> str:
    """Return the segments that are complete by now. `query` goes into the address of each."""
    lines = ["#EXTM3U", "#EXT-X-VERSION:3", f"#EXT-X-TARGETDURATION:{SEGMENT_SECONDS}"]
    if programme:
        over = programme.is_over(now)
        stop = math.ceil(programme.cued / SEGMENT_SECONDS)
        stop = stop if over else int(programme.horizon(now) / SEGMENT_SECONDS)
        # A recording that was sent at once stays in the playlist until it has had time to play.
        played = min(stop, (now - (programme.paced or 0)) // SEGMENT_SECONDS)
        first = 0 if over else int(played) - window // SEGMENT_SECONDS
        first = max(first, stop - limits.PROGRAMME_SECONDS // SEGMENT_SECONDS, 0)
        lines.append(f"#EXT-X-MEDIA-SEQUENCE:{first}")
        if programme.began and first < stop:
            with suppress(OverflowError, ValueError):  # a recogniser's times may be absurd
                date = datetime.fromtimestamp(programme.began + first * SEGMENT_SECONDS, UTC)
                lines.append(f"#EXT-X-PROGRAM-DATE-TIME:{date.isoformat(timespec='milliseconds')}")
        asked = urlencode({**query, "programme": programme.id})
        for number in range(first, stop):
            lines += f"#EXTINF:{SEGMENT_SECONDS:.3f},", f"segments/{number}.vtt?{asked}"
        lines += ["#EXT-X-ENDLIST"] * over
    return "".join(f"{line}\n" for line in lines)


def segment(cues: Iterable[Cue], mpegts: int) -> str:
    """`mpegts` is the video's timestamp, in 90 kHz ticks, at which the feed's time was zero."""
    head = f"WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{mpegts},LOCAL:00:00:00.000\n\n"
    return head + "".join(map(to_webvtt, cues))
