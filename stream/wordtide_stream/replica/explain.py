"""Answers the requests that ask where a model's knowledge came from."""

from wordtide.names import glossary_name
from wordtide_stream.core import languages, limits
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.core.source_messages import (
    ExplainedWord,
    ExplainRequest,
    ExplainResult,
    SeenSpelling,
    SourcesRequest,
    SourcesResult,
)
from wordtide_stream.replica.models import Models


def explain(models: Models, request: ExplainRequest, lang: str | None = None) -> ExplainResult:
    """`lang` is for a request that names none."""
    if len(request.text) > limits.EXPLAINED_CHARACTERS:
        raise RejectedError(
            Reason.TOO_LARGE,
            f"the text has {len(request.text):,} characters and the limit for an explanation is "
            f"{limits.EXPLAINED_CHARACTERS:,}: split it",
        )
    try:
        lang = languages.normalize(request.lang) if request.lang else lang
        glossary_name(request.glossary)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error
    position, lang = models.position, models.pick_language(lang, request.text)
    explained = models.capitalizer(lang).with_glossary(request.glossary).explain(request.text)
    words = [
        ExplainedWord(*word[:-1], [SeenSpelling(*seen) for seen in word.spellings])
        for word in explained.words
    ]
    return ExplainResult(request.id, position, lang, explained.text, words)


def list_sources(models: Models, request: SourcesRequest) -> SourcesResult:
    position, all_pages = models.position, sum(models.pages.values())
    return SourcesResult(position, *models.sources.figures(request, all_pages))
