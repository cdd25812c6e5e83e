"""Learns from a text: tags it, finds what each word can teach, then updates weights and counts."""

from wordtide._kernels.maxent import descend, descend_patterns, to_gradient
from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._kernels.table import expect, probe, to_key
from wordtide._text.tokens import (
    LOOKAHEAD,
    LOWER,
    MIXED,
    NO_STOP,
    PARAGRAPH,
    PLAIN_GAP,
    SPELLED,
    TITLE,
    is_blank,
)
from wordtide._trust.spellings import (
    CONTEXT,
    COUNT_ONLY,
    DOUBT,
    DOUBT_AND_COUNT,
    EVERYTHING,
    UNHEARD,
    caution,
    vet,
)
from wordtide.casing._features import (
    LEFT_BIGRAM,
    PAPER_FEATURES,
    RIGHT_BIGRAM,
    STOP_FEATURES,
    keep_context,
)
from wordtide.casing._gate import review
from wordtide.casing._lexicon import (
    NEVER_CAPITAL,
    SELDOM_CAPITAL,
    count,
    is_written_both_ways,
    look_up,
    remember,
)
from wordtide.casing._margin import handicap
from wordtide.casing._screen import is_shouted
from wordtide.casing._style import blame_styles
from wordtide.casing._tagger import MEMORY_SIZE, decide, weigh

WORDS, UNKNOWN, SLOTS, GUESSED, RIGHT, ERRORS = range(6)

RATE = 0.33

_PATTERN_RATE = 0.16
_AHEAD = 6  # words between asking for a record and updating it
_SURE = 0.998  # a probability that leaves a slight error even after the handicap
_SLIGHT_ERROR = 0.15  # not worth a step
_SLIGHT_STOP_ERROR = 0.02


@entry
def learn(
    words: Records,
    start: int,
    stop: int,
    steps: Records,
    memories: Records,
    lexicon: Records,
    lexicon_tally: Records,
    weights: Records,
    tally: Records,
    patterns: Records,
    gate: Records,
    ballots: Records,
    ballots_tally: Records,
    claims: Records,
    speakers: Records,
    features: int,
    score: Records,
    page: int,
    rehearse: int,
) -> int:
    """Add words[start:stop] to `score`, and learn them: with `rehearse`, as if unpunctuated."""
    look_up(lexicon, words, start, stop + LOOKAHEAD)
    part = words[start:stop]
    for i in range(start, stop):
        words[i].shouted = is_shouted(words, i)
    for bare in range(1 + rehearse):
        if bare:
            _drop_punctuation(part)
        memory = memories[bare * MEMORY_SIZE :]
        decide(words, start, stop, steps, memory, weights, patterns, gate, features, True)
        if not bare:
            add_to_score(part, score)
            if speakers[0].role != UNHEARD:
                vet(
                    words, start, stop, lexicon, lexicon_tally,
                    ballots, ballots_tally, claims, speakers[0], page,
                )  # fmt: skip
            _learn_stops(words, start, stop, steps, weights, tally)
    for i in range(start, stop):
        if words[i].allowed and words[i].teaches != COUNT_ONLY:
            if features != PAPER_FEATURES:
                review(gate, words[i])
            if words[i].weighed and steps[i - start].cases[words[i].written] < _SURE:
                _update_weights(words[i], steps[i - start], weights, tally, patterns, features)
    blame_styles(part)
    for i in range(start, stop):
        ahead = min(i + _AHEAD, stop - 1)
        expect(lexicon, to_key(words[ahead].hash))
        expect(weights, steps[ahead - start].keys[LEFT_BIGRAM] * words[ahead].weighed)
        expect(weights, steps[ahead - start].keys[RIGHT_BIGRAM] * words[ahead].weighed)
        if words[i].allowed and words[i].teaches <= COUNT_ONLY:
            count(lexicon, lexicon_tally, words, i, page)
            _update_bigrams(words[i], steps[i - start], weights)
    return 0


@kernel
def add_to_score(words: Records, score: Records) -> None:
    for word in words:
        if word.allowed and word.stop == NO_STOP:
            spelled = (word.case != MIXED) | (word.mixed == word.capitals & SPELLED)
            right = (word.case == word.written) & spelled
            score[WORDS] += 1
            score[UNKNOWN] += not word.known
            score[SLOTS] += word.written != LOWER
            score[GUESSED] += word.case != LOWER
            score[RIGHT] += right & (word.written != LOWER)
            score[ERRORS] += not right


@entry
def measure(words: Records, score: Records) -> int:
    """Add tagged words to `score`."""
    add_to_score(words, score)
    return 0


@kernel
def _learn_stops(
    words: Records, start: int, stop: int, steps: Records, weights: Records, tally: Records
) -> None:
    """Learn where sentences start, and excuse the capitals found there."""
    for i in range(start, stop):
        word, step = words[i], steps[i - start]
        if not word.allowed:
            continue
        if NO_STOP < word.stop < PARAGRAPH:
            word.first = word.written != LOWER and step.stops[1] > 0.3
            ordinary = NEVER_CAPITAL <= word.share <= SELDOM_CAPITAL
            if word.written == LOWER or (word.written == TITLE and ordinary):
                word.first = word.written == TITLE
                error = to_gradient(step.stops, 1 << word.first)
                if error > _SLIGHT_STOP_ERROR and word.teaches != COUNT_ONLY:
                    descend(weights, tally, step.stop_keys, STOP_FEATURES, RATE, step.stops, error)
        if word.first and word.written <= TITLE:
            word.allowed = 1 << LOWER | 1 << TITLE
        if word.shouted:
            word.allowed = 0


@kernel
def _drop_punctuation(words: Records) -> None:
    """Leave the words as a speech recogniser gives them: only punctuation inside a word stays."""
    for word in words:
        if word.stop == PARAGRAPH or is_blank(word):
            word.gap = 0
        else:
            word.gap, word.stop = PLAIN_GAP if word.spaced else word.gap, NO_STOP


@kernel
def _update_weights(
    word: Record, step: Record, weights: Records, tally: Records, patterns: Records, features: int
) -> None:
    handicap(step.cases, word.allowed)
    error = to_gradient(step.cases, word.allowed)
    word.blame = step.cases[TITLE] * is_written_both_ways(word)
    if error > _SLIGHT_ERROR:  # unless the steps since the word was tagged have mended that
        weigh(step, weights, patterns, features, False)
        doubted = word.teaches == DOUBT or word.teaches == DOUBT_AND_COUNT
        pace = caution(step.cases, word.written) if doubted else 1.0
        handicap(step.cases, word.allowed)
        error = to_gradient(step.cases, word.allowed)
        if error > _SLIGHT_ERROR:
            taught = features
            if word.teaches == CONTEXT:
                taught = 0 if features == PAPER_FEATURES else keep_context(step.keys)
            descend(weights, tally, step.keys, taught, RATE * pace, step.cases, error)
            if features != PAPER_FEATURES:
                descend_patterns(patterns, step.slots, _PATTERN_RATE * pace, step.cases, error)


@kernel
def _update_bigrams(word: Record, step: Record, weights: Records) -> None:
    if word.weighed and word.allowed == 1 << word.written and word.teaches == EVERYTHING:
        for k in (LEFT_BIGRAM, RIGHT_BIGRAM):
            bigram = probe(weights, step.keys[k])
            if bigram.key == step.keys[k]:
                bigram.history = remember(bigram.history, word.written)
