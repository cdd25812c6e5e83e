"""Finds where a page mentions names: runs of capitalised words, and the likely names inside them.

"Chief Executive Brett Ponton" gives itself, "Brett Ponton", "Brett" and "Ponton".
"""

from functools import cache

import numpy as np

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._text.tokens import (
    CONTEXT,
    FULL_STOP,
    LOOKAHEAD,
    LOWER,
    MIXED,
    PARAGRAPH,
    PLAIN_GAP,
    UPPER,
    is_blank,
)
from wordtide.names._usage import BUCKET_BITS, ELIDING, SHARES, tokens_of, usage_of, word_key
from wordtide.titles import SHORT_TITLES

MENTION = np.dtype([("start", "i8"), ("end", "i8"), ("aside", "i8")])
"""An aside is in brackets, as a ticker or a credit is, and so is seldom read out."""
LONGEST_NAME = 40  # characters

# What a token or a word may be to a name. An ambiguous one is often a name, as "Bill" is.
_OTHER, _NUMBER, _PARTICLE, _EVERYDAY, _AMBIGUOUS, _PROPER = range(6)
_BROKEN, _SPACED, _GLUED = range(3)  # how a token is joined to the one before

_NOTE = np.dtype([("kind", "i1"), ("aside", "i1")])  # on each token
_WORD = np.dtype(
    [
        ("start", "i8"),
        ("end", "i8"),
        ("kind", "i1"),
        ("aside", "i1"),
        ("opens_run", "i1"),
        ("opens_sentence", "i1"),
        ("before_prose", "i1"),  # whether a word in lower case follows it
    ],
    align=True,
)
_PARTICLES = "al bin da das de del della den der di do dos du el la le ten ter van von y"
_MOST_WORDS = 5
_SLOTS = 2048
_OPEN, _CLOSE = map(ord, "()")
_SPACE, _HYPHEN, _DOT, _AND, _APOSTROPHE, _CURLY = map(ord, " -.&'’")
_A, _Z, _ZERO, _NINE = map(ord, "az09")


def find_mentions(codes: Records, tokens: Records, lang: str) -> Records:
    """Return the mentions in a page, a paragraph a line, given its tokens with their blanks."""
    usage, size = usage_of(lang), len(tokens)
    notes, words = np.zeros(size, _NOTE), np.empty(size, _WORD)
    mentions = np.empty(4 * size, MENTION)
    tables = usage.starts, usage.cases, *_small_words()
    return mentions[: _find(tokens, codes, *tables, lang in ELIDING, notes, words, mentions)]


@cache
def _small_words() -> tuple[Records, Records]:
    """Return the hashes of the particles and of the titles, each in the slot that it gives."""
    tables = np.zeros((2, _SLOTS), np.int64)
    for table, text in zip(tables, (_PARTICLES, " ".join(SHORT_TITLES)), strict=True):
        digests = tokens_of(text)["hash"]
        table[digests >> 48 & _SLOTS - 1] = digests
        assert np.count_nonzero(table) == len(digests), "two words share a slot"
    return tables[0], tables[1]


@kernel
def _is_among(table: Records, token: Record) -> bool:
    return bool(table[token.hash >> 48 & _SLOTS - 1] == token.hash)


@entry
def _find(
    tokens: Records,
    codes: Records,
    starts: Records,
    cases: Records,
    particles: Records,
    titles: Records,
    elides: bool,
    notes: Records,
    words: Records,
    mentions: Records,
) -> int:
    for i in range(CONTEXT, len(tokens) - LOOKAHEAD):
        token, note = tokens[i], notes[i]
        if is_blank(token):
            continue
        note.aside = notes[i - 1].aside  # which is false after the blanks that end a line
        if token.gap != PLAIN_GAP:
            _read_gap(codes, tokens[i - 1], token, note)
        if token.written == LOWER:
            note.kind = _PARTICLE if _is_among(particles, token) else _NUMBER * (not token.cased)
        elif not (_is_among(titles, token) or _has_footnote(codes, token)):
            opens = token.stop >= FULL_STOP
            elided = elides and opens and _next(codes, token) in (_APOSTROPHE, _CURLY)
            note.kind = _OTHER if elided else _kind(tokens, i, starts, cases)
    size, count = _join(tokens, codes, notes, words, mentions)
    first = 0
    for stop in range(1, size + 1):
        if stop == size or words[stop].opens_run:
            count, first = _add_run(words, first, stop, mentions, count), stop
    return count


@kernel
def _read_gap(codes: Records, before: Record, token: Record, note: Record) -> None:
    for code in codes[max(token.start - 1, 0) if is_blank(before) else before.end : token.start]:
        if code in (_OPEN, _CLOSE):
            note.aside = code == _OPEN


@kernel
def _kind(tokens: Records, i: int, starts: Records, cases: Records) -> int:
    """Judge a token that has a capital by the language's usage."""
    before, token, after = tokens[i - 1], tokens[i], tokens[i + 1]
    if token.letters == 1:
        return _EVERYDAY
    key = word_key(token.hash)
    at = starts[key >> BUCKET_BITS]
    while at < len(cases) and cases[at].key < key:
        at += 1
    if at == len(cases) or cases[at].key != key or token.written == MIXED:
        return _PROPER
    # A word that is not usually in capitals is a dateline or a headline, unless prose is around it.
    if token.written == UPPER and not cases[at].in_capitals:
        alone = before.written != UPPER and after.written != UPPER and token.stop != PARAGRAPH
        in_prose = before.cased > before.written or after.cased > after.written
        return _PROPER if alone and in_prose else _OTHER
    if 2 * cases[at].everyday < SHARES or (cases[at].rare and token.stop < FULL_STOP):
        return _PROPER
    return _AMBIGUOUS if cases[at].everyday < SHARES - 1 else _EVERYDAY


@kernel
def _has_footnote(codes: Records, token: Record) -> bool:
    """Return True for a word with a footnote's number, such as "Sales1", but not for "A380"."""
    smalls = digits = 0
    for code in codes[token.start : token.end]:
        smalls, digits = smalls + (_A <= code <= _Z), digits + (_ZERO <= code <= _NINE)
    return digits == 1 and smalls > 2


@kernel
def _next(codes: Records, token: Record) -> int:
    return int(codes[token.end]) if token.end < len(codes) else 0


@kernel
def _joint(codes: Records, before: Record, token: Record) -> int:
    at, size = before.end, token.start - before.end
    if is_blank(before) or not 0 < size <= 3:
        return _BROKEN
    initial = codes[at] == _DOT and before.letters == 1
    if size == 1 and (initial or codes[at] in (_HYPHEN, _AND, _APOSTROPHE, _CURLY)):
        return _GLUED
    paired = size == 3 and codes[at] == _SPACE and codes[at + 1] == _AND
    spaced = (size == 1 + initial or paired) and codes[token.start - 1] == _SPACE
    return _SPACED if spaced else _BROKEN


@kernel
def _join(
    tokens: Records, codes: Records, notes: Records, words: Records, mentions: Records
) -> tuple[int, int]:
    """Join tokens such as those of "COVID-19" into words. Add the names that are part of one."""
    size = count = 0
    for i in range(CONTEXT, len(tokens) - LOOKAHEAD):
        if notes[i].kind == _OTHER:
            continue
        before, token, after = tokens[i - 1], tokens[i], tokens[i + 1]
        joint = _joint(codes, before, token) if notes[i - 1].kind else _BROKEN
        if notes[i].kind == _NUMBER and (joint != _GLUED or codes[before.end] != _HYPHEN):
            notes[i].kind = _OTHER
            continue
        if joint == _GLUED:
            word, glue = words[size - 1], codes[before.end]
            if glue == _HYPHEN:
                if notes[i - 1].kind == _PROPER and word.start == before.start:
                    count = _add(mentions, count, before.start, before.end, word.aside)
                if notes[i].kind == _PROPER:
                    count = _add(mentions, count, token.start, token.end, word.aside)
            dotted = glue == _DOT and token.letters == 1 and _next(codes, token) == _DOT
            coined = dotted or notes[i].kind == _NUMBER or glue == _AND
            word.kind = _PROPER if coined and before.written else max(word.kind, notes[i].kind)
            word.end = token.end + dotted  # "U.S." keeps its last dot
        else:
            word, size = words[size], size + 1
            word.start, word.kind, word.opens_run = token.start, notes[i].kind, joint == _BROKEN
            word.end, word.opens_sentence = token.end, token.stop >= FULL_STOP
            word.aside = notes[i].aside
        word.before_prose = after.gap == PLAIN_GAP and after.written == LOWER
    return size, count


@kernel
def _add_run(words: Records, first: int, stop: int, mentions: Records, count: int) -> int:
    opening, aside, proper = words[first].opens_sentence, words[first].aside, False
    if opening and words[first].kind == _EVERYDAY and not _is_initial(words[first]):
        first += 1
    while first < stop and words[first].kind <= _PARTICLE:
        first += 1
    while first < stop and (words[stop - 1].kind <= _PARTICLE or _is_initial(words[stop - 1])):
        stop -= 1
    for n in range(first, stop):
        if words[n].kind != _PROPER:
            continue
        proper, count = True, _add(mentions, count, words[n].start, words[n].end, aside)
        given = n - 1
        while given > first and (words[given].kind == _PARTICLE or _is_initial(words[given])):
            given -= 1
        if given >= first and words[given].kind >= _AMBIGUOUS and n - given < stop - first - 1:
            count = _add(mentions, count, words[given].start, words[n].end, aside)
    # Everyday words with capitals are more likely a heading than a name, unless prose is near.
    if 1 < stop - first <= _MOST_WORDS and (proper or not opening or words[stop - 1].before_prose):
        count = _add(mentions, count, words[first].start, words[stop - 1].end, aside)
    return count


@kernel
def _is_initial(word: Record) -> bool:
    return bool(word.end - word.start == 1)


@kernel
def _add(mentions: Records, count: int, start: int, end: int, aside: int) -> int:
    if end - start > LONGEST_NAME or count == len(mentions):
        return count
    mention = mentions[count]
    mention.start, mention.end, mention.aside = start, end, aside
    return count + 1
