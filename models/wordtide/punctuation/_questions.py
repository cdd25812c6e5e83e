"""Opens and closes questions in pairs, for a language that writes "¿"."""

import re

from wordtide.punctuation._script import Script
from wordtide.punctuation._words import PERIOD, QUESTION

_INTERROGATIVE = re.compile(
    r"(?:(?:a|con|de|desde|en|hasta|para|por)\s+)?"
    r"(?:qué|quién(?:es)?|cuál(?:es)?|cuánt[oa]s?|cuándo|cómo|a?dónde)\b",
    re.IGNORECASE,
)


def pair_questions(
    script: Script, marks: list[int], pinned: list[bool], asking: bool
) -> tuple[list[bool], list[bool]]:
    """Return which words open a question, and whether one is open before each word and the end.

    The sign goes before the first clause that starts with a question word, or else before the
    sentence. `pinned` tells which of the stable words have it, and no other stable word can gain
    it. So a sentence that has not ended is judged by its words so far, and a question that has been
    opened is closed as one: `marks` is altered to that end.
    """
    opens = [flag and n not in script.asks for n, flag in enumerate(pinned)]
    opens += [False] * (len(script) - len(pinned))
    states = [asking] + [False] * len(script)
    if not script.opener:
        return opens, states
    start: int | None = None  # the word that would gain the sign, if one still can
    found = False  # whether a clause of this sentence has started with a question word
    for n, word in enumerate(script.own):
        asks = word["run"] == 1 and bool(_INTERROGATIVE.match(script.text, script.starts[n]))
        if word["length"] == 1 or (asks and not found):
            start, found = n if n >= len(pinned) else None, asks
        asking = asking or opens[n] or n in script.asks
        unfinished = n == len(script) - 1 and word["mark"] < PERIOD
        likely = unfinished and word["marks"][QUESTION] > word["marks"][PERIOD]
        if (word["mark"] == QUESTION or likely) and not asking and start is not None:
            opens[start] = asking = True
            states[start + 1 : n + 1] = [True] * (n - start)
        if asking and marks[n] == PERIOD:
            marks[n] = QUESTION
        states[n + 1] = asking = bool(asking and word["mark"] < PERIOD)
    return opens, states
