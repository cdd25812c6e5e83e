"""Rules that mend an answer after tagging. None has any part in what is learned."""

import re

from wordtide._kernels.maxent import feature
from wordtide._kernels.native import Records, entry
from wordtide._kernels.table import probe
from wordtide._text.tokens import CONTEXT, LOWER, MODEL, PLAIN_GAP, TITLE
from wordtide.casing._lexicon import SELDOM_CAPITAL
from wordtide.casing._templates import RIGHT_BIGRAM

_TWICE, _THRICE = 0b1_01_01, 0b1_01_01_01  # histories with nothing but first capitals
# Each starts with a sign that is rare, and so quick to find.
_GRAMS = re.compile(r"G of\b(?<=\b\dG of)")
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
            bigram = probe(weights, key)
            if bigram.key == key and bigram.history in (_TWICE, _THRICE):
                word.case, word.confidence = TITLE, 0.5
    return 0


def respell(text: str, words: Records, lang: str | None) -> str:
    """Mend cased text: "5G of salt" is a weight, and a language may have habits of its own."""
    if _GRAMS.search(text):
        first = _decided(words)
        text = _GRAMS.sub(lambda found: "g of" if found.start() - 1 in first else found[0], text)
    return _dutch(text, words) if lang == "nl" else text


def _dutch(text: str, words: Records) -> str:
    """IJ is one letter, and a sentence that opens with 's has its capital on the next word."""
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
    """Tell a letter that can take a capital and come back: not ß."""
    return letter.upper().lower() == letter


def _decided(words: Records) -> dict[int, int]:
    """Map the offset of each word whose case is the model's to whether it starts a sentence."""
    return dict(
        words[(words["decider"] == MODEL) & (words["cased"] != 0)][["start", "first"]].tolist()
    )
