"""What a glossary holds, and what it puts in place of words."""

from typing import NamedTuple


class GlossaryEntry(NamedTuple):
    """A taught spelling, and what a recogniser writes in its place.

    >>> from wordtide import Capitalizer
    >>> model = Capitalizer()
    >>> model.teach("QuorVex", heard_as=["cortex"])
    >>> model.entries
    [GlossaryEntry(spelling='QuorVex', heard_as=('cortex',), confined=())]
    """

    spelling: str
    heard_as: tuple[str, ...] = ()
    confined: tuple[str, ...] = ()
    """The mixed-case words in it that were removed on their own, and so hold only within it."""


class Replacement(NamedTuple):
    """The text that stands for `words[start:stop]`. It may be several words.

    >>> from wordtide import Capitalizer
    >>> Capitalizer().replace_misheard(["hello"])
    [Replacement(text='hello', start=0, stop=1, taught=False)]
    """

    text: str
    start: int
    stop: int
    taught: bool = False
    """Whether it is a taught spelling or part of one, replaced or not."""
