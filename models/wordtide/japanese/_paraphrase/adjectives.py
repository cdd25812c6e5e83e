"""Fits an adjective in place of another predicate, or a verb in place of an adjective."""

import re

from wordtide.japanese._paraphrase.inflection import (
    NA_ADJECTIVE,
    Form,
    Predicate,
    Slot,
    predicate,
    predicate_of,
)
from wordtide.japanese._paraphrase.matching import SET_PHRASE, Fitted, Match
from wordtide.japanese._paraphrase.sentences import Sentence

_TAIL = 6  # tokens that an ending may span
# What must follow a slot that would otherwise be found where it is not: 早くな in 早くなる.
_GOES_ON = {Slot.NEGATIVE: re.compile("い|かっ|く|けれ"), Slot.BARE: Slot.BARE.pattern}
_RHETORICAL = re.compile("い?(?:でしょう|だろう|です)?か(?!ら|っ)")  # 有用ではないか denies nothing


def fit_adjective(match: Match, base: str) -> Fitted | None:
    """Return None if the wording has no form for the slot that the expression stands in."""
    if not (new := predicate(base)) or not (found := _slot_at(match)):
        return None
    slot, length = found
    sentence = match.sentence
    whole = sentence.text(match.first, match.end + _TAIL)
    drops_na = base == "同じだ" and slot is Slot.ATTRIBUTIVE and whole[length:][:1] != "の"
    alike = new.conjugation == NA_ADJECTIVE and match.entry.expression.endswith("だ")
    if alike and not drops_na and slot is not Slot.BECOMING:
        return Fitted(base[:-1], match.first, match.end, base, True)
    if (text := new.fill(slot)) is None:
        return None
    end = match.end
    while len(covered := sentence.text(match.first, end)) < length:
        end += 1
    if not match.is_own:
        if _is_awkward(new, slot, whole[length:]):
            return None
        if slot is Slot.LINKING and _is_a_verbal_noun(sentence, end):
            return None  # The で of 安価で利用する tells how, and joins no clauses.
        if slot is Slot.LINKING and whole.startswith(("、", ","), length):
            text = new.paused() or text
    return Fitted(text + covered[length:], match.first, end, base, True)


def _is_a_verbal_noun(sentence: Sentence, at: int) -> bool:
    return sentence[at].pos[2].startswith("サ変") and sentence[at + 1].lemma in ("為る", "出来る")


def _is_awkward(new: Predicate, slot: Slot, rest: str) -> bool:
    """Nobody says 分からなくない, はっきりしていなく、 or はっきりしているようになる."""
    if slot in (Slot.NEGATIVE, Slot.POLITE_NEGATIVE):
        pauses = new.is_verb and rest.startswith("く") and not rest.startswith("くて")
        return pauses or new.text.endswith("ない") or bool(_RHETORICAL.match(rest))
    return slot is Slot.BECOMING and new.is_state


def _slot_at(match: Match) -> tuple[Slot, int] | None:
    """Return the slot that the expression stands in, and how many characters it takes there."""
    sentence, expression = match.sentence, match.entry.expression
    head, after = sentence[match.end - 1], sentence[match.end]
    text = sentence.text(match.first, match.end + _TAIL)
    if expression.endswith("だ"):
        for slot in Slot:
            if found := slot.pattern.match(text, len(expression) - 1):
                if _is_a_noun(match, slot):
                    return None
                if slot is Slot.ADVERB and SET_PHRASE.match(text, found.end()):
                    return None  # 多忙につき
                return slot, found.end()
        return None
    if not (old := predicate_of(head, sentence.text(match.first, match.end - 1))):
        return None
    if after.lemma == "て" and old.is_verb and sentence[match.end + 1].pos[1] == "非自立可能":
        head = sentence[match.end + 1]  # 長けている is as 得意だ, and 長けてくる is as nothing
        old = Predicate(old.inflect(Form.EUPHONIC, "ている"), "一段")
    for slot in Slot:
        if slot is Slot.ATTRIBUTIVE and not head.inflection.startswith("連体形"):
            continue
        filled = old.text if slot is Slot.ATTRIBUTIVE else old.fill(slot)
        if not filled or not text.startswith(filled):
            continue
        if slot not in _GOES_ON or _GOES_ON[slot].match(text, len(filled)):
            return slot, len(filled)
    return None


def _is_a_noun(match: Match, slot: Slot) -> bool:
    """困難 is a noun in 困難に直面する and in 最大の困難だ, and so is 広範囲 in 広範囲で."""
    before = match.sentence[match.first - 1]
    head, after, then = (match.sentence[match.end + n] for n in (-1, 0, 1))
    if head.pos[0] == "形状詞" or slot in (Slot.ATTRIBUTIVE, Slot.NOUN):
        return False
    if slot is Slot.ADVERB:
        return after.pos[0] != "助動詞" and then.lemma != "為る"
    adjectival = "形状詞" in "".join(head.pos) and after.pos[0] == "助動詞"
    if slot is Slot.LINKING and not (adjectival or then.lemma == "有る"):
        return True
    return before.surface in ("の", "な") or before.inflection.startswith("連体形")
