"""A sentence's tokens, and what can be told about a word from its neighbours."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from wordtide.japanese._tokens import BLANK, Kind, Span, Token

_REACH = 40  # tokens: how far back a verb's subject and object are looked for
_NOMINAL = (Kind.NOUN, Kind.NAME, Kind.NUMBER, Kind.PREFIX, Kind.SUFFIX)
_READING = re.compile(r"\([ぁ-ゖー]+\)")
_NO_OBJECT = re.compile(
    "(?:中心|背景|機|契機|もと|基|境|対象|理由)に|はじめ[^てたるま]"
)  # after を
_LINKS = ("・", "、", ",", "/", "や", "又", "また")
# A sentence warns if it has a term of warning, or if it names a hazard and looks ahead.
_WARNING = re.compile(
    "警報|注意報|注意情報|警戒|厳重|アラート|避難(?:[しすをの]|指示|勧告|情報)|安全確保|危険度"
    "|リコール|自主回収|使用を(?:直ちに)?中止"
)
_HAZARD = re.compile(
    "[雨雪雷]|[暴強突]風|波[がはの]|高[波潮温]|しけ|洪水|[浸増冠]水|氾濫|土砂|土石流|なだれ|竜巻"
    "|台風|気[圧象温]|前線|地震|震[度源]|津波|噴[火石]|火山|火砕流|降灰|熱中症|猛暑"
    "|災害|避難|危険|火災|発火|感電|やけど|中毒|被害|感染"
)
_OUTLOOK = re.compile(
    "おそれ|恐れ|見込|可能性|予[想測報]|でしょう|考えられま|場合[がも]あり|ください|下さい|[注留]意"
    "|呼び[か掛]|接近|北上|南下"
)
# Cues to statutes and clinical reports, in which a plainer word is seldom the same term.
GENRES = {
    "legal": re.compile(
        "第[〇一二三四五六七八九十百千0-9]+[条項]|第[一二三四五六七八九十]+号|[前次同各][条項号]"
        "|[省政府]令(?!指定|市)|に規定する|の規定|に掲げる|ものと(?:する|します)|この限りで|をいう。"
        "|様式第|別表|(?:当該|者は、|及び|又は).{0,120}(?:な(?:らない|りません)|こと。?$)"
        "|所掌|をつかさどる|命を受けて、|職務を代理"
    ),
    "clinical": re.compile(
        "症例(?:[】:]|は.{1,4}[歳代])|本症例|自験例|例を経験|主訴|既往歴[】:]|現病歴|当科|病日"
        "|[近前]医(?![療師学])|[術診院]時所見|術[中後]経過|[術査法]を施行|腫[瘤大]|[胸腹]水|縦隔"
        "|転移[をはと][認疑考]|結節(?!点)|浸潤|増悪|[左右][上中下]葉|すりガラス[状影]|紅斑"
        "|症例(?:[0-9]|につ)|(?<![日基])本例|触知|組織学的|びまん性|穿刺|皮疹|郭清|[高低]値を呈"
        "|(?:所見|病変|[陰状]影|肥厚|狭窄|[腫炎痛疹瘍])[をはがも]認め"
        "|[0-9]例[でをのは、,]|静注|奏効|吻合|[来入]院時の|(?:投与|移植|術)後[0-9]|[TIG]にて|経過観察"
        "|【(?:目的|方法|結果|考察|結語|はじめに)】|加療|肺[腺扁]|[下上]葉に"
    ),
}


class Clause(NamedTuple):
    """What stands before a verb."""

    object: bool
    """A phrase with を is the verb's own."""
    subject: bool
    """A phrase with が, は or も is."""
    stray_object: bool
    """A phrase with を stands further back, and may be the verb's."""


class Sentence:
    """Tokens are numbered from zero. Outside the sentence there is only `BLANK`."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = spans
        self.tokens = [span.token for span in spans]
        self.protected: set[int] = set()
        """The places that must be read as they are. `Proposer.propose` finds them."""
        self.kept: set[int] = set()
        """Those of them that a user has protected."""
        self.genres: set[str] = set()
        """`legal` or `clinical`, if it or the text around it reads so."""
        self._searched: dict[re.Pattern[str], bool] = {}

    def __getitem__(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else BLANK

    @cached_property
    def is_polite(self) -> bool:
        return any(token.lemma in ("です", "ます", "下さる") for token in self.tokens)

    @cached_property
    def whole(self) -> str:
        return self.text(0, len(self.tokens))

    @property
    def warns(self) -> bool:
        """Whether it is a warning, whose every word may have a defined meaning."""
        return self.has(_WARNING) or (self.has(_HAZARD) and self.has(_OUTLOOK))

    def has(self, pattern: re.Pattern[str]) -> bool:
        """Whether the sentence holds a pattern. Answers are kept, as it may be very long."""
        if pattern not in self._searched:
            self._searched[pattern] = bool(pattern.search(self.whole))
        return self._searched[pattern]

    def text(self, first: int, end: int) -> str:
        """Return some tokens as normalised text."""
        return "".join([token.surface for token in self.tokens[max(first, 0) : end]])

    def touches(self, at: int) -> bool:
        """Whether there is a token here and one before it, with no space between them."""
        return 0 < at < len(self.spans) and self.spans[at - 1].end >= self.spans[at].start

    def has_reading(self, end: int) -> bool:
        """Whether the word before a place has its reading after it: 赴く(おもむく)."""
        return self[end].surface == "(" and bool(_READING.match(self.text(end, end + _REACH)))

    def across_link(self, at: int, step: int) -> int | None:
        """If a link of a list is at a place, as ・ or 又は, return the place on its far side."""
        for place in range(at, at + 5 * step, step):
            token = self[place]
            linking = token.surface in _LINKS or token.pos[0] == "接続詞"
            if not (linking or (token.surface == "は" and self[place - 1].lemma == "又")):
                return None if place == at else place
        return None

    def clause(self, at: int) -> Clause:
        """Read the clause that ends in the word at a place."""
        subject = crossed = False
        # In 案を定め、又は変更する the two verbs share an object.
        shared = self[at - 1].pos[0] == "接続詞" or self[at - 2].lemma == "又"
        for place in range(at - 1, max(at - _REACH, 0) - 1, -1):
            token = self.tokens[place]
            if _ends_clause(token):
                if subject:
                    break
                crossed = True
            elif token.surface == "を" and token.pos[0] == "助詞":
                if _NO_OBJECT.match(self.text(place + 1, place + 3)):
                    continue
                if not crossed:
                    return Clause(True, subject, False)
                if shared or Kind.VERB not in (self[place + 1].kind, self[place + 2].kind):
                    return Clause(False, False, True)
            elif not crossed and token.surface in "がはも" and token.pos[0] == "助詞":
                noun = self[place - 1]
                subject |= is_nominal(noun) and not is_adverbial(noun)
        return Clause(False, subject, False)

    def has_subject(self, at: int) -> bool:
        """Whether any phrase before a place, in whichever clause, may be a subject."""
        before = self.tokens[max(at - _REACH, 0) : at]
        return at > _REACH or any(t.surface in "がはも" and t.pos[0] == "助詞" for t in before)

    def predicate_end(self, end: int) -> int:
        """Return where a predicate's auxiliaries end, given where its main word does."""
        limit = end + _REACH
        while end < limit and (
            self[end].pos[0] == "助動詞"
            or (self[end].lemma == "て" and self[end + 1].pos[1] == "非自立可能")
            or (self[end - 1].lemma == "て" and self[end].pos[1] == "非自立可能")
        ):
            end += 1
        return end


def is_nominal(token: Token) -> bool:
    """Whether a token would form a compound with a noun next to it."""
    return token.kind in _NOMINAL or (token.surface.isalnum() and token.kind is Kind.SYMBOL)


def is_adverbial(token: Token) -> bool:
    """Whether a noun can tell when or how much, with no particle: 来月, 3人."""
    return token.pos[2] == "副詞可能" or "助数詞" in token.pos[2] or token.kind is Kind.NUMBER


def _ends_clause(token: Token) -> bool:
    """Adjectives that only describe the next word, as in 大きく and 新たな, end none."""
    if token.kind is Kind.VERB or token.pos[1] == "接続助詞":
        return True
    return token.inflection.startswith(("終止形", "仮定形")) or token.surface in ("あり", "なく")
