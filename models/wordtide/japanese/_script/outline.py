"""A sentence without its quotations and notes, and the part that each word plays in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from wordtide.japanese._paraphrase.sentences import Sentence, is_nominal
from wordtide.japanese._paraphrase.splitting import split_sentences
from wordtide.japanese._paraphrase.verbatim import quoted
from wordtide.japanese._results import Edit, Reason
from wordtide.japanese._tokens import Kind, Span, Token

QUOTATION = Token("「」", "", "", Kind.NAME)
# A verb's reading, as in 遡る(さかのぼる), is no note: the verb must not change without it.
_NOTE = re.compile(
    r"[(（](?!(?<=[ぁ-ん].)[ぁ-ん]+[)）])(?:[^()（）\n]|[(（][^()（）\n]*[)）])*[)）]"
)
# Headlines, list items and captions have no full stop. A very long run is a list or a table.
_WHOLE = re.compile("[^・()][^()]{1,400}[。.]")
_PLAIN = ("終止形", "連体形", "意志推量形", "命令形")
_CASES = {"は": "T", "が": "S", "も": "S", "を": "O"}


class Outline(Sentence):
    """One token stands for each quotation, and none for a note in brackets.

    `roles` has a letter for each token, so that a regular expression can read the structure.
    `T` is the は of a topic, `S` the が or も of a subject, `O` を, and `p` another particle.
    `A` is a predicate that describes a noun, and `V` any other. `R` is a と that reports a clause,
    and `C` ends a condition, a cause or a concession. `n` is part of a noun, and `,` a comma.
    """

    def __init__(self, source: str, spans: Sequence[Span]) -> None:
        super().__init__(spans)
        self.source, self.is_whole = source, bool(_WHOLE.fullmatch(self.whole))
        self.roles = "".join(map(self._role, range(len(spans))))

    def edit(
        self, first: int, end: int, *said: str, reason: Reason = "sentence", rule: str = ""
    ) -> Edit:
        """Several wordings make a suggestion. Editors' decisions hold for all edits of a `rule`."""
        start, stop = self.spans[first].start, self.spans[end - 1].end
        edit = Edit.of(self.source, start, stop, list(said), reason, applied=len(said) == 1)
        word, _, wording = rule.partition("→")
        return replace(edit, word=word, wordings=[wording]) if rule else edit

    def written(self, first: int, end: int) -> str:
        """Return some tokens as they were written."""
        return self.source[self.spans[first].start : self.spans[end - 1].end]

    def _role(self, at: int) -> str:
        before, token = self[at - 1], self.tokens[at]
        word = token.surface
        if token.pos[0] == "助詞":
            if word == "と" and (
                before.inflection.startswith(_PLAIN) or before.surface in "かなねもを"
            ):
                return "p" if before.surface == "よる" else "R"
            if self.text(at - 1, at + 2) in ("ものの、", "ものの,") and self[at - 2].inflection:
                return "C"
            if token.pos[1] == "接続助詞" or (word == "も" and before.lemma == "て"):
                return "V" if token.lemma == "て" else "C"
            cased = is_nominal(before) or before.pos[0] == "代名詞" or before.surface in "のとなど"
            return _CASES.get(word, "p") if cased or word == "を" else "p"
        if token.inflection.startswith("仮定形") or token.lemma == "為":
            return "C"
        if not token.inflection:
            return "," if word in "、," else "n" if is_nominal(token) else "-"
        if word in "なに" or (token.kind is Kind.ADJECTIVE and before.surface not in "がのも"):
            return "-"  # 新たな and 大きく end no clause
        after = self[at + 1]
        ends = after.surface in "と。." or {"助動詞", "接続助詞", "終助詞"} & {*after.pos}
        return "A" if token.inflection.startswith(_PLAIN) and not ends else "V"


def outlines(text: str, spans: Sequence[Span]) -> Iterator[Outline]:
    """Cut a text into sentences. No full stop in a quotation or a note ends one."""
    in_quotes, shown = quoted(text), list[Span]()
    noted = _NOTE.sub(lambda note: "\0" * len(note[0]), text)
    for span in (span for span in spans if noted[span.start] != "\0"):
        if in_quotes[span.start]:
            goes_on = shown and shown[-1].token is QUOTATION
            span = Span(QUOTATION, shown.pop().start if goes_on else span.start, span.end)
        shown.append(span)
    return (Outline(text, sentence.spans) for sentence in split_sentences(text, shown))


@cache
def words(*classes: str) -> tuple[str, ...]:
    """Return the words of some classes in data/script_words.tsv."""
    table = (files("wordtide.japanese") / "data" / "script_words.tsv").read_text("utf-8")
    rows = (row.split("\t") for row in table.splitlines())
    return tuple(word for name, _, listed in rows if name in classes for word in listed.split())
