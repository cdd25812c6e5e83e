"""Detects markup and data, which `wordtide truecase` would damage if it took them for prose."""

import re

from wordtide_stream import subtitles
from wordtide_stream.pages import sniffing

_JSON = re.compile(r'(?:\[\s*)?\{\s*"|\[\s*"[^"\n]*"\s*[,\]]')
_CTM = re.compile(r"(?:;;.*\s+)*+\S+[ \t]+[A-Z\d]{1,2}(?:[ \t]+\d+\.\d+){2}[ \t]+\S")
_CUE_TAGS = ("c", "v", "lang")


def is_recogniser_output(opening: str) -> bool:
    """Tell whether a text starts as JSON or CTM."""
    start = opening.lstrip("\ufeff \t\r\n")
    return bool(_JSON.match(start) or _CTM.match(start))


def name_of(opening: str, file_name: str) -> str | None:
    """Name the markup that a text starts with, ignoring a caption's <i> or a recogniser's <unk>."""
    head = opening[: sniffing.HEAD].encode(errors="replace")
    if name := subtitles.unsupported_format(opening) or sniffing.container(head):
        return name
    if sniffing.is_markup_in_text(opening):
        return "HTML"
    if file_name.lower().endswith((".md", ".markdown")) and ("](" in opening or "`" in opening):
        return "Markdown with links or code"
    root = sniffing.xml_root(head)
    if not root or root in _CUE_TAGS:
        return None
    nested = rf"<\?xml|xmlns|</(?:\w+:)?{re.escape(root)}\b|\A\W*<[^<>]*>\s*<\w+ \w+="
    return "XML" if re.search(nested, opening, re.IGNORECASE) else None
