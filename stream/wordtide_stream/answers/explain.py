"""Answers the requests that ask where a model's knowledge came from, and what names it has."""

from typing import NamedTuple

from wordtide import names
from wordtide_stream.answers.feed import OpenFeed, check_options
from wordtide_stream.answers.language import guess, untaught
from wordtide_stream.core import languages, limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.core.source_messages import (
    ExplainRequest,
    ExplainResult,
    NamesRequest,
    SourcesRequest,
    SourcesResult,
)
from wordtide_stream.learning.models import Models

_MOST_TAKEN = 3_000  # more than any recogniser takes
_USUAL_NAMES = 100  # how many are listed, unless a recogniser's own limits decide


class NameList(NamedTuple):
    text: str
    media_type: str
    warning: str | None


def explain(models: Models, request: ExplainRequest, lang: str | None = None) -> ExplainResult:
    """Say why each word has its case, and which words a caption would mend.

    `lang` is for a request that names no language.
    """
    if len(request.text) > limits.EXPLAINED_CHARACTERS:
        raise RejectedError(
            Reason.TOO_LARGE,
            f"the text has {len(request.text):,} characters and the limit for an explanation is "
            f"{limits.EXPLAINED_CHARACTERS:,}: split it",
        )
    feed, position = OpenFeed(), models.position
    with feed.tuned(
        models, request.text, request.lang, request.glossary, lang, marks=False
    ) as lang:
        lang = lang or guess(models.cased_pages(), "")
    capitalizer = models.capitalizer(lang).with_glossary(request.glossary)
    explained, mendings = capitalizer.explain(request.text), []
    if lang in names.LANGUAGES:
        mender = names.Mender(lang, capitalizer, models.names(lang), request.feed)
        mendings = mender.explain(request.text)
    return ExplainResult(request.id, position, lang, explained.text, explained.words, mendings)


def list_names(models: Models, request: NamesRequest, lang: str | None = None) -> NameList:
    """List the names to expect. `lang` is for a request that names no language."""
    recogniser = request.recogniser and request.recogniser.lower()
    if recogniser and recogniser not in names.RECOGNISERS:
        known = ", ".join(names.RECOGNISERS)
        raise RejectedError(Reason.MALFORMED, f"there is no form for {recogniser!r}, only: {known}")
    check_options(request.lang, request.glossary)
    lang = languages.normalize(request.lang or lang or guess(models.cased_pages(), ""))
    capitalizer = models.glossaries(lang).with_glossary(request.glossary)
    limit = request.limit or (_MOST_TAKEN if recogniser else _USUAL_NAMES)
    expected = names.names_to_expect(models.names(lang), capitalizer, limit)
    warning = untaught(capitalizer, request.glossary)
    if not recogniser:
        return NameList("".join(f"{name}\n" for name in expected), "text/plain", warning)
    text = names.for_recogniser(expected, recogniser, lang)
    return NameList(text, names.media_type(recogniser), warning)


def list_sources(models: Models, request: SourcesRequest) -> SourcesResult:
    position, all_pages = models.position, sum(models.pages.values())
    return SourcesResult(position, *models.sources.figures(request, all_pages))
