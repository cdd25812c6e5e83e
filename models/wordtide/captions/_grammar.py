"""The small words by which a line is broken well or badly, and numbers are told from others."""

from typing import NamedTuple


class Grammar(NamedTuple):
    articles: frozenset[str] = frozenset()
    """Articles and possessives, in which no line ends."""
    links: frozenset[str] = frozenset()
    """Conjunctions and prepositions, which start a line well and end one badly."""
    leaners: frozenset[str] = frozenset()
    """Pronouns and auxiliaries, which belong with the verb after them."""
    letters: frozenset[str] = frozenset()
    """Words of one letter."""
    scales: frozenset[str] = frozenset()
    """A million and up, which stay as words after digits."""


def _grammar(*lists: str) -> Grammar:
    return Grammar(*(frozenset(words.split()) for words in lists))


PARTICLES = frozenset("of van von der den de da do dos das del della di du la le bin al".split())  # noqa: SIM905
"""Small words that may stand inside a name."""

GRAMMARS = {
    "en": _grammar(
        "a an the my your our their its",
        "and but or so because if when while that which who where although unless until "
        "of to in on at for with from by about into over under after before between than as",
        "i we he she they is are was were has have had will would can could should not very his",
        "a i o",
        "million billion trillion",
    ),
    "pt": _grammar(
        "o a os as um uma do da dos das no na nos nas ao à pelo pela meu minha seu sua",
        "e mas ou porque se quando que onde como de em para por com sem sobre entre até",
        "eu nós ele ela eles elas não é foi tem vai muito",
        "a à e é o",
        "milhão milhões bilhão bilhões bilião biliões trilhão trilhões",
    ),
    "de": _grammar(
        "der die das den dem des ein eine einen einem einer eines im am zum zur vom",
        "und aber oder denn weil dass wenn als ob wie von zu in auf mit für bei nach aus über",
        "ich wir er sehr",
        "",
        "million millionen milliarde milliarden billion billionen",
    ),
    "es": _grammar(
        "el la los las un una unos unas del al mi tu su sus",
        "y pero o porque si cuando que donde como de a en para por con sin sobre entre hasta",
        "yo no se me te le es ha han muy",
        "a e o u y",
        "millón millones billón billones",
    ),
    "fr": _grammar(
        "le la les un une des du au aux mon ma mes sa ses notre votre cette",
        "et mais ou car si quand que qui où comme de à en dans pour par avec sans sur entre",
        "je tu il elle on ils elles ne se est a ont très",
        "a à y",
        "million millions milliard milliards",
    ),
    "it": _grammar(
        "il lo la i gli le un uno una del della dei delle al alla nel nella",
        "e ma o perché se quando che dove come di a da in con su per tra fra",
        "io noi non si mi è ha hanno molto",
        "a e è i o",
        "milione milioni miliardo miliardi",
    ),
    "nl": _grammar(
        "de het een mijn onze hun",
        "en maar of want omdat als dat die waar van in op met voor bij naar uit over",
        "ik wij we hij zij heel",
        "u",
        "miljoen miljard biljoen",
    ),
}
