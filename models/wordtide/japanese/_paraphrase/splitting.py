"""Cuts a text into sentences, and marks their genre."""

from collections.abc import Sequence

from wordtide.japanese._paraphrase.sentences import GENRES, Sentence
from wordtide.japanese._tokens import LINE_BREAK, Span


def split_sentences(text: str, spans: Sequence[Span]) -> list[Sentence]:
    """A sentence ends at a full stop, a question or exclamation mark, or the end of a line."""
    sentences, first = [], 0
    for at in range(1, len(spans)):
        token, _, end = spans[at - 1]
        start = spans[at].start
        stop = token.surface in "。!?" or (text[end - 1] == "．" and spans[at - 2].token.inflection)
        if stop or (end < start and LINE_BREAK.search(text, end, start)):
            sentences.append(Sentence(spans[first:at]))
            first = at
    if spans:
        sentences.append(Sentence(spans[first:]))
    # A cue marks its sentence. Cues in a quarter of them, and at least two, mark them all.
    for genre, cues in GENRES.items():
        cued = [sentence for sentence in sentences if cues.search(sentence.whole)]
        for sentence in sentences if len(cued) >= max(2, len(sentences) / 4) else cued:
            sentence.genres.add(genre)
    return sentences
