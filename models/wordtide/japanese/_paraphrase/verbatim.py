"""The parts of a text that are read out exactly as they are written."""

import re

from wordtide.japanese._tokens import LINE_BREAK

_CLOSERS = dict(zip('「『｢“‘〝《〈【"＂', '」』｣”’〟》〉】"＂', strict=True))
# An address may go on in Japanese, but hiragana straight after it is the sentence's.
_ADDRESS = re.compile(r"https?://[!-~]*(?:(?<=[/=#_])[^\s、。ぁ-ゖ][^\s、。]*)?")
_QUOTATION_MARK = re.compile(f"[{''.join([*_CLOSERS, *_CLOSERS.values()])}]")


def quoted(text: str) -> bytearray:
    """Return 1 for each character in quotation marks or in a web address.

    An unclosed quotation lasts to its line's end.
    """
    steps = [address.span() for address in _ADDRESS.finditer(text)]
    opened: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    for mark in _QUOTATION_MARK.finditer(text):
        if opened.get(mark[0]):
            steps.append((opened[mark[0]].pop(), mark.end()))
        elif mark[0] in _CLOSERS:
            opened[_CLOSERS[mark[0]]].append(mark.start())
    steps += [(start, 0) for starts in opened.values() for start in starts]
    inside, done, line_end = bytearray(len(text)), 0, 0
    for start, end in sorted(steps):
        if not end and line_end <= start:
            line_break = LINE_BREAK.search(text, start)
            line_end = line_break.start() if line_break else len(text)
        start, done = max(start, done), max(end or line_end, done)
        inside[start:done] = b"\1" * (done - start)
    return inside
