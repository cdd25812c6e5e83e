"""Answering one request: verdicts for the words of a text, and ranked alternatives."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeAlias

from wordtide.japanese._labels import Label
from wordtide.japanese._paraphrase.dictionary import OWN
from wordtide.japanese._paraphrase.proposals import Proposal
from wordtide.japanese._paraphrase.unlisted import SOURCES
from wordtide.japanese._results import Alternative, Evidence, Verdict
from wordtide.japanese._synonyms import Synonyms
from wordtide.japanese._tokens import Token, normalize
from wordtide.japanese._weighing import CERTAIN, Opinion
from wordtide.japanese._words import TokenGroup, as_word, names_of

SUGGESTIONS = 5
_MAX_ALTERNATIVES = 100_000  # in one answer, where each occurrence of a word repeats its own
_PER_TOKEN = 1.0  # log-odds, in ranking: listeners find the shorter of two wordings easier


Weigh: TypeAlias = Callable[[list[Token]], list[Opinion]]
FindLabel: TypeAlias = Callable[[list[str]], Label | None]


class WordScorer:
    """Scores words for one topic, given the model's opinion of tokens and a way to find labels."""

    def __init__(self, weigh: Weigh, find_label: FindLabel) -> None:
        self._weigh = weigh
        self._find_label = find_label
        self._known: dict[str, Opinion] = {}

    def verdicts(
        self,
        text: str,
        words: list[TokenGroup],
        proposals: list[Proposal],
        candidates: Mapping[str, Sequence[str]],
        synonyms: Synonyms | None,
    ) -> list[Verdict]:
        """Judge the words of a text and its listed expressions, with what could replace each."""
        ranked: dict[tuple[str, ...], list[Alternative]] = {}
        verdicts = []
        opinions = [
            opinion.excused() if word.in_compound else opinion  # most are technical terms
            for word, opinion in zip(words, self.opinions(words), strict=True)
        ]
        self._score_listed(proposals)
        for proposal, covered in _cover(words, proposals):
            offered = any(_offered(words[at], candidates) for at in covered)
            if proposal and proposal.stiff and not offered:
                stiffest = max((opinions[at] for at in covered), key=_stiffness, default=None)
                verdicts.append(self._listed(text, proposal, stiffest, synonyms))
                continue
            for at in covered:
                word, opinion = words[at], opinions[at].settled(proposal)
                if (key := (*word.names, str(opinion.log_odds))) not in ranked:
                    ranked[key] = self._alternatives(word, opinion, candidates, synonyms)
                start, end = word.spans[0].start, word.spans[-1].end
                verdicts.append(
                    Verdict(text[start:end], word.form, start, end, *_summary(opinion), ranked[key])
                )
        if (total := sum(len(verdict.alternatives) for verdict in verdicts)) > _MAX_ALTERNATIVES:
            raise ValueError(
                f"the answer would list {total:,} alternatives and the limit is "
                f"{_MAX_ALTERNATIVES:,}: split the text"
            )
        return verdicts

    def _listed(
        self, text: str, proposal: Proposal, opinion: Opinion | None, synonyms: Synonyms | None
    ) -> Verdict:
        """Return the verdict that flags an expression of a dictionary."""
        expression = proposal.match.entry.expression
        opinion = (opinion or self._known[expression]).settled(proposal)
        alternatives = [
            Alternative(wording.text, *_summary(self._known[wording.base]))
            for wording in proposal.wordings
        ]
        if synonyms and proposal.match.entry.source not in (OWN, *SOURCES):
            others = self.better(as_word(expression), synonyms, opinion)
            if synonyms._is_thesaurus:
                listed = {wording.base for wording in proposal.wordings}
                alternatives += [other for other in others if other.text not in listed]
            else:
                alternatives = others or alternatives
        start, end = proposal.offsets
        summary = _summary(opinion)
        return Verdict(
            text[start:end], expression, start, end, *summary, alternatives, proposal.evidence
        )

    def _score_listed(self, proposals: list[Proposal]) -> None:
        """Score every expression and wording in one batch, which costs little more than one."""
        texts = {each.match.entry.expression for each in proposals}
        texts |= {wording.base for each in proposals for wording in each.wordings}
        self._known = dict(zip(texts, self.opinions(list(map(listed_word, texts))), strict=True))

    def _alternatives(
        self,
        word: TokenGroup,
        opinion: Opinion,
        candidates: Mapping[str, Sequence[str]],
        synonyms: Synonyms | None,
    ) -> list[Alternative]:
        if offered := _offered(word, candidates):
            return [Alternative(text, *_summary(other)) for text, other in self._rank(offered)]
        return self.better(word, synonyms, opinion) if synonyms and not opinion.appropriate else []

    def better(self, word: TokenGroup, synonyms: Synonyms, than: Opinion) -> list[Alternative]:
        """Return the best few of a word's synonyms that score better than it does."""
        names = _names(word)
        return [
            Alternative(text, *_summary(other))
            for text, other in self._rank(next(filter(None, map(synonyms.of, names)), []))
            if other.log_odds < than.log_odds and normalize(text) not in names
        ][:SUGGESTIONS]

    def _rank(self, texts: Iterable[str]) -> list[tuple[str, Opinion]]:
        words = {text: word for text in texts if (word := as_word(text)).spans}
        ranking = zip(words, self.opinions(list(words.values())), strict=True)

        def effort(pair: tuple[str, Opinion]) -> tuple[bool, bool, float]:
            text, opinion = pair
            length = _PER_TOKEN * len(words[text].spans)
            return opinion.evidence is None, not opinion.appropriate, opinion.log_odds + length

        return sorted(ranking, key=effort)

    def opinions(self, words: list[TokenGroup]) -> list[Opinion]:
        """A word is as stiff as its stiffest part, unless it has a label of its own."""
        tokens = list(dict.fromkeys(part for word in words for part in word.parts))
        of_part = {
            token: opinion.overruled(self._find_label(names_of(token)))
            for token, opinion in zip(tokens, self._weigh(tokens) if tokens else [], strict=True)
        }
        return [
            max(
                (of_part[part] for part in word.parts),
                key=lambda opinion: opinion.log_odds,
                default=Opinion(-CERTAIN, thin=True),
            ).overruled(self._find_label(word.names))
            for word in words
        ]


listed_word = lru_cache(maxsize=1 << 14)(as_word)  # for a dictionary's texts, which are short


def _names(word: TokenGroup) -> list[str]:
    return [*word.names, *(name for part in word.parts[:1] for name in names_of(part))]


def _offered(word: TokenGroup, candidates: Mapping[str, Sequence[str]]) -> Sequence[str]:
    names = _names(word) if candidates else []
    return next((candidates[name] for name in names if name in candidates), ())


def _stiffness(opinion: Opinion) -> tuple[bool, float]:
    return opinion.labelled, opinion.log_odds


def _cover(
    words: list[TokenGroup], proposals: list[Proposal]
) -> Iterator[tuple[Proposal | None, range]]:
    """Yield, in order, each proposal with the places of its words, and each other word alone."""
    at = 0
    for proposal in proposals:
        start, end = proposal.offsets
        while at < len(words) and words[at].spans[-1].end <= start:
            yield None, range(at, at + 1)
            at += 1
        first = at
        while at < len(words) and words[at].spans[0].start < end:
            at += 1
        yield proposal, range(first, at)
    yield from ((None, range(rest, rest + 1)) for rest in range(at, len(words)))


def _summary(opinion: Opinion) -> tuple[bool, float, bool, bool, Evidence | None]:
    return (
        opinion.appropriate,
        opinion.p_inappropriate,
        opinion.labelled,
        opinion.thin,
        opinion.evidence,
    )
