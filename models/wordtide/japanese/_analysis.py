"""What a page contributes: its style (section 3 of the paper) and its content words."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, TypeAlias

from wordtide.japanese._glosses import find_glosses
from wordtide.japanese._tokens import CONTENT, Kind, Token, tokenize

Style: TypeAlias = Literal["written", "spoken", "ambiguous"]

_LONGEST_WORD = 32


@dataclass(frozen=True, slots=True)
class StyleRule:
    """The thresholds that make a page spoken. The defaults are the paper's (its Figure 2).

    >>> StyleRule().style(f_ratio=0.15, p_ratio=0.5)
    'spoken'
    >>> StyleRule(familiar_if_polite=0.2).style(f_ratio=0.15, p_ratio=0.5)
    'ambiguous'
    """

    familiar: float = 0.2
    familiar_if_polite: float = 0.1
    polite: float = 0.2

    def style(self, f_ratio: float, p_ratio: float) -> Style:
        """Return the style of a page with these shares of familiar and polite sentences."""
        if f_ratio == p_ratio == 0:
            return "written"
        if f_ratio > self.familiar or (f_ratio > self.familiar_if_polite and p_ratio > self.polite):
            return "spoken"
        return "ambiguous"


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that learning needs to know about one page. Its fields are a stored format.

    >>> page = analyze("本を読む。読みますか。")
    >>> page.sentences, page.polite, page.words, page.predicates
    (2, 1, {'本': 1, '読む': 2}, ['読む'])
    """

    sentences: int
    familiar: int
    """Sentences with one of the particles ね, よ, わ, さ, ぜ and な."""
    polite: int
    """Sentences with です, ます, ください or ございます."""
    words: dict[str, int]
    """Counts of nouns, verbs and adjectives, by dictionary form as the page spelled it."""
    predicates: list[str]
    """Those of `words` that are not nouns."""
    lemmas: dict[str, str]
    """UniDic's lemma for those of `words` that differ from it."""
    glosses: dict[str, str] = field(default_factory=dict)
    """What the page itself says that some of its terms mean: eight at most."""

    @property
    def f_ratio(self) -> float:
        """The share of sentences that are familiar."""
        return self.familiar / max(self.sentences, 1)

    @property
    def p_ratio(self) -> float:
        """The share of sentences that are polite."""
        return self.polite / max(self.sentences, 1)

    @property
    def style(self) -> Style:
        """The style by the paper's thresholds."""
        return self._style_by(StyleRule())

    def _style_by(self, rule: StyleRule) -> Style:
        """Return the style by other thresholds. A page with no Japanese sentence has none."""
        return rule.style(self.f_ratio, self.p_ratio) if self.sentences else "ambiguous"


def analyze(text: str) -> Analysis:
    """Find the style and content words of a page. Safe on any string, from any thread.

    >>> page = analyze("明日は国へ帰りますよ。")
    >>> page.style, page.f_ratio, page.words
    ('spoken', 1.0, {'明日': 1, '国': 1, '帰る': 1})
    """
    counts: Counter[Token] = Counter()
    outline = []
    for tokens in tokenize(text):
        counts.update(tokens)
        outline.append("".join(map(_mark, tokens)))

    sentences = _own_sentences("".join(outline))
    familiar = sum(bool(_FINAL_PARTICLE.search(sentence)) for sentence in sentences)
    polite = sum("P" in sentence for sentence in sentences)
    return Analysis(len(sentences), familiar, polite, *content_words(counts), find_glosses(text))


def content_words(counts: Counter[Token]) -> tuple[dict[str, int], list[str], dict[str, str]]:
    """Return the `words`, `predicates` and `lemmas` of a page with these tokens."""
    words: dict[str, int] = {}
    predicates: dict[str, None] = {}
    lemmas = {}
    for token, count in counts.items():
        if token.kind in CONTENT and len(token.form) <= _LONGEST_WORD:
            words[token.form] = words.get(token.form, 0) + count
            if token.kind in (Kind.VERB, Kind.ADJECTIVE):
                predicates[token.form] = None
            if token.lemma != token.form:
                lemmas[token.form] = token.lemma
    return words, list(predicates), lemmas


# Style is read from an outline of the page with a character per token: F familiar, P polite,
# v any other predicate, n a noun, w any other word, ! the end of a sentence, ( and ) quotation
# marks, a dot for a dot and a comma for any other symbol.
_FAMILIAR = {"ね", "よ", "わ", "さ", "ぜ", "な"}
_PUNCTUATION = dict(zip("。!?\n「『“」』”.", "!!!!((())).", strict=True))
_QUOTATION = re.compile(r"\([^()]*\)")
_DEEPEST_QUOTATION = 3
_SENTENCE_END = re.compile(r"!|(?<=[vFP])\.")
# One that opens a sentence or runs into a noun is a misread piece of a word: 座敷わらし.
_FINAL_PARTICLE = re.compile(".F(?!n)")


@lru_cache(maxsize=1 << 16)
def _mark(token: Token) -> str:
    if token.kind is Kind.SYMBOL:
        return "".join(_PUNCTUATION.get(char, ",") for char in token.surface)
    if token.pos[1] == "終助詞" and token.lemma in _FAMILIAR:
        return "F"
    if token.pos[0] == "助動詞":
        return "P" if token.lemma in ("です", "ます") else "v"
    if token.lemma == "下さる" and token.inflection == "命令形":
        return "P"
    if token.kind in (Kind.VERB, Kind.ADJECTIVE):
        return "v"
    if token.surface.isascii():  # no sign that the sentence is Japanese
        return ","
    return "n" if token.kind in (Kind.NOUN, Kind.NAME, Kind.SUFFIX) else "w"


def _own_sentences(outline: str) -> list[str]:
    """Split an outline into sentences, leaving out what the page only quotes."""
    narration = outline
    for _ in range(_DEEPEST_QUOTATION):
        narration = _QUOTATION.sub("", narration)
    if not re.search("[vFP]", narration):  # nobody narrates: the page is a script
        narration = outline
    return [sentence for sentence in _SENTENCE_END.split(narration) if sentence.strip("(),.")]
