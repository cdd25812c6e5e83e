"""The capitalizer: settings, locking and storage around the kernels."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, Self
from weakref import WeakValueDictionary

import numpy as np

from wordtide import _packing
from wordtide._clock import Time, add_lived_periods
from wordtide._kernels.fading import windows
from wordtide._kernels.maxent import FAINTEST_WEIGHT, PATTERN, PATTERN_SLOTS, WEIGHTS
from wordtide._kernels.native import Records
from wordtide._kernels.table import Table, checked_capacity, restore
from wordtide._text.alphabet import AS_BREAK, AS_HIDDEN, alphabet, decode, encode
from wordtide._text.speech import directions, hear
from wordtide._text.tokens import CONTEXT, LOOKAHEAD
from wordtide._trust.roster import Ballot, Roster, add_records
from wordtide._trust.withdrawal import bar
from wordtide.casing import _keeping
from wordtide.casing._advice import SLOTS, Adviser, advise, count_words, new_frequencies, recall
from wordtide.casing._context import CaseContext, end_of
from wordtide.casing._explaining import Explanation, explain
from wordtide.casing._features import FEATURES, PAPER_FEATURES
from wordtide.casing._gate import new_gate
from wordtide.casing._habits import case_titles, dutch, join_sentences, rejoin_names
from wordtide.casing._initials import agree
from wordtide.casing._lexicon import ENTRY, FAINTEST_COUNT
from wordtide.casing._opinions import CaseOpinion, weigh_in
from wordtide.casing._screen import screen
from wordtide.casing._tagger import MEMORY_SIZE, STEP, CaseTables, tag
from wordtide.casing._teaching import Teachable
from wordtide.casing._trainer import learn, measure
from wordtide.casing._values import Caption, CaseScore
from wordtide.casing._words import WORD, scan, scan_page, write_case
from wordtide.names import DEFAULT, Glossaries, sound_of
from wordtide.state import State

if TYPE_CHECKING:
    from wordtide.live import Session

_FEATURES = {"full": FEATURES, "paper": PAPER_FEATURES}
_LEXICON_PART = 8  # one record in this many is for the lexicon
_START = CaseContext()
_WHOLE = f"V{WORD.itemsize}"  # NumPy copies records far faster when it cannot see their fields
_WINDOW = 2048  # the most words that are worked on while the lock is held
_REHEARSAL = 8  # one page in this many is learned without its punctuation
# An adviser never changes, so the models of a language share one, for as long as any holds it.
_advisers = WeakValueDictionary[str, Adviser]()


def _name_the_glossary(state: State) -> State:
    """Migrate a capitalizer whose taught spellings were one list."""
    entries: list[list[object]] = [[spelling, [], []] for spelling in state["taught"]]
    rest = {key: value for key, value in state.items() if key != "taught"}
    return rest | {"glossaries": {DEFAULT: entries} if entries else {}}


def _name_the_starter(state: State) -> State:
    """Migrate a capitalizer that named its starter's language only if that had habits."""
    rest = {key: value for key, value in state.items() if key != "habits"}
    return {"starter": state.get("habits"), **rest, "frequencies": new_frequencies()}


class Capitalizer(Teachable):
    """Restores case, and keeps learning it from the pages of one language.

    `half_life_days` is how long an unused feature takes to lose half its weight (None: for ever).
    `capacity` is the most features held, at 20 bytes each. `features="paper"` uses only the word
    and its two bigrams. One thread may learn while others ask.

    >>> model = Capitalizer()
    >>> _ = model.learn_one("We flew to Lisbon with an iPhone from the BBC.")
    >>> model.predict_one("the bbc left lisbon. an iphone rang")
    'The BBC left Lisbon. An iPhone rang'
    """

    _part = "capitalizer"
    _migrations = (_name_the_glossary, add_lived_periods, _name_the_starter, add_records)

    def __init__(
        self,
        *,
        half_life_days: float | None = 3650.0,
        capacity: int = 3_600_000,
        features: Literal["full", "paper"] = "full",
    ) -> None:
        if features not in _FEATURES:
            raise ValueError(f"features must be 'full' or 'paper', not {features!r}")
        super().__init__(half_life_days, capacity)
        self._features = features
        self._lexicon, self._weights = Table(ENTRY), Table(WEIGHTS)
        self._patterns, self._gate = np.zeros(PATTERN_SLOTS, PATTERN), new_gate()
        self._roster = Roster()
        self._starter: str | None = None  # the language of the starter that it began from
        self._frequencies = new_frequencies()  # word counts, kept if it has a starter
        self._pages = 0
        self._learning = threading.Lock()  # held for a whole page

    @property
    def features(self) -> Literal["full", "paper"]:
        return self._features

    def learn_one(
        self,
        text: str,
        time: Time = None,
        *,
        source: str | None = None,
        trusted: bool = False,
        verified: bool = True,
    ) -> CaseScore:
        """Learn from a page of well-cased text, a paragraph a line. Return its score beforehand.

        Unless it is `trusted`, a page with a `source` teaches new words, and changes established
        ones only together with other sources that have a record. A source that is not `verified`,
        since the page itself named it, earns no record. A long page is scored and learned in parts
        of 2,048 words.
        """
        words = scan_page(text)
        score, memories = np.zeros(6, np.int64), np.zeros(2 * MEMORY_SIZE, np.int32)
        steps = np.empty(min(len(words), _WINDOW), STEP)
        with self._learning:
            self._advance(time)
            if not screen(words, self._lexicon.records):  # nobody cased a page without a capital
                return CaseScore()
            self._pages += 1
            roster = self._roster
            roster.begin(source, trusted)
            heeded = self._pages - roster.unheeded
            rehearse = self._features == "full" and heeded % _REHEARSAL == 0
            for start, stop in _windows(words):
                self._fit(stop - start)
                tables, page = (self._tables(), roster.tables()), self._pages & 0x7FFFFFFF
                with self._turns:
                    learn(words, start, stop, steps, memories, *tables, score, page, rehearse)
                    if self._starter:
                        count_words(words[start:stop], self._frequencies)
            roster.end(source, verified)
        return CaseScore(*score.tolist())

    def withdraw(self, source: str) -> None:
        """Stop showing the spellings that only one source gave, and cancel its votes and record.

        >>> model = Capitalizer()
        >>> _ = model.learn_one("We like ZORvexia now.", source="spam.example")
        >>> model.withdraw("spam.example")
        >>> model.predict_one("ask zorvexia")
        'Ask zorvexia'
        """
        with self._learning, self._turns:
            self._roster.withdraw(source, self._lexicon.records)

    def has_record(self, source: str) -> bool:
        """Tell whether a source has sent enough pages that agree with established usage."""
        return self._roster.has_record(source)

    def score_one(self, text: str) -> CaseScore:
        """Score a page as `learn_one` does, and learn nothing."""
        words, score = scan_page(text), np.zeros(6, np.int64)
        if screen(words, self._lexicon.records):
            self._tag(words)
            measure(words, score)
        return CaseScore(*score.tolist())

    def predict_one(self, text: str, *, keep_capitals: bool = False) -> str:
        """Return the text with its case restored. Nothing else changes.

        Sentences run across a line end, but not across an empty line or to a new speaker. Sounds
        such as [APPLAUSE] are left alone. With `keep_capitals`, so is a word that already has a
        capital, unless it has been taught.
        """
        return self.predict_many([text], keep_capitals=keep_capitals)[0]

    def predict_many(self, texts: Iterable[str], *, keep_capitals: bool = False) -> list[str]:
        """Return what `predict_one` gives for each text, several times faster if they are short."""
        texts = list(texts)
        joined = "\n\n".join(texts)  # no sound or label reaches across an empty line
        ends = list(accumulate(len(text) + 2 for text in texts))
        codes, joints = hear(joined, directions(joined)), np.array(ends[:-1], np.int64)
        codes[joints - 2], codes[joints - 1] = AS_HIDDEN, AS_BREAK
        words = scan(codes)
        join_sentences(joined, words, self._starter, abbreviated=False)
        self._decide(joined, words, np.zeros(MEMORY_SIZE, np.int32), keep_capitals)
        if keep_capitals:
            _keeping.keep_titles_whole(words)
        cased = self._written(codes, words)
        return [cased[end - 2 - len(text) : end - 2] for text, end in zip(texts, ends, strict=True)]

    def caption(
        self,
        text: str,
        *,
        feed: "Session | None" = None,
        final: bool = True,
        keep_capitals: bool = False,
    ) -> Caption:
        """Case one update of a live feed. A partial (`final=False`) replaces the previous one.

        >>> partial = Capitalizer().caption("we saw the new", final=False)
        >>> partial.text, partial.text[: partial.stable]
        ('We saw the new', 'We saw')
        """
        if feed is None:
            return self.decide(text, final=final, keep_capitals=keep_capitals)
        return feed.case(self, text, final=final, keep_capitals=keep_capitals)

    def decide(
        self,
        text: str,
        context: CaseContext = _START,
        *,
        final: bool = True,
        keep_capitals: bool = False,
        opinion: CaseOpinion | None = None,
    ) -> Caption:
        """Case a text that follows a context, and change nothing.

        If it is `final`, all of it is stable and the result has the context for the next text.
        """
        shift, joined = len(context.gap), context.gap + text
        opens = not (shift and text[:1].isspace())
        found = directions(joined, shift, voice=context.voice, opens=opens)
        codes = hear(joined, found)
        words, memory = scan(codes, context.words), context.memory.copy()
        abbreviated = join_sentences(joined, words, self._starter, context.abbreviated)
        self._decide(joined, words, memory, keep_capitals)
        if opinion:
            weigh_in(opinion, words[CONTEXT:], shift)
        if keep_capitals:
            _keeping.keep_titles_whole(words)
        cased = self._written(codes, words)[shift:]

        own = words[CONTEXT:]
        own = own.view(_WHOLE)[own["letters"] > 0].view(WORD)
        own["start"] -= shift
        own["end"] -= shift
        if final:
            context = CaseContext(*end_of(codes, words), abbreviated, found.voice, memory)
            return Caption(cased, len(text), context, own)
        ends = own["end"][: -max(LOOKAHEAD, self._glossaries.unfinished(self._chosen, words))]
        return Caption(cased, int(ends[-1]) if len(ends) else 0, context, own)

    def respell(self, words: Sequence[str]) -> list[str]:
        """Give words such as "Youtube" the inner capitals that pages nearly always give them.

        >>> from wordtide import starter
        >>> starter.capitalizer("en").respell(["Youtube,", "Nato", "youtube"])
        ['YouTube,', 'Nato', 'youtube']
        """
        tokens = scan(codes := encode("\0".join(words)))
        self._tag(tokens)
        if not _keeping.restore_inner_capitals(tokens):
            return list(words)
        write_case(codes, alphabet(), tokens[CONTEXT:])
        text, ends = decode(codes), accumulate(len(word) + 1 for word in words)
        return [text[end - 1 - len(word) : end - 1] for word, end in zip(words, ends, strict=True)]

    def explain(self, text: str) -> Explanation:
        """Case a text, and say for each word why, how it has been seen, and from which sources."""
        return explain(self.caption(text), self._ballot)

    def is_everyday(self, text: str) -> bool:
        """Tell whether a text is made of words that are all often written in lower case.

        In a named glossary, so is one that would replace such a word, as "Pará" would "para".

        >>> from wordtide import starter
        >>> [starter.capitalizer("en").is_everyday(name) for name in ("Will Young", "Ann Young")]
        [True, False]
        """
        for form in [text] if self._chosen == DEFAULT else [text, sound_of(text)]:
            words = scan(encode(form))
            self._tag(words)
            if words["cased"].any() and _keeping.is_everyday(words[words["cased"] != 0]).all():
                return True
        return False

    def resize(self, capacity: int) -> None:
        """Change the size cap. Lowering it drops the least relevant features at once."""
        with self._learning:
            self._capacity = checked_capacity(capacity)
            self._fit(0)

    def to_state(self) -> State:
        with self._turns:
            glossaries = self._glossaries.to_state()
        return self._stamp() | {
            "settings": self.settings,
            "lexicon": self._lexicon.to_state(),
            "weights": self._weights.to_state(),
            "patterns": self._patterns,
            "gate": self._gate,
            "glossaries": glossaries,
            **self._clock_state(),
            "pages": self._pages,
            **self._roster.to_state(),
            "starter": self._starter,
            "frequencies": self._frequencies,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Rebuild a model from the result of `to_state`, with copies of its arrays."""
        state = cls.upgraded(state)
        model = cls._blank(state)
        model._lexicon = Table.from_state(state["lexicon"], ENTRY)
        model._weights = Table.from_state(state["weights"], WEIGHTS)
        restore(model._patterns, state["patterns"])
        restore(model._gate, state["gate"])
        model._glossaries = Glossaries.from_state(state["glossaries"])
        model._pages = state["pages"]
        model._roster.restore(state)
        model._starter = state["starter"]
        restore(model._frequencies, state["frequencies"])
        return model

    def _fading_tables(self) -> list[tuple[Table, float]]:
        return [(self._lexicon, FAINTEST_COUNT), (self._weights, FAINTEST_WEIGHT)]

    def _ballot(self, digest: int) -> Ballot:
        with self._turns:
            return self._roster.ballot(digest)

    def _decide(self, text: str, words: Records, memory: Records, keep: bool) -> None:
        self._glossaries.apply(self._chosen, text, words)
        if keep:
            _keeping.keep_written_capitals(words[CONTEXT:])
        self._answer(words, memory)
        agree(words[CONTEXT:])
        if keep:
            _keeping.keep_written_smalls(words[CONTEXT:])
        case_titles(text, words[CONTEXT:], self._starter)

    def _written(self, codes: Records, words: Records) -> str:
        write_case(codes, alphabet(), words[CONTEXT:])
        return dutch(decode(codes), words[CONTEXT:]) if self._starter == "nl" else decode(codes)

    @cached_property
    def _adviser(self) -> Adviser:
        lang = str(self._starter)
        if not (adviser := _advisers.get(lang)):
            starter = Capitalizer.from_state(_packing.read(_packing.FOLDER / f"{lang}.zip"))
            adviser = _advisers[lang] = Adviser(lang, starter._tag)
        return adviser

    def _answer(self, words: Records, memory: Records) -> None:
        """Tag words with the starter's advice, and apply the rules that correct the tagger."""
        learned = self._frequencies[SLOTS]  # until it has learned a word, the model is its starter
        adviser = self._adviser if self._starter and learned else None
        opinions = adviser.opinions(words, memory) if adviser else np.zeros(len(words), words.dtype)
        steps = np.empty(min(len(words), _WINDOW), STEP)
        for start, stop in _windows(words):
            with self._turns:
                model = self._tables()
                if adviser:
                    usage = self._frequencies, adviser.rarities, adviser.most_heed
                    advise(words, start, stop, opinions, model.lexicon, model.weights, *usage)
                tag(words, start, stop, steps, memory, model)
                if self._features == "full":
                    rejoin_names(words, start, stop, model.weights)
                if self._roster:
                    bar(words[start:stop], self._roster.ballots.records)
                if adviser or self._roster:
                    recall(words, start, stop, opinions)

    def _tag(self, words: Records, memory: Records | None = None) -> None:
        """Tag words by the model alone. With no `memory`, they are the start of a text."""
        memory = np.zeros(MEMORY_SIZE, np.int32) if memory is None else memory
        steps = np.empty(min(len(words), _WINDOW), STEP)
        for start, stop in _windows(words):
            with self._turns:
                tag(words, start, stop, steps, memory, self._tables())

    def _tables(self) -> CaseTables:
        lexicon, weights = self._lexicon, self._weights
        hashed = lexicon.records, lexicon.tally, weights.records, weights.tally
        return CaseTables(*hashed, self._patterns, self._gate, _FEATURES[self._features])

    def _fit(self, words: int) -> None:
        """Resize the tables for so many more words. Others go on reading the old ones meanwhile."""
        for_lexicon = self._capacity // _LEXICON_PART
        self._lexicon = self._lexicon.fitted(for_lexicon, words)
        self._weights = self._weights.fitted(self._capacity - for_lexicon, words * 8)
        self._roster.fit(for_lexicon // 2, words)


def _windows(words: Records) -> Iterator[tuple[int, int]]:
    return windows(CONTEXT, len(words) - LOOKAHEAD, _WINDOW)
