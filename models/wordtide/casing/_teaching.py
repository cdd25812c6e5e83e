"""The part of the capitalizer's interface that concerns glossaries."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from wordtide._kernels.fading import FadingModel
from wordtide.names import (
    DEFAULT,
    Glossaries,
    Glossary,
    GlossaryEntry,
    Replacement,
    check_heard_as,
    check_spelling,
    glossary_name,
)


class Teachable(FadingModel):
    __slots__ = ("_chosen",)  # outside `__dict__`, which a model shares with its views

    def __init__(self, half_life_days: float | None, capacity: int) -> None:
        super().__init__(half_life_days, capacity)
        self._glossaries = Glossaries()
        self._chosen = DEFAULT

    def with_glossary(self, name: str | None) -> Self:
        """Return a view of this model in which a named glossary holds on top of the default one.

        The view shares all that the model knows and will learn, and costs next to nothing. What
        it is taught goes into that glossary. Raises ValueError if `glossary_name` does.

        >>> from wordtide import Capitalizer
        >>> model = Capitalizer()
        >>> model.with_glossary("football").teach("Reading")
        >>> [model.with_glossary(name).predict_one("we like reading") for name in ("football", "")]
        ['We like Reading', 'We like reading']
        """
        view = object.__new__(type(self))
        view.__dict__, view._chosen = self.__dict__, glossary_name(name)
        return view

    @property
    def glossaries(self) -> list[str]:
        """The names of the glossaries that have entries, sorted."""
        with self._turns:
            return sorted(self._glossaries.named)

    @property
    def entries(self) -> list[GlossaryEntry]:
        """The entries of the glossary, sorted."""
        with self._turns:
            return self._glossaries.entries(self._chosen)

    @property
    def taught(self) -> list[str]:
        """The taught spellings of the glossary, sorted."""
        return [entry.spelling for entry in self.entries]

    def glossaries_in_force(self) -> list[Glossary]:
        """Return the glossaries by which a `Mender` works, the one that wins first."""
        return self._glossaries.in_force(self._chosen)

    def teach(self, spelling: str, *, heard_as: Iterable[str] = (), uses: int = 0) -> None:
        """Fix how a word or phrase is written, in place of any other taught spelling of it.

        `heard_as` adds to the words that `replace_misheard` takes for it. `uses` is for a name from
        `find_names`, which replaces no taught one. Raises ValueError if `check_spelling` or
        `check_heard_as` does, or past 10,000 spellings in the glossary.

        >>> from wordtide import Capitalizer
        >>> model = Capitalizer()
        >>> model.teach("van der Berg")
        >>> model.predict_one("ASK VAN DER BERG")
        'Ask van der Berg'
        """
        check_spelling(spelling)
        heard_as = _checked(heard_as)
        with self._turns:
            self._glossaries.add(self._chosen, spelling, heard_as, uses)

    def unteach(self, spelling: str, *, heard_as: Iterable[str] = ()) -> bool:
        """Remove a taught spelling, given in any case. Return whether anything changed.

        With `heard_as`, only those ways to hear it go. A mixed-case word that was taught inside a
        phrase no longer holds outside it.
        """
        heard_as = _checked(heard_as)
        with self._turns:
            return self._glossaries.remove(self._chosen, spelling, heard_as)

    def replace_misheard(self, words: Sequence[str]) -> list[Replacement]:
        """Put taught spellings in place of what they are heard as. Cover each word once, in order.

        In a named glossary, a spelling also replaces words that differ from it in accents, hyphens
        and spaces. Words that differ from it in case alone are left to be cased.

        >>> from wordtide import Capitalizer
        >>> model = Capitalizer()
        >>> model.teach("QuorVex", heard_as=["core vex"])
        >>> [word[:3] for word in model.replace_misheard(["ask", "core", "vex's", "boss"])]
        [('ask', 0, 1), ("QuorVex's", 1, 3), ('boss', 3, 4)]
        """
        return self._glossaries.replace_misheard(self._chosen, words)

    def unfinished(self, words: Sequence[str]) -> int:
        """Count the last words that may be the beginning of a spelling, or of what it is heard as.

        >>> from wordtide import Capitalizer
        >>> model = Capitalizer()
        >>> model.teach("Save the Children Fund")
        >>> model.unfinished(["we", "thank", "save", "the", "children"])
        3
        """
        return self._glossaries.unfinished(self._chosen, words)

    def __reduce__(self) -> tuple[Any, Any]:
        if self._chosen == DEFAULT:
            return super().__reduce__()
        return type(self).with_glossary, (self.with_glossary(None), self._chosen)


def _checked(heard_as: Iterable[str]) -> list[str]:
    heard_as = [heard_as] if isinstance(heard_as, str) else list(heard_as)
    check_heard_as(*heard_as)
    return heard_as
