"""Senses house style. One writer has "the Governor" and "the State" where another has neither.

Each word has a learned `style`. The mood at a word is the fading sum of the styles of its
paragraph so far, and is added to the score for a capital of each word that is written both ways.
"""

from wordtide._kernels.maxent import exp
from wordtide._kernels.native import Record, Records, kernel
from wordtide._text.tokens import CONTEXT, LOOKAHEAD, PARAGRAPH, is_blank
from wordtide.casing._lexicon import is_written_both_ways

_FADING = 0.98  # the mood is multiplied by this at each word
_RATE = 0.002
_STRONGEST = 4.0


@kernel
def follow_mood(words: Records, i: int) -> None:
    word = words[i]
    word.mood = words[i - 1].mood * _FADING + words[i + LOOKAHEAD].style
    if word.stop == PARAGRAPH or i == CONTEXT:  # no earlier word has looked ahead to these
        word.mood += word.style + words[i + 1].style


@kernel
def title_odds(word: Record) -> float:
    """Return the factor by which the mood makes a capital likelier."""
    return exp(max(-_STRONGEST, min(word.mood, _STRONGEST))) if is_written_both_ways(word) else 1.0


@kernel
def blame_styles(words: Records) -> None:
    """Turn each word's `blame` from the slope of the loss in its mood to a step for its style."""
    slope = 0.0
    for i in range(len(words) - 1, -1, -1):
        word = words[i]
        slope = 0.0 if is_blank(word) else slope * _FADING + word.blame
        if not is_blank(word):  # each style that entered the mood here takes the step
            nearest = i if word.stop == PARAGRAPH or i == 0 else i + LOOKAHEAD
            for n in range(nearest, min(i + LOOKAHEAD + 1, len(words))):
                words[n].blame = slope * _RATE
