"""Finds the places where a page explains its own words."""

import re
from difflib import SequenceMatcher
from itertools import islice, pairwise

from wordtide.japanese._tokens import Kind, Token, locate, normalize

PER_PAGE = 8
_TRIED = 200  # places on a page
_LETTER = "[一-鿿々ァ-ヺー]"
_TERM = re.compile(f"(?<![0-9A-Za-z・]|{_LETTER}){_LETTER}{{2,8}}$")
_SAID = "([ぁ-ゖ一-鿿々ァ-ヺー]{2,10}?)"
_GLOSS = re.compile(
    rf"\({_SAID}\)"
    rf"|[、(]いわゆる「?{_SAID}(?=[」)、。がをはにで])"
    rf"|とは、?{_SAID}の(?:こと|事)"
)
# What brackets say of a thing, or where it belongs, instead of what it means.
_ASIDE = re.compile(
    "写真|画像|予定|予想|当時|現在|仮称|暫定|参照|矢印|以下|以上|未満|一部|任意|無料|有料|税[込抜別]"
    "|(?:[等版部課局省科市県側用別中時後前済製内外系]|部門|以外|限定)$|^[旧現元約同各全]"
)
_MORA = re.compile(".[ァィゥェォャュョ]?")
_IN_KANJI = re.compile("[一-鿿々]+")
_SECOND_LEVEL = 0xD0  # the first byte, in EUC-JP, from which JIS has its rarer kanji
_SCRAP = re.compile("[^の]|[ぁ-ー]{2,}")


def find_glosses(text: str) -> dict[str, str]:
    """Return what a page says its terms mean: 腫瘤(しこり), X、いわゆるY and XとはYのこと."""
    text = text.replace("（", "(").replace("）", ")").replace("，", "、")
    glosses: dict[str, str] = {}
    for found in islice(_GLOSS.finditer(text), _TRIED):
        term = _TERM.search(text, max(found.start() - 8, 0), found.start())
        if term and len(glosses) < PER_PAGE:
            word, said = normalize(term[0]), normalize(found[found.lastindex or 0])
            if is_gloss(word, said) and not (found[1] and _is_unrelated(word, said)):
                glosses.setdefault(word, said)
    return glosses


def is_gloss(word: str, said: str) -> bool:
    """Whether a term and a short phrase are common nouns, and the phrase is no reading or aside."""
    if not (_TERM.fullmatch(word) and re.fullmatch(_SAID, said)) or _ASIDE.search(said):
        return False
    term, phrase = ([span.token for span in locate(text)] for text in (word, said))
    if len(term) > 2 or len(phrase) > 3 or word in said or phrase[-1].kind is not Kind.NOUN:
        return False
    if any(_is_scrap(one) and _is_scrap(other) for one, other in pairwise(phrase)):
        return False
    sounds = [_MORA.findall("".join(token.reading for token in each)) for each in (term, phrase)]
    return all(map(_is_common, term + phrase)) and not any(
        SequenceMatcher(None, sound, sounds[1]).ratio() >= 0.5
        for sound in (sounds[0], _MORA.findall(term[-1].reading))
    )


def _is_unrelated(word: str, said: str) -> bool:
    """Other kanji in brackets are a remark, unless the term is hard to read: 瑕疵(欠陥)."""
    hard = any(byte >= _SECOND_LEVEL for byte in word.encode("euc_jp", "ignore")[::2])
    return bool(_IN_KANJI.fullmatch(word + said)) and not hard and not set(word) & set(said)


def _is_scrap(token: Token) -> bool:
    """A reading or a rare word is cut into kana and single kanji that are words only by chance."""
    return bool(_SCRAP.fullmatch(token.surface))


def _is_common(token: Token) -> bool:
    return token.surface == "の" or (
        token.known and token.kind in (Kind.NOUN, Kind.ADJECTIVE, Kind.SUFFIX)
    )
