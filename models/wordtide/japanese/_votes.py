"""What editors have accepted and refused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from wordtide.japanese._paraphrase.dictionary import Wording, shipped
from wordtide.japanese._paraphrase.pairs import check_pair, key_of
from wordtide.japanese._results import Edit
from wordtide.japanese._tokens import locate

MAX_DECISIONS = 50_000
PROMOTED = 2  # the lead of acceptances at which a suggestion is applied
_WIDEST_LEAD = 3  # so that editors can always change their minds


class Votes:
    """Acceptances less refusals, by word, wording and topic. When full, it forgets the stalest."""

    def __init__(self, rows: Iterable[tuple[str, str, str | None, int]] = ()) -> None:
        self.held = {(word, wording, topic): lead for word, wording, topic, lead in rows}

    def add(self, word: str, wording: str, accepted: bool, topic: str | None) -> None:
        key = (*_as_listed(word, wording), topic)
        lead = self.held.pop(key, 0) + (1 if accepted else -1)
        self.held[key] = max(-_WIDEST_LEAD, min(lead, _WIDEST_LEAD))
        if len(self.held) > MAX_DECISIONS:
            del self.held[next(iter(self.held))]

    def remove(self, word: str, wording: str, topic: str | None) -> None:
        self.held.pop((*_as_listed(word, wording), topic), None)

    def lead(self, topic: str | None, word: str, forms: Sequence[str]) -> int:
        """Return a wording's lead in a topic, or else in the votes that named no topic."""
        for scope in (topic, None) if self.held else ():
            keys = {(_key(word), _key(form), scope) for form in forms}
            if lead := sum(self.held.get(key, 0) for key in keys):
                return lead
        return 0

    def settle(self, edit: Edit, topic: str | None) -> Edit:
        """Return an edit that was made by rule as its editors would have it."""
        leads = [self.lead(topic, edit.word, [wording]) for wording in edit.wordings] or [0]
        best = leads.index(max(leads))
        if leads[best] < PROMOTED or (edit.applied and not best):
            return replace(edit, applied=False, reason="refused") if leads[0] < 0 else edit
        order = sorted(range(len(leads)), key=lambda at: at != best)
        said, names = ([each[at] for at in order] for each in (edit.alternatives, edit.wordings))
        edit = replace(edit, after=said[0], alternatives=said, wordings=names)
        return replace(edit, applied=True, reason="accepted")


_key = lru_cache(maxsize=1 << 12)(key_of)


@lru_cache(maxsize=1 << 14)
def forms_of(wording: Wording) -> tuple[str, ...]:
    """Return the names under which edits show one wording: 始まる and 始める share their votes."""
    texts = [wording.text, wording.transitive or wording.text]
    return (*texts, *(text.removeprefix("〜").removeprefix("とても") for text in texts))


def _as_listed(word: str, wording: str) -> tuple[str, str]:
    """Check an edit, and return the dictionary's names for it if it is inflected: 購入した."""
    check_pair(word, wording)
    word, wording = key_of(word), key_of(wording)
    found = shipped().starting_at([span.token for span in locate(word)], 0)
    listed = [
        (entry.expression, form)
        for _, entries in found
        for entry in entries
        for each in entry.wordings
        for form in forms_of(each)
        if (_plain(entry.expression), _plain(form)) == (_plain(word), _plain(wording))
    ]
    return listed[0] if listed and (word, wording) not in listed else (word, wording)


@lru_cache(maxsize=1 << 12)
def _plain(text: str) -> str:
    """Return a text without its last auxiliaries, and with what is left in its dictionary form."""
    tokens = [span.token for span in locate(text)]
    while tokens[1:] and {"助動詞", "接続助詞", "非自立可能"} & {*tokens[-1].pos}:
        tokens.pop()
    return "".join([token.surface for token in tokens[:-1]] + [token.form for token in tokens[-1:]])
