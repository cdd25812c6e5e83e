"""Rules of writing that apply before and after tagging. None has any part in what is learned."""

import re

import numpy as np

from wordtide._kernels.maxent import feature
from wordtide._kernels.native import Records, entry
from wordtide._text.tokens import CONTEXT, LOWER, MODEL, NO_STOP, PLAIN_GAP, TAUGHT, TITLE
from wordtide.casing._lexicon import SELDOM_CAPITAL, history_of
from wordtide.casing._templates import RIGHT_BIGRAM
from wordtide.titles import SHORT_TITLES, is_abbreviation

_TWICE, _THRICE = 0b1_01_01, 0b1_01_01_01  # histories with nothing but first capitals
_RESUMED = re.compile(r"(?<![\w.…])(?:…|\.\.\.)(?=\w)")  # a cue that goes on from the one before
_DOTTED = re.compile(r"\b(\w{2,30})\.(?:\s+|$)")
# A name follows a title, and a new sentence often follows "etc.".
_BEFORE_CAPITALS = SHORT_TITLES | {"etc", "jr"}
_CAPITAL_TITLES = ("de", "es", "fr")  # the languages in which "Sr." and "Dr." always have a capital
_ELIDED = re.compile(r"['’](?<!\w.)([KMNST])[\s-]+(\w)")
_IJ = re.compile(r"Ij(?<!\wIj)")


@entry
def rejoin_names(words: Records, start: int, stop: int, weights: Records) -> int:
    """Give its capital back to the first word of a name, if that name has never lacked it.

    Pages that repeat "são" drown the counts of "São", though none of them has "são Paulo".
    """
    for i in range(max(start - 1, CONTEXT), stop - 1):
        word, right = words[i], words[i + 1]
        if right.case == LOWER or word.case != LOWER or right.gap != PLAIN_GAP:
            continue
        if word.decider == MODEL and word.cased and word.share <= SELDOM_CAPITAL:
            key = feature(RIGHT_BIGRAM, word.hash, right.hash, 0)
            if history_of(weights, key) in (_TWICE, _THRICE):
                word.case, word.confidence = TITLE, 0.5
    return 0


def join_sentences(text: str, words: Records, lang: str | None, abbreviated: bool) -> bool:
    """Before tagging, keep a leading ellipsis or an abbreviation's dot from starting a sentence.

    `abbreviated` says that the text before this one ended in such a dot. Returns whether this does.
    """
    has_dots = "." in text or "…" in text
    starts = [found.end() for found in _RESUMED.finditer(text)] if has_dots else []
    if abbreviated and text.startswith(". "):
        starts.append(2)
    # The English starter has read enough to know its abbreviations, and a blank model has no list.
    for found in _DOTTED.finditer(text) if lang not in (None, "en") else ():
        if is_abbreviation(f"{found[1]}.", lang) and found[1].lower() not in _BEFORE_CAPITALS:
            starts.append(found.end())
    if starts:
        joined = np.isin(words["start"], starts) & (words["letters"] > 0)
        words["stop"][joined], words["gap"][joined] = NO_STOP, PLAIN_GAP
    return len(text) in starts


def case_titles(text: str, words: Records, lang: str | None) -> None:
    """After tagging, give a title such as "Sra." its one capital."""
    dotted = _DOTTED.finditer(text) if lang in _CAPITAL_TITLES else ()
    if starts := [each.start() for each in dotted if each[1].lower() in SHORT_TITLES]:
        free = (words["decider"] == MODEL) | (words["written"] == LOWER)
        title = np.isin(words["start"], starts) & free & (words["decider"] != TAUGHT)
        words["decider"][title], words["case"][title] = MODEL, TITLE


def dutch(text: str, words: Records) -> str:
    """Mend cased Dutch. IJ is one letter, and after an opening 's the next word has the capital."""
    if not (_ELIDED.search(text) or _IJ.search(text)):
        return text
    first = _decided(words)

    def move_capital(found: re.Match[str]) -> str:
        if found.start(1) not in first:
            return found[0]
        letter, opens = found[2], first[found.start(1)] and found.start(2) in first
        return found[0][:-1].lower() + (letter.upper() if opens and _is_small(letter) else letter)

    text = _ELIDED.sub(move_capital, text)
    return _IJ.sub(lambda found: "IJ" if found.start() in first else found[0], text)


def _is_small(letter: str) -> bool:
    """Return True if a letter is unchanged by raising and lowering it, as ß is not."""
    return letter.upper().lower() == letter


def _decided(words: Records) -> dict[int, int]:
    """Map the offset of each word whose case is the model's to whether it starts a sentence."""
    decided = words[(words["decider"] == MODEL) & (words["cased"] != 0)]
    return dict(decided[["start", "first"]].tolist())
