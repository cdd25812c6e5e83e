"""The verdicts for one request, which `choose` reports and `rewrite` acts on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from wordtide.japanese._labels import Label, Labels, find_default
from wordtide.japanese._paraphrase import unlisted
from wordtide.japanese._paraphrase.comparison import Usages, is_said_more
from wordtide.japanese._paraphrase.dictionary import Dictionary, Entry, shipped
from wordtide.japanese._paraphrase.finding import Proposer
from wordtide.japanese._paraphrase.pairs import Pairs
from wordtide.japanese._paraphrase.proposals import Judge, Proposal
from wordtide.japanese._paraphrase.sentences import Sentence
from wordtide.japanese._scoring import SUGGESTIONS, WordScorer, listed_word
from wordtide.japanese._synonyms import Synonyms
from wordtide.japanese._votes import Votes
from wordtide.japanese._weighing import Weigher

_SHOWN_ALONE = 4.0  # log-odds at which a stiff word is shown although nothing can be offered


@dataclass
class Judging:
    """All that a chooser has learned and been told, as it bears on one topic."""

    topic: str | None
    guessed: bool
    weigher: Weigher
    labels: Labels
    pairs: Pairs
    votes: Votes
    glosses: unlisted.Glosses
    synonyms: Synonyms | None

    @cached_property
    def scorer(self) -> WordScorer:
        return WordScorer(partial(self.weigher.weigh, self.topic), self._label)

    def propose(self, sentences: Sequence[Sentence]) -> list[list[Proposal]]:
        """Return for each sentence what could be said instead."""
        judge = Judge(self._usages, self._labelled, partial(self.votes.lead, self.topic))
        found = Dictionary(self._unlisted(sentences))
        dictionaries = [
            *self.pairs.dictionaries(self.topic),
            *([self.synonyms._dictionary] if self.synonyms else []),
            *self.labels.protecting(self.topic),
            shipped(),
            *([found] if found.entries else []),
        ]
        return list(map(Proposer(dictionaries, judge).propose, sentences))

    @property
    def _usages(self) -> Usages:
        return partial(self.weigher.usages, self.topic)

    def _label(self, names: list[str]) -> Label | None:
        return self.labels.find(names, self.topic) or find_default(names, self.topic)

    def _labelled(self, names: list[str]) -> bool | None:
        """A shipped label is for one topic's audience, so a mere guess cannot excuse a word."""
        label = self._label(names)
        if label and label.appropriate and self.guessed:
            label = self.labels.find(names, self.topic)
        return label.appropriate if label else None

    def _unlisted(self, sentences: Sequence[Sentence]) -> Iterator[Entry]:
        """Make entries for the stiff words of a text that the dictionary lacks."""
        tokens = {token.form: token for sentence in sentences for token in sentence.tokens}
        words = [
            word
            for word, token in tokens.items()
            if unlisted.may_be_stiff(token) or (self.labels.held and self._label([word]))
        ]
        if self.glosses.held:
            words += self.glosses.within(" ".join(s.text(0, len(s.tokens)) for s in sentences))
        words = [word for word in dict.fromkeys(words) if word not in unlisted.listed()]
        opinions = self.scorer.opinions(list(map(listed_word, words)))
        for word, opinion in zip(words, opinions, strict=True):
            if opinion.appropriate:
                continue
            glosses = self.glosses.held.get(word, ())
            others = [*unlisted.shipped_synonyms().get(word, ())]
            if self.synonyms:
                better = self.scorer.better(listed_word(word), self.synonyms, opinion)
                others += [other.text for other in better]
            say = [*glosses, *(each for each in others if is_said_more(each, word, self._usages))]
            source = unlisted.GLOSS if glosses else unlisted.UNLISTED
            bare = opinion.log_odds >= _SHOWN_ALONE and not opinion.thin
            if say or bare:
                yield from unlisted.entries(
                    word, (*dict.fromkeys(say),)[:SUGGESTIONS], source, bare
                )
