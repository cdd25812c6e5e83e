"""Fits a verb in place of another, keeping its form and suiting the clause's particles."""

import re
from functools import lru_cache

from wordtide.japanese._paraphrase.adjectives import fit_adjective
from wordtide.japanese._paraphrase.dictionary import Wording
from wordtide.japanese._paraphrase.inflection import Form, Predicate, predicate
from wordtide.japanese._paraphrase.matching import Fitted, Match
from wordtide.japanese._paraphrase.sentences import Sentence, is_adverbial, is_nominal
from wordtide.japanese._tokens import Kind, locate

_AGENT = 12  # tokens before a passive in which によって is looked for
_SUBJECT = 3  # tokens before a verb in which が is looked for
# が after anything but a person or a body of people, and with no object since.
_THING = re.compile("[^国府省庁市県町村社者人氏会長員ん]が[^をてし、]*$")
_VOICES = (Form.PASSIVE, Form.CAUSATIVE, Form.POTENTIAL)
# The form that an auxiliary, by its lemma, asks of the verb before it.
_ASKS_FOR = {
    **dict.fromkeys(["れる", "られる"], Form.PASSIVE),
    **dict.fromkeys(["せる", "させる"], Form.CAUSATIVE),
    **dict.fromkeys(["た", "て", "たり", "てる", "ちゃう", "とく"], Form.EUPHONIC),
    "ない": Form.NEGATIVE,
    "無い": Form.NEGATIVE,
    "ず": Form.CLASSICAL,
    "ます": Form.POLITE,
}
_STANDS_ALONE = {
    "終止形-一般": Form.PLAIN,
    "連体形-一般": Form.PLAIN,
    "仮定形-一般": Form.CONDITIONAL,
    "命令形": Form.IMPERATIVE,
    "意志推量形": Form.VOLITIONAL,
}
# What follows any verb alike. Other words may make a compound with one verb only: 取り扱う.
_AFTER_ANY_STEM = re.compile(
    "ながら|つつ|た[いくかけ]|そう|やす|にく|づら|始め|続け|終え|[す過]ぎ|なさい|たまえ|次第"
)
_DELIBERATE = re.compile(
    "た[いく]|べ[きく]|て(?:くだ|下さ|いただ|頂|ほし|欲し|お[きくい]|い[きくか]|まい|参)|ましょう"
    "|こと(?:[にと][しす]|ができ|を決)|つもり|方針|意向|必要"
)
_ANNOUNCED = re.compile("ます(?:。|$)")
_FORMAL_NOUNS = (
    *("事", "為", "場合", "前", "後", "時", "際", "頃", "結果", "物", "訳", "中", "一方"),
    *("見込み", "見通し", "予定", "可能", "恐れ", "模様", "傾向"),
)
_NO_AGENT = ("成る", "分かる", "出来る", "掛かる", "有る", "居る", "要る")
_NO_PASSIVE = (
    "やめる",
    "辞める",
    "あきらめる",
    "知らせる",
    "任せる",
    "なくす",
    "くする",
    "ておく",
    "もらう",
)


def fit_verb(match: Match, wording: Wording) -> Fitted | None:
    """Return None if the wording has no form that suits the place."""
    sentence, end = match.sentence, match.end
    if not (found := _form_at(match)):
        return None
    form, suffix, end = found
    base, sure = _for_its_arguments(match, wording, form)
    if not (verb := predicate(base)) or _has_a_thing_act(match, wording, base, form):
        return None
    if not verb.is_verb:
        return fit_adjective(match, base)
    # 増加させる is 増やす, not 増やさせる, and 発見される is 見つかる.
    voice = Form.PASSIVE if base == wording.text else Form.CAUSATIVE
    if wording.transitive and form is voice and not _is_humble(sentence, end):
        if not (found := _form_of(sentence, end)):
            return None
        form, suffix, end = found
    elif verb.is_state and suffix in ("て", "で") and sentence[end].lemma in ("居る", "おる"):
        if not (found := _form_of(sentence, end + 1)):
            return None
        form, suffix, end = found
    if not match.is_own and (
        _lacks_the_form(match, verb, form, end) or _doubles(match, verb, form)
    ):
        return None
    if form is Form.CONTINUATIVE and not _AFTER_ANY_STEM.match(sentence.text(end, end + 2)):
        after = sentence[end]
        if after.kind in (Kind.VERB, Kind.SUFFIX) or after.pos[0] in ("助詞", "助動詞"):
            if not (after.surface == "に" and sentence[end + 1].kind is Kind.VERB):
                return None
        elif is_nominal(after) and sentence[end - 1].lemma != "為る":
            return None  # it may be a noun itself: 立ち入り禁止
        elif after.surface not in "、," or _too_short_to_pause(verb):
            form, suffix = Form.EUPHONIC, "て"
    text = verb.inflect(form, suffix)
    if form is Form.EUPHONIC and suffix == sentence[end - 1].surface and text.endswith(suffix):
        text, end = text.removesuffix(suffix), end - 1
    return Fitted(text, match.first, end, base, sure)


def _has_a_thing_act(match: Match, wording: Wording, base: str, form: Form) -> bool:
    """Whether a verb that takes an object would follow a mere thing with が: 感染が広げる."""
    acts = base == wording.transitive or "object" in match.entry.conditions
    before = match.sentence.text(match.first - _SUBJECT, match.first)
    return acts and not match.is_own and form not in _VOICES and bool(_THING.search(before))


def _is_humble(sentence: Sentence, end: int) -> bool:
    """The causative of 開始させていただく makes nobody do anything."""
    return sentence[end].lemma == "て" and sentence[end + 1].lemma in ("頂く", "貰う", "下さる")


def _lacks_the_form(match: Match, verb: Predicate, form: Form, end: int) -> bool:
    """Whether a verb cannot have this voice or aspect: 分かられる, あっていく, しておいておく."""
    after = match.sentence[end]
    if form in _VOICES and (verb.lemma in _NO_AGENT or "active" in match.entry.conditions):
        return True
    if form is Form.PASSIVE:  # 参照されたい is a request
        return after.lemma == "たい" or "を" in verb.text or verb.text.endswith(_NO_PASSIVE)
    if form is Form.CAUSATIVE:
        return verb.text.endswith("せる") or "object" in match.entry.conditions  # 知らせさせる
    if form is Form.EUPHONIC and match.sentence[end - 1].lemma == "て":
        return after.pos[1] == "非自立可能" and (verb.is_state or after.lemma == verb.lemma)
    if form is Form.CONTINUATIVE and verb.is_state:
        return after.kind is Kind.VERB or after.lemma == "つつ"
    return verb.is_state and form in (Form.CLASSICAL, Form.IMPERATIVE, Form.VOLITIONAL)


def _form_at(match: Match) -> tuple[Form, str, int] | None:
    """As `_form_of`, where できる and いたす may stand for する."""
    head, expression = match.sentence[match.end - 1], match.entry.expression
    if head.lemma == "出来る" and not expression.endswith(head.form):
        return Form.POTENTIAL, head.surface[len("でき") :], match.end
    if head.lemma == "致す" and match.sentence[match.end].lemma not in ("ます", "て"):
        return None
    return _form_of(match.sentence, match.end)


def _form_of(sentence: Sentence, end: int) -> tuple[Form, str, int] | None:
    """Return the form of the verb before `end`, what must follow it, and where that ends."""
    head, after = sentence[end - 1], sentence[end]
    if head.inflection == "仮定形-一般" and after.lemma not in ("ば", "ど", "ども"):
        return None  # it may be an order, which looks the same
    if head.inflection in _STANDS_ALONE:
        return _STANDS_ALONE[head.inflection], "", end
    form = _ASKS_FOR.get(after.lemma) if after.kind is not Kind.NOUN else None
    if head.inflection.startswith("連用形"):
        if form is Form.EUPHONIC and sentence.text(end, end + 2) != "たまえ":  # misread as a past
            return form, after.surface, end + 1
        if form in (Form.POLITE, Form.NEGATIVE):
            return form, "", end
        return (Form.CONTINUATIVE, "", end) if head.inflection == "連用形-一般" else None
    if not head.inflection.startswith("未然形") or form in (None, Form.EUPHONIC):
        return None
    assert form is not None
    if form in _VOICES:  # the auxiliary inflects alike after any verb: れる, られる
        return form, after.surface.removeprefix(after.form[:-1]), end + 1
    return form, "", end


def _for_its_arguments(match: Match, wording: Wording, form: Form) -> tuple[str, bool]:
    """Choose between 始まる and 始める, and tell whether the clause suits the verb."""
    sentence, conditions = match.sentence, match.entry.conditions
    if not (wording.transitive or conditions or "を" in wording.text):
        return wording.text, True
    clause = sentence.clause(match.first)
    acted_on = clause.object or form is Form.PASSIVE
    if "transitive" in conditions:
        happens = form is Form.PASSIVE and not clause.object
        return wording.text if happens else wording.transitive, form is not Form.CAUSATIVE
    if wording.transitive:
        agent = "によ" in sentence.text(match.first - _AGENT, match.first)
        if form is Form.PASSIVE and "subject" in conditions and not (clause.object or agent):
            return wording.text, True  # 開始された is 始まった
        if acted_on or form in _VOICES:
            by_itself = form is Form.POTENTIAL and not acted_on and clause.subject
            return wording.transitive, not by_itself  # 列車が停止できない
        if "subject" in conditions and not clause.stray_object:
            return _with_no_object(match, wording, form)
        if clause.stray_object or form in (Form.VOLITIONAL, Form.IMPERATIVE):
            return wording.transitive, False
        return wording.text, True
    if "object" in conditions and not (acted_on or form is Form.POTENTIAL):
        return wording.text, False
    may_have_object = acted_on or clause.stray_object
    return wording.text, not (may_have_object and _takes_no_object(match, wording.text))


def _takes_no_object(match: Match, base: str) -> bool:
    entry = match.entry
    return "!object" in entry.conditions or ("を" in base and "を" not in entry.expression)


def _with_no_object(match: Match, wording: Wording, form: Form) -> tuple[str, bool]:
    """A subject makes 開始します into 始まります. With none, the speaker does it: 始めます."""
    sentence = match.sentence
    ending = sentence.text(match.end, match.end + 3)
    if form in (Form.VOLITIONAL, Form.IMPERATIVE) or _DELIBERATE.match(ending):
        return wording.transitive, not sentence.has_subject(match.first)
    if not sentence.has_subject(match.first):
        return wording.transitive, bool(_ANNOUNCED.match(ending))
    subject = sentence.clause(match.first).subject
    return (
        (wording.transitive, False)
        if subject and _describes_a_noun(match)
        else (wording.text, subject)
    )


def _describes_a_noun(match: Match) -> bool:
    """In 政府が開始した事業 the noun is the object, although no を shows it."""
    noun = match.sentence[match.sentence.predicate_end(match.end)]
    return (is_nominal(noun) or noun.surface in "「『") and noun.lemma not in _FORMAL_NOUNS


def _too_short_to_pause(verb: Predicate) -> bool:
    """見、 and い、 are hard to hear, and become 見て、 and いて、."""
    return verb.lemma in ("見る", "居る", "出る", "来る", "寝る", "着る", "似る", "得る")


def _doubles(match: Match, verb: Predicate, form: Form) -> bool:
    """Whether a wording brings a particle that the clause has already: 港に岸に着く."""
    sentence = match.sentence
    if _takes_no_object(match, verb.text):
        return form is Form.CAUSATIVE or sentence.clause(match.first).object
    particle, noun = sentence[match.first - 1], sentence[match.first - 2]
    doubled = particle.pos[1] == "格助詞" and particle.surface == _own_particle(verb.text)
    return doubled and not is_adverbial(noun)


@lru_cache(maxsize=1 << 12)
def _own_particle(base: str) -> str:
    """Return the particle of a wording's own place or thing: 岸に着く has one, 手に入れる none."""
    tokens = [span.token for span in locate(base)]
    return tokens[1].surface if len(tokens) > 2 and tokens[0].surface not in "手身気" else ""
