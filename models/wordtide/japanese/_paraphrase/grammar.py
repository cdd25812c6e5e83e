"""Fits a wording to its place, keeping tense, polarity, voice, mood and politeness."""

import re

from wordtide.japanese._paraphrase.adjectives import fit_adjective
from wordtide.japanese._paraphrase.dictionary import VERBS, Wording
from wordtide.japanese._paraphrase.inflection import Form, Predicate, predicate_of
from wordtide.japanese._paraphrase.matching import Fitted, Match
from wordtide.japanese._paraphrase.verbs import fit_verb

_NEAR = 6  # tokens in which a word of degree or a denial is looked for
# How a wording that starts with 〜 goes on, and the form of the verb that it is attached to.
_ATTACHED = [
    (re.compile("(?=な[いかくけ])"), Form.NEGATIVE),
    (re.compile("(?=[てた])"), Form.EUPHONIC),
    (re.compile("られ"), Form.POTENTIAL),
    (re.compile("る"), Form.PLAIN),
    (re.compile(""), Form.CONTINUATIVE),
]
_VERY = "とても"
_GRADED = re.compile(
    "(?:非常に|極めて|きわめて|とても|大変|たいへん|かなり|最も|もっとも|一番|あまり(?:にも?)?"
    "|より|ほど|さらに|更に|比較的|やや|実に|そんなに|こんなに|いかに|どんなに|十分に?)$"
)
_DENIED = re.compile("(?:では?|じゃ)(?:な[いかくけ]|ありません)|[す過]ぎ")
_CLAUSE = re.compile("(?:どうか|[るういたく]こと)$")


def fit(match: Match, wording: Wording) -> Fitted | None:
    """Return None if the wording would break the grammar of its place."""
    category = match.entry.category
    text = wording.text if match.is_own else _beside_its_degree(match, wording.text)
    if not text:
        return None
    if category in VERBS:
        fitted = fit_verb(match, wording._replace(text=text))
    elif category == "adjective":
        fitted = fit_adjective(match, text)
    elif text.startswith("〜") and not match.is_own:
        fitted = _attached(match, text[1:])
    else:
        fitted = _as_it_is(match, text)
    if not match.is_own:
        return fitted._replace(sure=False) if fitted and not wording.sure else fitted
    if not fitted and match.sentence.text(match.first, match.end) == match.entry.expression:
        fitted = _as_it_is(match, text)
    return fitted and fitted._replace(sure=True)


def _beside_its_degree(match: Match, text: str) -> str | None:
    """最も広大な is 最も広い, with no とても. Other words of degree cannot be left out."""
    if text.startswith((_VERY, "ひどく", "たっぷり")):
        graded = _GRADED.search(match.sentence.text(match.first - _NEAR, match.first))
        if graded or _DENIED.match(match.sentence.text(match.end, match.end + _NEAR)):
            return text.removeprefix(_VERY) if text.startswith(_VERY) else None
    return text


def _as_it_is(match: Match, text: str) -> Fitted | None:
    if not match.is_own and _misfits(match, text):
        return None
    return Fitted(text, match.first, match.end, text, True)


def _misfits(match: Match, text: str) -> bool:
    """Whether a wording that does not inflect is the wrong part of speech for its neighbours."""
    sentence, category = match.sentence, match.entry.category
    before, after = sentence[match.first - 1], sentence[match.end]
    if category == "noun" and _CLAUSE.search(text):  # うわさの本当かどうか
        described = before.surface == "の" or before.inflection.startswith("連体形")
        listed = sentence.across_link(match.end, 1) or before.surface in "やと"
        return described or bool(listed) or after.surface in "のと"
    if category == "adverb" and after.lemma in ("為る", "成る", "出来る"):  # 明確にする
        return sentence[match.end - 1].surface == "に" and not text.endswith(("に", "く"))
    if before.pos[0] == "連体詞" and text.startswith(("この", "その", "同じ")):
        return True
    return text.endswith("に") and after.surface == "の"


def _attached(match: Match, ending: str) -> Fitted | None:
    """Change an ending together with the verb before it: 行かずに, 行かないで."""
    first = match.first - 1
    if not (host := predicate_of(match.sentence[first])) or not host.is_verb:
        return None
    text, sure = attach(host, ending)
    return Fitted(text, first, match.end, ending, True) if sure and host.lemma != "致す" else None


def attach(verb: Predicate, ending: str) -> tuple[str, bool]:
    """Return a verb with an ending, and whether the two go together."""
    start, form = next((found, form) for way, form in _ATTACHED if (found := way.match(ending)))
    return verb.inflect(form, ending[start.end() :]), not (verb.is_state and form is Form.EUPHONIC)
