"""Applies the options of a message, or the flags of the command, to a feed's settings."""

import re
from dataclasses import replace
from typing import Any

from wordtide.captions import Settings
from wordtide_stream.core.feed_messages import FeedOptions


def applied(options: FeedOptions, settings: Settings) -> Settings:
    """Return the settings with each option that is given. Raises ValueError if one is unsound."""

    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(options, name)) is not None}

    changed = given("numbers", "delay", "silence", "fillers", "profanity")
    if options.names:
        changed["names"] = options.names == "on"
    if options.mask is not None:
        entries = re.split(r"[,\r\n]", options.mask.removeprefix("\ufeff"))
        changed["mask"] = tuple(filter(None, map(str.strip, entries)))
    layout = replace(settings.layout, **given("width", "lines", "speakers", "speed", "gap"))
    return replace(settings, layout=layout, **changed)
