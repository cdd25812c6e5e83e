"""Puts names in place of the words that a recogniser heard for them."""

from collections.abc import Iterable, Iterator, Sequence

from wordtide.names import _hearing
from wordtide.names._book import NameBook
from wordtide.names._candidates import Candidate
from wordtide.names._corrections import Correction, forbid, hearing_of
from wordtide.names._evidence import probabilities, weigh
from wordtide.names._glossary import HasGlossaries
from wordtide.names._hearing import Hearing, TextMatch
from wordtide.names._knowledge import Knowledge
from wordtide.names._memory import FeedNames
from wordtide.names._proposals import propose
from wordtide.names._sounds import likeness
from wordtide.names._units import Passage, Unit, units_of
from wordtide.names._usage import LANGUAGES
from wordtide.names._values import Mending, Origin, Replacement
from wordtide.spacing import JAPANESE, closed_up

_STEP = 40  # a long text is mended this many words at a time, remembering the names so far
_LOOKAHEAD = 20  # a name may run on into this many words after those
_LONGEST = 200  # characters of a piece that is remembered
_OBSCURE = 15.5  # the rarity of a name that few recognisers know
_EVERYDAY, _RARE = 0.9, 12.0  # a word is remembered if it is less everyday than this, or rarer


class Mender:
    """Mends names by a capitalizer's glossaries, a book, and the corrections of a `feed`.

    It holds only its parts, so it is cheap to make and any number of threads may use it.

    >>> from wordtide import Capitalizer, NameBook
    >>> book = NameBook("en")
    >>> _ = book.learn_one("The trader Jérôme Kerviel cost the bank a fortune.")
    >>> mended = Mender("en", Capitalizer(), book).mend("we asked jerome curvy el".split())
    >>> [piece.text for piece in mended]
    ['we', 'asked', 'Jérôme Kerviel']
    """

    def __init__(
        self,
        lang: str,
        capitalizer: HasGlossaries,
        book: NameBook | None = None,
        feed: str | None = None,
    ) -> None:
        if book is not None and book.lang != lang:
            raise ValueError(f"the names are those of {book.lang!r}, and not of {lang!r}")
        self._lang, self._capitalizer, self._book, self._feed = lang, capitalizer, book, feed

    def mend(
        self,
        words: Sequence[str],
        memory: FeedNames | None = None,
        *,
        before: str = "",
        confidences: Sequence[float | None] = (),
        cased: bool = False,
    ) -> list[Replacement]:
        """Return what stands for the words, covering each once and in order. It changes nothing.

        `memory` is what the feed has had, and `before` its last word. `cased` says that the
        recogniser chose the words' capitals.
        """
        memory, pieces, done = memory or FeedNames(), list[Replacement](), 0
        while True:
            part = slice(done, done + _STEP + _LOOKAHEAD)
            found = self._mend(words[part], memory, before, confidences[part], cased)
            last = part.stop >= len(words)
            found = [piece for piece in found if last or piece.start < _STEP]
            pieces += (p._replace(start=p.start + done, stop=p.stop + done) for p in found)
            if last:
                return pieces
            self.note(memory := memory.copy(), found)
            done, before = pieces[-1].stop, pieces[-1].text

    def note(self, memory: FeedNames, pieces: Iterable[Replacement]) -> None:
        """Have a feed remember the names among some pieces that it has committed."""
        if not (known := self._known(memory)):
            return
        for piece in (piece for piece in pieces if len(piece.text) <= _LONGEST):
            heard = [unit for each in piece.mendings for unit in units_of(each.heard, self._lang)]
            shown = units_of(piece.text, self._lang)
            if put := _others(shown, heard) if heard else []:
                memory.note_mending(_letters(_others(heard, shown)), _letters(put))
            for unit in shown:
                letters = _letters([unit])
                named = unit.usage.everyday < _EVERYDAY or unit.usage.rarity > _RARE
                if named and memory.note_word(letters, mended=unit in put):
                    for name in known.spellings(letters)[:1]:
                        memory.note_pages(known.facts(name).pages, known.facts(name).uses)
                        memory.rare_mended += unit in put
                        memory.rare_heard += unit not in put and unit.usage.rarity > _OBSCURE

    def explain(self, text: str) -> list[Mending]:
        """Return the mendings that a new feed would make in a text, each with its reasons."""
        words = text.split()
        cased = not (text.islower() or text.isupper())
        return [each for piece in self.mend(words, cased=cased) for each in piece.mendings]

    def _corrections(self, memory: FeedNames) -> tuple[Correction, ...]:
        return (self._book.corrections(self._feed) if self._book else ()) + memory.corrections

    def _known(self, memory: FeedNames) -> Knowledge | None:
        """Return what is known of names, or None if there are none to match by sound."""
        if self._lang not in LANGUAGES:
            return None
        rolls = [each.roll(self._lang) for each in self._capitalizer.glossaries_in_force()]
        return Knowledge(self._lang, rolls, self._book, self._corrections(memory), memory) or None

    def _mend(
        self,
        words: Sequence[str],
        memory: FeedNames,
        before: str,
        confidences: Sequence[float | None],
        cased: bool,
    ) -> list[Replacement]:
        text, corrections = " ".join(words), self._corrections(memory)
        glossaries = [each.hearing for each in self._capitalizer.glossaries_in_force()]
        listed = others = list(self._listed(glossaries, text, "glossary"))
        if known := self._known(memory):
            passage = Passage(words, self._lang, before, confidences, cased)
            others = propose(passage, known, listed, self._chances)
        offers = [
            *self._listed([hearing_of(corrections)] if corrections else [], text, "correction"),
            *(match for match in listed if match.mending),
            *others,
        ]
        chosen: list[TextMatch] = []
        for offer in offers:
            free = all(offer.end <= other.start or other.end <= offer.start for other in chosen)
            if free and not (offer.mending and forbid(corrections, offer.mending, self._lang)):
                chosen.append(offer)
        return _hearing.assemble(words, sorted(chosen, key=lambda match: match.start))

    def _listed(
        self, hearings: Sequence[Hearing], text: str, origin: Origin
    ) -> Iterator[TextMatch]:
        """Yield the matches of words that an operator has listed, which need no judging."""
        for match in _hearing.matches(hearings, text):
            heard, name = text[match.start : match.end], match.text
            if not _hearing.is_same(heard, name):
                alike = likeness(heard, name, self._lang)
                mending = Mending(closed_up(heard), name, origin, 1.0, alike)
                yield match._replace(name=name, mending=mending)
            elif self._lang == JAPANESE:
                yield match._replace(name=name)
            else:  # the capitalizer cases a glossary's entry itself
                yield match._replace(text=heard, name=name * (origin == "correction"))

    def _chances(self, passage: Passage, known: Knowledge, some: list[Candidate]) -> list[float]:
        return probabilities([weigh(passage, known, each) for each in some]) if some else []


def _others(units: Sequence[Unit], than: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if all(unit.letters != other.letters for other in than)]


def _letters(units: Iterable[Unit]) -> str:
    return "".join(unit.letters.removesuffix("'s") for unit in units)
