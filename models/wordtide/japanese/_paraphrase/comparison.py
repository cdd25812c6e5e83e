"""The learned choice: whether speakers prefer a wording to the word, and which one most."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from wordtide.japanese._evidence import Usage
from wordtide.japanese._paraphrase.sentences import is_nominal
from wordtide.japanese._prior import is_everyday
from wordtide.japanese._results import Comparison
from wordtide.japanese._tokens import Kind, Token, locate

_LEAD = 5  # how many more times a topic's speakers must have said a word than its wording
_IN_USE = 1e-4  # and the share of their words that it must make up
UNHEARD = 5e-6  # the share of speech below which a word gives way even to a rarer wording
_CLEARLY = 2  # times as often
_PRIOR_WORDS = 20_000  # how much of a topic's speech weighs as much as speech at large
_PER_PLACE = 3.5  # log ratio: each place down the dictionary's list takes 33 times the use
_PER_WORD = 2.0  # log ratio: a phrase is rarer than its rarest word
# These are mostly said as grammar, so only a common word's share of their count is believed.
_LIGHT = ("為る", "有る", "居る", "成る", "事", "物", "出来る", "言う", "無い", "良い", "人")
_LIGHT_SHARE = 0.002


Usages: TypeAlias = Callable[[Sequence[Token]], list[Usage]]


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> tuple[Token, ...]:
    """Return the tokens whose counts stand for a wording."""
    spans = locate(text)
    if spans and spans[-1].token.kind is Kind.VERB and "連用形" in spans[-1].token.inflection:
        spans = locate(text + "を")[:-1]  # alone, a noun such as 住まい is taken for a verb
    return _telling([span.token for span in spans])


def rank(wordings: Sequence[str], usages: Usages, *, ordered: bool) -> list[int]:
    """Return the places of some wordings, the best for the topic's speech first.

    If they are `ordered`, each is less apt than the one before.
    """

    def merit(place: int) -> float:
        if not (words := words_of(wordings[place])):
            return -math.inf
        share = min(map(_share, words, usages(words)))
        return math.log(share) - _PER_WORD * (len(words) - 1) - _PER_PLACE * place * ordered

    return sorted(range(len(wordings)), key=merit, reverse=True) if wordings[1:] else [0]


def is_said_more(wording: str, word: str, usages: Usages) -> bool:
    """Whether speech clearly prefers a wording to a rare word. An everyday one always is."""
    if not (words := words_of(wording)) or not words_of(word):
        return False
    floor = max(_CLEARLY * _rarest(words_of(word), usages)[1].p_spoken, UNHEARD / _CLEARLY)
    pairs = zip(words, usages(words), strict=True)
    return all(_is_homely(token) or usage.p_spoken > floor for token, usage in pairs)


def _is_homely(token: Token) -> bool:
    """The lists of frequencies miss words such as しこり. A loanword has no such excuse."""
    return is_everyday(token) and not "ァ" <= token.form[0] <= "ヺ"


def compare(
    tokens: Sequence[Token], wording: str, usages: Usages, *, term: bool
) -> Comparison | None:
    """Compare an expression with a wording, each by its rarest word, if their counts can tell.

    Only a `term` can be kept for its topic's sake.
    """
    offered, telling = words_of(wording), _telling(tokens)
    shared = {token.lemma for token in offered}
    if not offered or not (own := [token for token in telling if token.lemma not in shared]):
        return None
    word, its = _rarest(own, usages)
    other, theirs = _rarest(offered, usages)
    instead = _heard(other, theirs)
    in_use = its.heard >= max(instead + _LEAD, _IN_USE * its.topic_size)
    given_up = instead >= its.heard + _LEAD and its.heard >= _LEAD
    # A phrase is rarer than any of its words, so their use says little in its favour.
    single = len(telling) == 1
    # 高齢 stands for 高齢者, but neither 品 for 本品 nor 方法 for 操作方法.
    compound = all(map(is_nominal, tokens)) and len(own) == len(telling) and len(word.form) > 1
    if on_topic := term and (single or compound) and (in_use or given_up):
        preferred = given_up
    elif not (preferred := _is_plainer(theirs, its)) and (not single or its.p_spoken < UNHEARD):
        return None
    return Comparison(
        word=word.form,
        wording=other.form,
        preferred=preferred,
        counts="topic" if on_topic else "global",
        spoken_ratio=float(f"{theirs.p_spoken / its.p_spoken:.3g}"),
        written_ratio=float(f"{theirs.p_written / its.p_written:.3g}"),
        heard=round(its.heard, 1),
        heard_instead=round(_heard(other, theirs), 1),
    )


def _is_plainer(wording: Usage, word: Usage) -> bool:
    """Whether a wording is said more than the word, or at least gains on it in speech."""
    return wording.p_spoken / word.p_spoken > min(1, wording.p_written / word.p_written)


def _telling(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Leave out particles, affixes and light words, unless there is nothing else."""
    words = [token for token in tokens if token.kind is not Kind.SYMBOL]
    lexical = [token for token in words if token.pos[0] not in ("助詞", "助動詞")]
    return tuple([token for token in lexical if token.lemma not in _LIGHT] or lexical or words)


def _rarest(tokens: Sequence[Token], usages: Usages) -> tuple[Token, Usage]:
    return min(zip(tokens, usages(tokens), strict=True), key=lambda pair: pair[1].p_spoken)


def _heard(token: Token, usage: Usage) -> float:
    return (
        min(usage.heard, _LIGHT_SHARE * usage.topic_size) if token.lemma in _LIGHT else usage.heard
    )


def _share(token: Token, usage: Usage) -> float:
    """Estimate a word's share of the topic's speech."""
    overall = min(usage.p_spoken, _LIGHT_SHARE) if token.lemma in _LIGHT else usage.p_spoken
    return (_heard(token, usage) + _PRIOR_WORDS * overall) / (usage.topic_size + _PRIOR_WORDS)
