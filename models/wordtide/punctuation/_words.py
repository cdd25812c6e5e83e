"""Joins tokens into words, and reads the mark after each. "it's" and "4.50" are one word."""

from functools import cache

import numpy as np

from wordtide._kernels.native import Record, Records, entry, kernel
from wordtide._kernels.table import mix
from wordtide._text.alphabet import DIGIT, NEWLINE, SPACE, SYMBOL, alphabet, plain_codes
from wordtide._text.tokens import CONTEXT, LOWER, TITLE, is_blank, kind_of, tokenize
from wordtide.titles import NEVER_LAST

# The marks. A colon or a dash is read as a comma, and "!" or ";" as a full stop.
NONE, COMMA, PERIOD, QUESTION = range(4)

WORD = np.dtype(
    [
        # Read from the text.
        ("start", "i8"),
        ("end", "i8"),
        ("hash", "i8"),  # 0 for a blank
        ("suffix", "i4"),
        ("written", "i1"),  # the mark after it
        ("dangling", "i1"),  # whether its line ends there, and the next one starts afresh
        # Read from the model.
        ("narrow", "i4"),  # its cluster among a few hundred, or else its ending
        ("broad", "u1"),  # its cluster among a few dozen
        ("known", "i1"),
        # Given by the caller: the odds of each mark from other evidence. 0 rules one out.
        ("prior", "f4", 4),
        # Decided by the tagger.
        ("logits", "f4", 4),  # from the model's features alone
        ("marks", "f4", 4),  # the probability of each
        ("mark", "i1"),
        ("run", "i1"),  # words since the last mark, this one included
        ("length", "i1"),  # words since the start of the sentence
        ("last_mark", "i1"),
        ("opener", "i8"),  # the hash of the sentence's first word
        ("openers", "i8"),  # the hash of the sentence's first two words
        ("clause", "i8"),  # the hash of the first two words since the last mark
    ],
    align=True,
)
BEHIND, AHEAD = 3, 4  # the words, or blanks, on either side of those of a text
LONGEST_RUN = 50  # a sentence with more unmarked words in a row than this counts as unpunctuated

_NUMBER = 1  # in place of a hash, so that all numbers are alike

# What a gap holds, a bit for each.
_SPACE, _LINE_END, _DOT, _HYPHEN, _DASH, _COMMA, _STOP, _QUERY = (1 << bit for bit in range(8))
_DOT_CODE, _HYPHEN_CODE, _QUERY_CODE = map(ord, ".-?")
_STOP_CODES, _COMMA_CODES, _DASH_CODES = (tuple(map(ord, signs)) for signs in (".!;…", ",:", "—–"))


def scan(codes: Records, *, teaching: bool = False) -> Records:
    """Return BEHIND blanks, the words of a text and AHEAD blanks.

    `teaching` trusts the text's case, and keeps only the sentences that someone punctuated.
    """
    tokens = tokenize(codes)
    words = np.zeros(len(tokens), WORD)
    cased = teaching and bool(tokens["written"].any())
    end = _join(tokens, codes, alphabet(), _title_hashes(), words, cased)
    return sentences_of(words[: end + AHEAD]) if teaching else words[: end + AHEAD]


def sentences_of(words: Records) -> Records:
    """Keep, in place, only those padded words that are in sentences which someone punctuated."""
    return words[: _keep_sentences(words, len(words) - AHEAD) + AHEAD]


@cache
def _title_hashes() -> Records:
    hashes: Records = tokenize(plain_codes(" ".join(sorted(NEVER_LAST))))["hash"].copy()
    return hashes


@entry
def _join(
    tokens: Records,
    codes: Records,
    characters: Records,
    titles: Records,
    words: Records,
    cased: int,
) -> int:
    """Fill in `words` from BEHIND on, and return where they end."""
    count, first = BEHIND, 0  # `first` is the word's first token
    for i in range(CONTEXT, len(tokens)):
        token = tokens[i]
        if is_blank(token):
            continue
        after = i + 1
        while after < len(tokens) - 1 and is_blank(tokens[after]):
            after += 1
        following, last = tokens[after], is_blank(tokens[after])
        gap = _read_gap(codes, characters, token.end, len(codes) if last else following.start)

        word = words[count]
        if not first:
            first, word.start = i, token.start
        number = kind_of(codes[token.start], characters) == DIGIT and not token.cased
        word.hash = mix(word.hash, _NUMBER if number else token.hash) | 1
        if not (last or gap & (_SPACE | _DASH)):
            continue
        word.end, word.suffix, word.narrow = token.end, token.suffix, token.ending << 8
        goes_on = cased and not last and following.cased and following.written == LOWER
        abbreviated = gap & _DOT and not last and (goes_on or _is_short(tokens, first, i, titles))
        word.written = _mark(gap & ~_DOT if abbreviated and not gap & _LINE_END else gap)
        word.dangling = gap & _LINE_END and word.written == NONE and not goes_on
        count, first = count + 1, 0
    return count


@kernel
def _read_gap(codes: Records, characters: Records, start: int, stop: int) -> int:
    gap = 0
    for at in range(start, stop):
        code = codes[at]
        kind = kind_of(code, characters)
        if kind in (SPACE, NEWLINE):
            gap |= _SPACE | _LINE_END * (kind == NEWLINE)
        elif kind != SYMBOL or gap & _LINE_END or (gap & _SPACE and at + 1 == stop < len(codes)):
            continue  # a new speaker's dash belongs to what follows, as does the dot of .NET
        elif code == _DOT_CODE and at == start:
            gap |= _DOT
        elif code == _HYPHEN_CODE:
            gap |= _DASH if gap & (_SPACE | _HYPHEN) else _HYPHEN
        else:
            gap |= _QUERY * (code == _QUERY_CODE) | _STOP * (code in _STOP_CODES)
            gap |= _COMMA * (code in _COMMA_CODES) | _DASH * (code in _DASH_CODES)
    return gap


@kernel
def _mark(gap: int) -> int:
    if gap & _QUERY:
        return QUESTION
    return PERIOD if gap & (_DOT | _STOP) else COMMA if gap & (_COMMA | _DASH) else NONE


@kernel
def _is_short(tokens: Records, first: int, last: int, titles: Records) -> bool:
    """Tell whether a dot is that of an abbreviation: "U.S.", "J. Smith" or "Mr."."""
    token: Record = tokens[last]
    if token.letters == 1 and token.cased:
        return bool(tokens[last - 1].letters == 1 if last > first else token.written == TITLE)
    found = False
    for n in range(len(titles)):
        found |= titles[n] == token.hash
    return found


@entry
def _keep_sentences(words: Records, end: int) -> int:
    """Drop headlines, list items and unpunctuated speech, and return where the rest end.

    The first words are repeated after them, so that the last has a sentence to follow it too.
    """
    kept = whole = BEHIND  # `whole` is the end of the last whole sentence
    run = longest = 0
    for i in range(BEHIND, end):
        mark, dangling = words[i].written, words[i].dangling
        words[kept] = words[i]
        kept += 1
        run = 0 if mark else run + 1
        longest = max(longest, run)
        if mark >= PERIOD or dangling:
            kept = whole = whole if dangling or longest > LONGEST_RUN else kept
            run = longest = 0
    for n in range(AHEAD):
        words[whole + n] = words[BEHIND + n]
    return whole
