"""Answers the requests about names: those to expect, those in a glossary, and those in a text."""

from collections import Counter
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, field

from wordtide import Capitalizer, NameBook, names
from wordtide_stream.answers.briefing import find_names
from wordtide_stream.answers.feed import check_options
from wordtide_stream.answers.language import guess, untaught
from wordtide_stream.core import languages, limits
from wordtide_stream.core.messages import Name, check_length
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.learning.models import Models
from wordtide_stream.pages.feedback import check_has_names

_MOST_TAKEN = 3_000  # more than any recogniser takes
_USUAL_NAMES = 100  # how many are listed, unless a recogniser's own limits decide
_NEW_SHARE = 0.75  # the share of a name's uses that are recent, if all are under two days old


class GlossaryQuery(Struct):
    lang: Name | None = None
    glossary: Name | None = None


class NamesRequest(GlossaryQuery):
    limit: Annotated[int, Meta(ge=1, le=limits.LISTED_NAMES)] | None = None
    recogniser: Name | None = field(default=None, name="for")
    rising: bool = False


class BriefingRequest(Struct):
    text: str
    lang: Name


class BriefingResult(Struct):
    names: dict[str, int]  # the uses of each, the most used first


class NameList(NamedTuple):
    text: str
    media_type: str
    warning: str | None


def list_names(models: Models, request: NamesRequest, lang: str | None = None) -> NameList:
    """List the names to expect. `lang` is for a request that names no language."""
    recogniser = request.recogniser and request.recogniser.lower()
    if recogniser and recogniser not in names.RECOGNISERS:
        known = ", ".join(names.RECOGNISERS)
        raise RejectedError(Reason.MALFORMED, f"there is no form for {recogniser!r}, only: {known}")
    lang, capitalizer = _picked(models, request, lang)
    limit = request.limit or (_MOST_TAKEN if recogniser else _USUAL_NAMES)
    book = models.names(lang)
    if request.rising:
        listed = _rising(book)[:limit] if book else []
    else:
        listed = names.names_to_expect(book, capitalizer, limit)
    warning = untaught(capitalizer, request.glossary)
    if not recogniser:
        return NameList("".join(f"{name}\n" for name in listed), "text/plain", warning)
    text = names.for_recogniser(listed, recogniser, lang)
    return NameList(text, names.media_type(recogniser), warning)


def list_glossary(models: Models, query: GlossaryQuery, lang: str | None) -> dict[str, object]:
    """Return a glossary's entries, and the names of all the glossaries of its language."""
    _, capitalizer = _picked(models, query, lang)
    entries = [
        {"spelling": each.spelling, "heard_as": each.heard_as, "uses": each.uses}
        for each in capitalizer.entries
    ]
    return {"entries": entries, "glossaries": capitalizer.glossaries}


def brief(models: Models, request: BriefingRequest) -> BriefingResult:
    """Find the names in a pasted text, for an editor to check. Nothing is learned or stored.

    A word that occurs only inside a longer name is left out, since that name's entry covers it.
    """
    check_length(request.text)
    lang, capitalizer = _picked(models, GlossaryQuery(request.lang), None)
    check_has_names(lang)
    found = find_names([request.text], lang, capitalizer)
    inside = Counter[str]()
    for name, uses in found.items():
        inside |= Counter(dict.fromkeys(name.split() if " " in name else (), uses))
    return BriefingResult({name: uses for name, uses in found.items() if uses > inside[name]})


def _picked(models: Models, query: GlossaryQuery, default: str | None) -> tuple[str, Capitalizer]:
    check_options(query.lang, query.glossary)
    lang = languages.normalize(query.lang or default or guess(models.cased_pages(), ""))
    return lang, models.glossaries(lang).with_glossary(query.glossary)


def _rising(book: NameBook) -> list[str]:
    """Return the names that are new, or are in the latest pages at twice their usual rate."""
    recent_pages = book.recent_pages

    def rises(name: str) -> bool:
        facts = book.facts(name)
        share = facts.uses and facts.recent / facts.uses
        # The latest quarter of the recent pages came in about a day and a half.
        current = max(facts.pages, default=0) > book.pages - recent_pages / 4
        return share >= _NEW_SHARE or (current and share >= 2 * recent_pages / book.pages)

    return list(filter(rises, book.expected(_MOST_TAKEN))) if book.pages else []
