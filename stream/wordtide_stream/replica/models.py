"""The models of every language, as a function of the records given to them."""

from collections.abc import Collection
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Self, TypeAlias

import wordtide
from wordtide import StateError, starter
from wordtide.state import Archive, State, digest
from wordtide_stream import languages, limits
from wordtide_stream.log.records import JAPANESE, Document, Label, Record, Spelling
from wordtide_stream.rejection import Reason, RejectedError, SkippedError
from wordtide_stream.replica.seen import SeenPages
from wordtide_stream.replica.settings import Settings

if TYPE_CHECKING:
    from wordtide.casing import Capitalizer, CaseScore
    from wordtide.japanese import LexicalChooser, PageScore

Score: TypeAlias = "CaseScore | PageScore"

_STRAY_SHARE = 0.01  # of the pages of the commonest language


class Models:
    """One model for each language: a chooser for Japanese, and a capitalizer for any other.

    One thread learns; any number may ask meanwhile. With `only`, the other languages are listed
    but neither loaded nor learned, which lets a command start quickly.
    """

    def __init__(self, settings: Settings, only: Collection[str] | None = None) -> None:
        self.settings = settings
        self.log: str | None = None  # the identity of the log that `position` is in
        self.position = 0
        self.pages: dict[str, int] = {}  # how many have been learned, by language
        self._only = only
        self._capitalizers: dict[str, Capitalizer] = {}
        self._chooser: LexicalChooser | None = None
        self._seen = SeenPages()

    @classmethod
    def starters(cls, settings: Settings, only: Collection[str] | None = None) -> Self:
        """Return what a new state holds, unless it is to start blank."""
        models = cls(settings, only)
        models.pages = dict.fromkeys(starter.LANGUAGES, 0)
        try:
            for lang in filter(models._holds, starter.LANGUAGES):
                if lang == JAPANESE:
                    models._chooser = starter.chooser(**settings.chooser)
                else:
                    models._capitalizers[lang] = starter.capitalizer(lang, **settings.capitalizer)
        except ValueError as error:
            raise StateError(f"{error} (--blank)") from error
        return models

    @property
    def cased_languages(self) -> list[str]:
        return sorted(self.pages.keys() - {JAPANESE})

    def pick_language(self, lang: str | None, sample: str = "") -> str:
        """Return the language to truecase in: the one asked for, else the likeliest known."""
        known = self.cased_languages
        if lang in known:
            return lang
        if not known:
            problem = "there is no capitalizer yet: learn some pages first"
        elif lang is None:
            return known[0] if len(known) == 1 else self._guess_language(sample, known)
        else:
            problem = f"there is no capitalizer for {lang!r}, only for: {', '.join(known)}"
        raise RejectedError(Reason.NO_MODEL, problem)

    def capitalizer(self, lang: str) -> "Capitalizer":
        return self._capitalizers[self.pick_language(lang)]

    @property
    def chooser(self) -> "LexicalChooser":
        return self._chooser or self._untaught_chooser

    @cached_property
    def _untaught_chooser(self) -> "LexicalChooser":
        """Answers until the first Japanese record arrives."""
        return wordtide.LexicalChooser(**self.settings.chooser)

    def model(self, lang: str) -> "Capitalizer | LexicalChooser":
        return self.chooser if lang == JAPANESE else self.capitalizer(lang)

    def learn(self, record: Record) -> "Score | None":
        """Learn a record, and if it is a page, return how it scored beforehand."""
        if isinstance(record, Document) and record.fingerprint in self._seen:
            raise SkippedError(Reason.DUPLICATE, "the same text has been learned already")
        self._admit(record.lang)
        if not self._holds(record.lang):
            return None
        try:
            match record:
                case Document():
                    return self._learn_page(record)
                case Label(word, appropriate, topic):
                    self.chooser.label(word, appropriate, topic)
                case Spelling(lang, spelling, remove=True):
                    self._capitalizers[lang].unteach(spelling)
                case Spelling(lang, spelling):
                    self._capitalizers[lang].teach(spelling)
        except ValueError as error:
            raise RejectedError(Reason.OVER_LIMIT, str(error)) from error
        return None

    def digests(self) -> dict[str, str]:
        return {lang: digest(self.model(lang).to_state()) for lang in sorted(self.pages)}

    def to_parts(self) -> dict[str, State]:
        index = {
            "log": self.log,
            "position": self.position,
            "pages": self.pages,
            "settings": asdict(self.settings),
        }
        models = {f"model.{lang}": self.model(lang).to_state() for lang in self.pages}
        return {"index": index, "seen": {"fingerprints": self._seen.to_array()}, **models}

    @classmethod
    def from_archive(cls, archive: Archive, only: Collection[str] | None = None) -> Self:
        index = archive.read("index")
        models = cls(Settings(**index["settings"]), only)
        models.log, models.position, models.pages = index["log"], index["position"], index["pages"]
        for lang in filter(models._holds, models.pages):
            state = archive.read(f"model.{lang}")
            if lang == JAPANESE:
                models._chooser = wordtide.LexicalChooser.from_state(state)
            else:
                models._capitalizers[lang] = wordtide.Capitalizer.from_state(state)
        if any(map(models._holds, models.pages)):
            models._seen = SeenPages(archive.read("seen")["fingerprints"])
        return models

    def _guess_language(self, sample: str, known: list[str]) -> str:
        """A crawl brings stray pages in many languages. Those get no benefit of the doubt."""
        if (plain := languages.identify(sample)) in known:
            return plain
        enough = _STRAY_SHARE * max(self.pages[lang] for lang in known)
        usual = [lang for lang in known if lang in starter.LANGUAGES or self.pages[lang] >= enough]
        return languages.identify(sample, among=usual)

    def _holds(self, lang: str) -> bool:
        return self._only is None or lang in self._only

    def _admit(self, lang: str) -> None:
        if lang in self.pages:
            return
        if len(self.pages) >= limits.LANGUAGES:
            raise RejectedError(
                Reason.OVER_LIMIT,
                f"{lang!r} would be one language more than the {limits.LANGUAGES} that a state "
                "holds: name the ones you want with --languages",
            )
        if lang == JAPANESE and self._holds(lang):
            self._chooser = wordtide.LexicalChooser(**self.settings.chooser)
        elif self._holds(lang):
            self._capitalizers[lang] = wordtide.Capitalizer(**self.settings.capitalizer)
        self.pages = {**self.pages, lang: 0}  # a new dictionary, as others may be reading the old

    def _learn_page(self, page: Document) -> Score:
        score: Score
        if page.analysis is not None:
            score = self.chooser.learn_one(page.analysis, page.time, page.topic)
        else:
            score = self._capitalizers[page.lang].learn_one(page.text, page.time)
        self._seen.add(page.fingerprint)
        self.pages[page.lang] += 1
        return score
