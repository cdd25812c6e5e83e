"""Puts a capitalizer, a punctuator and the encoder together."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from wordtide.casing import Capitalizer, CaseOpinion
from wordtide.punctuation import _encoder
from wordtide.punctuation._draft import Draft, SpeechContext
from wordtide.punctuation._evidence import ask_encoder, case_votes
from wordtide.punctuation._punctuator import Punctuator
from wordtide.punctuation._script import Script
from wordtide.punctuation._speech import Speech
from wordtide.punctuation._values import Pause, Restored, RestoredWord, Word
from wordtide.spacing import JAPANESE

if TYPE_CHECKING:
    from wordtide.live import Session

_PART = 20_000  # characters of a long text that are worked on at once
_OVERLAP = 64  # words at the end of a part, which are decided again with the next


class Restorer:
    """Adds marks to raw speech and cases it. No word is added, dropped or changed.

    It holds only its parts, which may go on learning, so it is cheap to make and any number of
    threads may use it. `lang` chooses the typography. With `encoder`, the language's encoder is
    loaded, once for the process; if that fails, WordtideError says why.

    >>> from wordtide import starter
    >>> restorer = Restorer(starter.capitalizer("en"), starter.punctuator("en"), "en")
    >>> restorer.predict_one("thank you very much how are you")
    'Thank you very much. How are you?'
    """

    def __init__(
        self, capitalizer: Capitalizer, punctuator: Punctuator, lang: str, *, encoder: bool = False
    ) -> None:
        if encoder and not _encoder.has_encoder(lang):
            raise ValueError(f"there is no encoder for {lang!r}")
        if punctuator.is_japanese != (lang == JAPANESE):
            raise ValueError(f"a restorer for {lang!r} needs a Punctuator(lang={lang!r})")
        self._encoder = _encoder.load(lang) if encoder else None
        self.lang, self.capitalizer, self.punctuator = lang, capitalizer, punctuator

    def predict_one(self, text: str, *, keep_capitals: bool = False) -> str:
        """Return a whole text as sentences. They run across a line end, but not an empty line."""
        return "".join(self.stream([text], keep_capitals=keep_capitals))

    def recase(self, text: str, *, keep_capitals: bool = False) -> str:
        """Change only case, as the capitalizer does, but with the encoder's second opinion.

        >>> from wordtide import starter
        >>> starter.restorer("en").recase("we flew to rome")
        'We flew to Rome'
        """
        capitalizer, encoder = self.capitalizer, self._encoder
        if self.punctuator.is_japanese:
            return text
        if encoder is None:
            return capitalizer.predict_one(text, keep_capitals=keep_capitals)
        script = Script(text, self.lang)
        votes = case_votes(encoder, ask_encoder(encoder, script, [], 0, ends=True))
        opinion = CaseOpinion(script.starts, votes)
        return capitalizer.decide(text, keep_capitals=keep_capitals, opinion=opinion).text

    def stream(self, pieces: Iterable[str], *, keep_capitals: bool = False) -> Iterator[str]:
        """Do as `predict_one` does to a text that comes in pieces, in bounded memory."""
        for result in self._by_parts(map(Speech, _regrouped(pieces)), keep_capitals):
            yield result.text[: result.stable]

    def restore(
        self,
        speech: str | Sequence[Word],
        *,
        pauses: Iterable[Pause] = (),
        keep_capitals: bool = False,
    ) -> Restored:
        """Return a whole text, or timed words joined by spaces, with the details of each word."""
        texts: list[str] = []
        words: list[RestoredWord] = []
        insertions: list[tuple[int, str]] = []
        shift = unknown = 0
        for part in self._by_parts(Speech.of(speech, pauses).parts(_PART), keep_capitals):
            texts.append(part.text[: part.stable])
            words += [
                word._replace(start=word.start + shift, end=word.end + shift)
                for word in part.words
                if word.start < part.stable
            ]
            insertions += [(at + shift, sign) for at, sign in part.insertions if at < part.stable]
            shift, unknown = shift + part.stable, unknown + part.unknown
        confidence = fmean(word.confidence for word in words) if words else None
        return Restored("".join(texts), shift, words, insertions, unknown, confidence)

    def update(
        self,
        feed: "Session",
        speech: str | Sequence[Word] = "",
        *,
        final: bool = True,
        end: bool = False,
        pauses: Iterable[Pause] = (),
        keep_capitals: bool = False,
    ) -> Restored:
        """Restore one update of a live feed. A partial (`final=False`) replaces the previous one.

        `end` says that speech has stopped: the update is final, and its last sentence is closed.
        The feed can be used again afterwards.
        """
        new = Speech.of(speech, pauses)
        return feed.punctuate(self, new, final=final, end=end, keep_capitals=keep_capitals)

    def settle(
        self,
        feed: "Session",
        words: Sequence[Word],
        count: int,
        *,
        end: bool = False,
        keep_capitals: bool = False,
    ) -> Restored:
        """Restore some words, of which the first `count` become stable and the feed's context.

        It is for a caller that holds words back itself, in place of `update`: the feed forgets the
        rest, so give them again, revised or not. `end` settles them all and closes the sentence.

        >>> from wordtide import starter
        >>> from wordtide.punctuation import SpeechFeed
        >>> restorer, words = starter.restorer("en"), [Word(w) for w in "we flew to rome".split()]
        >>> result = restorer.settle(feed := SpeechFeed(), words, 2)
        >>> result.text[: result.stable], restorer.settle(feed, words[2:], 2, end=True).text
        ('We flew', 'to Rome.')
        """
        if not 0 <= count <= len(words):
            raise ValueError(f"count must be 0 to {len(words)}, the number of words, not {count}")
        cut = len(Speech.of(words if end else words[:count]).text)
        return feed.settle(self, Speech.of(words), cut, end=end, keep_capitals=keep_capitals)

    def _by_parts(self, parts: Iterator[Speech], keep_capitals: bool) -> Iterator[Restored]:
        context, rest = SpeechContext(), Speech()
        part: Speech | None = next(parts, Speech())
        while part is not None:
            speech, part = rest.then(part), next(parts, None)
            end = part is None
            draft = Draft(self, speech, context, end=end, keep_capitals=keep_capitals, live=False)
            count, cut = draft.done_with(len(draft) - _OVERLAP)
            yield draft.result(count, cut, new=len(rest.text))
            if part is not None:
                context, rest = draft.context_after(count, cut), speech.after(cut)


def _regrouped(pieces: Iterable[str]) -> Iterator[str]:
    """Cut a text into parts of one size, so that the result does not depend on its pieces."""
    waiting = ""
    for piece in pieces:
        for start in range(0, len(piece), _PART):
            waiting += piece[start : start + _PART]
            if len(waiting) >= _PART:
                yield waiting[:_PART]
                waiting = waiting[_PART:]
    if waiting:
        yield waiting
