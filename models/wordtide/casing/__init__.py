"""Restores the case of text: online maximum entropy, after Batista, Mamede and Trancoso (2008)."""

from typing import TYPE_CHECKING

from wordtide import _lazy
from wordtide.casing._capitalizer import Capitalizer
from wordtide.casing._context import CaseContext
from wordtide.casing._explaining import ExplainedWord, Explanation, SeenSpelling
from wordtide.casing._opinions import CaseOpinion
from wordtide.casing._values import Caption, CaptionWord, CaseScore

if TYPE_CHECKING:
    from wordtide.live import Feed

__all__ = [
    "Capitalizer",
    "Caption",
    "CaptionWord",
    "CaseContext",
    "CaseOpinion",
    "CaseScore",
    "ExplainedWord",
    "Explanation",
    "Feed",
    "SeenSpelling",
]

__getattr__ = _lazy.from_homes(__name__, {"Feed": "..live"})
