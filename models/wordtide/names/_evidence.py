"""The evidence for putting a name in place of some heard words, and the trees that weigh it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import log1p
from typing import TypeAlias

import numpy as np
from rapidfuzz.distance import Indel

from wordtide._kernels.maxent import exp
from wordtide._kernels.native import Records, entry
from wordtide.names._candidates import Candidate
from wordtide.names._index import distance
from wordtide.names._knowledge import Knowledge
from wordtide.names._sounds import voice_of
from wordtide.names._units import Passage
from wordtide.names._usage import FOLDER, usage_of
from wordtide.state import Archive

UNKNOWN = -1.0
BRANCH = np.dtype([("feature", "i4"), ("value", "f4"), ("left", "i4"), ("right", "i4")])
"""A node of a tree. It goes left if its feature is at most `value`. A leaf has no `left`."""

Grounds: TypeAlias = dict[str, float]
"""The features of a candidate. The trees know each by its place, so their order must not change."""


def weigh(passage: Passage, known: Knowledge, candidate: Candidate) -> Grounds:
    """Describe the words that would change, and the `whole` name. Counts are logarithms."""
    lang, usage, memory = passage.lang, usage_of(passage.lang), known.memory
    heard, name, anchors = candidate.heard, candidate.wanted, candidate.anchors
    left, right = (u.usage if u else None for u in passage.around(candidate.first, candidate.last))
    ours, theirs = [unit.usage for unit in name], [unit.usage for unit in heard]
    letters, heard_letters = candidate.letters, candidate.heard_letters
    head = max(name, key=lambda unit: unit.usage.rarity)
    rarest = max(heard, key=lambda unit: unit.usage.rarity)
    texts = (" ".join(unit.text for unit in units) for units in (name, heard))
    cost, sounds, by_rule, more, onset = _likeness(lang, *texts)

    chain = [word for word in (left, *theirs, right) if word]
    fits = [usage.affinity(*pair) for pair in pairwise(chain)] or [0.0]
    edges = [(a, b) for a, b in ((left, ours[0]), (ours[-1], right)) if a and b]
    facts, taught, briefed_uses = known.facts(candidate.name), *known.briefed(candidate.name)
    confidences = passage.confidences(candidate.first, candidate.last)
    return {
        # How alike they sound and look.
        "whole_cost": candidate.cost,
        "whole_sounds": candidate.sounds,
        "whole_mean_cost": candidate.cost / candidate.sounds,
        "cost": cost,
        "sounds": sounds,
        "mean_cost": cost / sounds,
        "cost_by_rule": by_rule / sounds,
        "more_sounds_heard": more,
        "same_onset": onset,
        "same_letters": Indel.normalized_similarity(letters, heard_letters),
        "one_inside_other": heard_letters.startswith(letters) - letters.startswith(heard_letters),
        "ending": bool(candidate.ending),
        "detour": candidate.detour,
        # The words of the name that were heard as they are.
        "anchors": len(anchors),
        "anchor_rarity": max((unit.usage.rarity for unit in anchors), default=0),
        "anchor_everyday": min((unit.usage.everyday for unit in anchors), default=1),
        # How plausible the heard words are.
        "heard_words": len(heard),
        "heard_rarest": rarest.usage.rarity,
        "heard_commonest": min(word.rarity for word in theirs),
        "heard_everyday": min(word.everyday for word in theirs),
        "heard_surprise": sum(word.rarity for word in theirs) - sum(fits),
        "heard_fit": max(fits),
        "heard_worst_fit": min(fits),
        "heard_in_pages": log1p(known.in_lower_case(rarest.usage)),
        "heard_pairs_in_pages": known.pairs_seen(pairwise(chain)),
        "heard_is_held": log1p(known.held(heard_letters) if letters != heard_letters else 0),
        "heard_part_is_held": len(heard) > 1 and log1p(known.held(rarest.letters)),
        "heard_on_feed": log1p(memory.heard.get(rarest.letters, 0)),
        "heard_letters": sum(len(unit.letters) == 1 or unit.text.isupper() for unit in heard),
        "heard_capital": passage.capitals(candidate.first, candidate.last),
        "confidence": min(confidences) if confidences else UNKNOWN,
        # How well the name fits here.
        "name_words": len(name),
        "name_rarity": head.usage.rarity,
        "name_everyday": min(word.everyday for word in ours),
        "name_capitals": sum(map(str.isupper, head.text)) / len(head.text),
        "name_fit": sum(usage.affinity(*pair) for pair in edges),
        "name_pairs_in_pages": known.pairs_seen(edges),
        "name_small_in_pages": log1p(known.in_lower_case(head.usage)),
        "place_before": left.before_names if left else 0.1,
        "place_after": right.after_names if right else 0.1,
        "left_rarity": left.rarity if left else UNKNOWN,
        "left_everyday": left.everyday if left else 1,
        "right_rarity": right.rarity if right else UNKNOWN,
        "right_everyday": right.everyday if right else 1,
        # How likely the name is to be said.
        "taught": taught,
        "briefed_uses": log1p(briefed_uses),
        "briefed_names": log1p(known.briefed_names),
        "uses": log1p(facts.uses),
        "recent": log1p(facts.recent),
        "recent_share": facts.recent and facts.recent / known.recent_pages,
        "pages": log1p(known.pages),
        "company": memory.company(facts.pages),
        "name_on_feed": log1p(memory.heard.get(head.letters, 0)),
        "mended_on_feed": log1p(memory.mended.get(head.letters, 0)),
        "same_mending": known.was_mended(heard_letters, letters),
        # How well this recogniser has been hearing rare names.
        "rare_heard": log1p(memory.rare_heard),
        "rare_heard_share": (memory.rare_heard + 1) / (memory.rare_heard + memory.rare_mended + 3),
    }


@lru_cache(4096)
def _likeness(lang: str, name: str, heard: str) -> tuple[float, int, float, int, bool]:
    """Compare words with the nearest reading of a name, and then both as the rules read them."""
    voice = voice_of(lang)
    said = "".join(map(voice.say, heard.split()))
    cost, sounds = min((distance(each, said), each) for each in voice.readings(name) or [""])
    by_rule = ("".join(voice.ways(word)[1] for word in text.split()) for text in (name, heard))
    more, same_onset = len(said) - len(sounds), said[:1] == sounds[:1]
    return cost, len(sounds) or 1, distance(*by_rule), more, same_onset


@cache
def trees() -> tuple[Records, Records]:
    """Return the branches of the shipped trees, and where each tree's root is."""
    with Archive(FOLDER / "weights.zip") as archive:
        part = archive.read("trees")
    return part["branches"], part["roots"]


def probabilities(evidence: Sequence[Grounds]) -> list[float]:
    """Return the probability that each mending is right."""
    found = np.empty(len(evidence), np.float32)
    rows = np.array([[*grounds.values()] for grounds in evidence], np.float32)
    _judge(*trees(), rows.ravel(), found)
    return list(found.tolist())


@entry
def _judge(branches: Records, roots: Records, rows: Records, found: Records) -> int:
    for n in range(len(found)):
        odds, row = 0.0, rows[n * (len(rows) // len(found)) :]
        for root in roots:
            branch = branches[root]
            while branch.left:
                low = row[branch.feature] <= branch.value
                branch = branches[branch.left if low else branch.right]
            odds += branch.value
        against = exp(-abs(odds))
        found[n] = (1 if odds > 0 else against) / (1 + against)
    return 0
