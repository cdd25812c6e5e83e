"""Cuts a text into sentences."""

from collections.abc import Iterator, Sequence

from wordtide.japanese._paraphrase.sentences import Sentence
from wordtide.japanese._tokens import LINE_BREAK, Span


def split_sentences(text: str, spans: Sequence[Span]) -> Iterator[Sentence]:
    """A sentence ends at a full stop, a question or exclamation mark, or the end of a line."""
    first = 0
    for at in range(1, len(spans)):
        token, _, end = spans[at - 1]
        start = spans[at].start
        stop = token.surface in "。!?" or (text[end - 1] == "．" and spans[at - 2].token.inflection)
        if stop or (end < start and LINE_BREAK.search(text, end, start)):
            yield Sentence(spans[first:at])
            first = at
    if spans:
        yield Sentence(spans[first:])
