"""The grammar of the tags that subtitles and captions carry, as parts of regular expressions.

>>> import re
>>> re.sub(TAG, "", "<i>Good</i> {y:b}morning < 3")
'Good morning < 3'
"""

__all__ = ["BRACES", "ESCAPE", "TAG", "VOICE"]

BRACES = r"\{[^{}\n]{0,2000}+\}"
"""Anything in braces. ASS shows none of it, even if it is only a comment."""

TAG = rf"(?:<(?:/?[A-Za-z]|\d+:\d)[^<>\n]{{0,2000}}+>|(?=\{{(?:\\|[A-Za-z]:)){BRACES})"
r"""An element such as <i>, a time such as <00:01.000>, or a style such as {\an8} or {y:i}."""

VOICE = r"<[vV](?:\.[^\s<>]*+)?[ \t](?P<voice>[^<>\n]{1,2000}+)>"
"""The tag with which WebVTT names a speaker. The name is the group `voice`."""

ESCAPE = r"\\[Nh]"
"""A line break or a hard space, as ASS writes them. They also turn up in SRT."""
