"""Cues as TTML that is both IMSC 1 text and EBU-TT-D."""

import html
import re

from wordtide.captions._values import Cue
from wordtide.captions._writers import CueWriter, clock

# EBU-TT-D forbids `ttp:profile`, so both standards are declared in the metadata.
_HEAD = """\
<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter"
    xmlns:tts="http://www.w3.org/ns/ttml#styling" xmlns:ebuttm="urn:ebu:tt:metadata"
    xmlns:ebutts="urn:ebu:tt:style" ttp:timeBase="media" ttp:cellResolution="32 15" xml:lang="{}">
<head>
  <metadata>
    <ebuttm:conformsToStandard>urn:ebu:tt:distribution:2018-04</ebuttm:conformsToStandard>
    <ebuttm:conformsToStandard>http://www.w3.org/ns/ttml/profile/imsc1/text</ebuttm:conformsToStandard>
  </metadata>
  <styling>
    <style xml:id="cue" tts:fontFamily="proportionalSansSerif" tts:fontSize="80%"
           tts:lineHeight="125%" tts:textAlign="center" ebutts:linePadding="0.5c"/>
    <style xml:id="line" tts:color="#ffffff" tts:backgroundColor="#000000"/>
  </styling>
  <layout>
    <region xml:id="bottom" tts:origin="10% 10%" tts:extent="80% 80%" tts:displayAlign="after"/>
  </layout>
</head>
"""
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class TtmlWriter(CueWriter):
    """A file with no cue has no body, since EBU-TT-D allows no empty one."""

    media_type = "application/ttml+xml"

    def _head(self) -> str:
        return _HEAD.format(html.escape(self.lang)) + ("<body><div>\n" if self._count else "")

    def _block(self, cue: Cue) -> str:
        lines = (html.escape(_NOT_XML.sub(" ", line), quote=False) for line in cue.lines)
        text = "<br/>".join(f'<span style="line">{line}</span>' for line in lines)
        times = f'begin="{clock(cue.start)}" end="{clock(cue.end)}"'
        return f'<p xml:id="cue{self._count}" {times} region="bottom" style="cue">{text}</p>\n'

    def _tail(self) -> str:
        return ("</div></body>\n" if self._count else "") + "</tt>\n"
