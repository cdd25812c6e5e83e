"""Finds the entries that fit a sentence, and has each of them judged."""

from collections.abc import Sequence
from typing import NamedTuple

from wordtide.japanese._paraphrase import grammar
from wordtide.japanese._paraphrase.dictionary import OWN, VERBS, Dictionary
from wordtide.japanese._paraphrase.grammar import Fitted
from wordtide.japanese._paraphrase.inflection import predicate
from wordtide.japanese._paraphrase.matching import Fit, Match
from wordtide.japanese._paraphrase.proposals import Judge, Proposal
from wordtide.japanese._paraphrase.sentences import Sentence


class Proposer(NamedTuple):
    """Makes proposals for one topic."""

    dictionaries: Sequence[Dictionary]
    """The first that has an entry for a place decides."""
    judge: Judge

    def propose(self, sentence: Sentence) -> list[Proposal]:
        """Return proposals in order. They never overlap."""
        proposals: list[Proposal] = []
        starts = {at for each in self.dictionaries for at in each.starts(sentence.tokens)}
        done = 0
        for at in sorted(starts):
            if at < done or not (found := self._best(sentence, at)):
                continue
            match, wordings = found
            end = max([match.end, *(wording.end for wording in wordings)])
            if wordings and (proposal := self.judge.decide(match, wordings, end)):
                if proposal.first >= done:
                    proposals.append(proposal)
                elif proposals and proposals[-1].end == done:
                    proposals[-1] = _with_its_ending(proposals[-1], proposal)
            done = end
        return proposals

    def _best(self, sentence: Sentence, at: int) -> tuple[Match, list[Fitted]] | None:
        """Return the longest entry that surely fits, or else the longest that may."""
        doubtful = None
        for dictionary in self.dictionaries:
            for end, entries in dictionary.starting_at(sentence.tokens, at):
                for match in (Match(entry, sentence, at, end) for entry in entries):
                    if not (fit := match.fit()) or self._overruled(match):
                        continue
                    if not match.entry.wordings:
                        return match, []
                    wordings = [
                        fitted if fit is Fit.SURE else fitted._replace(sure=False)
                        for wording in match.entry.wordings
                        if (fitted := grammar.fit(match, wording))
                    ]
                    if any(wording.sure for wording in wordings):
                        return match, wordings
                    doubtful = doubtful or ((match, wordings) if wordings else None)
            if doubtful:
                break
        return doubtful

    def _overruled(self, match: Match) -> bool:
        """Whether a user's entry starts inside a shipped one: 就任する in に就任する."""
        return match.entry.source != OWN and any(
            dictionary.starting_at(match.sentence.tokens, at)
            for dictionary in self.dictionaries[:-1]
            for at in range(match.first + 1, match.end)
        )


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
