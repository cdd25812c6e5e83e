"""One feed, from a recogniser's results to committed text and cues."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Self

import msgspec

from wordtide import spacing
from wordtide.captions import _japanese
from wordtide.captions._breaks import ends_sentence
from wordtide.captions._composer import MOST_HELD, Composer, belong_together, is_mixed
from wordtide.captions._cues import CueCutter
from wordtide.captions._fillers import Fluent, without_fillers
from wordtide.captions._masking import Mask
from wordtide.captions._settings import Settings
from wordtide.captions._values import TimedWord, Turn, Update
from wordtide.live import Heard, Result, Session
from wordtide.names import Mender, NameBook, Replacement
from wordtide.punctuation import Restorer, Word
from wordtide.state import State

_LONGEST_SOUND = 6  # words
_STEP = 1000  # words of a long result that are worked on at once
_PHRASE = 16  # characters of committed text that the Japanese analyser is given as context
_RECENT = 100  # characters of committed text, in which a masked phrase may have begun


class Captioner:
    """Captions one feed. Use it from one thread at a time.

    It reads no clock: pass the time in, and call `close` when it reaches `due`. Names are mended
    by the glossary of the restorer's capitalizer and by the book of `names`, with the corrections
    that it has for a `feed` of this name.

    >>> from wordtide import starter
    >>> captioner = Captioner(starter.restorer("en"))
    >>> update = captioner.hear([Result.of("we flew to new york last night", final=False)], now=5)
    >>> update.committed, update.provisional, captioner.due
    ('We flew to', ' New York last night', 7.0)
    >>> captioner.close().cues[0].lines
    ('We flew to New York last night.',)
    """

    def __init__(
        self,
        restorer: Restorer,
        settings: Settings | None = None,
        session: Session | None = None,
        *,
        names: NameBook | None = None,
        feed: str | None = None,
    ) -> None:
        self.session, self._feed = session or Session(), feed
        self._cutter, self._mask = CueCutter(), Mask()
        self._recent = ""  # the end of the text that was committed since the last close, unmasked
        self._shown = Update()  # the provisional text that the last update had
        self.use(restorer, settings or Settings(), names)

    def use(self, restorer: Restorer, settings: Settings, names: NameBook | None = None) -> None:
        """Go on with other models or settings. Raises ValueError if they do not suit each other."""
        mender = Mender(restorer.lang, restorer.capitalizer, names, self._feed)
        self._composer = Composer(restorer, mender, settings, self.session)
        self.restorer, self.settings = restorer, settings
        self._cutter.use(restorer.lang, settings.layout)
        mask = Mask(restorer.lang, settings.profanity == "mask", tuple(settings.mask))
        if mask != self._mask:
            self._mask = mask
            self._cutter.rewrite(mask.text)
            self._shown = mask.provisional(self._shown, self._recent)

    @property
    def due(self) -> float | None:
        """When speech counts as stopped, or None if nothing is waiting for that."""
        waiting = self._recent or self.session.backlog.words
        return self.session.changed + self.settings.silence if waiting else None

    def hear(self, results: Iterable[Result], now: float = 0) -> Update:
        """Take the results of one message, which arrived at `now` seconds on any steady clock."""
        session, backlog, update = self.session, self.session.backlog, self._shown
        before = self._waiting()
        for result in results:
            if self._is_japanese:
                result = result._replace(words=_japanese.characters(result.words))
            if backlog.is_repeat(result, now):
                continue
            if result.words or result.final or not result.end:
                backlog.hear(result, now, _japanese.sounds if self._is_japanese else None)
            words = [word.word for word in result.words[-_STEP:]]
            shouted = len(words) > 1 and "".join(words).isupper()
            cased = session.has_capitals or any(map(is_mixed, words))
            session.has_capitals = cased and not shouted
            if result.end:
                update += self.close()
                before = self._waiting()
        if (after := self._waiting()) != before:
            session.changed = now if after[0] != before[0] else session.changed
            update += self._commit(end=False)
        return update

    def close(self) -> Update:
        """Commit all that waits, and end its sentence and its cue. More may be heard afterwards."""
        update = self._commit(end=True)
        if not update.committed and self._recent and self.session.last_word[-1:].isalnum():
            stop = "。" if self._is_japanese else "."
            self.session.last_word += stop  # the recogniser took back all the words that followed
            update = Update(stop)
            self._cutter.extend(stop)
            self.restorer.settle(self.session, [Word(stop)], 1, end=True)
        self._recent = ""
        self.session.backlog.note_silence()
        return update + Update(cues=tuple(self._cutter.close()))

    def to_state(self) -> State:
        """Return the session, the settings and the words that wait for a cue. It has no model."""
        return self.session.to_state() | {
            "settings": msgspec.to_builtins(self.settings),
            "shown": msgspec.to_builtins(self._shown),
            "cues": self._cutter.to_state(),
            "recent": self._recent,
            "feed": self._feed,
        }

    @classmethod
    def from_state(cls, state: State, restorer: Restorer, names: NameBook | None = None) -> Self:
        """Rebuild a captioner, which goes on exactly as the one that gave the state would."""
        settings = msgspec.convert(state["settings"], Settings)
        session = Session.from_state(state)
        captioner = cls(restorer, settings, session, names=names, feed=state["feed"])
        captioner._shown = msgspec.convert(state["shown"], Update)
        captioner._recent = state["recent"]
        captioner._cutter.restore(state["cues"])
        return captioner

    @property
    def _is_japanese(self) -> bool:
        return self.restorer.lang == spacing.JAPANESE

    def _waiting(self) -> tuple[list[str], list[object], int]:
        """Return all that decides whether there is anything new to show."""
        said = [word.said for word in self.session.backlog.words]
        return [w.word for w in said], [w.speaker for w in said], self.session.backlog.count_final()

    def _commit(self, *, end: bool) -> Update:
        backlog, update = self.session.backlog, Update()
        while len(words := backlog.words) > _STEP:
            step = self._step(words[:_STEP], False)
            if len(backlog.words) == len(words):
                break
            update += step
        update += self._step(words, end)
        self._shown = Update(provisional=update.provisional, turns=update.turns)
        return update

    def _step(self, heard: list[Heard], end: bool) -> Update:
        """Take the first waiting words through each step, and commit those that are ready."""
        session, settings, lang = self.session, self.settings, self.restorer.lang
        fluent = self._words_of(heard)
        pieces = self._composer.pieces(fluent.words)
        count = 0 if end else self._ready(fluent, pieces)
        # Fillers wait with the word after them, which may take their capital, unless none comes.
        done = fluent.places[pieces[count - 1].stop - 1] + 1 if count else 0
        if end or (not count and fluent.dropped > MOST_HELD + len(fluent.words)):
            count, done = len(pieces), len(heard)
        update = Update()
        if count or (pieces and settings.partials):
            update = self._write(pieces, fluent.words, count, end)
        if done:
            session.backlog.commit(done, sentence_ended=ends_sentence(session.last_word, lang))
        return update

    def _words_of(self, heard: list[Heard]) -> Fluent:
        """Return the words that are to be shown for what was heard."""
        session, places = self.session, list(range(len(heard)))
        if self._is_japanese:
            heard, places = _japanese.words_of(heard, self._recent[-_PHRASE:])
        if self.settings.fillers == "keep":
            return Fluent(heard, places)
        lang, cased = self.restorer.lang, session.has_capitals
        fluent = without_fillers(heard, lang, session.last_word, cased=cased)
        return fluent._replace(places=[places[at] for at in fluent.places])

    def _write(
        self, pieces: list[Replacement], heard: list[Heard], count: int, end: bool
    ) -> Update:
        """Show the pieces, of which the first `count` are committed."""
        session, settings = self.session, self.settings
        written, settled, bound = self._composer.write(pieces, heard, count, end=end)
        shown = self._mask.words(written, self._recent, pieces, cased=session.has_capitals)
        pairs = pairwise([session.last_word, *(word.word for word in written)])
        spaces = [spacing.space(*pair, self.restorer.lang) for pair in pairs]
        spaced = [space + word.word for space, word in zip(spaces, shown, strict=True)]
        if settled:
            session.last_word = written[settled - 1].word
            recent = " ".join([self._recent, *(word.word for word in written[:settled])])
            self._recent = recent[-_RECENT:]
        words, ahead = shown[:settled], shown[settled:]
        cues = self._cutter.add(words, bound)
        watched = settings.partials and any(not each.final for each in session.backlog.utterances)
        if not end and (watched if settings.live is None else settings.live):
            cues += self._cutter.hasten(ahead)
        turns = _turns(ahead, spaced[settled:]) if settings.partials else ()
        provisional = "".join(turn.text for turn in turns)
        named = any(turn.speaker is not None for turn in turns)
        mendings = tuple(self._mask.mending(m) for piece in pieces[:count] for m in piece.mendings)
        committed = "".join(spaced[:settled])
        return Update(committed, provisional, tuple(cues), tuple(words), turns * named, mendings)

    def _ready(self, fluent: Fluent, pieces: list[Replacement]) -> int:
        """Return how many of the pieces can be committed."""
        backlog, settings, lang = self.session.backlog, self.settings, self.restorer.lang
        in_order = bisect_left(fluent.places, backlog.count_in_order(settings.silence))
        raw = [word.said.word for word in fluent.words[:in_order]]
        firm = min(bisect_left(fluent.places, backlog.count_final()), len(raw))
        holds = settings.delay, self._composer.unfinished(raw), self._mask.lookahead, fluent.unsure
        held = max(holds)
        ready = max((len(raw) if settings.partials else firm) - held, 0)
        # Where the recogniser itself has ended a sentence, nothing after it matters.
        ready = next((n for n in range(firm, ready, -1) if ends_sentence(raw[n - 1], lang)), ready)
        ready -= _in_brackets(raw[max(ready - _LONGEST_SOUND, 0) : ready])
        count = sum(piece.stop <= ready for piece in pieces)
        while 0 < count < len(pieces) and belong_together(pieces[count - 1], pieces[count]):
            count -= 1
        if len(raw) - (pieces[count - 1].stop if count else 0) > MOST_HELD + settings.delay:
            return max(count, sum(piece.start < ready for piece in pieces))
        return count


def _turns(said: list[TimedWord], texts: list[str]) -> tuple[Turn, ...]:
    runs = groupby(zip(said, texts, strict=True), lambda pair: pair[0].speaker)
    return tuple(Turn(speaker, "".join(text for _, text in run)) for speaker, run in runs)


def _in_brackets(words: list[str]) -> int:
    """Count the last words that begin a sound such as [CROWD CHEERS], which is read as a whole."""
    text = " ".join(words)
    opened = text.rfind("[")
    return 0 if opened <= text.rfind("]") else text.count(" ", opened) + 1
