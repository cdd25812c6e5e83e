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
_FIGURE = re.compile(r"\d[^ぁ-ん、,]{0,6}(?:ぶり|余り|から|まで)?.$")
_SPEECH = re.compile("。|[ぁ-ん!?！？…].$")  # in a quotation; a name or a title seldom has these
_DEATH = re.compile("死去|急死|急逝|逝去|亡くな(?:った|りました|ってい)")
_PAST_EVENT = re.compile("\n?[^。\n]{1,200}(?<!だっ|あっ|でし)た。")  # a whole sentence
_PAST = re.compile(f"(?:{_YEAR}|昨[日夜]|先[月週日]|きのう|当時){_WHEN}|時間半?後に|たが、")
_FUTURE = re.compile(f"(?:来[年月週春]|明日|あす|あさって|今後|近日){_WHEN}")
_PLANNED = re.compile(
    r"予定|見込|方針|にも|(?<!前)[日月年](?:から|より)|毎[年月週日]|替わり|ごと|現在|いまでは|20[2-9]\d年"
    "|令和|日付|次[戦回節期]|今[夜晩春夏秋冬]|年内|[随常]時"
)


def ending(sentence: Outline) -> Edit | None:
    """Return the edit of a sentence's ending, if it needs one."""
    for rule in (_hearsay, _absence, _completion) if sentence.is_whole else ():
        if edit := rule(sentence):
            return edit
    found = polite_ending(sentence)
    return sentence.edit(*found, reason="polite") if found else None


def _absence(sentence: Outline) -> Edit | None:
    """Complete けが人はなし, but not an idiom that follows a topic: 味は文句なし."""
    stop = len(sentence.tokens) - 1
    first = stop - 1 - (sentence[stop - 2].surface == "は")
    word, head = sentence.text(first, stop), sentence.roles[:first]
    lacks = word in ("はなし", "は無し") or (word in ("なし", "無し") and "T" not in head)
    if not (lacks and head.endswith("n")):
        return None
    verb = "はいません" if sentence[first - 1].surface.endswith(("人", "者")) else "はありません"
    return sentence.edit(first, stop, verb + "でした" * sentence.has(_PAST), reason="polite")


def _hearsay(sentence: Outline) -> Edit | None:
    """After most nouns, という may also give a name, and といいます suits both."""
    end = len(sentence.tokens) - 1
    first = next((at for at in (end - 2, end - 3) if sentence.text(at, end) in _HEARSAY), 0)
    if first < 1:
        return None
    last = sentence[first - 1]
    figure = Kind.NUMBER in (last.kind, sentence[first - 2].kind)
    stated = figure or last.surface in words("news", "formal")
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
    if sentence.text(stop - 2, stop) in ("を予定", "を想定"):
        endings = ["しています"]
    if re.fullmatch(r"\d+歳.", sentence.whole):  # an age alone ends the lead of an obituary
        start = sentence.spans[0].start
        endings = ["でした"] if _DEATH.search(sentence.source, max(start - 200, 0), start) else []
    if not endings and not _takes_desu(sentence, stop - 1):
        return None
    if endings and not sentence.touches(stop):  # a verb comes before a note: 逮捕しました(写真)。
        said = [sentence.written(stop - 1, stop) + each for each in endings]
        return sentence.edit(stop - 1, stop, *said, reason="polite")
    # です follows the note or the quotation, if there is one: 山田さん(45)です。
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
    speech = _SPEECH.search(sentence.written(at, at + 1)) and not re.search("[AV]p[TS],?n$", roles)
    if last is QUOTATION and (speech or roles.endswith("S,n")):
        return False  # it is what the subject said
    figure = sentence.has(_FIGURE) and "T" in roles and not last.pos[2].startswith("サ変")
    if figure or last.surface in words("describes"):
        return not re.search("O[^VA]*$", roles)
    if re.search("[Ap],[-n]*$", roles):
        return False  # it may be an aside, or the listener's name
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
    if word in words("moves") and sentence.has(_FIGURE) and at == len(sentence.tokens) - 2:
        return ["し"]  # 3%増加 is no compound
    prefixed = before.surface in "初再" and link.surface != "が"  # but 今回が初優勝 is a noun
    apart = prefixed or (is_adverbial(before) and before.kind is not Kind.NUMBER)
    joined = (roles[-1] == "n" and not apart) or before.pos[0] == "形状詞"
    described = link.surface in "のなや・" or link.inflection.startswith(("連体形", "終止形"))
    if joined or described or link.pos[0] == "接続詞":
        return []  # 試合終了 and 18試合 are compounds, but 来月発売 is not
    says = link.surface == "と" and word in words("says")
    if says or "O" in clause or word in words("happens", "changes", "moves"):
        return ["し"]
    subject = sentence[max(roles.rfind("S"), roles.rfind("T")) - 1]
    suffered = word in words("suffered") and "S" in clause and subject.surface in words("person")
    offered = word in words("offered") and "S" not in clause and subject.kind is not Kind.NAME
    if suffered or offered:
        return ["され"]
    return ["し", "され"] if re.search("[Sp]$", roles) else []


def _tenses(sentence: Outline) -> list[str]:
    """An arrest, a measured rise or a step in a story is only told once it has happened."""
    past, future = sentence.has(_PAST), sentence.has(_FUTURE)
    if future:
        return ["ます", "ました"][: 1 + past]
    told = sentence.tokens[-2].surface in words("happens", "says", "suffered", "done")
    story = _PAST_EVENT.match(sentence.source, sentence.spans[-1].end)
    measured = sentence.tokens[-2].surface in words("moves") and sentence.has(_FIGURE)
    sure = past or ((told or story or measured) and not sentence.has(_PLANNED))
    return ["ました"] if sure else ["ました", "ます", "ています"]
