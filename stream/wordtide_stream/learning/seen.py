"""Recognises pages that have been learned already."""

from collections import deque

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordtide_stream.core import limits


class SeenPages:
    """The fingerprints of the latest pages learned."""

    def __init__(self, fingerprints: ArrayLike = (), size: int = limits.REMEMBERED_PAGES) -> None:
        self._order: deque[int] = deque(np.asarray(fingerprints).tolist(), maxlen=size)
        self._members = set(self._order)

    def __contains__(self, fingerprint: int) -> bool:
        return fingerprint in self._members

    def add(self, fingerprint: int) -> None:
        if len(self._order) == self._order.maxlen:
            self._members.remove(self._order[0])
        self._order.append(fingerprint)
        self._members.add(fingerprint)

    def to_array(self) -> NDArray[np.uint64]:
        return np.fromiter(self._order, np.uint64, len(self._order))
