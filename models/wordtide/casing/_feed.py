"""The context that one live feed carries from caption to caption."""

import numpy as np

from wordtide.casing._native import Records
from wordtide.casing._tagger import MEMORY_SIZE
from wordtide.casing._words import CONTEXT, LOOKAHEAD, WORD

_LONGEST_GAP = 32


class Feed:
    """The last few words of a live feed, the names that it has used and the text it was promised.

    It holds about 5 kB and the current partial. Use it from one thread at a time.

    >>> from wordtide import Capitalizer
    >>> model, feed = Capitalizer(), Feed()
    >>> [model.caption(text, feed=feed).text for text in ["we left", "early. it rained"]]
    ['We left', 'early. It rained']
    """

    def __init__(self) -> None:
        self._context = np.zeros(CONTEXT, WORD)  # the last words of the final captions
        self._gap = ""  # what followed them
        self._memory = np.zeros(MEMORY_SIZE, np.int32)
        self._promised = ""  # the stable text of the current partial

    def _keep_promise(self, text: str, ends: list[int]) -> tuple[str, int]:
        """Restore the promised case of the leading words that are still there. Return their end."""
        kept, promised = 0, self._promised
        for end in ends:
            whole = end == len(promised) or not promised[end : end + 1].isalnum()
            if text[kept:end].casefold() != promised[kept:end].casefold() or not whole:
                break
            kept = end
        return promised[:kept] + text[kept:], kept

    def _close(self, text: str, words: Records, memory: Records) -> None:
        """Make a final caption the context of the next."""
        spoken = words[:-LOOKAHEAD]
        self._context = spoken[-CONTEXT:].copy()
        end = max(int(spoken["end"][CONTEXT:].max(initial=0)), 0)
        self._context["start"] = self._context["end"] = 0
        self._gap = (text[end:].rstrip() + " ")[-_LONGEST_GAP:]
        self._memory, self._promised = memory, ""
