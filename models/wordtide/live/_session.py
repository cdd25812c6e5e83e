"""The session, which owns all the state of one live feed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import msgspec

from wordtide.casing import Capitalizer, Caption, CaseContext
from wordtide.live._backlog import Backlog
from wordtide.names import Correction, FeedNames, with_correction
from wordtide.punctuation import Draft, Restored, Restorer, Speech, SpeechContext, StableWord
from wordtide.state import State

_MOST_LOOKAHEAD = 64
_SAMPLE = 2000  # characters by which a language is guessed
_SURE_SAMPLE = 300  # once this many characters are committed, the guess no longer changes


@dataclass(kw_only=True, eq=False)
class Session:
    """A feed's waiting words, clock, language and committed text. Use it from one thread at a time.

    Committed text becomes the models' context, and is never decided again. A `Captioner` commits
    the words of the `backlog` with `settle`. `case` and `punctuate` answer each update with its own
    text, in which the stable words keep their case and their marks until the final commits them.

    When marks are added, a word is stable once `lookahead` words follow it. The last words of a
    final have fewer. By default they are given out at once, and the very last gets a mark only if
    the sentence surely ends there; the next result may give it one as `previous_mark`. With
    `carry`, which is more accurate, they wait and open the next result.

    >>> from wordtide import starter
    >>> restorer, session = starter.restorer("en"), Session(carry=True)
    >>> result = restorer.update(session, "we went to the shop and bought")
    >>> result.text[: result.stable], result.text[result.stable :]
    ('We went to', ' the shop and bought')
    >>> restorer.update(Session.from_state(session.to_state()), "some milk", end=True).text
    ' the shop and bought some milk.'
    """

    lookahead: int = 4
    carry: bool = False

    lang: str | None = None
    """The language in use."""
    lang_is_named: bool = False
    sample: str = ""
    """The start of the committed text, by which the language is guessed."""
    last_word: str = ""
    """The word that a captioner committed last."""
    last_heard: str = ""
    """The last few words that a captioner committed, as heard. They tell what a number means."""

    backlog: Backlog = field(default_factory=Backlog, repr=False)
    changed: float = 0.0
    """When the waiting words last changed."""
    has_capitals: bool = False
    """Whether the recogniser writes capitals of its own, which are then kept."""
    names: FeedNames = field(default_factory=FeedNames, repr=False)

    held: Speech = field(default_factory=Speech)
    """The end of the last final, whose marks depend on the next update."""
    stable: list[StableWord] = field(default_factory=list, repr=False)
    """The first words of that and of the current partial, which may no longer change."""
    owes_mark: bool = False
    """Whether the last word of the last final was given out with no mark."""

    def __post_init__(self) -> None:
        if not 1 <= self.lookahead <= _MOST_LOOKAHEAD:
            most = _MOST_LOOKAHEAD
            raise ValueError(f"lookahead must be 1 to {most} words, not {self.lookahead}")
        self._context = SpeechContext()

    def language_for(self, text: str, guess: Callable[[str], str]) -> str | None:
        """Return the language of the next text. `guess` is asked only while that is in doubt."""
        if self.lang and (self.lang_is_named or len(self.sample) >= _SURE_SAMPLE):
            return self.lang
        if not text.strip():
            return self.lang
        waiting = [word.said.word for word in self.backlog.words[: self.backlog.count_final()]]
        return guess(" ".join([self.sample, *waiting, text[:_SAMPLE]])[:_SAMPLE].strip())

    def note(self, text: str) -> None:
        """Count a committed text as evidence of the language."""
        if text and len(self.sample) < _SURE_SAMPLE:
            self.sample = f"{self.sample} {text[:_SAMPLE]}".lower()

    def correct(self, correction: Correction) -> None:
        """Have a correction hold for every word that is not yet committed."""
        self.names.corrections = with_correction(self.names.corrections, correction)

    def case(
        self, capitalizer: Capitalizer, text: str, *, final: bool, keep_capitals: bool
    ) -> Caption:
        """Do the work of `Capitalizer.caption`."""
        if self.held.text:  # the feed has stopped adding marks
            self._commit_case(capitalizer.decide(self.held.text, self._context.case).context)
        caption = capitalizer.decide(
            text, self._context.case, final=final, keep_capitals=keep_capitals
        )
        spans = caption.spans
        kept = self._still_stable(text, spans)
        if kept:
            stable = max(caption.stable, spans[len(kept) - 1][1])
            caption = replace(caption, text=_with_case(caption.text, spans, kept), stable=stable)
        if final:
            self._commit_case(caption.context)
            self.note(text)
        else:
            new = (caption.text[a:b] for a, b in spans[len(kept) :] if b <= caption.stable)
            self.stable = [*kept, *map(StableWord, new)]
        return caption

    def punctuate(
        self, restorer: Restorer, new: Speech, *, final: bool, end: bool, keep_capitals: bool
    ) -> Restored:
        """Do the work of `Restorer.update`."""
        speech, start = self._joined(new, restorer.lang)
        final = final or end
        flush = final and not self.carry  # whether the update is given out whole
        draft = Draft(
            restorer,
            speech,
            self._context,
            end=end,
            keep_capitals=keep_capitals,
            pinned=self._still_stable,
            final_from=start if flush else None,
        )
        draft.cased = _with_case(draft.cased, draft.spans, draft.pinned)
        count = len(draft) if flush or end else max(len(draft.pinned), len(draft) - self.lookahead)
        done, cut = draft.done_with(count) if final else (count, draft.end_of(count))
        shown = (count, len(speech.text)) if flush else (done, cut)
        result = draft.result(*shown, 0 if self.carry else start, start)
        result = result if self.owes_mark else replace(result, previous_mark="")

        stable = draft.stable_words(count)
        if final:
            self.owes_mark = bool(stable) and count == len(draft) and not stable[-1].mark
            if self.owes_mark:
                stable[-1] = stable[-1]._replace(mark=None)
            self._context = draft.context_after(done, cut)
            self.held, self.stable = speech.after(cut), stable[done:]
            self.note(new.text)
        elif self.carry or count > draft.words_before(start):
            self.stable = stable
        else:  # an owed mark stays open until a word after it is stable
            self.stable = list(draft.pinned)
        return result

    def settle(
        self, restorer: Restorer, new: Speech, cut: int, *, end: bool, keep_capitals: bool
    ) -> Restored:
        """Restore some speech, and commit it up to the offset `cut`. The rest is not kept."""
        speech, start = self._joined(new, restorer.lang)
        final_from = None if any(map(str.isalnum, new.text[cut:])) else start
        context = self._context
        draft = Draft(
            restorer, speech, context, end=end, keep_capitals=keep_capitals, final_from=final_from
        )
        count = draft.words_before(start + cut)
        self._context = draft.context_after(count, start + cut)
        self.held, self.stable, self.owes_mark = Speech(), [], False
        self.note(new.text[:cut])
        return replace(draft.result(count, start + cut, start, start), previous_mark="")

    def to_state(self) -> State:
        """Return all that the session knows, in the form that `wordtide.state` stores."""
        context = self._context._asdict() | {"case": self._context.case._asdict()}
        return {"session": msgspec.to_builtins(self), "context": context}

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild a session, which goes on exactly as the one that gave the state would."""
        session = msgspec.convert(state["session"], cls)
        case = CaseContext(**state["context"]["case"])
        session._context = SpeechContext(**state["context"] | {"case": case})
        return session

    def _joined(self, new: Speech, lang: str) -> tuple[Speech, int]:
        """Return the held speech followed by the new, and the offset of the new."""
        touches = self.sample and not self.held.text[-1:].isspace()
        speech = self.held.then(new, new.joint(lang) if touches else "")
        return speech, len(speech.text) - len(new.text)

    def _still_stable(self, text: str, spans: Iterable[tuple[int, int]]) -> list[StableWord]:
        """Return the stable words up to the first one that the recogniser has revised."""
        kept = []
        for word, (start, end) in zip(self.stable, spans, strict=False):
            if end - start != len(word.word) or text[start:end].casefold() != word.word.casefold():
                break
            kept.append(word)
        return kept

    def _commit_case(self, context: CaseContext) -> None:
        self._context = SpeechContext(context, opening=False)
        self.held, self.stable, self.owes_mark = Speech(), [], False


def _with_case(text: str, spans: Iterable[tuple[int, int]], words: Sequence[StableWord]) -> str:
    """Give the first words of a text the case that they were promised."""
    pieces, copied = [], 0
    for word, (start, end) in zip(words, spans, strict=False):
        pieces.append(text[copied:start] + word.word)
        copied = end
    return "".join(pieces) + text[copied:]
