"""Models that ship with the package, to use at once and to go on training.

>>> from wordtide import starter
>>> starter.capitalizer("en").predict_one("we met angela merkel in new york on friday")
'We met Angela Merkel in New York on Friday'
"""

from wordtide.starter._loader import (
    LANGUAGES,
    capitalizer,
    chooser,
    digest,
    languages,
    punctuator,
    restorer,
)

__all__ = [
    "LANGUAGES",
    "capitalizer",
    "chooser",
    "digest",
    "languages",
    "punctuator",
    "restorer",
]
