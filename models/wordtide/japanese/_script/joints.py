"""Changes the joints between a sentence's clauses, and splits a long sentence at one."""

import re
from collections.abc import Iterator

from wordtide.japanese._paraphrase.inflection import Form, Predicate, predicate_of
from wordtide.japanese._results import Edit
from wordtide.japanese._script.endings import voices
from wordtide.japanese._script.outline import Outline, words
from wordtide.japanese._script.polite import polite_predicate

_LONG, _SHORTEST = 60, 18  # characters in a sentence that is split, and in each of its parts
_POLITE = re.compile("(?:ます|ません|[まで]した|[まで]しょう|です|ください)[かねよ]?[。.．]?$")
_LASTING = re.compile("[てで](?:い|おり)(?:る|た|ます|ました).$")
_HEARSAY = re.compile("(?:という|との(?:こと|事)|ということ|[いたるだ]そう|らしい)(?:だ|です)?.$")
_OWN = re.compile("と(?:思|考え|[み見]られ|[言い]え|いう[。.])")  # these report nobody's words
_SPEAKER = re.compile(f"[^ぁ-ん]*(?:{'|'.join(words('speaker'))})は")
_ATTRIBUTED = re.compile("によ(?:ると|れば|ります)|れたが、")  # a source, or what befell someone
_DENIAL = re.compile("(?:わけ|訳|の|から|ため|もの)(?:では|でも|じゃ)|とは|限ら|言え")
_TENSE = re.compile("(ます|ました|ません|(?<!た)です)[。.．]?$")
_SOURCE_OR_CAUSE = re.compile("によ(?:ると|れば|ります)|ことから|(?:から|ため)(?:だ|で|。)")
_CONJUNCTION = re.compile(
    "[そこ][のれ]|また|さらに|しか[しも]|だが|ただ|一方|そして|かつ|結果|逆に"
)
_ANOTHER_TIME = re.compile(r"[同翌]|(?:明治|大正|昭和|平成|令和)?\d+[年月日]")
_LISTED = re.compile("、(?:又は|または|若しくは|もしくは|及び|および|並びに|かつ|あるいは)")
_NO_SECOND_BUT = re.compile("[たるすいだ]が[、,]|[い言]うものの")
_TE = re.compile("(?<!つい|よっ|おい|対し|関し|とし)(?<!に)て(?![ぁ-ん])|[んい]で、")


def joints(sentence: Outline, ending: str) -> Iterator[Edit]:
    """Yield the edits inside a sentence, given how it will end."""
    start, size, links = 0, len(sentence.tokens), list[int]()
    for at in range(1, size - 2) if _POLITE.search(ending) else ():
        if sentence.roles[at + 1] == "," and (split := _split(sentence, start, at, ending)):
            yield from [*_links(sentence, sentence.text(start, at), links), split]
            start, links = at + 2, []
        elif sentence.roles[at + 1] == ",":
            links.append(at)
        if sentence.roles[at] == "C" and sentence[at].surface in ("が", "けれど", "けど", "の"):
            yield from _one_style(sentence, at)  # also in case a split there is refused
    yield from _links(sentence, sentence.text(start, size), links)


def _is_reported(sentence: Outline, at: int) -> bool:
    """Whether a place may be part of what a later verb reports, or gives as hearsay."""
    if sentence.has(_HEARSAY) and not sentence.has(_ATTRIBUTED):
        return True
    reports = (at + found.start() for found in re.finditer("R", sentence.roles[at:]))
    own = all(_OWN.match(sentence.text(place, place + 3)) for place in reports)
    ended = re.search("RV+$", sentence.roles[:at])  # as in …としているが
    return not (own or ended or _SPEAKER.match(sentence.text(at + 2, at + 10)))


def _one_style(sentence: Outline, at: int) -> Iterator[Edit]:
    """降るが、 or 降るものの、 is 降りますが、 unless it may be reported or inside a clause."""
    head, rest = sentence.roles[:at], sentence.roles[at + 1 :]
    inside = "T" not in head and re.match("[^T]*?(?:An+[TSO,]|C)", rest)
    if inside or ("," not in rest[:2] and "A" in rest) or _is_reported(sentence, at):
        return
    end, but = (at - 1, "が") if sentence[at].surface == "の" else (at, sentence[at].surface)
    if sentence[end - 1].inflection == "意志推量形" or (end < at and sentence.has(_NO_SECOND_BUT)):
        return
    if found := polite_predicate(sentence, end):
        yield sentence.edit(found[0], at + 1, found[1] + but, reason="polite")


def _links(sentence: Outline, text: str, places: list[int]) -> Iterator[Edit]:
    """Turn 連用中止 into て in a sentence that has none. ており, the stiffest, may be a second."""
    count = len(_TE.findall(text))
    for at in sorted(places, key=lambda at: sentence[at].surface != "おり"):
        if not (verb := _linking_verb(sentence, at)) or _LISTED.search(text):
            continue
        goes_on = not _CONJUNCTION.match(sentence.text(at + 2, at + 4))
        if goes_on and sentence.text(at - 1, at + 1) == "であり":
            yield sentence.edit(at - 1, at + 1, "で")
        elif goes_on and count <= (verb.text == "いる") and _leads_on(sentence, at, verb):
            count += 1
            yield sentence.edit(at, at + 1, verb.inflect(Form.EUPHONIC, "て"), rule="連用中止→て")
        elif not sentence[at].inflection:
            yield sentence.edit(at, at + 1, verb.inflect(Form.CONTINUATIVE))


def _linking_verb(sentence: Outline, at: int) -> Predicate | None:
    """Return the verb of a clause that ends in 連用中止 or in a verbal noun."""
    token, roles = sentence[at], sentence.roles
    if roles[at] == "n":
        listed = re.match("n+(?:[,V-]|p?$)", roles[at + 2 :]) or roles[at - 1] == ","
        listed = listed or "等" in sentence.text(at + 2, at + 5)
        acts = sentence[at + 2].pos[2].startswith("サ変")
        person = sentence[at + 3].surface in words("person")  # 衝突、運転手が is no list
        listed = listed or (acts and not person and roles[at - 1] != "O")
        active = not listed and voices(sentence, at) == ["し"]
        return Predicate(sentence.written(at, at + 1) + "する", "サ行変格") if active else None
    fixed = sentence.text(at - 2, at + 1).endswith(words("set phrase"))
    noun = sentence[at - 1].surface == "の" or (roles[at - 1] == "n" and token.lemma != "為る")
    if (
        token.inflection != "連用形-一般"
        or fixed
        or noun
        or not re.search("[TSOp][^,]*$", roles[:at])
    ):
        return None
    verb = predicate_of(token)
    if token.surface == "おり":  # とおり is at times misread as と and おる
        return Predicate("いる", "一段") if sentence[at - 1].lemma == "て" else None
    return verb if verb and verb.is_verb else None


def _leads_on(sentence: Outline, at: int, verb: Predicate) -> bool:
    """て says that one thing leads to the next, so it suits no clauses set side by side."""
    after, clause = sentence.text(at + 2, at + 6), re.split("V,|C", sentence.roles[at + 2 :])[0]
    stays = sentence.text(at - 2, at + 1).endswith(words("state", "no て"))
    if stays or _ANOTHER_TIME.match(after):
        return False
    if verb.text == "いる" or not re.search("[TS]", clause):
        return True
    acts = verb.text.endswith("する") or re.search("O[^VA]*$", sentence.roles[:at])
    return not (acts or "T" in clause) and sentence[at + 2 + clause.index("S")].surface == "が"


def _split(sentence: Outline, start: int, at: int, ending: str) -> Edit | None:
    """End the part from `start` at the word before a comma, if nothing reaches across that."""
    spans, head, rest = sentence.spans, sentence.roles[start:at], sentence.roles[at + 2 :]
    lengths = spans[at + 1].end - spans[start].start, spans[-1].end - spans[at + 2].start
    if sum(lengths) <= _LONG or min(lengths) < _SHORTEST or sentence.roles[at] not in "VC":
        return None
    # A clause that describes a noun has no topic, and a topic may be waiting for the last verb.
    open_ended = re.search("[AC]", rest) or re.search("T.*S", head)
    bound = (open_ended and not re.match("[^VAC]*T", rest)) or "R" in rest
    bound = bound or sentence.has(_SOURCE_OR_CAUSE)
    if bound and not _SPEAKER.match(sentence.text(at + 2, at + 10)):
        return None
    if not re.fullmatch("[^C]*[TS][^C]*", head) or sentence.has(_HEARSAY):
        return None
    word = sentence[at].surface
    link = {"が": "しかし、", "ため": "そのため、"}.get(word, "")
    found = (_before_a_link if link else _with_the_tense)(sentence, at, rest, ending)
    said_twice = _CONJUNCTION.match(sentence.text(at + 2, at + 4)) or link[:-1] in sentence.whole
    if not found or (link and said_twice):
        return None
    said = found[1] + sentence.source[spans[-1].start] + link
    return sentence.edit(found[0], at + 2, said, rule=f"{word * bool(link)}、→。{link}")


def _before_a_link(sentence: Outline, at: int, rest: str, ending: str) -> tuple[int, str] | None:
    """行くため may be a purpose. が is a contrast if a new topic or a denial follows."""
    lemma, found = sentence[at - 1].lemma, polite_predicate(sentence, at)
    if not found or found[1].endswith("たです"):
        return None
    if sentence[at].surface == "ため":
        return found if lemma in ("た", "ない", "無い", "居る", "有る") else None
    new_topic = re.match("[^VAC]*T", rest) and not re.search("で[すし]", ending)
    turns = new_topic or "ません" in ending or _SPEAKER.match(sentence.text(at + 2, at + 10))
    return found if lemma in ("た", "居る") and turns else None


def _with_the_tense(sentence: Outline, at: int, rest: str, ending: str) -> tuple[int, str] | None:
    """An event takes the tense of a later event, and a state that of a later state."""
    at -= sentence[at].lemma == "て"
    verb, tense = predicate_of(sentence[at]), _TENSE.search(ending)
    if not (verb and verb.is_verb and tense and re.match("[^VAC]*[TS]", rest)):
        return None
    if tense[1] in ("ません", "です") and (sentence.has(_DENIAL) or not re.match("[^VAC]*T", rest)):
        return None  # a denial or a conclusion may cover both clauses
    past, lasting = tense[1] == "ました", sentence.has(_LASTING)
    phrase = sentence.text(at - 2, at) + verb.inflect(Form.CONTINUATIVE)
    if phrase.endswith(("ており", "でおり")):
        return (at, "いました" if past else "います") if lasting or not past else None
    stays = verb.is_state or phrase.endswith(words("set phrase", "means", "state"))
    return (at, verb.inflect(Form.POLITE, "ました")) if past and not (lasting or stays) else None
