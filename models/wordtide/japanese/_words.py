"""Short units to words as a reader sees them, and which of their parts are to be judged."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from wordtide.japanese._tokens import Kind, Span, Token, locate

_JUDGED = (Kind.NOUN, Kind.VERB, Kind.ADJECTIVE)
_NOMINAL = (Kind.NOUN, Kind.NAME, Kind.PREFIX, Kind.SUFFIX)
_KANJI = re.compile("[㐀-鿿]")
_KATAKANA = re.compile("[ァ-ヺー]+")
_LONGEST_PHRASE = 8  # words

# Content words that are only grammar between these neighbours, as lemmas: について, ざるを得ない.
_SET_PHRASE = re.compile(
    r"""(?<=\ )(?:
      に\ (?:つく|就く|付く|於く|因る|対する|関する|際する|取る|渡る|当たる|連れる|従う|応ずる
            |基づく|伴う|掛ける|向ける)(?=\ (?:て|ます|、)\ )
    | に\ (?:於く\ り|因る|対する|関する|基づく|伴う|係る|渡る)
    | に\ (?:も\ 関わる\ ず|過ぎる\ (?:ない|ず|ます)|違い\ 無い|他\ 成る\ (?:ない|ず|ます))
    | を\ (?:巡る|通ずる|通す|持つ|以て)(?=\ て\ )
    | を\ (?:巡る|問う\ ず|始め|初め)
    | ず\ を\ 得る
    | と\ (?:為る\ て|言う|共\ に)
    | て\ (?:は\ |も\ )?(?:居る|有る|おる|置く|仕舞う|見る|行く|来る|頂く|下さる|貰う|呉れる
            |参る|成る)
    | (?:だ|です)\ (?:は\ |も\ )?(?:有る|無い|御座る)
    | か\ も\ 知れる
    | ば\ (?:成る|行く)(?=\ (?:ない|ず|ます)\ )
    | 事\ (?:が|は|も)\ 出来る
    )(?=\ )""",
    re.VERBOSE,
)
# A run of nouns that ends like the name of a body, a law or a place, as surfaces.
_NAME_ENDING = re.compile(
    "(?:省|庁|館|院|局|署|党|駅|寺|神社|大学|学校|銀行|協会|学会|委員会|審議会|連合会|機構|財団|"
    "連盟|研究所|センター|会議所|裁判所|取引所|公園|空港|新聞|新聞社|通信社|基金)$"
)
_ALWAYS_NAMED = ("新聞", "銀行", "大学")
_POINTERS = {"当該", "上記", "前記", "下記", "各", "同", "本", "当"}


class TokenGroup(NamedTuple):
    """One or more tokens that read as a word: 経営者, 実施する."""

    spans: Sequence[Span]
    parts: Sequence[Token]
    """The tokens on which its verdict rests. Names, numbers and grammar have none."""
    in_compound: bool = False

    @property
    def form(self) -> str:
        """The dictionary form."""
        return self._stem + self.spans[-1].token.form

    @property
    def names(self) -> list[str]:
        """The spellings by which a user may refer to the word, the most exact first."""
        stem, last = self._stem, self.spans[-1].token
        return [stem + name for name in (*names_of(last), last.surface)]

    @property
    def _stem(self) -> str:
        return "".join([span.token.surface for span in self.spans[:-1]])


def names_of(token: Token) -> list[str]:
    """Return a token's dictionary form, and its lemma unless that has other kanji: 帰る, 返る."""
    form, lemma = token.form, token.lemma
    same_word = form == lemma or all(kanji in lemma for kanji in _KANJI.findall(form))
    return [form, lemma] if same_word else [form]


def split_words(spans: list[Span]) -> list[TokenGroup]:
    """Return every word of a text, symbols and grammar included."""
    exempt = {*_set_phrases(spans), *_names(spans), *_units(spans)}
    starts = [at for at in range(len(spans)) if at == 0 or not _attaches(spans[at - 1], spans[at])]
    return [
        TokenGroup(
            spans[start:end],
            [] if start in exempt else _parts(spans[start:end]),
            _joined(spans, start) or _joined(spans, end),
        )
        for start, end in pairwise([*starts, len(spans)])
    ]


def select(words: list[TokenGroup], wanted: Collection[str]) -> Iterator[TokenGroup]:
    """Yield the words that are to be judged, and any word or phrase that is `wanted`."""
    initials = {name[:1] for name in wanted}
    at = 0
    while at < len(words):
        length = 0
        if initials and any(name[0] in initials for name in words[at].names):
            length = _longest_wanted(words[at : at + _LONGEST_PHRASE], wanted)
        if length:
            word = _join(words[at : at + length])
            grammar = [span.token for span in word.spans if span.token.kind == Kind.GRAMMAR]
            yield word._replace(parts=word.parts or grammar)
        elif words[at].parts:
            yield words[at]
        at += length or 1


def as_word(text: str) -> TokenGroup:
    """Read a text that stands alone, a candidate or a label, as one word, whatever it is."""
    word = _join(split_words(locate(text)))
    return word._replace(
        parts=word.parts or [span.token for span in word.spans if span.token.kind != Kind.SYMBOL]
    )


def _join(words: Sequence[TokenGroup]) -> TokenGroup:
    return TokenGroup(
        [span for word in words for span in word.spans],
        [part for word in words for part in word.parts],
    )


def _longest_wanted(words: list[TokenGroup], wanted: Collection[str]) -> int:
    for length in range(len(words), 0, -1):
        if any(name in wanted for name in _join(words[:length]).names):
            return length
    return 0


def _parts(spans: list[Span]) -> list[Token]:
    if any(span.token.kind in (Kind.NAME, Kind.NUMBER) for span in spans):
        return []
    parts = [span.token for span in spans if span.token.kind in _JUDGED]
    return parts[:1]  # what follows it acts as a suffix (脈 in 不整脈) or only inflects (する)


def _joined(spans: list[Span], at: int) -> bool:
    """Whether two nouns meet at a place."""
    if not 0 < at < len(spans) or spans[at - 1].end < spans[at].start:
        return False
    pair = spans[at - 1].token, spans[at].token
    return (
        all(
            t.kind in _NOMINAL and t.surface not in _POINTERS and t.pos[2] != "副詞可能"
            for t in pair
        )
        and pair[1].surface != "等"
    )


def _attaches(left: Span, right: Span) -> bool:
    before, token = left.token, right.token
    if left.end < right.start or before.kind in (Kind.SYMBOL, Kind.GRAMMAR):
        return False
    if token.kind == Kind.SUFFIX:
        return token.surface != "等" and not before.inflection.startswith(("終止形", "連体形"))
    if before.kind == Kind.PREFIX:
        return token.kind in (*_JUDGED, Kind.NAME, Kind.NUMBER)
    if before.kind not in _NOMINAL or before.pos[2] == "副詞可能":
        return False
    if _KATAKANA.fullmatch(before.surface + token.surface):  # a name that was cut in two
        return Kind.NAME in (before.kind, token.kind)
    if token.kind == Kind.VERB:
        return token.lemma in ("為る", "出来る") and before.pos[2].startswith("サ変")
    return token.kind == Kind.NOUN and bool(_KANJI.fullmatch(token.surface))


def _set_phrases(spans: list[Span]) -> Iterator[int]:
    lemmas = f" {' '.join(span.token.lemma.replace(' ', '_') for span in spans)} "
    at = read = 0
    for match in _SET_PHRASE.finditer(lemmas):
        at += lemmas.count(" ", read, match.start())
        read = match.start()
        yield from range(at - 1, at + match[0].count(" "))


def _names(spans: list[Span]) -> Iterator[int]:
    """Find names that the dictionary knows only as common nouns: 国立国会図書館."""
    for nominal, group in groupby(range(len(spans)), lambda at: spans[at].token.kind in _NOMINAL):
        run = [at for at in group if spans[at].token.surface not in _POINTERS]
        if not nominal:
            continue
        tokens = [spans[at].token for at in run]
        if tokens and tokens[0].pos[1] == "固有名詞":  # 中華人民共和国
            yield run[0]
            yield from takewhile(lambda at: _joined(spans, at), run[1:])
        for end in range(len(run), 1, -1):
            ending = tokens[end - 2].surface + tokens[end - 1].surface
            if _NAME_ENDING.search(ending):
                if end > 2 or tokens[0].kind == Kind.NAME or ending.endswith(_ALWAYS_NAMED):
                    yield from run[:end]
                break


def _units(spans: list[Span]) -> Iterator[int]:
    """Find what a number counts: 3ヘクタール."""
    for at, (left, right) in enumerate(pairwise(spans), 1):
        counter = "助数詞" in right.token.pos[2] or len(right.token.surface) == 1
        if left.token.kind == Kind.NUMBER and right.token.kind == Kind.NOUN and counter:
            yield at
