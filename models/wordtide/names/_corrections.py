"""What an operator has said of a feed's words."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from wordtide.names._hearing import Hearing, Sound, sound_of
from wordtide.names._sounds import likeness
from wordtide.names._spelling import check_heard_as, check_spelling
from wordtide.names._values import Mending

MOST_CORRECTIONS = 200  # for one feed
_ALIKE = 0.5  # a refusal also holds for other words that sound at least this much alike


class Correction(NamedTuple):
    """The words `heard` should have been `name` or, if that is `refused`, should have stayed."""

    heard: str
    name: str
    refused: bool = False


def check_correction(correction: Correction) -> None:
    """Raise ValueError, naming the cause, unless a correction can hold.

    >>> check_correction(Correction("curvy el", "Kerviel"))
    >>> check_correction(Correction("curvy el", "?"))
    Traceback (most recent call last):
    ValueError: the spelling '?' has no letter with case, so there is nothing to teach
    """
    check_heard_as(correction.heard)
    check_spelling(correction.name)


def with_correction(earlier: Iterable[Correction], new: Correction) -> tuple[Correction, ...]:
    """Add a correction in place of any about the same words. The oldest gives way at the limit."""
    check_correction(new)
    new = Correction(" ".join(new.heard.split()), " ".join(new.name.split()), new.refused)
    others = (each for each in earlier if sound_of(each.heard) != sound_of(new.heard))
    return (*others, new)[-MOST_CORRECTIONS:]


@lru_cache(256)
def hearing_of(corrections: tuple[Correction, ...]) -> Hearing:
    """Index the words that were corrected. The latest correction of some words holds."""
    hearing = Hearing(loose=False)
    for each in {sound_of(each.heard): each for each in corrections}.values():
        if not each.refused:
            hearing.add(Sound(each.heard, each.name, True))
    return hearing


def forbid(corrections: Sequence[Correction], mending: Mending, lang: str) -> bool:
    """Tell whether a mending goes against the latest correction that bears on it."""
    heard, name = _forms(mending.heard), _forms(mending.name)
    for each in reversed(corrections):
        said, meant = _forms(each.heard), _forms(each.name)
        if each.refused:
            alike = name & meant and likeness(each.heard, mending.heard, lang) >= _ALIKE
            if alike or sound_of(each.heard) == sound_of(mending.heard):
                return True
        elif name & meant and (name <= meant or sound_of(each.name) in name):
            return False
        # The words that were wrong may be what the screen showed, after a wrong mending.
        elif name & (said - meant) or heard <= meant:
            return True
    return False


@lru_cache(4096)
def _forms(text: str) -> frozenset[str]:
    """Return the letters of a text, and of each of its words."""
    return frozenset(map(sound_of, [text, *text.split()]))
