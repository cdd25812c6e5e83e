"""Lexical choice for Japanese: which words suit speech on a given topic, and what to say instead.

After Kaji and Kurohashi (2005), "Lexical Choice via Topic Adaptation for Paraphrasing Written
Language to Spoken Language", made incremental.
"""

from typing import TYPE_CHECKING

from wordtide import _lazy
from wordtide.japanese._analysis import Analysis, StyleRule, analyze
from wordtide.japanese._results import (
    Alternative,
    Choice,
    Classification,
    Comparison,
    Edit,
    Evidence,
    PageScore,
    Rewrite,
    Verdict,
)
from wordtide.japanese._tokens import Kind, Span, Token, locate

if TYPE_CHECKING:
    from wordtide.japanese._chooser import LexicalChooser
    from wordtide.japanese._paraphrase.pairs import check_pair
    from wordtide.japanese._rewriter import Rewriter
    from wordtide.japanese._synonyms import Synonyms

__all__ = [
    "Alternative",
    "Analysis",
    "Choice",
    "Classification",
    "Comparison",
    "Edit",
    "Evidence",
    "Kind",
    "LexicalChooser",
    "PageScore",
    "Rewrite",
    "Rewriter",
    "Span",
    "StyleRule",
    "Synonyms",
    "Token",
    "Verdict",
    "analyze",
    "check_pair",
    "locate",
]

# Imported on first use, since whatever reads a log needs `Analysis`, and often nothing more.
_HOMES = {
    "LexicalChooser": "._chooser",
    "Rewriter": "._rewriter",
    "Synonyms": "._synonyms",
    "check_pair": "._paraphrase.pairs",
}
__getattr__ = _lazy.from_homes(__name__, _HOMES)
