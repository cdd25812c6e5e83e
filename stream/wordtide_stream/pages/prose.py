"""Tell running text from the menus, headlines, labels and notices around it."""

import re

_SENTENCE_END = re.compile(r"[.!?…:;։。！？．」』][\s\"'“”’»«)）\]]*(?:\[\w{1,3}\])*$")
_INNER_STOP = re.compile(r"\w\w[.!?] \w|[。！？]")
_HIRAGANA = re.compile("[ぁ-ゟ]")
_NOTICE = re.compile(
    r"^\W*copyright\b.*\d{4}|©|rights reserved|direitos reservados|derechos reservados"
    r"|droits réservés|rechte vorbehalten|diritti riservati|rechten voorbehouden|無断(?:転載|複製)"
    r"|\b(?:we|site|website) uses? cookies"
    r"|\b(?:usamos|utilizamos|utilisons|utilizziamo) .{0,4}cookie"
    r"|^the post .* (?:appeared first|first appeared) on|^o post .* apareceu primeiro em"
    r"|(?:enable|requires) javascript|javascript ?を有効"
)
_ENDING = 16  # characters in which a last mark is looked for
_LONGEST_HEADLINE = 100
_LONGEST_NOTICE = 300


def is_prose(line: str) -> bool:
    """Tell whether a line, without space around it, reads as one or more sentences."""
    if len(line) > _LONGEST_HEADLINE and (_INNER_STOP.search(line) or _has_small_words(line)):
        return True
    if _SENTENCE_END.search(line[-_ENDING:]):
        return "。" in line or _kana(line) > 1 or (line.count(" ") > 1 and _has_small_words(line))
    return _kana(line) >= max(10, len(line) / 3)  # chat often goes without marks


def is_phrase(line: str) -> bool:
    """Tell whether a line that stands among prose may be part of it, such as an item of a list."""
    return (line.count(" ") > 2 and _has_small_words(line)) or _kana(line) > 1


def is_notice(line: str) -> bool:
    """Tell the sentences about copyright, cookies and scripts that most sites put on every page."""
    return len(line) < _LONGEST_NOTICE and _NOTICE.search(line.lower()) is not None


def _kana(line: str) -> int:
    return 0 if line.isascii() else len(_HIRAGANA.findall(line))


def _has_small_words(line: str) -> bool:
    """Menus and headlines give most words a capital. Even German gives one to about a third."""
    words = line.split(maxsplit=100)
    return sum(map(str.islower, words)) * 3 >= len(words)
