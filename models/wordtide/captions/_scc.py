"""Cues as a Scenarist file: CEA-608 pop-on captions, with the frame on which each code is sent."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wordtide._errors import WordtideError
from wordtide.captions._cea608 import COLUMNS, ERASE, ROWS, SHOW, loading, rows_of
from wordtide.captions._settings import Layout
from wordtide.captions._values import Cue
from wordtide.captions._writers import CueWriter
from wordtide.spacing import JAPANESE

_FRAMES_A_SECOND = 30_000 / 1_001
_MINUTE, _TEN_MINUTES = 1_798, 17_982  # in frames
_BRIEFEST = 15  # the fewest frames for which a late caption stays on screen


class SccWriter(CueWriter):
    """A frame carries one code, so each caption is loaded while the one before it is on screen.

    One that cannot be loaded in time is shown late. It then keeps at least half of its time on
    screen, or half a second, so that it can be read and those after it catch up.
    """

    media_type = "text/x-scc"

    def __init__(self, lang: str = "") -> None:
        if lang == JAPANESE:
            raise WordtideError("SCC has no Japanese characters: use SRT, WebVTT or TTML")
        super().__init__(lang)
        self._free = 0  # the first frame that carries no code yet
        self._read = 0  # the frame from which the caption on screen may be replaced
        self._erase: int | None = None  # the frame of its erasure, which the next cue writes

    @staticmethod
    def fit(layout: Layout) -> Layout:
        speakers = "chevrons" if layout.speakers == "dash" else layout.speakers
        return replace(layout, width=min(layout.width or COLUMNS, COLUMNS), speakers=speakers)

    def _head(self) -> str:
        return "Scenarist_SCC V1.0\n\n"

    def _block(self, cue: Cue) -> str:
        """Share a cue's time among as few captions as hold its rows."""
        rows, captions = rows_of(cue.lines), []
        count = math.ceil(len(rows) / ROWS)

        def frame(row: int) -> int:
            share = sum(map(len, rows[:row])) / sum(map(len, rows))
            return round((cue.start + share * (cue.end - cue.start)) * _FRAMES_A_SECOND)

        for n in range(count):
            first, stop = n * len(rows) // count, (n + 1) * len(rows) // count
            captions.append(self._caption(rows[first:stop], frame(first), frame(stop)))
        return "".join(captions)

    def _tail(self) -> str:
        erase, self._erase = self._erase, None
        return "" if erase is None else self._line(erase, ERASE)

    def _caption(self, rows: Sequence[str], start: int, end: int) -> str:
        groups, due = list(loading(rows)), max(start, self._read)
        # Leave room for the erasure, and for the frames that are idle because a group awaits it.
        at = max(self._free, due - sum(map(len, groups)) - len(ERASE) - max(map(len, groups)))
        text, codes = "", list[int]()
        for group in groups:
            if self._erase is not None and at + len(codes) + len(group) > self._erase:
                text += self._line(at, codes) + self._tail()
                at, codes = max(at, self._free), []
            codes += group
        text += self._line(at, codes)
        if self._erase is not None and self._erase + len(ERASE) <= due:
            text += self._tail()
        shown = max(due, self._free)
        self._read = shown + max((end - start) // 2, _BRIEFEST if shown > start else 0)
        self._erase = max(end, self._read)
        # Some readers time all of a line by its first code, so `SHOW` has a line to itself.
        return text + self._line(shown, SHOW)

    def _line(self, frame: int, codes: Sequence[int]) -> str:
        if not codes:
            return ""
        frame = max(frame, self._free)
        self._free = frame + len(codes)
        pairs = (bytes(map(_with_parity, code.to_bytes(2))).hex() for code in codes)
        return f"{_timecode(frame)}\t{' '.join(pairs)}\n\n"


def _with_parity(byte: int) -> int:
    return byte if byte.bit_count() % 2 else byte | 0x80


def _timecode(frame: int) -> str:
    """Return a drop-frame timecode, which skips two numbers in nine minutes of every ten.

    >>> _timecode(1_799), _timecode(1_800), _timecode(17_982)
    ('00:00:59;29', '00:01:00;02', '00:10:00;00')
    """
    tens, rest = divmod(frame, _TEN_MINUTES)
    seconds, frames = divmod(frame + 18 * tens + 2 * (max(rest - 2, 0) // _MINUTE), 30)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02};{frames:02}"
