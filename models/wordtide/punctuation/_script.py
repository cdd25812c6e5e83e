"""A text as words with gaps between them: which gaps may take a mark, and how it is written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from wordtide._kernels.native import Records
from wordtide._text.alphabet import AS_HIDDEN, CODE_MASK, decode, encode, without_markup
from wordtide._text.speech import directions
from wordtide.punctuation._words import AHEAD, BEHIND, LONGEST_RUN, NONE, PERIOD, scan
from wordtide.spacing import JAPANESE
from wordtide.tags import TAG
from wordtide.titles import is_abbreviation

_SIGNS = {
    "": ("", ",", ".", "?"),
    "fr": ("", ",", ".", "\N{NO-BREAK SPACE}?"),
    JAPANESE: ("", "、", "。", "？"),
}
_OPENERS = {"es": "¿"}  # what a question starts with

_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n")
# What stays with a word, so that a mark goes after it: "50 %", "players'", "caf&eacute;".
_TAIL = re.compile(r"(?:&(?!nbsp|gt)#?\w{2,8};|[^\s\w<>{\[\\♪♫♬]|\s[%‰€£$°](?!\w))*")
# The gap has a mark, or a word breaks off. The dot of ".NET" is neither.
_CLOSED = re.compile(r"[,;:!?…—–]|^\.|\.(?!$)|-(?:\s|$)")
_LYRICS = re.compile(r"(?<![♪♫♬])[♪♫♬](?! *[\r\n♪♫♬])[^♪♫♬]{1,120}[♪♫♬]")
_UNSPOKEN = re.compile(rf"{TAG}|\[[^\[\]]*\]")
_LONGEST_SPELLING = 80
_BARE = 2 * LONGEST_RUN  # the `since_end` of a recogniser that is known to write no marks
_JOINED = re.compile(r"[&+=/×(“«]")  # the words on either side belong together


class Script:
    """The words of a text. Sounds, speakers' labels and markup are none.

    The lists have an item for each word, while `words` is padded as `scan` pads it.
    """

    _tail, _closed, _joined = _TAIL, _CLOSED, _JOINED
    _telling_mark = PERIOD  # the least written mark that shows a live recogniser to punctuate

    def __init__(self, text: str, lang: str = "", voice: str = "") -> None:
        self.text, self._lang = text, lang
        codes, found = encode(text), directions(text, voice=voice, opens=not text[:1].isspace())
        for start, stop in found.sounds + found.labels:
            codes[start:stop] = codes[start:stop] & CODE_MASK | AS_HIDDEN
        self.words = self._scan(codes)
        self.words["prior"] = 1
        self.own = self.words[BEHIND:-AHEAD]
        self.starts: list[int] = self.own["start"].tolist()
        self.ends: list[int] = self.own["end"].tolist()
        self.spots = list(self.ends)  # where a mark would go after each word
        self.closed = [False] * len(self.own)  # whether no mark can go there
        self.joined = [False] * len(self.own)  # whether only the text's last mark can
        self.breaks = [False] * len(self.own)  # whether a sentence must end there
        self.words_left = np.zeros(len(self.own), int)  # words until a sentence must end
        self.asks: set[int] = set()  # the words before which the text opens a question
        self._bare: list[int] = []  # the words at which the recogniser stopped writing marks

        turns = {bisect_right(self.starts, at) for at in found.turns}
        gaps = zip([0, *self.ends], [*self.starts, len(text)], strict=True)
        for n, (start, stop) in enumerate(gaps):  # gap n comes before word n
            if (gap := text[start:stop]) not in ("", " ") or n in turns:
                shown = decode(without_markup(codes[start:stop]))
                if n:
                    self._read_gap(n - 1, gap, shown, n in turns)
                if "¿" in shown:
                    self.asks.add(n)
        for sung in _LYRICS.finditer(text):
            first, stop = (bisect_left(self.starts, at) for at in sung.span())
            if first < stop:
                self.closed[first:stop] = [True] * (stop - first)
                self.breaks[stop - 1] = True
                self.breaks[first - 1] |= first > 0

    def __len__(self) -> int:
        return len(self.own)

    def _scan(self, codes: Records) -> Records:
        return scan(codes)

    def recent(self, cut: int) -> str:
        """Return what is needed of the speech up to an offset to find the words after it."""
        return ""

    def weigh_pauses(self, logits: Records) -> None:
        """Alter what the pause after each word adds to its logits, if the grammar has a say."""

    def add_sure_ends(self, timing: Records, first: int) -> None:
        """End the sentences that a recogniser left open, if case cannot show where it did so."""

    def _read_gap(self, n: int, gap: str, shown: str, turn: bool) -> None:
        # The next word's first character shows that the "$" of "300 $325" is not the tail of "300".
        tail = self._tail.match(self.text, self.ends[n], self.ends[n] + len(gap) + 1)
        self.spots[n] += min(len(tail[0]), len(gap)) if tail else 0
        self.breaks[n] = turn or bool(_EMPTY_LINE.search(gap))
        line = shown.partition("\n")[0]
        self.closed[n] = bool(self.own["written"][n] or self._closed.search(line))
        self.joined[n] = bool(self._joined.search(line))

    def restrict(self, *, ends: bool, since_end: int | None = None, cased: bool = False) -> None:
        """Rule out the marks that the text does not allow. `ends` closes its last sentence.

        A sentence that the text itself ends is left as it is, unless it runs on for too long. A
        live feed cannot wait to see that, so there the words after such an end are left alone:
        `since_end` is how many came between the last one and this text. If the text is `cased`, a
        sentence that opens in lower case shows that the recogniser has stopped writing marks.
        """
        prior, written = self.own["prior"], self.own["written"]
        breaks = np.array(self.breaks, bool)
        breaks[-1:] |= ends
        places = np.arange(len(self))
        stops = np.append(np.flatnonzero(breaks), 2 * len(self) + AHEAD)  # the last is far off
        self.words_left = stops[stops.searchsorted(places)] - places
        fixed = np.array(self.joined, bool)
        start, run, longest = 0, 0, _BARE * ((since_end or 0) >= _BARE)
        for n, mark in enumerate(written.tolist()):
            if since_end == 0 and cased and self._lacks_capital(n):
                since_end = longest = _BARE
                self._bare.append(n)
            if since_end is not None:
                fixed[n] |= since_end < LONGEST_RUN
                since_end = 0 if mark >= self._telling_mark else since_end + 1
            run = 0 if mark else run + 1
            longest = max(longest, run)
            if mark >= PERIOD or breaks[n]:
                fixed[start:n] |= mark >= PERIOD and longest <= LONGEST_RUN
                start, run, longest = n + 1, 0, 0
        fixed = fixed & ~breaks | np.array(self.closed, bool)
        prior[breaks, :PERIOD] = 0
        prior[fixed] = np.eye(4)[written[fixed]]

    def since_written_end(self, count: int, otherwise: int) -> int:
        """Return the `since_end` of the text that follows so many words."""
        ends = np.flatnonzero(self.own["written"][:count] >= self._telling_mark).tolist()
        if any(max(ends, default=-1) < n < count for n in self._bare):
            return _BARE
        return int(count - 1 - ends[-1]) if ends else otherwise

    def _lacks_capital(self, n: int) -> bool:
        before = self.text[self.starts[n - 1] : self.starts[n]].strip() if n else ""
        shortened = before[:-1].isdigit() or is_abbreviation(before, self._lang)
        trails_off = shortened or before.endswith(("…", ".."))
        return self.text[self.starts[n] : self.ends[n]].islower() and not trails_off

    def spellings(self, start: int, stop: int) -> list[str]:
        """Return some words as a recogniser would give them."""
        spans = zip(self.starts[start:stop], self.ends[start:stop], strict=True)
        words = (self.text[at : min(end, at + _LONGEST_SPELLING)] for at, end in spans)
        return [_UNSPOKEN.sub("", word).lower().replace("’", "'") for word in words]

    def heard(self, earlier: Sequence[str], stop: int, most: int) -> list[str]:
        """Return the last words before `stop`, back to a break. `earlier` came before the text."""
        start = max(stop - most, 0)
        broken = [n + 1 for n in range(start, stop) if self.breaks[n]]
        if broken:
            return self.spellings(broken[-1], stop)
        return [*earlier, *self.spellings(start, stop)][-most:]

    def fix(self, n: int, mark: int) -> None:
        if not self.closed[n]:
            self.own["prior"][n] = np.arange(4) == mark

    def added_marks(self) -> list[int]:
        """Return the decided marks that the text did not have."""
        marks: list[int] = np.where(self.closed, NONE, self.own["mark"]).tolist()
        return marks

    def sign(self, mark: int) -> str:
        return _SIGNS.get(self._lang, _SIGNS[""])[mark]

    @property
    def opener(self) -> str:
        return _OPENERS.get(self._lang, "")

    def write(
        self, text: str, marks: Sequence[int], opens: Sequence[bool] = ()
    ) -> tuple[str, list[tuple[int, str]]]:
        """Put marks into a recasing of the text. Return it, and where in the text each went."""
        added = [(self.spots[n], self.sign(mark)) for n, mark in enumerate(marks) if mark]
        added += [(self.starts[n], self.opener) for n, flag in enumerate(opens) if flag]
        added.sort(key=lambda pair: pair[0])
        pieces: list[str] = []
        copied = 0
        for at, sign in added:
            pieces += text[copied:at], sign
            copied = at
        return "".join([*pieces, text[copied:]]), added
