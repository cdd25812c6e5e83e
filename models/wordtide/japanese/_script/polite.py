"""Turns the ending of a sentence into です or ます."""

from wordtide.japanese._paraphrase.inflection import I_ADJECTIVE, Form, predicate_of
from wordtide.japanese._paraphrase.sentences import Sentence, is_adverbial
from wordtide.japanese._script.outline import words
from wordtide.japanese._tokens import Kind

_AFTER_THE_PREDICATE = ("。", "!", "?", ".", "か", "ね", "よ")
_ONLY_END_IN_NAI = ("もったい", "勿体", "みっとも", "だらし", "味気", "素っ気", "そっけ", "何気")
_NOT_DENIED = ("つまら", "くだら")  # with ない these are adjectives, whatever the analyser says
_COPULA = {"だ": "です", "だった": "でした", "だろう": "でしょう"}
_COPULA |= {"である": "です", "であった": "でした", "であろう": "でしょう"}


def polite_ending(sentence: Sentence) -> tuple[int, int, str] | None:
    """Return the first token and the end of a plain ending, and what to put there.

    A sentence that is polite already, gives an order or ends in a noun has none.
    """
    end = len(sentence.tokens)
    while sentence[end - 1].surface in _AFTER_THE_PREDICATE:
        end -= 1
    if sentence.text(end - 1, end + 1) == "のか":
        return end - 1, end, "のでしょう"
    if sentence.text(end - 3, end + 1) == "ではないか":
        return end - 1, end, "ないでしょう"
    if sentence.text(end - 3, end) == "されたい":  # a request in a notice, and else a wish
        asked = sentence[end - 4].surface in words("asked")
        return (end - 3, end, "してください") if asked else None
    found = polite_predicate(sentence, end)
    if found and sentence[end].surface == "か" and found[1].endswith(("ます", "ました")):
        return found[0], end, sentence.text(found[0], end) + "でしょう"  # nobody is being asked
    return found and (found[0], end, found[1])


def polite_predicate(sentence: Sentence, end: int) -> tuple[int, str] | None:
    """Return where the plain predicate before a place starts, and its polite form."""
    if not sentence[end - 1].inflection.startswith(("終止形", "連体形-一般", "意志推量形")):
        return None
    return _copula(sentence, end) or _predicate(sentence, end)


def _copula(sentence: Sentence, end: int) -> tuple[int, str] | None:
    """The で of である is at times taken for a particle. That of 読んである is one."""
    for first in range(max(end - 3, 1), end):
        token, text = sentence[first], sentence.text(first, end)
        if text in _COPULA and token.lemma in ("だ", "で"):
            return first, _COPULA[text]
    return None


def _predicate(sentence: Sentence, end: int) -> tuple[int, str] | None:
    past = sentence[end - 1].lemma == "た"
    at = end - 1 - past
    token = sentence[at]
    if token.lemma == "無い" and sentence[at - 1].pos[1] == "接続助詞":  # 進んでない
        return at, "いません" + "でした" * past
    if token.lemma == "無い" and not sentence.text(at - 2, at).endswith(_ONLY_END_IN_NAI):
        wa = "は" * (sentence[at - 1].surface == "で")  # でない has no polite form without it
        return at, wa + "ありません" + "でした" * past
    if token.lemma in ("ない", "ず") and sentence[at - 1].surface not in _NOT_DENIED:
        verb = predicate_of(sentence[at - 1])
        if verb and verb.is_verb:
            return at - 1, verb.inflect(Form.POLITE, "ません" + "でした" * past)
    if (token.surface, token.lemma) == ("行っ", "行く"):  # which is often 行う, misread
        goal = sentence[at - 1].surface in ("に", "へ") and not is_adverbial(sentence[at - 2])
        goes = goal or sentence.text(at - 2, at).endswith(words("goes"))
        if goes == sentence.clause(at).object:
            return None
        return at, "行きました" if goes else "行いました"
    if not (word := predicate_of(token)):
        return None
    if word.conjugation == I_ADJECTIVE:
        return (at, sentence.text(at, end) + "です") if token.inflection != "意志推量形" else None
    if token.inflection == "意志推量形":
        if not token.surface.endswith("う"):
            return None  # a name in kana, misread as a clipped 咲こう
        guess = token.kind is not Kind.VERB or token.lemma in ("有る", "成る", "出来る")
        guess |= word.text in ("言える", "いえる")
        return at, word.text + "でしょう" if guess else word.inflect(Form.POLITE, "ましょう")
    return at, word.inflect(Form.POLITE, "ました" if past else "ます")
