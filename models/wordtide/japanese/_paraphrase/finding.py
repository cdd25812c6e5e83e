"""Finds the entries that fit a sentence, and has each of them judged."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from wordtide.japanese._paraphrase import grammar
from wordtide.japanese._paraphrase.collisions import Rewording, without_collisions
from wordtide.japanese._paraphrase.dictionary import VERBS, Dictionary, shipped
from wordtide.japanese._paraphrase.inflection import predicate
from wordtide.japanese._paraphrase.matching import Fit, Match
from wordtide.japanese._paraphrase.proposals import Judge, Proposal
from wordtide.japanese._paraphrase.sentences import Sentence, is_nominal
from wordtide.japanese._paraphrase.verbatim import titles_and_terms


class Proposer(NamedTuple):
    """Makes proposals for one topic."""

    dictionaries: Sequence[Dictionary]
    """The first that has an entry for a place decides. Users' own come before the shipped one."""
    judge: Judge

    def propose(self, sentence: Sentence) -> list[Proposal]:
        """Return proposals in order, which never overlap, and mark what is protected."""
        proposals: list[Proposal] = []
        for match, wordings in without_collisions(list(self._candidates(sentence))):
            end = max(match.end, *(wording.end for wording in wordings))
            if not (proposal := self.judge.decide(match, wordings, end)):
                continue
            if not proposals or proposal.first >= proposals[-1].end:
                proposals.append(proposal)
            else:
                proposals[-1] = _with_its_ending(proposals[-1], proposal)
        return proposals

    def _candidates(self, sentence: Sentence) -> Iterator[Rewording]:
        starts = [each.starts(sentence.tokens) for each in self.dictionaries]
        barred: list[set[int]] = []  # for each dictionary, what the earlier ones protect
        for dictionary, places in zip(self._own(), starts, strict=False):
            barred.append(set(sentence.kept))
            sentence.kept.update(*_protected_by(dictionary, sentence, places))
        sentence.protected = sentence.kept | titles_and_terms(sentence)
        barred += [sentence.protected] * (len(starts) - len(barred))
        done = 0
        for at in sorted(set().union(*starts)):
            if at < done or not (found := self._best(sentence, at, barred)):
                continue
            match, wordings = found
            done = max([match.end, *(wording.end for wording in wordings)])
            if wordings:
                sentence.kept.difference_update(range(at, done))  # a user's pair has overruled it
                sentence.protected.difference_update(range(at, done))
                yield found
            else:
                sentence.protected.update(range(at, done))

    def _best(self, sentence: Sentence, at: int, barred: list[set[int]]) -> Rewording | None:
        """Return the longest entry that surely fits, or else the longest that may."""
        doubtful = None
        for dictionary, closed in zip(self.dictionaries, barred, strict=True):
            for end, entries in dictionary.starting_at(sentence.tokens, at):
                for match in (Match(entry, sentence, at, end) for entry in entries):
                    if not (fit := match.fit()) or self._overruled(match):
                        continue
                    if not match.entry.wordings:
                        longer = doubtful and doubtful.match.end > end
                        return doubtful if longer else Rewording(match, [])
                    wordings = [
                        fitted if fit is Fit.SURE else fitted._replace(sure=False)
                        for wording in self.judge.wordings(match.entry)
                        if (fitted := grammar.fit(match, wording))
                        and closed.isdisjoint(range(fitted.first, max(fitted.end, end)))
                    ]
                    if any(wording.sure for wording in wordings):
                        return Rewording(match, wordings)
                    doubtful = doubtful or (Rewording(match, wordings) if wordings else None)
            if doubtful:
                break
        return doubtful

    def _own(self) -> Iterator[Dictionary]:
        return takewhile(lambda dictionary: dictionary is not shipped(), self.dictionaries)

    def _overruled(self, match: Match) -> bool:
        """Whether a user's pair starts inside a shipped one: 就任する in に就任する."""
        return not match.is_own and any(
            entry.wordings
            for dictionary in self._own()
            for at in range(match.first + 1, match.end)
            for _, entries in dictionary.starting_at(match.sentence.tokens, at)
            for entry in entries
        )


def _protected_by(dictionary: Dictionary, sentence: Sentence, starts: set[int]) -> Iterator[range]:
    """Yield the places of a user's protected words. The する of 購入する is no word of its own."""
    for at in starts:
        if sentence[at].lemma != "為る" or not is_nominal(sentence[at - 1]):
            for end, entries in dictionary.starting_at(sentence.tokens, at):
                if not all(entry.wordings for entry in entries):
                    yield range(at, end)


def _with_its_ending(verb: Proposal, ending: Proposal) -> Proposal:
    """Two proposals need one verb, as in 減少しつつある. If both apply, they become one."""
    match = verb.match
    if not (ending.applies and verb.applies):
        return ending if ending.applies else verb
    potential = match.sentence[match.end - 1].lemma == "出来る"
    if match.entry.category not in VERBS or match.end != ending.match.first or potential:
        return verb
    wordings = []
    for wording in verb.wordings:
        if (host := predicate(wording.base)) and host.is_verb:
            text, sure = grammar.attach(host, ending.wordings[0].base)
            wordings.append(wording._replace(text=text, end=ending.end, sure=wording.sure and sure))
    if not wordings or not wordings[0].sure:
        return verb
    return verb._replace(end=ending.end, wordings=wordings)
