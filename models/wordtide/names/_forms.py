"""Writes names in the form in which each recogniser is told what to expect."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from wordtide.names._usage import FOLDER

_LONGEST_NAME = 100
_LONGEST_AWS_ROW = 256
_AWS_HEADER = "Phrase\tSoundsLike\tIPA\tDisplayAs\n"
_TEXT, _JSON = "text/plain; charset=utf-8", "application/json"

_LISTS = tomllib.loads((FOLDER / "forms.toml").read_text("utf-8"))
_SIGNS = ("&", "+", ".", *map(str, range(21)))  # in the order of the lists under `said`
_PLAIN = dict(
    zip("ßæœøłđðþıħ", ("ss", "ae", "oe", "o", "l", "d", "d", "th", "i", "h"), strict=True)
)
_PLAIN |= {letter.upper(): plain.title() for letter, plain in _PLAIN.items() if letter not in "ßı"}

# A part of a name is a word, a number, the dot of a domain, or any sign that is not silent.
_PART = re.compile(
    r"[^\W\d_]+(?:'[^\W\d_]+)*|\d+(?:[.,]\d+)*|(?<=\w)\.(?=[a-z]{2})|[^\s.,:;!?'\"()/_·・‐–—-]"
)
_INITIALS = re.compile(r"(?<=\b[A-Z])\.(?=[A-Z]\b)")
_ACRONYM = re.compile(r"(.*[a-z]|)([A-Z]+)((?<=[A-Z]{2})s|'s|)")
_SYLLABLES = re.compile(
    r"(?=.{4})(?:(?:S?[^AEIOU][HLR]?)[AEIOU]{1,2}|[AEIOU]{1,2}(?=.[AEIOU]))"
    r"(?:[^AEIOU]{1,2}[AEIOU]{1,2})*(?:[LNR]?[^AEIOU]|ST)?"
)

# No tokenizer is shipped. These are the tokens that each match is taken to cost, which is enough
# for Whisper's on lists of rare and foreign names. A byte beyond ASCII costs one more.
_TOKENS = (
    (re.compile(r"[a-z]"), 0.33),
    (re.compile(r"[A-Z]"), 0.8),
    (re.compile(r"[!-@\[-`{-~]"), 1.3),
    (re.compile(r" "), 0.3),
    (re.compile(r"(?<=[^\Waeiou])[jkqvwxz]|(?<=[jkqvwxz])[^\Waeiou]"), 0.5),
)


def _tokens(name: str) -> float:
    """Estimate from above how many tokens a name takes, with the comma after it."""
    wide = len(name.encode()) - len(name.encode("ascii", "ignore"))
    return 1.3 + wide + sum(cost * len(pattern.findall(name)) for pattern, cost in _TOKENS)


def _spoken(name: str, lang: str) -> list[str]:
    """Return a name's words, with signs and small numbers spelled out; or none if one cannot be."""
    said = dict(zip(_SIGNS, _LISTS["said"].get(lang, "").split(), strict=False))
    words: list[str] = []
    for part in _PART.findall(_INITIALS.sub("", name.replace("’", "'"))):
        signs = list(part) if part[0] == "0" else [part]
        if part.replace("'", "").isalpha():
            words.append(part)
        elif all(sign in said for sign in signs):
            words += (word for sign in signs for word in said[sign].split("-"))
        else:
            return []
    return words


def _in_alphabet(text: str, lang: str) -> str:
    """Write a text in a language's own letters, or return "" if it is in another script."""
    own = _LISTS["letters"].get(lang, "")

    def plain(letter: str) -> str:
        parts = unicodedata.normalize("NFKD", letter)
        return "".join(_PLAIN.get(part, part) for part in parts if not unicodedata.combining(part))

    text = "".join(letter if letter in own else plain(letter) for letter in text)
    return text if re.fullmatch(f"[A-Za-z{own}' ]+", text) else ""


def _hot_word(name: str, lang: str) -> str:
    """Keep only words, for sherpa-onnx reads ":" as a score. Its English models write capitals."""
    words = " ".join(_spoken(name, lang))
    return _in_alphabet(words, lang).upper() if lang == "en" else words


def _aws_word(word: str) -> str:
    """Put dots after capitals that are said one by one: BNP and DynamoDB, but not NATO."""
    match = _ACRONYM.fullmatch(word)
    if not match or _SYLLABLES.fullmatch(match[2]):
        return word
    return "-".join(filter(None, (match[1], ".".join(match[2]) + ".", match[3].lstrip("'"))))


def _aws_row(name: str, lang: str) -> str:
    """Return a row of the table. AWS also divides columns by commas, and documents no quoting."""
    words = _in_alphabet(" ".join(_spoken(name, lang)), lang).split()
    row = f"{'-'.join(map(_aws_word, words))}\t\t\t{name}"
    return row if words and len(row) < _LONGEST_AWS_ROW and not re.search('[,"]', name) else ""


def _up_to(words: int, characters: int = _LONGEST_NAME) -> Callable[[str, str], str]:
    return lambda name, _: name if len(name.split()) <= words and len(name) <= characters else ""


def _line(text: str) -> str:
    return text and text + "\n"


def _json(**fields: object) -> str:
    return _line(json.dumps(fields, ensure_ascii=False))


class _Form(NamedTuple):
    media_type: str
    entry: Callable[[str, str], str]
    """Writes a name in a language, or gives "" if the form cannot express it."""
    whole: Callable[[list[str]], str]
    """Writes the entries, which come likeliest first."""
    most: int = 1000
    room: float = float("inf")
    cost: Callable[[str], float] = len
    """How much of the room an entry takes."""


_FORMS = {
    # Whisper keeps the end of a prompt, so the likeliest name is last. "<|" opens a control token.
    "whisper": _Form(
        _TEXT,
        lambda name, _: "" if "<|" in name else name,
        lambda names: _line(", ".join(reversed(names)) + "." if names else ""),
        room=223,
        cost=_tokens,
    ),
    "sherpa-onnx": _Form(_TEXT, _hot_word, lambda words: _line("\n".join(words))),
    # Deepgram refuses more than 500 tokens and does not say how it counts, so there is a margin.
    "deepgram": _Form(
        _TEXT,
        lambda name, _: name,
        lambda names: _line("&".join(f"keyterm={quote(name, safe='')}" for name in names)),
        most=100,
        room=350,
        cost=_tokens,
    ),
    "assemblyai": _Form(_JSON, _up_to(6, 50), lambda names: _json(keyterms_prompt=names), most=100),
    "speechmatics": _Form(
        _JSON, _up_to(6), lambda names: _json(additional_vocab=[{"content": n} for n in names])
    ),
    "aws": _Form(
        "text/tab-separated-values; charset=utf-8",
        _aws_row,
        lambda rows: _AWS_HEADER + _line("\n".join(rows)),
        most=10_000,
        room=50_000 - len(_AWS_HEADER),
        cost=lambda row: len(row.encode()) + 1,
    ),
}

RECOGNISERS: tuple[str, ...] = tuple(_FORMS)
"""The recognisers in whose form names can be written."""


def for_recogniser(names: Sequence[str], recogniser: str, lang: str) -> str:
    """Write names, given likeliest first, in a recogniser's own form and within its limits.

    A name that the form cannot express is left out. Each line ends in a newline. Raises ValueError
    for an unknown recogniser.

    >>> print(for_recogniser(["Kerviel", "AT&T"], "whisper", "en"), end="")
    AT&T, Kerviel.
    >>> print(for_recogniser(["Kerviel", "AT&T"], "deepgram", "en"), end="")
    keyterm=Kerviel&keyterm=AT%26T
    """
    form, lang = _form(recogniser), re.split("[-_]", lang.lower())[0]
    entries: dict[str, str] = {}
    room = form.room
    for name in filter(None, map(_cleaned, names)):
        entry = form.entry(name, lang)
        key, cost = entry.partition("\t")[0].casefold(), form.cost(entry)
        if not entry or key in entries or cost > form.room / 4:
            continue
        if cost > room or len(entries) == form.most:
            break
        entries[key], room = entry, room - cost
    return form.whole(list(entries.values()))


def media_type(recogniser: str) -> str:
    """Return the media type of a recogniser's form. Raises ValueError for an unknown recogniser.

    >>> media_type("speechmatics")
    'application/json'
    """
    return _form(recogniser).media_type


def _form(recogniser: str) -> _Form:
    if recogniser not in _FORMS:
        choices = ", ".join(RECOGNISERS)
        raise ValueError(f"{recogniser!r:.40} is not a known recogniser: choose from {choices}")
    return _FORMS[recogniser]


def _cleaned(name: str) -> str:
    """Return a name as one line of visible characters, or "" if it is too long or has no word."""
    visible = "".join(each for each in name if each.isprintable() or each.isspace())
    name = unicodedata.normalize("NFC", " ".join(visible.split()))
    return name if len(name) <= _LONGEST_NAME and any(map(str.isalnum, name)) else ""
