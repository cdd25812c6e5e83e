"""Lexical choice for Japanese: which words suit speech on a given topic.

After Kaji and Kurohashi (2005), "Lexical Choice via Topic Adaptation for Paraphrasing Written
Language to Spoken Language", made incremental.
"""

from wordtide.japanese._analysis import Analysis, StyleRule, analyze
from wordtide.japanese._chooser import LexicalChooser
from wordtide.japanese._results import (
    Alternative,
    Choice,
    Classification,
    Evidence,
    PageScore,
    Verdict,
)
from wordtide.japanese._synonyms import Synonyms

__all__ = [
    "Alternative",
    "Analysis",
    "Choice",
    "Classification",
    "Evidence",
    "LexicalChooser",
    "PageScore",
    "StyleRule",
    "Synonyms",
    "Verdict",
    "analyze",
]
