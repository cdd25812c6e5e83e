"""Ends a sentence as a presenter would: hearsay, a missing verb or です, and the polite style."""

import re

from wordtide.japanese._paraphrase.sentences import is_adverbial
from wordtide.japanese._results import Edit
from wordtide.japanese._script.outline import QUOTATION, Outline, words
from wordtide.japanese._script.polite import polite_ending
from wordtide.japanese._tokens import Kind

_HEARSAY = ("という", "との事", "とのこと")
_COMPLETE = re.compile("(?:です|ます|ません|ました|ものの)(?:から)?$")
_WHEN = "(?![^、にで]{0,8}(?:の|から|より|以))"  # 昨年の映画 does not tell the verb's tense
_YEAR = r"(?:1\d\d\d|20[01]\d|(?:明治|大正|昭和|平成)\w\w?|[昨去同翌])年"
_PAST = re.compile(f"(?:{_YEAR}|昨[日夜]|先[月週日]|きのう|当時){_WHEN}|時間半?後に|たが、")
_FUTURE = re.compile(f"(?:来[年月週春]|明日|あす|あさって|今後|近日){_WHEN}")
_PLANNED = re.compile(
    r"予定|見込|方針|にも|[日月年](?:から|より)|毎[年月週日]|替わり|ごと|現在|いまでは|20[2-9]\d年"
)


def ending(sentence: Outline) -> Edit | None:
    """Return the edit of a sentence's ending, if it needs one."""
    if sentence.is_whole and (edit := _hearsay(sentence) or _completion(sentence)):
        return edit
    found = polite_ending(sentence)
    return sentence.edit(*found, reason="polite") if found else None


def _hearsay(sentence: Outline) -> Edit | None:
    """After most nouns, という may also give a name, and といいます suits both."""
    end = len(sentence.tokens) - 1
    first = next((at for at in (end - 2, end - 3) if sentence.text(at, end) in _HEARSAY), 0)
    if first < 1:
        return None
    last = sentence[first - 1]
    stated = Kind.NUMBER in (last.kind, sentence[first - 2].kind) or last.surface in words(
        "news", "formal"
    )
    if last.inflection.startswith(("終止形", "連体形")) and last.lemma not in ("です", "ます"):
        return sentence.edit(first, end, "ということです", reason="polite")
    if stated and not re.search("O[^VA]*$", sentence.roles[:first]):
        return sentence.edit(first, end, "だということです", reason="polite")
    is_verb = sentence[end - 1].inflection
    return None if is_verb else sentence.edit(first, end, "とのことです", reason="polite")


def _completion(sentence: Outline) -> Edit | None:
    """Give a verb or です to a sentence that ends in a noun."""
    stop = len(sentence.tokens) - 1
    endings = [voice + tense for voice in voices(sentence, stop - 1) for tense in _tenses(sentence)]
    head = sentence.roles[:stop].rstrip("n-")
    if head.endswith("A") and sentence.text(len(head), stop) in words("exists"):
        endings = ["があります"]
    if not endings and not _takes_desu(sentence, stop - 1):
        return None
    # An ending follows the note or the quotation, if there is one: 山田さん(45)です。
    first = stop - (sentence[stop - 1] is not QUOTATION and sentence.touches(stop))
    written = sentence.written(first, stop + 1)
    said = [written[:-1] + each + written[-1] for each in endings or ["です"]]
    return sentence.edit(first, stop + 1, *said, reason="polite")


def _takes_desu(sentence: Outline, at: int) -> bool:
    """Most nouns need a subject, and no particle that would make a verb of them: 病院へ直行。"""
    last, roles = sentence[at], sentence.roles[: at + 1]
    first = len(roles.rstrip("n"))
    if _COMPLETE.search(sentence.text(first - 4, first)) or last.surface in words("bare"):
        return False
    if re.search("[Ap],[-n]*$", roles) or (last is QUOTATION and roles.endswith("S,n")):
        return False  # it may be an aside, the listener's name, or what the subject said
    if last.surface in words("formal") and re.search("[AV].$", roles):
        return True
    if last.surface in ("予定", "見込み") or (last.surface == "中" and re.search("[TS]", roles)):
        return not roles.endswith("On")
    if last.kind is Kind.ADJECTIVE and not last.inflection:
        return bool(re.search("[TS]", roles))
    link = sentence[first - 1].surface
    acts = last.pos[2].startswith("サ変") or link in ("を", "に", "へ", "と", "で", "から")
    described = link in "のな" or roles[:first].endswith("A")
    return first <= at and (described or not acts) and bool(re.search("T|S[^VA]*$", roles))


def voices(sentence: Outline, at: int) -> list[str]:
    """Return し or され for a noun that stands for a verb, or both if its voice cannot be told."""
    word, before, roles = sentence[at].surface, sentence[at - 1], sentence.roles[:at]
    link, clause = sentence[len(roles.rstrip("n")) - 1], re.split("[VA]", roles)[-1]
    if not (at and sentence[at].pos[2].startswith("サ変")) or word in words("bare", "formal"):
        return []
    joined = roles[-1] == "n" and (before.kind is Kind.NUMBER or not is_adverbial(before))
    if (
        joined
        or link.surface in "のなや・"
        or link.pos[0] == "接続詞"
        or link.inflection.startswith(("連体形", "終止形"))
    ):
        return []  # 試合終了 and 18試合 are compounds, but 来月発売 is not
    if (
        "O" in clause
        or word in words("happens", "changes")
        or (link.surface == "と" and word in words("says"))
    ):
        return ["し"]
    subject = sentence[max(roles.rfind("S"), roles.rfind("T")) - 1]
    suffered = word in words("suffered") and "S" in clause and subject.surface in words("person")
    if suffered or (
        word in words("offered") and "S" not in clause and subject.kind is not Kind.NAME
    ):
        return ["され"]
    return ["し", "され"] if re.search("[Sp]$", roles) else []


def _tenses(sentence: Outline) -> list[str]:
    """Some things, such as an arrest, are only told once they have happened."""
    past, future = sentence.has(_PAST), sentence.has(_FUTURE)
    if future:
        return ["ます", "ました"][: 1 + past]
    told = sentence.tokens[-2].surface in words("happens", "says", "suffered", "done")
    return (
        ["ました"]
        if past or (told and not sentence.has(_PLANNED))
        else ["ました", "ます", "ています"]
    )
