"""Other people's readers of caption files. Each returns cues, as a viewer would be shown them."""

import re
import subprocess
import xml.etree.ElementTree as ElementTree
from io import StringIO

from ttconv import model
from ttconv.imsc import reader as imsc
from ttconv.scc import reader as scc
from ttconv.srt import reader as srt
from ttconv.vtt import reader as vtt

from wordtide.captions import Cue

_TTCONV = {
    "srt": lambda text: srt.to_model(StringIO(text)),
    "vtt": lambda text: vtt.to_model(StringIO(text)),
    "ttml": lambda text: imsc.to_model(ElementTree.parse(StringIO(text))),
    "scc": scc.to_model,
}


def by_ttconv(text, to):
    def shown(part):
        if isinstance(part, model.Text):
            return part.get_text()
        return "\n" if isinstance(part, model.Br) else "".join(map(shown, part))

    body = _TTCONV[to](text).get_body()
    return [
        Cue(float(part.get_begin() or 0), float(part.get_end()), tuple(shown(part).split("\n")))
        for part in (body.dfs_iterator() if body else ())
        if isinstance(part, model.P)
    ]


def by_ffmpeg(text, to):
    def seconds(clock):
        return sum(float(part) * 60**n for n, part in enumerate(reversed(clock.split(":"))))

    def lines(marked):
        # ffmpeg adds positions, and shows the apostrophe of CEA-608 as a curly one.
        return tuple(re.sub(r"\{\\.*?\}|\u2060", "", marked).replace("’", "'").split(r"\N"))

    command = ["ffmpeg", "-v", "warning", "-f", to.replace("vtt", "webvtt"), "-i", "-", "-f", "ass"]
    options = {"capture_output": True, "encoding": "utf-8", "check": True, "timeout": 60}
    done = subprocess.run([*command, "-"], input=text, **options)
    assert done.stderr == ""
    found = re.findall(r"^Dialogue: \d,(.*?),(.*?),(?:[^,]*,){6}(.*)", done.stdout, re.M)
    return [Cue(seconds(start), seconds(end), lines(marked)) for start, end, marked in found]
