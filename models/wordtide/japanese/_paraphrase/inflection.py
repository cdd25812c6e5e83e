"""How verbs and adjectives inflect, by UniDic's conjugation types."""

import re
import unicodedata
from enum import Enum, IntEnum
from functools import lru_cache
from typing import NamedTuple

from wordtide.japanese._tokens import Token, locate


class Form(IntEnum):
    """A form of a verb, up to where all verbs go on alike. The examples are of 書く."""

    NEGATIVE = 0  # 書か(ない)
    CLASSICAL = 1  # 書か(ず)
    PASSIVE = 2  # 書かれ(る)
    CAUSATIVE = 3  # 書かせ(る)
    POTENTIAL = 4  # 書け(る)
    CONTINUATIVE = 5  # 書き
    POLITE = 6  # 書き(ます)
    EUPHONIC = 7  # 書い(た)
    PLAIN = 8  # 書く
    CONDITIONAL = 9  # 書け(ば)
    IMPERATIVE = 10  # 書け
    VOLITIONAL = 11  # 書こう


def _godan(row: str, euphonic: str) -> str:
    a, i, u, e, o = list(row)
    return f"{a} {a} {a}れ {a}せ {e} {i} {i} {euphonic} {u} {e} {e} {o}う"


# Each class's endings, in the order of `Form`. A hyphen is no ending.
_ENDINGS = {
    name: endings.replace("-", "").split(" ")
    for name, endings in {
        "五段-カ行": _godan("かきくけこ", "い"),
        "五段-ガ行": _godan("がぎぐげご", "い"),
        "五段-サ行": _godan("さしすせそ", "し"),
        "五段-タ行": _godan("たちつてと", "っ"),
        "五段-ナ行": _godan("なにぬねの", "ん"),
        "五段-バ行": _godan("ばびぶべぼ", "ん"),
        "五段-マ行": _godan("まみむめも", "ん"),
        "五段-ラ行": _godan("らりるれろ", "っ"),
        "五段-ワア行": _godan("わいうえお", "っ"),
        "一段": "- - られ させ られ - - - る れ ろ よう",
        "サ行変格": "し せ され させ でき し し し する すれ しろ しよう",
        "ずる": "じ ぜ じられ じさせ じられ じ じ じ ずる ずれ じろ じよう",
        "カ行変格": "こ こ こられ こさせ こられ き き き くる くれ こい こよう",
        "来る": "- - られ させ られ - - - る れ い よう",
        "行く": _godan("かきくけこ", "っ"),
        "問う": _godan("わいうえお", "う"),
        "下さる": "ら ら られ らせ れ り い っ る れ い ろう",
        "呉れる": "- - られ させ られ - - - る れ - よう",
    }.items()
}
_IRREGULAR = {
    **dict.fromkeys(["行く", "逝く"], "行く"),
    **dict.fromkeys(["問う", "請う", "乞う"], "問う"),
    **dict.fromkeys(["下さる", "為さる", "いらっしゃる", "仰る", "御座る"], "下さる"),
    "呉れる": "呉れる",
}
_VOICED = ("五段-ガ行", "五段-ナ行", "五段-バ行", "五段-マ行")
I_ADJECTIVE, NA_ADJECTIVE = "形容詞", "形状詞"


class Slot(Enum):
    """What verbs and both kinds of adjective can all express, and how each does.

    The first value is a pattern for what follows the stem of 簡単だ. Then come the usual ending
    of 簡単だ, that of 早い, and a verb's form and what follows that. Longer endings come first.
    """

    POLITE_NEGATIVE = (
        "(?:では|じゃ)ありません",
        "ではありません",
        "くありません",
        Form.POLITE,
        "ません",
    )
    NEGATIVE = "(?:では?|じゃ)な(?=い|かっ|く|けれ)", "ではな", "くな", Form.NEGATIVE, "な"
    POLITE_PAST = "でした|でありました", "でした", "かったです", Form.POLITE, "ました"
    POLITE_GUESS = "でしょう", "でしょう", "いでしょう", Form.PLAIN, "でしょう"
    GUESS = "だろう|であろう", "だろう", "いだろう", Form.PLAIN, "だろう"
    POLITE = "です|であります", "です", "いです", Form.POLITE, "ます"
    PAST = "だった|であった", "だった", "かった", Form.EUPHONIC, "た"
    CONDITIONAL = "であれば|ならば?(?![なざずぬびん])", "なら", "ければ", Form.CONDITIONAL, "ば"
    CONCESSIVE = "であっても", "でも", "くても", Form.EUPHONIC, "ても"
    BECOMING = "[にと]な(?=[らりるれっ])", "にな", "くな", Form.PLAIN, "ようにな"
    LINKING = (
        "(?:であり|であって|で)(?=[、,])|で(?=[一-鿿ァ-ヺ])",
        "で",
        "くて",
        Form.EUPHONIC,
        "て",
    )
    ATTRIBUTIVE = "な(?![どくしいかっらりる]|がら)", "な", "い", Form.PLAIN, ""
    BARE = "(?=か(?:も|どう|[。?、])|らし|なら(?![ざずぬ]))", "", "い", Form.PLAIN, ""
    PLAIN = (
        "だ(?!け[^どれ])|である|(?=。|と(?:判断|思|考|[み見]ら|され|い[うえ]|言))",
        "だ",
        "い",
        Form.PLAIN,
        "",
    )
    ADVERB = "に(?![はもの])", "に", "く", None, ""
    NOUN = "さ(?![れせ])", "さ", "さ", None, ""

    def __init__(self, pattern: str, na: str, i: str, form: Form | None, suffix: str) -> None:
        self.pattern = re.compile(pattern)
        self.na, self.i, self.form, self.suffix = na, i, form, suffix


_POLITE_DENIALS = {Slot.POLITE: "ません", Slot.POLITE_PAST: "ませんでした"}


class Predicate(NamedTuple):
    """A word or phrase that ends in a verb or an adjective, in its dictionary form."""

    text: str
    conjugation: str
    lemma: str = ""  # of its last word

    @property
    def is_verb(self) -> bool:
        return self.conjugation in _ENDINGS

    @property
    def is_state(self) -> bool:
        """Whether it is ある, いる or a verb in ている, none of which takes ている."""
        return self.lemma in ("有る", "居る")

    def inflect(self, form: Form, suffix: str = "") -> str:
        """Return a verb in a form, with a suffix that is voiced if it must be: 読んだ."""
        endings = _ENDINGS[self.conjugation]
        stem = self.text.removesuffix(endings[Form.PLAIN])
        if self.lemma == "有る" and form is Form.NEGATIVE:
            return stem[:-1] + suffix
        if form is Form.EUPHONIC:
            voicing = ("たてちと", "だでじど")[:: 1 if self.conjugation in _VOICED else -1]
            suffix = suffix[:1].translate(str.maketrans(*voicing)) + suffix[1:]
        return stem + endings[form] + suffix

    def fill(self, slot: Slot) -> str | None:
        """Return the predicate as it stands in a slot, if it can."""
        if slot is Slot.ATTRIBUTIVE and self.text.endswith("ている"):
            return self.text.removesuffix("ている") + "た"  # はっきりした
        if self.is_verb:
            return None if slot.form is None else self.inflect(slot.form, slot.suffix)
        stem = self.text[:-1]
        if self.conjugation == NA_ADJECTIVE:
            return stem if slot is Slot.ATTRIBUTIVE and stem == "同じ" else stem + slot.na
        if self.lemma == "ない" and slot in _POLITE_DENIALS and (verb := _denied(self.text)):
            return verb.inflect(Form.POLITE, _POLITE_DENIALS[slot])
        if self.text.endswith("いい") and self.lemma == "良い" and not slot.i.startswith("い"):
            stem = stem[:-1] + "よ"
        return stem + slot.i

    def paused(self) -> str | None:
        """Return an adjective as it stands before a comma: 難しく, 分からず, 決まっておらず."""
        if self.lemma == "ない" and (verb := _denied(self.text)):
            return verb.inflect(Form.CLASSICAL, "ず").replace("ていず", "ておらず")
        return self.fill(Slot.ADVERB) if self.conjugation == I_ADJECTIVE else None


def predicate_of(token: Token, before: str = "") -> Predicate | None:
    """Return the predicate that ends in a token, if that inflects in the modern way."""
    form, kind = token.form, token.conjugation
    if form[:1] == unicodedata.normalize("NFD", token.surface)[0]:
        form = token.surface[0] + form[1:]  # 位置づける stays voiced, though its form is つける
    if token.lemma == "為る":
        form, kind = "する", "サ行変格"
    elif kind.startswith(("上一段", "下一段", "助動詞-レル")):
        kind = "一段"
    elif kind in ("助動詞-ナイ", "助動詞-タイ", "助動詞-ラシイ"):
        kind = I_ADJECTIVE
    elif kind in ("サ行変格", "カ行変格") and form.endswith(("ずる", "来る")):
        kind = form[-2:]
    if kind.startswith("五段") or token.lemma == "呉れる":  # 行ける, of 行く, is regular
        kind = _IRREGULAR.get(token.lemma, kind)
    plain = _ENDINGS[kind][Form.PLAIN] if kind in _ENDINGS else "い"
    if (kind in _ENDINGS or kind == I_ADJECTIVE) and form.endswith(plain):
        return Predicate(before + form, kind, token.lemma)
    return None


def _denied(text: str) -> Predicate | None:
    """Return 分かる for 分からない."""
    *_, (token, start, _), _ = locate(text)
    verb = predicate_of(token, text[:start])
    return verb if verb and verb.is_verb else None


def _is_clipped(token: Token) -> bool:
    return token.lemma == token.form[:-1] + "れる"


@lru_cache(maxsize=1 << 14)
def predicate(text: str) -> Predicate | None:
    """Read a dictionary form: 買う, 手に入れる, すばやい or 簡単だ."""
    if text.endswith("だ"):
        return Predicate(text, NA_ADJECTIVE)
    for frame in ("。", "こと"):  # alone, some verbs are taken for other words: 来る, ある
        last = next((span for span in locate(text + frame) if span.end == len(text)), None)
        found = last and predicate_of(last.token, text[: last.start])
        # 割る may also be read as 割れる, in an old spelling.
        if last and found and found.text == text and not _is_clipped(last.token):
            return found
    return None
