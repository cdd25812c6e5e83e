"""Answers the requests that ask where a model's knowledge came from."""

from wordtide import names
from wordtide_stream.answers.feed import OpenFeed
from wordtide_stream.answers.language import guess
from wordtide_stream.core import limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.core.source_messages import (
    ExplainRequest,
    ExplainResult,
    SourcesRequest,
    SourcesResult,
)
from wordtide_stream.learning.models import Models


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


def list_sources(models: Models, request: SourcesRequest) -> SourcesResult:
    position, all_pages = models.position, sum(models.pages.values())
    return SourcesResult(position, *models.sources.figures(request, all_pages))
