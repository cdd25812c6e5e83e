"""Whether an entry fits a place: its own conditions, and that the word stands by itself."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from wordtide.japanese._paraphrase.dictionary import OWN, VERBS, Entry
from wordtide.japanese._paraphrase.sentences import GENRES, Sentence, is_adverbial, is_nominal
from wordtide.japanese._paraphrase.unlisted import SOURCES
from wordtide.japanese._tokens import BLANK, Kind, Token

_NEAR_BEFORE, _NEAR_AFTER = 8, 4  # tokens in which a sense's cue is looked for
_GRAMMATICAL = ("conjunction", "functional")
_CONTENT = (*VERBS, "noun", "adjective", "adverb")
_ENDS_IN_A_LIST = ("等", "ら", "たち", "達")
# After に, these make a set phrase: 詳細について holds no 詳細に.
SET_PHRASE = re.compile(
    "つ[いき]|関[しす]|対[しす]|よ[っりるれ]|お[いけ]|とっ|基づ|加え|比べ|向け|至"
)

_CLASSES: dict[str, Callable[[Token], bool]] = {
    "<noun>": lambda token: is_nominal(token) or token.pos[0] == "代名詞",
    "<number>": lambda token: token.kind is Kind.NUMBER,
    "<counter>": lambda token: token.kind is Kind.NUMBER or "助数詞" in token.pos[2],
    "<time>": lambda token: token.pos[2] == "副詞可能",
    "<verb>": lambda token: token.kind is Kind.VERB or token.lemma in ("れる", "られる", "せる"),
    "<continuative>": lambda token: (
        token.inflection == "連用形-一般" and token.kind is not Kind.ADJECTIVE
    ),
    "<adjective>": lambda token: token.kind is Kind.ADJECTIVE,
    "<verbal>": lambda token: token.pos[2].startswith("サ変"),
    "<stem>": lambda token: "形状詞" in "".join(token.pos),
    "<predicate>": lambda token: token.inflection.startswith(("終止形", "連体形")),
    "<start>": lambda token: token is BLANK,
    "<end>": lambda token: token is BLANK or token.surface in "。!?",
}
# Each of these conditions is short for `sentence:` and its cues.
_TONES = {
    "addressed": (
        "客様|客さま|皆様|皆さま|ください|下さい|申し|賜|存じ|いただ|頂|いたし|致し|伺|ご*|御*"
    ),
    "business": "当社|当グループ|連結|年度|四半期|セグメント|売上|利益|事業|業績|需要",
    "formal": "とされ|において|における|ござい",
    "humble": "ござい|申し上げ|賜|存じ|いただ",
}


class Fit(IntEnum):
    NO = 0
    DOUBTFUL = 1
    SURE = 2


class Fitted(NamedTuple):
    """A wording as it would stand in place of the tokens from `first` to just before `end`."""

    text: str
    first: int
    end: int
    base: str  # its dictionary form
    sure: bool


class Match(NamedTuple):
    """An entry at a place in a sentence: from its `first` token to just before `end`."""

    entry: Entry
    sentence: Sentence
    first: int
    end: int

    @property
    def is_own(self) -> bool:
        return self.entry.source == OWN

    def fit(self) -> Fit:
        """Tell whether the entry's conditions hold, and its word stands by itself."""
        if not all(map(self._holds, self.entry.conditions)):
            return Fit.NO
        if not self.entry.wordings:  # It protects its word even inside a compound.
            return Fit.SURE
        if self._cuts_a_predicate():
            return Fit.NO
        named = {condition.partition(":")[0] for condition in self.entry.conditions}
        left = Fit.SURE if "after" in named else self._free_on_the_left()
        right = Fit.SURE if "before" in named else self._free_on_the_right()
        if self.is_own:
            left = Fit.SURE if self._is_a_title() else left
            right = Fit.SURE if self._qualifies_a_number() else right
            return max(min(left, right), Fit.DOUBTFUL)
        tokens = self.sentence.tokens[self.first : self.end]
        named_or_humble = any(t.kind is Kind.NAME or t.lemma == "致す" for t in tokens)
        if not (left and right) or named_or_humble or self._shares_an_ending():
            return Fit.NO
        if self.sentence.genres - named and self._may_be_a_term():
            sure = "spoken" not in named and any(each.sure for each in self.entry.wordings)
            return Fit.DOUBTFUL if sure and min(left, right) is Fit.SURE else Fit.NO
        in_warning = self.entry.category not in _GRAMMATICAL and self.sentence.warns
        if in_warning or self.sentence.has_reading(self.end):
            return Fit.DOUBTFUL
        return min(left, right)

    def _may_be_a_term(self) -> bool:
        """An unlisted word is still shown in a statute or a clinical report, as it is hard."""
        return self.entry.category in _CONTENT and self.entry.source not in SOURCES

    def _holds(self, condition: str) -> bool:
        name, wanted, pattern, classes = _condition(condition)
        if name in ("after", "before"):
            return self._beside(name, pattern, classes) == wanted
        if name == "near":
            return self._near(pattern) == wanted
        if name == "sentence":
            return self.sentence.has(pattern) == wanted
        if name in GENRES:
            return (name in self.sentence.genres) == wanted
        return name != "polite" or self.sentence.is_polite == wanted

    def _is_a_title(self) -> bool:
        """首相 in 岸田首相 and 氏 in 田中氏 are words of their own, unlike 家 in 徳川家."""
        word = self.entry.expression
        return self.sentence[self.first - 1].pos[2] == "人名" and (
            len(word) > 1 or word in "氏様殿"
        )

    def _qualifies_a_number(self) -> bool:
        """As 約 does in 約百人."""
        last, after = self.sentence[self.end - 1], self.sentence[self.end]
        return last.kind is Kind.PREFIX and after.kind is Kind.NUMBER

    def _cuts_a_predicate(self) -> bool:
        """There is no 定め in 定めた, no とはいえ in とはいえない, and no を通じて before いる."""
        last, after = self.sentence[self.end - 1], self.sentence[self.end]
        if self.entry.category == "noun":
            return bool(last.inflection)
        if self.entry.category not in ("adverb", *_GRAMMATICAL):
            return False
        if last.kind is Kind.VERB:
            unfinished = not last.inflection.startswith(("終止形", "連体形"))
            return unfinished and (after.pos[0] == "助動詞" or after.lemma in ("ば", "て"))
        return last.lemma == "て" and after.lemma in ("居る", "おる")

    def _beside(self, side: str, pattern: re.Pattern[str], classes: tuple[str, ...]) -> bool:
        sentence = self.sentence
        if side == "after":
            found = pattern.search(sentence.text(self.first - _NEAR_AFTER, self.first))
            if not found and (end := self._before_its_adverbs()) < self.first:
                found = pattern.search(sentence.text(end - _NEAR_AFTER, end))
        else:
            found = pattern.match(sentence.text(self.end, self.end + _NEAR_AFTER))
        neighbour = sentence[self.first - 1 if side == "after" else self.end]
        return bool(found) or any(_CLASSES[name](neighbour) for name in classes)

    def _before_its_adverbs(self) -> int:
        """Adverbs may part a verb from the phrase that tells its sense: 帽子を必ず着用する."""
        at, limit = self.first, self.first - _NEAR_AFTER * (self.entry.category in VERBS)
        while at > limit and _is_an_adverb(self.sentence[at - 1]):
            at -= 1
        return at

    def _near(self, cues: re.Pattern[str]) -> bool:
        """Look in the phrase or two before the word, and in the noun that it describes."""
        sentence = self.sentence
        around = sentence.text(self.first - _NEAR_BEFORE, self.first)
        end = sentence.predicate_end(self.end)
        if is_nominal(sentence[end]) or self.entry.category not in VERBS:
            around += " " + sentence.text(end, end + _NEAR_AFTER)
        return bool(cues.search(around))

    def _free_on_the_left(self) -> Fit:
        token, before = self.sentence[self.first], self.sentence[self.first - 1]
        category = self.entry.category
        if not self.sentence.touches(self.first) or category in ("functional", "ending"):
            return Fit.SURE
        if token.pos[0] == "助詞":
            return Fit.SURE
        if before.kind is Kind.PREFIX:
            return Fit.NO
        if token.kind is Kind.VERB and _CLASSES["<verb>"](before):
            return Fit.NO if before.inflection.startswith("連用形") else Fit.SURE
        if category == "noun" and before.surface in (")", "」"):
            return Fit.DOUBTFUL
        stem = before.pos[0] == "形状詞" and before.kind is not Kind.GRAMMAR
        if token.kind is Kind.GRAMMAR or not (is_nominal(before) or stem):
            return Fit.SURE
        if category == "verbal noun" and before.kind is Kind.NUMBER:  # 一回転する
            return Fit.DOUBTFUL
        if category != "noun" and (is_adverbial(before) or before.surface == "%"):
            return Fit.SURE
        counted = self.sentence[self.first - 2].kind is Kind.NUMBER  # 3人死亡した
        return Fit.SURE if counted and category in VERBS and before.surface != "番" else Fit.NO

    def _shares_an_ending(self) -> bool:
        """The する of 閲覧・削除する and the に of 組織的・継続的に belong to both members."""
        sentence, category = self.sentence, self.entry.category
        before, after = sentence.across_link(self.first - 1, -1), sentence.across_link(self.end, 1)
        if category == "noun":  # Nouns around a dot may also share a compound: 入院・通院費.
            dotted = sentence[self.end].surface == "・" or (
                sentence[self.first - 1].surface == "・" and self.first > 1  # and no bullet
            )
            shared = after is not None and sentence[after + 1].lemma in ("為る", "出来る", "的")
            return dotted or shared
        if before is None or category in (*_GRAMMATICAL, "ending"):
            return False
        return _CLASSES["<verbal>" if category == "verbal noun" else "<stem>"](sentence[before])

    def _free_on_the_right(self) -> Fit:
        sentence, end, category = self.sentence, self.end, self.entry.category
        last, after = sentence[end - 1], sentence[end]
        if category == "adnominal":
            return Fit.NO if after is BLANK or after.pos[0] in ("助詞", "助動詞") else Fit.SURE
        if category == "noun" and _CLASSES["<verbal>"](last) and _ends_a_phrase(after):
            return Fit.NO  # it may stand for a verb, as in 政府に通知。
        if category not in ("noun", "adverb") or not sentence.touches(end):
            return Fit.SURE
        if last.surface == "に":
            return Fit.NO if SET_PHRASE.match(sentence.text(end, end + 2)) else Fit.SURE
        if not is_nominal(last) or after.surface in _ENDS_IN_A_LIST:
            return Fit.SURE
        if after.lemma in ("為る", "出来る", "致す") or after.surface == "な":
            return Fit.NO
        if category == "noun" and after.kind in (Kind.VERB, Kind.ADJECTIVE):
            return Fit.NO  # 関連付ける, 入浴可能
        if after.surface == "(":  # its reading or its definition may follow
            return Fit.DOUBTFUL
        if not is_nominal(after) or (category == "adverb" and after.lemma == "御"):
            return Fit.SURE
        if category == "noun" or after.kind is Kind.SUFFIX:
            return Fit.NO
        if is_adverbial(after) or sentence[end + 1].lemma in ("為る", "中"):  # 昨年3月, 現在調査中
            return Fit.SURE
        return Fit.DOUBTFUL if len(after.surface) > 1 else Fit.NO


def _is_an_adverb(token: Token) -> bool:
    adjectival = token.kind is Kind.ADJECTIVE and token.inflection.startswith("連用形")
    return token.pos[0] == "副詞" or (adjectival and token.lemma != "無い")


def _ends_a_phrase(token: Token) -> bool:
    return token is BLANK or token.surface in "、,。)"


@cache
def _condition(text: str) -> tuple[str, bool, re.Pattern[str], tuple[str, ...]]:
    """Read `!before:の|<noun>` as its name, whether it is wanted, a pattern and its classes."""
    name, _, values = text.removeprefix("!").partition(":")
    if name in _TONES:
        name, values = "sentence", _TONES[name]
    classes = tuple(value for value in values.split("|") if value.startswith("<"))
    texts = (re.escape(value) for value in values.split("|") if value not in classes)
    choices = "|".join(texts).replace(r"\*", "[一-鿿]+").replace("、", "[、,]") or "(?!)"
    pattern = re.compile(f"(?:{choices})" + "$" * (name == "after"))
    return name, not text.startswith("!"), pattern, classes
