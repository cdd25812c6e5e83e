"""Which models each language has, and which starters they begin from."""

import threading
from collections.abc import Collection, Mapping
from typing import Self

from wordtide import StateError, starter
from wordtide.state import State
from wordtide_stream.core import limits
from wordtide_stream.core.languages import JAPANESE
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.learning.kinds import KINDS, ModelKind
from wordtide_stream.learning.settings import ModelSettings
from wordtide_stream.learning.watch import Model
from wordtide_stream.log.records import Starters
from wordtide_stream.store.migrations import Parts

Only = Collection[str] | None


def _main(lang: str) -> ModelKind:
    return next(kind for kind in KINDS.values() if kind.suits(lang))


class Holdings:
    """A language that no record has changed is not stored, and follows the newest starters.

    They are loaded when the language is first asked or taught.
    """

    def __init__(
        self, settings: ModelSettings | None = None, only: Only = None, kinds: Only = None
    ):
        self.settings = settings or {}
        self.pages: dict[str, int] = {}  # how many have been learned, by language
        self.awaited: list[str] = []  # the kinds of model that a Starters record will add
        self._only, self._kinds = only, kinds
        # For each kind, the digest of the starter that each language began from. Empty if blank.
        self._origins: dict[str, dict[str, str]] = {}
        self._unchanged: set[str] = set()
        self._held: dict[str, dict[str, Model]] = {}  # by language, then by kind
        self._stand_ins: dict[tuple[str, str | None], Model] = {}
        self._loading = threading.Lock()  # held to load, drop or replace a starter

    @classmethod
    def starters(cls, settings: ModelSettings, only: Only = None, kinds: Only = None) -> Self:
        """Return what a new state holds, unless it is to start blank."""
        new = cls(settings, only, kinds)
        new.pages, new._unchanged = dict.fromkeys(starter.LANGUAGES, 0), set(starter.LANGUAGES)
        new._origins = {name: kind.starters for name, kind in KINDS.items() if kind.starter}
        try:
            for name in filter(settings.get, settings):  # to see now that the settings can apply
                new._make(KINDS[name], min(new._origins[name]))
        except ValueError as error:
            raise StateError(f"{error} (--blank)") from error
        return new

    def of(self, lang: str) -> Mapping[str, Model]:
        """Return a language's models by kind, the main one first. It loads no starter."""
        main = _main(lang)
        return self._held.get(lang) or {main.name: self._stand_in(main, None)}

    @property
    def is_new(self) -> bool:
        """Whether this release made the state, and no record has changed it."""
        return not self.awaited and self.pages.keys() <= self._unchanged

    def began_from_starter(self, kind: str, lang: str) -> bool:
        return lang in self._origins.get(kind, {})

    def lacking(self) -> list[Starters]:
        """Return the records that would give this state the shipped starters that it can take."""
        return [
            Starters(name, kind.starters)
            for name, kind in KINDS.items()
            if name in self.awaited
            or any(self._may_take(kind, *newest) for newest in kind.starters.items())
        ]

    def take_up(self) -> None:
        """Take up the lacking starters now. No other replica may depend on when that happens."""
        for record in self.lacking():
            self._take_up(record)

    def _loaded(self, lang: str) -> dict[str, Model]:
        if held := self._held.get(lang):
            return held
        with self._loading:
            if lang in self._unchanged and lang not in self._held and self._loads(lang):
                self._held[lang] = {k.name: self._make(k, lang) for k in self._learned_in(lang)}
            return self._held.get(lang, {})

    def _changing(self, lang: str) -> dict[str, Model]:
        """Return a language's models, which are about to change and so will have to be stored."""
        held = self._loaded(lang)
        self._unchanged.discard(lang)
        return held

    def _stand_in(self, kind: ModelKind, lang: str | None) -> Model:
        """Return a language's starter, or a blank model, that only answers and never learns."""
        if (made := self._stand_ins.get((kind.name, lang))) is None:
            made = kind.make(lang, self.settings.get(kind.name) or {}, blank=not lang)
            self._stand_ins[kind.name, lang] = made
        return made

    def _admit(self, lang: str) -> None:
        """Give a language that has no starter blank models."""
        if len(self.pages) >= limits.LANGUAGES:
            raise RejectedError(
                Reason.OVER_LIMIT,
                f"{lang!r} would be one language more than the {limits.LANGUAGES} that a state "
                "holds: name the ones you want with --languages",
            )
        if self._loads(lang):
            self._held[lang] = {k.name: self._make(k, lang) for k in self._learned_in(lang)}
        self.pages = {**self.pages, lang: 0}  # a new dictionary, as others may be reading the old

    def _take_up(self, record: Starters) -> None:
        """Take up the shipped starters of a kind, which the record need not name any longer.

        A second such record changes nothing, so any number of replicas may write one.
        """
        if record.kind in self.awaited:
            self._gain(KINDS[record.kind])
        if record.kind in self._origins:
            for lang, digest in KINDS[record.kind].starters.items():
                self._take(KINDS[record.kind], lang, digest)

    def _take_newest(self, lang: str) -> None:
        """Take up one language's starters, as its first page may precede the Starters record."""
        for kind in KINDS.values() if not self.pages.get(lang) else ():
            if digest := kind.starters.get(lang):
                self._take(kind, lang, digest)

    def _to_parts(self) -> tuple[State, dict[str, State]]:
        """Return what belongs in a snapshot's index, and the parts of the models."""
        stored = {
            lang: held for lang, held in self._held.copy().items() if lang not in self._unchanged
        }
        index = {
            "pages": self.pages,
            "settings": self.settings,
            "awaited": self.awaited,
            "starters": self._origins,
            "models": {lang: list(held) for lang, held in stored.items()},
        }
        return index, {
            f"{name}.{lang}": model.to_state()
            for lang, held in stored.items()
            for name, model in held.items()
        }

    def _restore(self, index: State, parts: Parts) -> None:
        stored = index["models"]
        if unknown := {name for names in stored.values() for name in names} - KINDS.keys():
            raise StateError(
                f"this state holds a {min(unknown)}, a kind of model that this release does not "
                "know: upgrade wordtide"
            )
        self.pages, self.awaited = index["pages"], index["awaited"]
        self._origins = {name: dict(digests) for name, digests in index["starters"].items()}
        self._unchanged = self.pages.keys() - stored.keys()
        for name, digests in self._origins.items():
            digests |= {k: v for k, v in KINDS[name].starters.items() if k in self._unchanged}
        for lang in filter(self._loads, stored):
            self._held[lang] = {
                name: KINDS[name].model.from_state(parts[f"{name}.{lang}"]())
                for name in stored[lang]
                if self._loads_kind(name, lang)
            }
        for kind in KINDS.values():
            self._complete(kind)

    def _loads(self, lang: str) -> bool:
        return self._only is None or lang in self._only

    def _loads_kind(self, name: str, lang: str) -> bool:
        return self._kinds is None or name in self._kinds or name == _main(lang).name

    def _learned_in(self, lang: str) -> list[ModelKind]:
        return [
            kind
            for name, kind in KINDS.items()
            if kind.suits(lang) and name not in self.awaited
            if self.settings.get(name, {}) is not None
            if self._loads_kind(name, lang)
        ]

    def _make(self, kind: ModelKind, lang: str, *, offered: bool = False) -> Model:
        """Make a starter if the language began from one or is `offered` one. Else start blank."""
        began = self.began_from_starter(kind.name, lang) or (offered and lang in kind.starters)
        return kind.make(lang, self.settings.get(kind.name) or {}, blank=not began)

    def _gain(self, kind: ModelKind) -> None:
        """Give every language a kind of model that this state predates."""
        with self._loading:
            self.awaited = [name for name in self.awaited if name != kind.name]
            if self._origins and kind.starter:
                self._origins[kind.name] = kind.starters
            self._add(kind, offered=True)

    def _complete(self, kind: ModelKind) -> None:
        """Give a kind of model to the stored languages that an earlier release gave none.

        This awaits no record, since such a model learns from none that an earlier release wrote.
        """
        if (origins := self._origins.get(kind.name)) is not None and JAPANESE in kind.starters:
            origins.setdefault(JAPANESE, kind.starters[JAPANESE])
        self._add(kind, offered=False)

    def _add(self, kind: ModelKind, *, offered: bool) -> None:
        for lang, held in self._held.items():
            if kind in self._learned_in(lang) and kind.name not in held:
                held = {**held, kind.name: self._make(kind, lang, offered=offered)}
                self._held[lang] = {name: held[name] for name in KINDS if name in held}

    def _may_take(self, kind: ModelKind, lang: str, digest: str) -> bool:
        if kind.name not in self._origins or self._origins[kind.name].get(lang) == digest:
            return False
        if lang not in self.pages:
            return len(self.pages) < limits.LANGUAGES
        return not self.pages[lang] and (lang in self._unchanged or kind.renew is not None)

    def _take(self, kind: ModelKind, lang: str, digest: str) -> None:
        """Have a language begin from another starter, unless it would lose what it has learned."""
        if not self._may_take(kind, lang, digest):
            return
        with self._loading:
            self._origins[kind.name][lang] = digest
            if lang not in self.pages:
                self._unchanged.add(lang)
                self.pages = {**self.pages, lang: 0}
            if lang in self._unchanged:
                self._held.pop(lang, None)
            elif kind.renew and kind.name in (held := self._held.get(lang, {})):
                renewed = kind.renew(held[kind.name], self._make(kind, lang))
                self._held[lang] = {**held, kind.name: renewed}
            self._stand_ins.pop((kind.name, lang), None)
