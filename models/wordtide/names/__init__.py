"""Glossaries: the spellings that an editor has fixed, and the words that they are misheard as."""

from wordtide.names._glossary import Glossaries
from wordtide.names._hearing import sound_of
from wordtide.names._spelling import DEFAULT, check_heard_as, check_spelling, glossary_name
from wordtide.names._values import GlossaryEntry, Replacement

__all__ = [
    "DEFAULT",
    "Glossaries",
    "GlossaryEntry",
    "Replacement",
    "check_heard_as",
    "check_spelling",
    "glossary_name",
    "sound_of",
]
