"""Combines the edits of several sources into one list, in order and without overlap."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wordtide.japanese._results import Edit


def apply(text: str, edits: Iterable[Edit], offset: int = 0) -> str:
    """Make the applied edits. The text may be a passage that starts at an offset."""
    pieces, done = [], 0
    for edit in edits:
        if edit.applied:
            pieces += [text[done : edit.start - offset], edit.after]
            done = edit.end - offset
    return "".join([*pieces, text[done:]])


def without_overlap(edits: Iterable[Edit], kept: bytearray) -> list[Edit]:
    """Choose among edits of one text: applied ones first, and then in the order given.

    No edit is chosen that touches a character marked in `kept`.
    """
    taken, chosen = kept.copy(), []
    for edit in sorted(edits, key=lambda edit: not edit.applied):
        if edit.before not in edit.alternatives[:1] and taken.find(1, edit.start, edit.end) < 0:
            taken[edit.start : edit.end] = b"\1" * (edit.end - edit.start)
            chosen.append(edit)
    return sorted(chosen, key=lambda edit: edit.start)


def compose(text: str, first: Sequence[Edit], draft: str, second: Sequence[Edit]) -> list[Edit]:
    """Give the edits that made a draft of a text, and the draft's own, as the text's.

    Edits that overlap become one: 購入する → 購入します and 購入します → 買います.
    """
    places, growth = [(edit.start, edit.end, edit, False) for edit in second], 0
    for edit in (edit for edit in first if edit.applied):
        places.append((edit.start + growth, edit.start + growth + len(edit.after), edit, True))
        growth += len(edit.after) - len(edit.before)
    places.sort(key=lambda place: place[:2], reverse=True)
    growth, edits = 0, []
    while places:
        start, end = places[-1][:2]
        at, earlier, later = start - growth, list[Edit](), list[Edit]()
        while places and (places[-1][0] < end or not (earlier or later)):
            _, reach, edit, is_first = places.pop()
            end = max(end, reach)
            (earlier if is_first else later).append(edit)
        growth += sum(len(edit.after) - len(edit.before) for edit in earlier)
        edit = _merge(earlier[0], later, draft[start:end], start) if earlier else later[0]
        edits.append(_placed(edit, text, at, end - growth))
    return without_overlap([*edits, *(e for e in first if not e.applied)], bytearray(len(text)))


def _placed(edit: Edit, text: str, start: int, end: int) -> Edit:
    parts = [_placed(part, text, start, end) for part in edit.parts]
    edit = replace(edit, start=start, end=end, before=text[start:end], parts=parts)
    return edit if edit.alternatives else replace(edit, after=edit.before)


def _merge(earlier: Edit, later: list[Edit], drafted: str, offset: int) -> Edit:
    """The draft stays among the alternatives, named by the word that it keeps."""
    rule = earlier
    if drafted != earlier.after:
        rule = _offering(earlier, {drafted: earlier.wordings[0]})
    if not later:
        return rule
    lead = max(later, key=lambda edit: (edit.applied, bool(edit.alternatives)))
    if not lead.alternatives:
        return replace(rule, parts=[rule, lead])
    said: dict[str, str] = {}
    for alternative, name in zip(lead.alternatives, lead.wordings, strict=True):
        chosen = replace(lead, after=alternative, applied=True)
        said.setdefault(apply(drafted, (chosen if e is lead else e for e in later), offset), name)
    parts = [rule, _offering(lead, said)]
    said = {**said, drafted: lead.word} if lead.applied else {drafted: lead.word, **said}
    reason = lead.reason if lead.applied else earlier.reason
    return replace(_offering(lead, said), applied=True, reason=reason, parts=parts)


def _offering(edit: Edit, names: dict[str, str]) -> Edit:
    said = list(names)
    return replace(edit, after=said[0], alternatives=said, wordings=[*names.values()])
