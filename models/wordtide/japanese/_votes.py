"""What editors have accepted and refused."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wordtide.japanese._paraphrase.dictionary import shipped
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
        check_pair(word, wording)
        key = (*_as_listed(word, wording), topic)
        lead = self.held.pop(key, 0) + (1 if accepted else -1)
        self.held[key] = max(-_WIDEST_LEAD, min(lead, _WIDEST_LEAD))
        if len(self.held) > MAX_DECISIONS:
            del self.held[next(iter(self.held))]

    def remove(self, word: str, wording: str, topic: str | None) -> None:
        check_pair(word, wording)
        self.held.pop((*_as_listed(word, wording), topic), None)

    def leads(self, word: str, wordings: Sequence[str], topic: str | None) -> list[int]:
        """Return each wording's lead in a topic, or else in the votes that named no topic."""
        if not self.held:
            return [0] * len(wordings)
        pairs = [(key_of(word), key_of(wording)) for wording in wordings]
        return [self.held.get((*pair, topic), self.held.get((*pair, None), 0)) for pair in pairs]

    def settle(self, edit: Edit, topic: str | None) -> Edit:
        """Return an edit that was made by rule as its editors would have it."""
        leads = self.leads(edit.word, edit.wordings, topic)
        best = leads.index(max(leads, default=0)) if leads else 0
        if leads and leads[best] >= PROMOTED and (best or not edit.applied):
            said, names = (
                [x[best], *x[:best], *x[best + 1 :]] for x in (edit.alternatives, edit.wordings)
            )
            return replace(
                edit,
                after=said[0],
                applied=True,
                alternatives=said,
                wordings=names,
                reason="accepted",
            )
        return replace(edit, applied=False, reason="refused") if leads and leads[0] < 0 else edit


def _as_listed(word: str, wording: str) -> tuple[str, str]:
    """Return the dictionary's names for an edit, if it is given inflected: 購入した, 買った."""
    word, wording = key_of(word), key_of(wording)
    found = shipped().starting_at([span.token for span in locate(word)], 0)
    listed = [
        (entry.expression, text)
        for _, entries in found
        for entry in entries
        for each in entry.wordings
        for text in (each.text, each.transitive)
        if text and (_plain(entry.expression), _plain(text)) == (_plain(word), _plain(wording))
    ]
    return listed[0] if listed and (word, wording) not in listed else (word, wording)


def _plain(text: str) -> str:
    """Return a text without its last auxiliaries, and with what is left in its dictionary form."""
    tokens = [span.token for span in locate(text)]
    while len(tokens) > 1 and (tokens[-1].pos[0] == "助動詞" or tokens[-1].pos[1] == "接続助詞"):
        tokens.pop()
    return "".join([token.surface for token in tokens[:-1]] + [token.form for token in tokens[-1:]])
