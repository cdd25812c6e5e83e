"""A name that some heard words may stand for."""

from dataclasses import dataclass

from wordtide.names._knowledge import Knowledge
from wordtide.names._units import POSSESSIVES, Passage, Unit, unit_of, units_of

_USUAL = 0.25  # a name keeps an everyday last word if it has this share of its first word's uses
_HISSES = tuple("szSZCJ")


@dataclass(slots=True)
class Candidate:
    name: str
    start: int  # the units that it stands for
    stop: int
    cost: float
    sounds: int
    ending: str  # the ending that was heard after it, such as 's
    first: int  # those of the units that would change
    last: int
    heard: list[Unit]
    wanted: list[Unit]  # what they would change to
    anchors: list[Unit]  # the rest of the name, which was heard as it is
    detour: float = 0.0  # its cost beyond that of the same name on some of the same words
    is_padded: bool = False  # whether the name fits as well without a word at either end

    @classmethod
    def of(
        cls, passage: Passage, name: str, start: int, stop: int, cost: float, sounds: int, cut: bool
    ) -> "Candidate":
        """`cut` says that the last unit has an ending, which is no part of the name."""
        heard, wanted, ending = passage.units[start:stop], list(units_of(name, passage.lang)), ""
        stem = unit_of(heard[-1].stem, passage.lang)
        rest = heard[-1].text[len(stem.text) :]
        # The 's of "QuorVex's" is an ending, although the name would sound no different with it.
        if cut or (len(rest) > 1 and stem.sounds.endswith(_HISSES) and not name.endswith("'s")):
            ending, heard[-1] = rest, stem
        first, last, anchors = start, stop, []
        while heard and wanted and heard[0].letters == wanted[0].letters:
            anchors.append(heard.pop(0))
            first, wanted = first + 1, wanted[1:]
        while heard and wanted and heard[-1].letters == wanted[-1].letters:
            anchors.append(heard.pop())
            last, wanted = last - 1, wanted[:-1]
        return cls(name, start, stop, cost, sounds, ending, first, last, heard, wanted, anchors)

    @property
    def letters(self) -> str:
        return "".join(unit.letters for unit in self.wanted)

    @property
    def heard_letters(self) -> str:
        return "".join(unit.letters for unit in self.heard)

    @property
    def has_same_letters(self) -> bool:
        return self.letters.replace(".", "") == self.heard_letters.replace(".", "")

    def overlaps(self, other: "Candidate") -> bool:
        return self.start < other.stop and other.start < self.stop

    def is_exact(self) -> bool:
        """Tell whether the name was heard as it is, but perhaps for accents, hyphens and case."""
        return not (self.heard or self.wanted or self.ending.isalpha())

    def written_ending(self, lang: str) -> str:
        """Return the ending to keep. A recogniser writes "Monro's" as "monroes" too."""
        misheard = self.ending.isalpha() and self.last == self.stop
        return POSSESSIVES[lang] if misheard else self.ending

    def shown(self, passage: Passage, known: Knowledge) -> tuple[int, int, str]:
        """Return the units to replace, and the words of the name that stand for them.

        Everyday words around it that were heard rightly are left to the capitalizer. Those are a
        title such as "chief executive", and an end that the name seldom has, as in "U.S. Food".
        """
        start, stop, words = self.start, self.stop, self.name.split()

        def is_everyday(n: int, word: str) -> bool:
            unit = passage.units[n]
            return len(words) > 1 and unit.is_everyday and unit.text.lower() == word.lower()

        while start < self.first and is_everyday(start, words[0]):
            start, words = start + 1, words[1:]
        while stop > self.last and is_everyday(stop - 1, words[-1]):
            if known.facts(self.name).uses >= _USUAL * known.facts(words[0]).uses:
                break
            stop, words = stop - 1, words[:-1]
        return start, stop, " ".join(words)
