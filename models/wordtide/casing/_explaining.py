"""Says why each word of a caption has its case."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wordtide._kernels.native import Record, Records
from wordtide._text.alphabet import alphabet, decode, encode
from wordtide._text.tokens import LOWER, MIXED, MODEL, TAUGHT
from wordtide._trust.roster import Ballot
from wordtide._trust.votes import OTHER_MIXED
from wordtide.casing._values import Caption
from wordtide.casing._words import write_case

Why = Literal["taught", "sentence_start", "learned", "guessed"]


@dataclass(frozen=True)
class SeenSpelling:
    """One way of writing a word, its faded count, and the sources that last gave it, newest first.

    A spelling that has sources but no count has not been believed. The source "" stands for pages
    that had none.

    >>> from wordtide import Capitalizer
    >>> model = Capitalizer()
    >>> _ = model.learn_one("We flew to Lisbon.", source="news.example")
    >>> model.explain("in lisbon").words[1].spellings
    [SeenSpelling(spelling='Lisbon', uses=1.0, sources=['news.example'])]
    """

    spelling: str
    uses: float
    sources: list[str]


@dataclass(frozen=True)
class ExplainedWord:
    """A word as it was cased, why, and how it has been seen, commonest first.

    >>> from wordtide import Capitalizer
    >>> [word.reason for word in Capitalizer().explain("hello there").words]
    ['sentence_start', 'guessed']
    """

    word: str
    start: int
    end: int
    reason: Why
    confidence: float
    spellings: list[SeenSpelling]


class Explanation(NamedTuple):
    """A cased text, and each of its words that has case.

    >>> from wordtide import Capitalizer
    >>> Capitalizer().explain("42")
    Explanation(text='42', words=[])
    """

    text: str
    words: list[ExplainedWord]


def explain(caption: Caption, ballot_of: Callable[[int], Ballot]) -> Explanation:
    text, words = caption.text, caption._records[caption._records["cased"] != 0]
    ballots = [ballot_of(digest) for digest in words["hash"].tolist()]
    spelled = [_all_in(text, words, case, words["mixed"]) for case in range(OTHER_MIXED)]
    spelled.append(_all_in(text, words, MIXED, [ballot.other_mixed for ballot in ballots]))
    explained = []
    for word, ballot in zip(words, ballots, strict=True):
        start, end = int(word["start"]), int(word["end"])
        seen: dict[str, SeenSpelling] = {}  # two cases are one spelling in a word like "I"
        for case, uses in enumerate([*word["counts"].tolist(), 0.0]):
            if uses or case in ballot.sources:
                spelling = spelled[case][start:end]
                earlier = seen.get(spelling, SeenSpelling(spelling, 0.0, []))
                sources = earlier.sources + ballot.sources.get(case, [])
                seen[spelling] = SeenSpelling(spelling, round(earlier.uses + uses, 2), sources)
        shown = [each for each in seen.values() if each.uses or each.sources]
        shown.sort(key=lambda each: -each.uses)
        confidence = round(float(word["confidence"]), 4)
        explained.append(ExplainedWord(text[start:end], start, end, _why(word), confidence, shown))
    return Explanation(text, explained)


def _why(word: Record) -> Why:
    if word["decider"] == TAUGHT and (word["capitals"] or not word["first"]):
        return "taught"
    if word["first"] and (word["case"] == LOWER or not word["counts"].any()):
        return "sentence_start"
    return "learned" if word["counts"].any() else "guessed"


def _all_in(text: str, words: Records, case: int, mixed: Records | list[int]) -> str:
    """Return the text with every word in one case."""
    codes, words = encode(text), words.copy()
    words["case"], words["mixed"], words["written"] = case, mixed, MIXED
    words["decider"], words["first"] = MODEL, False
    write_case(codes, alphabet(), words)
    return decode(codes)
