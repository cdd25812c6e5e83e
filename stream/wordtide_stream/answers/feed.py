"""An open feed: a session, its options and the models that they pick.

Every route, every topic and both commands go through this class.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

import msgspec

from wordtide.captions import Captioner, MessageError, Reader, Result, Settings, Update
from wordtide.casing import Capitalizer, Caption
from wordtide.live import Session
from wordtide.names import Mending, NameBook, glossary_name
from wordtide.punctuation import Restored, Restorer, Word
from wordtide.spacing import is_japanese
from wordtide.state import State
from wordtide_stream.answers import language
from wordtide_stream.answers.outlet import Outlet
from wordtide_stream.core import languages
from wordtide_stream.core.messages import TruecaseRequest
from wordtide_stream.core.rejection import Reason, RejectedError

CountMending: TypeAlias = Callable[[str, Mending], object]
"""Takes a language, and a mending that a feed has committed in it."""

# These are upper bounds on the memory of a feed with no text in it, and on that of a held text.
_TEXT_FEED_BYTES, _CAPTION_FEED_BYTES = 12_000, 80_000
_WORD_BYTES, _CHARACTER_BYTES = 200, 8


class Shelf(Protocol):
    """Where a feed gets its models: from a replica, or from a state that a command reads."""

    def cased_pages(self) -> Mapping[str, int]: ...
    def capitalizer(self, lang: str) -> Capitalizer: ...
    def glossaries(self, lang: str) -> Capitalizer: ...
    def restorer(self, lang: str, glossary: str | None = None) -> Restorer: ...
    def names(self, lang: str) -> NameBook | None: ...


@dataclass(eq=False)
class OpenFeed:
    """A feed keeps each option until it is given another. One thread may use it at a time."""

    outlet: Outlet | None = None
    """Where its captions go. A feed of truecase requests has none."""
    count_mending: CountMending | None = None
    session: Session = field(default_factory=Session)
    glossary: str | None = None
    settings: Settings = field(default_factory=Settings)
    lag: float = 0.0
    """How much later than the time that it was given a silence has to count as beginning."""
    _reader: Reader = field(default_factory=Reader)
    _captioner: Captioner | None = None  # it is made once the language is known
    _foreign: str | None = None  # a warning that the language seems to have no model
    _last_final: tuple[object, Session] | None = None  # its id and text, and the session before it
    _partial_bytes: int = 0

    @property
    def size(self) -> int:
        """The most bytes that it may take."""
        if not self.outlet:
            return _TEXT_FEED_BYTES + 2 * self._partial_bytes
        outlet = self.outlet
        shown = len(outlet.saved.state) + 2 * _weight(outlet.aired.shown.provisional)
        shown += _weight(outlet.aired.given.committed) + _weight(outlet.aired.owed.committed)
        had = self.session.names
        names = _WORD_BYTES * (
            len(had.heard) + len(had.mended) + len(had.mendings) + len(had.pages)
        )
        names += sum(_weight(f"{each.heard} {each.name}") for each in had.corrections)
        return _CAPTION_FEED_BYTES + self._partial_bytes + shown + names

    @property
    def due(self) -> float | None:
        """When a silence should commit its last words, if any wait."""
        due = self._captioner.due if self._captioner else None
        return None if due is None else due + self.lag

    def take_options(self, other: "OpenFeed") -> None:
        self.settings, self.glossary = other.settings, other.glossary
        if other.session.lang_is_named:
            self.session.lang, self.session.lang_is_named = other.session.lang, True

    def to_state(self) -> State:
        """Return all that a caption feed needs to go on in another process, but its outlet."""
        own: State = {
            "glossary": self.glossary,
            "foreign": self._foreign,
            "bytes": self._partial_bytes,
        }
        own |= {"reader": self._reader.to_state(), "started": bool(self._captioner)}
        return own | (self._captioner or self.session).to_state() | {"settings": self.settings}

    def restore(self, state: State, models: Shelf) -> None:
        """Go on from the result of `to_state`. If that fails, the feed stays as it was."""
        session, reader = Session.from_state(state), Reader.from_state(state["reader"])
        settings = msgspec.convert(state["settings"], Settings)
        if state["started"] and session.lang:
            restorer = models.restorer(session.lang, state["glossary"])
            book = models.names(session.lang) if settings.names else None
            self._captioner = Captioner.from_state(state, restorer, book)
            session = self._captioner.session
        self.session, self._reader, self.settings = session, reader, settings
        self.glossary, self._foreign = state["glossary"], state["foreign"]
        self._partial_bytes = state["bytes"]

    @contextmanager
    def tuned(
        self,
        models: Shelf,
        text: str,
        lang: str | None,
        glossary: str | None,
        default: str | None = None,
        *,
        marks: bool = True,
    ) -> Iterator[str | None]:
        """Take up a message's options, and give the language of its text if there is one yet.

        `default` is the language of a feed that names none. If the block refuses the message, the
        feed keeps the options that it had. Japanese is guessed only if `marks` are to be added.
        """
        session = self.session
        before = session.lang, session.lang_is_named, self.glossary, self._foreign

        def guess(sample: str) -> str:
            if marks and is_japanese(sample):
                self._foreign = None
                return languages.JAPANESE
            guessed = language.guess(pages := models.cased_pages(), sample, session.lang)
            self._foreign = language.foreign(pages, sample, guessed)
            return guessed

        try:
            check_options(lang, glossary)
            if lang := lang or (None if session.lang_is_named else default):
                session.lang, session.lang_is_named = languages.normalize(lang), True
            heard = None if session.lang_is_named else languages.normalize_hint(self._reader.lang)
            if lang or heard:
                self._foreign = None
            session.lang = heard or session.language_for(text, guess)
            self.glossary = glossary or self.glossary
            yield session.lang
        except RejectedError:
            session.lang, session.lang_is_named, self.glossary, self._foreign = before
            raise

    def warning(self, models: Shelf) -> str | None:
        """Say if the language seems to have no model, or if the glossary is empty."""
        if self._foreign or not (self.glossary and self.session.lang):
            return self._foreign
        return language.untaught(models.glossaries(self.session.lang), self.glossary)

    def truecase(
        self, models: Shelf, request: TruecaseRequest, default: str | None
    ) -> Caption | Restored:
        """Answer a request with its own text, cased and if it asks punctuated."""
        text, keep, final = request.spoken, request.keep_capitals, request.final or request.close
        if self._last_final and self._last_final[0] == (request.id, text):  # it has come again
            self.session = copy(self._last_final[1])
        repeatable = final and request.feed is not None and request.id is not None
        before = ((request.id, text), copy(self.session)) if repeatable else None
        with self.tuned(
            models, text, request.lang, request.glossary, default, marks=request.punctuate
        ) as lang:
            lang = self.session.lang = lang or language.guess(models.cased_pages(), text)
            done: Caption | Restored
            if request.punctuate:
                restorer = models.restorer(lang, self.glossary)
                words = [Word(w.word, w.start, w.end, w.speaker) for w in request.said or ()]
                if request.feed is None and request.final:  # it is a whole text, so it ends
                    return restorer.restore(words or text, keep_capitals=keep)
                done = restorer.update(
                    self.session, words or text, final=final, end=request.close, keep_capitals=keep
                )
            else:
                model = models.capitalizer(lang).with_glossary(self.glossary)
                done = model.caption(text, feed=self.session, final=final, keep_capitals=keep)
        self._last_final = before or (None if final else self._last_final)
        self._partial_bytes = len(text) * bool(before) if final else _weight(text)
        return done

    def read(self, message: object) -> list[Result]:
        """Read a recogniser's message."""
        try:
            return self._reader.read(message)
        except MessageError as error:
            raise RejectedError(Reason.MALFORMED, str(error)) from error

    def hear(
        self, models: Shelf, results: Sequence[Result], settings: Settings, now: float
    ) -> Update:
        """Caption some results with the latest models. Call this while the feed is `tuned`."""
        if self.session.lang:
            restorer = models.restorer(self.session.lang, self.glossary)
            book = models.names(self.session.lang) if settings.names else None
            name = self.outlet.name if self.outlet else None
            try:
                self._captioner = self._captioner or Captioner(
                    restorer, settings, self.session, names=book, feed=name
                )
                self._captioner.use(restorer, settings, book)
            except ValueError as error:
                raise RejectedError(Reason.NO_MODEL, str(error)) from error
        self.settings = settings
        if results:
            self._partial_bytes = 0 if results[-1].final else _weight(spoken(results[-1:]))
        return self._counted(self._captioner.hear(results, now)) if self._captioner else Update()

    def close(self) -> Update:
        """Commit the last words, and send them to the outlet. The feed can go on afterwards."""
        if not self._captioner or self.due is None:
            return Update()
        update = self._counted(self._captioner.close())
        if self.outlet:
            self.outlet.publish_unasked(update)
        return update

    def _counted(self, update: Update) -> Update:
        if self.count_mending and self.session.lang:
            for mending in update.mendings:
                self.count_mending(self.session.lang, mending)
        return update


def check_options(lang: str | None, glossary: str | None) -> None:
    try:
        glossary_name(glossary)
        if lang:
            languages.normalize(lang)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error


def spoken(results: Sequence[Result]) -> str:
    return " ".join(word.word for result in results for word in result.words)


def _weight(text: str) -> int:
    """Return the most bytes that a feed may take to hold a text, word by word."""
    words = len(text) if is_japanese(text) else max(text.count(" ") + 1, len(text) // 8)
    return _WORD_BYTES * words + _CHARACTER_BYTES * len(text)
