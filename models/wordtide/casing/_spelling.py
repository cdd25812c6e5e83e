"""What may be taught."""

import re
import unicodedata

MOST_SPELLINGS = 10_000
MOST_WORDS = 8
MOST_CHARACTERS = 200
_LONGEST_WORD = 60


def check_spelling(spelling: str) -> None:
    """Raise ValueError, naming the cause, unless `Capitalizer.teach` can take this spelling.

    >>> check_spelling("van der Berg")
    >>> check_spelling("1984")
    Traceback (most recent call last):
    ValueError: the spelling '1984' has no letter with case, so there is nothing to teach
    """
    if len(spelling) > MOST_CHARACTERS:
        raise ValueError(
            f"a spelling may have {MOST_CHARACTERS} characters, but this one has {len(spelling)}"
        )
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in spelling.strip()):
        raise ValueError(f"the spelling {spelling!r} has a line break or other control character")
    letters = "".join(char for char in spelling if unicodedata.category(char)[0] != "M")
    words = re.findall(r"[^\W_]+", letters)
    if all(word.lower() == word.upper() for word in words):
        raise ValueError(
            f"the spelling {spelling!r} has no letter with case, so there is nothing to teach"
        )
    if len(words) > MOST_WORDS:
        raise ValueError(
            f"a spelling may have 1 to {MOST_WORDS} words, but {spelling!r} has {len(words)}"
        )
    if max(map(len, words)) > _LONGEST_WORD:
        raise ValueError(f"the spelling {spelling!r} has a word of over {_LONGEST_WORD} letters")
