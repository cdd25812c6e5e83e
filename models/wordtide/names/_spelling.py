"""What may be taught."""

import re
import unicodedata

from wordtide.spacing import is_japanese

DEFAULT = "default"

MOST_SPELLINGS = 10_000  # in one glossary
MOST_GLOSSARIES = 1_000
MOST_PHRASES = 50_000  # spellings and what they are heard as, in all the glossaries together
MOST_HEARD = 50  # for one spelling
MOST_HEARD_WORDS = 16  # a name may be spelled out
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
    _check_line("a spelling", spelling)
    words = _words(spelling)
    caseless = all(word.lower() == word.upper() for word in words)
    if caseless and not is_japanese(spelling):
        raise ValueError(
            f"the spelling {spelling!r} has no letter with case, so there is nothing to teach"
        )
    if caseless and min("".join(words)) > "\uffff":  # the tokenizer finds no word in it
        raise ValueError(f"the spelling {spelling!r} has only rare kanji, from beyond U+FFFF")
    if len(words) > MOST_WORDS:
        raise ValueError(
            f"a spelling may have 1 to {MOST_WORDS} words, but {spelling!r} has {len(words)}"
        )
    if max(map(len, words)) > _LONGEST_WORD:
        raise ValueError(f"the spelling {spelling!r} has a word of over {_LONGEST_WORD} letters")


def check_heard_as(*heard_as: str) -> None:
    """Raise ValueError, naming the cause, unless a spelling can be heard as each of these.

    >>> check_heard_as("core vex")
    >>> check_heard_as("?")
    Traceback (most recent call last):
    ValueError: what a spelling is heard as must have 1 to 16 words, but '?' has 0
    """
    if len(heard_as) > MOST_HEARD:
        raise ValueError(f"a spelling may be heard in {MOST_HEARD} ways, not {len(heard_as):,}")
    for heard in heard_as:
        _check_line("what a spelling is heard as", heard)
        if not 1 <= (count := len(_words(heard))) <= MOST_HEARD_WORDS:
            raise ValueError(
                f"what a spelling is heard as must have 1 to {MOST_HEARD_WORDS} words, "
                f"but {heard!r} has {count}"
            )


def glossary_name(name: str | None) -> str:
    """Return the name that a glossary is kept under. Raise ValueError if it cannot have one.

    >>> glossary_name(" Evening News"), glossary_name(None)
    ('evening news', 'default')
    """
    name = unicodedata.normalize("NFKC", (name or "").casefold()).casefold().strip()
    _check_line("a glossary's name", name)
    return name or DEFAULT


def _check_line(what: str, text: str) -> None:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(
            f"{what} may have {MOST_CHARACTERS} characters, but this one has {len(text)}"
        )
    if not text.isprintable() and {"Cc", "Cs"} & set(map(unicodedata.category, text.strip())):
        raise ValueError(f"{what} may have no line break or other control character: {text!r}")


def _words(text: str) -> list[str]:
    letters = "".join(char for char in text if unicodedata.category(char)[0] != "M")
    return re.findall(r"[^\W_]+", letters)
