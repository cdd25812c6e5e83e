"""The models of every language, as a function of the records given to them."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

from wordtide import starter
from wordtide.names import Mender
from wordtide.state import State, digest
from wordtide_stream.core.languages import JAPANESE
from wordtide_stream.core.rejection import Reason, RejectedError, SkippedError, contained
from wordtide_stream.learning.holdings import Holdings, Only
from wordtide_stream.learning.kinds import CAPITALIZER, CHOOSER, KINDS, NAMES, PUNCTUATOR
from wordtide_stream.learning.seen import SeenPages
from wordtide_stream.learning.settings import ModelSettings, completed
from wordtide_stream.learning.sources import Sources
from wordtide_stream.learning.watch import Figures, Model, Scores
from wordtide_stream.learning.withdrawal import withdraw
from wordtide_stream.log import records
from wordtide_stream.log.records import (
    Document,
    Record,
    SourceStanding,
    Starters,
    UnknownRecordError,
)
from wordtide_stream.store.history import Undone
from wordtide_stream.store.migrations import Parts

if TYPE_CHECKING:
    from wordtide import Capitalizer, LexicalChooser, NameBook
    from wordtide.punctuation import Punctuator, Restorer


class Applied(NamedTuple):
    """What became of one entry of the log."""

    record: Record | None  # None if it could not be read
    outcome: Scores | RejectedError


class Models(Holdings):
    """Each language's models: one of every kind that it has.

    One thread learns; any number may ask meanwhile. With `only`, the other languages are listed
    but neither loaded nor learned, which lets a command start quickly. `kinds` does the same for
    the kinds of model, but a language's main one is always loaded.
    """

    def __init__(
        self, settings: ModelSettings | None = None, only: Only = None, kinds: Only = None
    ):
        super().__init__(settings, only, kinds)
        self.log: str | None = None  # the identity of the log that `position` is in
        self.position = 0
        self.era = 0  # rises with each change that is not in the log, which no replay can cross
        self.undone: tuple[Undone, ...] = ()
        self.sources = Sources()
        self._seen = SeenPages()

    @property
    def on_kafka(self) -> bool:
        return (self.log or "").startswith("kafka:")

    def figures(self, kind: str, state: State) -> Figures:
        return KINDS[kind].figures(KINDS[kind].model, state)

    def capitalizer(self, lang: str) -> "Capitalizer":
        """Return a language's own, or the starter that the log has yet to give it."""
        if lang not in (known := self.cased_languages):
            others = f"for {lang!r}, only for: {', '.join(known)}"
            problem = others if known else "yet: learn some pages first"
            raise RejectedError(Reason.NO_MODEL, f"there is no capitalizer {problem}")
        if lang not in self.pages:
            return cast("Capitalizer", self._stand_in(CAPITALIZER, lang))
        return cast("Capitalizer", self._loaded(lang)[CAPITALIZER.name])

    def glossaries(self, lang: str) -> "Capitalizer":
        """Return what holds a language's glossaries. That of Japanese must case no text."""
        if lang != JAPANESE:
            return self.capitalizer(lang)
        held = self._loaded(lang).get(CAPITALIZER.name)
        return cast("Capitalizer", self._stand_in(CAPITALIZER, None) if held is None else held)

    def restorer(self, lang: str, glossary: str | None = None) -> "Restorer":
        """Return what punctuates a language. If the state learns no marks, its starter does."""
        from wordtide.punctuation import Restorer, has_encoder

        capitalizer = self.glossaries(lang).with_glossary(glossary)
        punctuator = self._loaded(lang).get(PUNCTUATOR.name)
        if punctuator is None and lang not in PUNCTUATOR.starters:
            raise RejectedError(
                Reason.NO_MODEL,
                f"there is no punctuator for {lang!r}: it has no starter, and has learned no marks",
            )
        punctuator = punctuator or self._stand_in(PUNCTUATOR, lang)
        return Restorer(
            capitalizer, cast("Punctuator", punctuator), lang, encoder=has_encoder(lang)
        )

    def names(self, lang: str) -> "NameBook | None":
        """Return the names that a language has learned, if it is one that learns any."""
        return cast("NameBook | None", self._loaded(lang).get(NAMES.name))

    def prepare_captions(self, lang: str, glossary: str | None = None) -> None:
        """Load all that a feed in a language needs, before its words are timed."""
        self.restorer(lang)
        self.prepare_names(lang, glossary)

    def prepare_names(self, lang: str, glossary: str | None = None) -> None:
        """Index a language's names now, rather than while a caption waits."""
        if book := self.names(lang):
            if book.size:
                book.prepare()
            Mender(lang, self.capitalizer(lang).with_glossary(glossary), book).explain("a caption")

    @property
    def chooser(self) -> "LexicalChooser":
        return cast("LexicalChooser", (self._loaded(JAPANESE) or self.of(JAPANESE))[CHOOSER.name])

    @property
    def cased_languages(self) -> list[str]:
        offered = starter.languages(CAPITALIZER.name) if self._origins else ()
        return sorted({*self.pages, *offered} - {JAPANESE})

    def cased_pages(self) -> dict[str, int]:
        """Return how many pages each language with a capitalizer has learned."""
        return {lang: self.pages.get(lang, 0) for lang in self.cased_languages}

    def apply(self, record: Record, version: int = records.VERSION) -> Scores:
        """Learn a record. For a page, return how each model scored on it beforehand."""
        if isinstance(record, Starters):
            self._take_up(record)
            return {}
        if isinstance(record, SourceStanding):
            self.sources.set_standing(record.name, record.standing)
            if record.standing == "blocked" and (covered := self.sources.covered_by(record.name)):
                languages = (_learners(held, version) for held in self._held.copy().values())
                self.sources.taken_back.setdefault(record.name, withdraw(covered, languages))
            return {}
        if isinstance(record, Document):
            if record.fingerprint in self._seen:
                raise SkippedError(Reason.DUPLICATE, "the same text has been learned already")
            self.sources.check(record)
        if record.lang not in self.pages and not getattr(record, "remove", False):
            self._admit(record.lang)
        try:
            return self._learn(record, _learners(self._changing(record.lang), version))
        except ValueError as error:
            raise RejectedError(Reason.OVER_LIMIT, str(error)) from error

    def apply_entries(self, entries: Iterable[tuple[int, bytes]]) -> Iterator[Applied]:
        """Apply what was read from the log, moving `position` past each entry as it is yielded."""
        for position, encoded in entries:
            record = None
            try:
                with contained():
                    record, version = records.decode(encoded), records.version_of(encoded)
                    # Replicas that were upgraded later than this one learned a record of version
                    # 1 with the starter that they had, so this one must too.
                    if hasattr(record, "lang") and version > 1:
                        self._take_newest(record.lang)
                    applied = Applied(record, self.apply(record, version))
            except RejectedError as error:
                applied = Applied(record, error)
            except UnknownRecordError as error:
                raise UnknownRecordError(
                    f"position {position - 1} of the log holds {error}: upgrade wordtide, and it "
                    "will go on from there"
                ) from None
            self.position = position
            yield applied

    def describe(self, lang: str) -> dict[str, Any]:
        """Say what a language holds. Its digest is equal only for models equal bit for bit."""
        held = self._loaded(lang)
        described = {"pages": self.pages[lang]}
        for name, model in held.items():
            described = KINDS[name].describe(model) | described
        states = {name: model.to_state() for name, model in held.items()}
        return {**described, "digest": digest(states)}

    def to_parts(self) -> dict[str, State]:
        held, models = self._to_parts()
        index = {
            "log": self.log,
            "position": self.position,
            "era": self.era,
            "undone": [list(each) for each in self.undone],
            **held,
        }
        seen = {"fingerprints": self._seen.to_array()}
        return {"index": index, "seen": seen, "sources": self.sources.to_state(), **models}

    @classmethod
    def from_parts(cls, parts: Parts, only: Only = None, kinds: Only = None) -> Self:
        index = parts["index"]()
        models = cls(index["settings"], only, kinds)
        models._restore(index, parts)
        models.log, models.position = index["log"], index["position"]
        models.era, models.undone = index["era"], tuple(Undone(*each) for each in index["undone"])
        if "sources" in parts:
            models.sources = Sources(parts["sources"]())
        if only is None or only:
            models._seen = SeenPages(parts["seen"]()["fingerprints"])
        return models

    def complete_settings(self) -> None:
        """Fill in every default. It imports every kind of model, so only a writer does this."""
        self.settings = completed(self.settings)

    def _learn(self, record: Record, held: dict[str, Model]) -> Scores:
        if not isinstance(record, Document):
            for name, model in held.items():
                if learn := KINDS[name].learns.get(type(record)):
                    learn(model, record)
            return {}
        readers = {name: model for name, model in held.items() if KINDS[name].reads(record)}
        if scores := self.sources.learn(record, readers, KINDS):
            self._seen.add(record.fingerprint)
            self.pages[record.lang] += 1
        return scores


def _learners(held: dict[str, Model], version: int) -> dict[str, Model]:
    """Return those of a language's models that learn from records of a version."""
    return {name: model for name, model in held.items() if KINDS[name].since <= version}
