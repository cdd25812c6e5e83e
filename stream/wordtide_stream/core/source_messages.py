"""The requests that ask where a model's knowledge came from, and their results."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from wordtide.casing import ExplainedWord
from wordtide.names import Mending
from wordtide_stream.core.messages import Id, Name, Standing

Order = Literal["source", "pages", "share", "disagreement", "over_share", "blocked", "standing"]
_Sought = Annotated[str, Meta(max_length=2_000)]


class SourcesRequest(Struct):
    limit: Annotated[int, Meta(ge=1)] = 100
    order: Order = "pages"  # a figure's highest first, names from A, and blocked sources first
    reverse: bool = False
    offset: Annotated[int, Meta(ge=0)] = 0
    search: _Sought = ""  # a part of the name, or a host or URL of the site
    min_pages: int = 0
    source: _Sought = ""  # list only this name, and then the others that it covers


class TakenBack(Struct):
    """What a block took from the models, over all languages."""

    spellings: int
    names: int
    examples: list[str]  # the first few of those names


class SourceFigures(Struct):
    source: str
    standing: Standing
    pages: int
    share: float  # its share of all the pages learned
    disagreement: float | None  # the share of its words that the model would have cased otherwise
    over_share: int  # its pages that some model left out, since they came too thick and fast
    blocked: int  # its pages that came while it was blocked
    set_by: str | None  # the name that was given the standing, which may be a domain above it
    taken_back: TakenBack | None  # by the block of that name, if it had pages and this was counted


class SourcesResult(Struct):
    model: int
    total: int  # how many sources match, listed or not
    sources: list[SourceFigures]


class ExplainRequest(Struct):
    text: str
    lang: Name | None = None
    id: Id = None
    glossary: Name | None = None
    feed: Name | None = None  # the feed whose corrections hold


class ExplainResult(Struct):
    id: Id
    model: int
    lang: str
    text: str
    words: list[ExplainedWord]
    mendings: list[Mending]  # what a caption would put in place of some of the words
