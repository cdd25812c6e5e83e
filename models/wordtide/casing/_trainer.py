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
from wordtide._trust import spellings
from wordtide.casing import _lexicon
from wordtide.casing._features import (
    LEFT_BIGRAM,
    PAPER_FEATURES,
    RIGHT_BIGRAM,
    STOP_FEATURES,
    keep_context,
)
from wordtide.casing._gate import review
from wordtide.casing._margin import handicap
from wordtide.casing._screen import is_shouted
from wordtide.casing._style import blame_styles
from wordtide.casing._tagger import MEMORY_SIZE, CaseTables, decide, weigh

WORDS, UNKNOWN, SLOTS, GUESSED, RIGHT, ERRORS = range(6)

RATE = 0.33

_PATTERN_RATE = 0.16
_AHEAD = 6  # a record is prefetched this many words before it is updated
_SURE = 0.998  # a probability that leaves a slight error even after the handicap
_SLIGHT_ERROR = 0.15  # an error up to this size is not worth a gradient step
_SLIGHT_STOP_ERROR = 0.02


@entry
def learn(
    words: Records,
    start: int,
    stop: int,
    steps: Records,
    memories: Records,
    model: CaseTables,
    sources: spellings.SourceTables,
    score: Records,
    page: int,
    rehearse: int,
) -> int:
    """Add words[start:stop] to `score`, and learn them: with `rehearse`, as if unpunctuated."""
    lexicon, lexicon_tally, weights = model.lexicon, model.lexicon_tally, model.weights
    _lexicon.look_up(lexicon, words, start, stop + LOOKAHEAD)
    part = words[start:stop]
    for i in range(start, stop):
        words[i].shouted = is_shouted(words, i)
    for bare in range(1 + rehearse):
        if bare:
            _drop_punctuation(part)
        memory = memories[bare * MEMORY_SIZE :]
        decide(words, start, stop, steps, memory, model, True)
        if not bare:
            add_to_score(part, score)
            if sources.speaker[0].role != spellings.UNHEARD:
                spellings.vet(words, start, stop, lexicon, lexicon_tally, sources, page)
            _learn_stops(words, start, stop, steps, model)
    for i in range(start, stop):
        if words[i].allowed and words[i].teaches != spellings.COUNT_ONLY:
            if model.features != PAPER_FEATURES:
                review(model.gate, words[i])
            if words[i].weighed and steps[i - start].cases[words[i].written] < _SURE:
                _update_weights(words[i], steps[i - start], model)
    blame_styles(part)
    for i in range(start, stop):
        ahead = min(i + _AHEAD, stop - 1)
        expect(lexicon, to_key(words[ahead].hash))
        expect(weights, steps[ahead - start].keys[LEFT_BIGRAM] * words[ahead].weighed)
        expect(weights, steps[ahead - start].keys[RIGHT_BIGRAM] * words[ahead].weighed)
        if words[i].allowed and words[i].teaches <= spellings.COUNT_ONLY:
            _lexicon.count(lexicon, lexicon_tally, words, i, page)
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
def _learn_stops(words: Records, start: int, stop: int, steps: Records, model: CaseTables) -> None:
    """Learn where sentences start. A capital there is then no evidence of the word's own case."""
    weights, tally = model.weights, model.tally
    for i in range(start, stop):
        word, step = words[i], steps[i - start]
        if not word.allowed:
            continue
        if NO_STOP < word.stop < PARAGRAPH:
            word.first = word.written != LOWER and step.stops[1] > 0.3
            ordinary = _lexicon.NEVER_CAPITAL <= word.share <= _lexicon.SELDOM_CAPITAL
            if word.written == LOWER or (word.written == TITLE and ordinary):
                word.first = word.written == TITLE
                error = to_gradient(step.stops, 1 << word.first)
                if error > _SLIGHT_STOP_ERROR and word.teaches != spellings.COUNT_ONLY:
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
def _update_weights(word: Record, step: Record, model: CaseTables) -> None:
    weights, tally, patterns, features = model.weights, model.tally, model.patterns, model.features
    handicap(step.cases, word.allowed)
    error = to_gradient(step.cases, word.allowed)
    word.blame = step.cases[TITLE] * _lexicon.is_written_both_ways(word)
    if error > _SLIGHT_ERROR:  # weigh it again, as the steps since tagging may have mended it
        weigh(step, model, False)
        doubted = word.teaches == spellings.DOUBT or word.teaches == spellings.DOUBT_AND_COUNT
        pace = spellings.caution(step.cases, word.written) if doubted else 1.0
        handicap(step.cases, word.allowed)
        error = to_gradient(step.cases, word.allowed)
        if error > _SLIGHT_ERROR:
            taught = features
            if word.teaches == spellings.CONTEXT:
                taught = 0 if features == PAPER_FEATURES else keep_context(step.keys)
            descend(weights, tally, step.keys, taught, RATE * pace, step.cases, error)
            if features != PAPER_FEATURES:
                descend_patterns(patterns, step.slots, _PATTERN_RATE * pace, step.cases, error)


@kernel
def _update_bigrams(word: Record, step: Record, weights: Records) -> None:
    if word.weighed and word.allowed == 1 << word.written and word.teaches == spellings.EVERYTHING:
        for k in (LEFT_BIGRAM, RIGHT_BIGRAM):
            bigram = probe(weights, step.keys[k])
            if bigram.key == step.keys[k]:
                bigram.history = _lexicon.remember(bigram.history, word.written)
