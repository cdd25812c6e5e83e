"""The table of the kinds of model. Learning, storage, settings and figures all follow from it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import wordtide
from wordtide import names, starter
from wordtide_stream.core import limits
from wordtide_stream.core.languages import JAPANESE
from wordtide_stream.learning.shares import Shares
from wordtide_stream.learning.watch import Figures, Model, NoFigures
from wordtide_stream.learning.watch.casing import CasingFigures
from wordtide_stream.learning.watch.japanese import ChoiceFigures
from wordtide_stream.learning.watch.marks import MarkFigures
from wordtide_stream.log.records import (
    Document,
    EditDecision,
    NameCorrection,
    Pair,
    Record,
    Spelling,
    WordLabel,
)
from wordtide_stream.pages.naming import is_claimed

if TYPE_CHECKING:
    from wordtide import Capitalizer, LexicalChooser, NameBook, Punctuator


@dataclass(frozen=True)
class ModelKind:
    name: str
    """What snapshots and settings call it."""

    class_name: str
    """The name of its class in the library, which imports a model only when it is first used."""

    suits: Callable[[str], bool]
    """Whether a language may have one."""

    learns_page: Callable[[Any, Document, Shares | None, Any], Any]
    """How a model learns a page, and returns its score beforehand. A stranger's page comes with the
    model's shares, and one that is believed with None. Last comes the language's main model."""

    learns: Mapping[type[Record], Callable[[Any, Any], None]]
    """How a model learns each other type of record."""

    starter: Callable[..., Model] | None
    """Takes a language, and settings as keywords. With none, every model begins blank."""

    figures: type[Figures]

    describe: Callable[[Any], dict[str, Any]]
    """What `wordtide inspect` says of a model."""

    renew: Callable[[Any, Any], Model] | None = None
    """Given a model that has learned no page and a newer starter, returns the starter with all
    that the model was taught. With none, a model that has been taught is never replaced."""

    burst: int | None = None
    """The most pages in a row from one stranger: few, if the latest pages count for most. A model
    with None limits each source word by word, and is given every page."""

    takes_lang: bool = False
    """Whether its class takes the language beside the settings."""

    reads: Callable[[Document], bool] = lambda page: True
    """Whether a page has anything for it."""

    since: int = 1
    """The first version of record that it learns. No earlier release reads past such a record, so
    an upgraded replica learns the same ones as a new replica that replays the whole log."""

    @property
    def model(self) -> type[Model]:
        model: type[Model] = getattr(wordtide, self.class_name)
        return model

    @property
    def starters(self) -> dict[str, str]:
        """The digest of each language's newest starter."""
        shipped = starter.languages(self.name) if self.starter else ()
        return {lang: starter.digest(self.name, lang) for lang in shipped}

    def make(self, lang: str | None, settings: Mapping[str, Any], *, blank: bool) -> Model:
        if self.starter and not blank:
            return self.starter(lang, **settings)
        return self.model(**{"lang": lang} if lang and self.takes_lang else {}, **settings)


def _learn_case(model: "Capitalizer", page: Document, shares: Shares | None, _: Any) -> Any:
    verified = not is_claimed(page.source or "")
    return model.learn_one(
        page.text, page.time, source=page.source, trusted=shares is None, verified=verified
    )


def _learn_spelling(model: "Capitalizer", record: Spelling) -> None:
    model = model.with_glossary(record.glossary)
    if not record.remove:
        model.teach(record.spelling, heard_as=record.heard_as, uses=record.uses)
    elif not record.uses or was_found(model, record):
        model.unteach(record.spelling, heard_as=record.heard_as)


def was_found(model: "Capitalizer", record: Spelling) -> bool:
    """Tell whether a glossary has a name from a programme's pages, and not from an editor."""
    if names.glossary_name(record.glossary) not in model.glossaries:
        return False
    return model.with_glossary(record.glossary).glossaries_in_force()[0].was_found(record.spelling)


def _learn_names(
    book: "NameBook", page: Document, shares: Shares | None, capitalizer: "Capitalizer"
) -> Any:
    has_record = bool(page.source and capitalizer.has_record(page.source))
    return book.learn_one(
        page.text, page.time, source=page.source, trusted=shares is None, has_record=has_record
    )


def _learn_correction(book: "NameBook", record: NameCorrection) -> None:
    book.correct(record.correction, record.feed)


def _keep_glossaries(old: "Capitalizer", new: "Capitalizer") -> "Capitalizer":
    return new.from_state(new.to_state() | {"glossaries": old.to_state()["glossaries"]})


def _learn_pair(model: "LexicalChooser", pair: Pair) -> None:
    if pair.say is None:
        model.unteach(pair.word, pair.topic)
    else:
        model.teach(pair.word, pair.say, pair.topic)


def _learn_decision(model: "LexicalChooser", decision: EditDecision) -> None:
    if decision.accepted is None:
        model.undecide(decision.word, decision.wording, decision.topic)
    else:
        model.decide(decision.word, decision.wording, decision.accepted, decision.topic)


def _describe_capitalizer(model: "Capitalizer") -> dict[str, Any]:
    glossaries = {name: len(model.with_glossary(name).entries) for name in model.glossaries}
    return {**_sizes(model), "taught": len(model.taught), "glossaries": glossaries}


def _learn_label(model: "LexicalChooser", label: WordLabel) -> None:
    if label.remove:
        model.unlabel(label.word, label.topic)
    else:
        model.label(label.word, label.appropriate, label.topic)


def _learn_japanese(model: Any, page: Document, shares: Shares | None, _: Any) -> Any:
    analysis = page.analysis
    if shares and page.source and analysis:
        words = shares.ration(page.source, analysis.words, analysis.style)
        analysis = replace(analysis, words=words)
    if page.topic_is_hint:
        with suppress(ValueError):  # one topic too many, which is found before anything is learned
            return model.learn_one(analysis, page.time, page.topic)
    return model.learn_one(analysis, page.time, None if page.topic_is_hint else page.topic)


def _learn_marks(model: "Punctuator", page: Document, shares: Shares | None, _: Any) -> Any:
    if shares is None:
        return model.learn_one(page.text, page.time)
    return model.learn_one(page.text[: limits.RATIONED_CHARACTERS], page.time, source=page.source)


def _sizes(model: Model) -> dict[str, Any]:
    return {"size": model.size, "evictions": model.evictions}


CAPITALIZER = ModelKind(
    name="capitalizer",
    class_name="Capitalizer",
    suits=lambda lang: True,
    reads=lambda page: page.lang != JAPANESE,  # in which it only holds the glossaries
    learns_page=_learn_case,
    learns={Spelling: _learn_spelling},
    starter=starter.capitalizer,
    figures=CasingFigures,
    describe=_describe_capitalizer,
    renew=_keep_glossaries,
)

PUNCTUATOR = ModelKind(
    name="punctuator",
    class_name="Punctuator",
    suits=lambda lang: True,
    reads=lambda page: bool(page.text),
    learns_page=_learn_marks,
    learns={},
    starter=starter.punctuator,
    figures=MarkFigures,
    describe=lambda model: {"punctuator": _sizes(model)},
    renew=lambda _, new: new,
    burst=5,
    takes_lang=True,
)

NAMES = ModelKind(
    name="names",
    class_name="NameBook",
    suits=lambda lang: lang in names.LANGUAGES,
    learns_page=_learn_names,
    learns={NameCorrection: _learn_correction},
    starter=None,
    figures=NoFigures,
    describe=lambda book: {"names": _sizes(book)},
    takes_lang=True,
    since=4,
)

CHOOSER = ModelKind(
    name="chooser",
    class_name="LexicalChooser",
    suits=lambda lang: lang == JAPANESE,
    learns_page=_learn_japanese,
    learns={WordLabel: _learn_label, Pair: _learn_pair, EditDecision: _learn_decision},
    starter=lambda _, **settings: starter.chooser(**settings),
    figures=ChoiceFigures,
    describe=lambda model: {**_sizes(model), "topics": model.topics},
    burst=10_000,
)

KINDS = {kind.name: kind for kind in (CHOOSER, CAPITALIZER, PUNCTUATOR, NAMES)}
"""The first kind that suits a language is its main one, whose figures stand for the language."""
