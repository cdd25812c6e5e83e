"""Reshapes whole sentences into a script that a presenter can read as it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wordtide.japanese._results import Edit
from wordtide.japanese._script.endings import ending
from wordtide.japanese._script.joints import joints
from wordtide.japanese._script.outline import Outline, outlines, words
from wordtide.japanese._tokens import Kind, Span

_COMMON = (Kind.NOUN, Kind.SUFFIX)
_HEADING = re.compile("[・■□●◆◇▼][^。]*")  # with a bullet and no full stop
_LONG_COMPOUND = 8  # characters


def script_edits(text: str, spans: Sequence[Span]) -> Iterator[Edit]:
    """Yield the edits of each sentence. Where two overlap, the earlier is the better."""
    for sentence in outlines(text, spans):
        if _HEADING.fullmatch(sentence.whole):
            continue
        if last := ending(sentence):
            yield last
        if sentence.is_whole:
            yield from joints(
                sentence, last.after if last and last.applied else sentence.whole[-8:]
            )
            yield from _unpacked(sentence)


def _unpacked(sentence: Outline) -> Iterator[Edit]:
    """Only names of work are unpacked. A plan's may be a title, and most others are terms."""
    for first, end in (run.span() for run in re.finditer("n{3,}(?=[TSOp])", sentence.roles)):
        *_, noun, verb, work = tokens = sentence.tokens[first:end]
        if work.surface not in words("work", "plan") or any(t.kind not in _COMMON for t in tokens):
            continue
        said = compound = sentence.text(first, end)
        if verb.surface in words("worked on") and noun.pos[2] == "一般":
            said = f"{sentence.text(first, end - 2)}を{verb.surface}する{work.surface}"
        said = re.sub("(?<=.)発生時(?![間刻期点])", "が発生したときの", said)
        said = re.sub("(災害|緊急|非常|停電|地震|火災)時(?![をの間刻期点代])", r"\1時の", said)
        if said != compound and len(compound) >= _LONG_COMPOUND:
            yield replace(sentence.edit(first, end, said), applied=work.surface in words("work"))
