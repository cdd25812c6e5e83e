"""The table of caption formats."""

from collections.abc import Mapping

from wordtide.captions._scc import SccWriter
from wordtide.captions._ttml import TtmlWriter
from wordtide.captions._writers import CueWriter, SrtWriter, WebVttWriter

FORMATS: Mapping[str, type[CueWriter]] = {
    "srt": SrtWriter,
    "vtt": WebVttWriter,
    "ttml": TtmlWriter,
    "scc": SccWriter,
}
"""Each format's writer, by the extension of its files."""
