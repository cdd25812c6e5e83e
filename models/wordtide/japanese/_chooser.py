"""The lexical chooser: the parts put together behind one lock."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from typing import Any, Self

import numpy as np

from wordtide._clock import PageClock, Time
from wordtide.japanese._analysis import Analysis, StyleRule, analyze, content_words
from wordtide.japanese._counts import EVERY_TOPIC, Counts
from wordtide.japanese._decision import Method
from wordtide.japanese._judging import Judging
from wordtide.japanese._labels import Label, Labels
from wordtide.japanese._paraphrase.pairs import Pairs
from wordtide.japanese._paraphrase.proposals import Proposal
from wordtide.japanese._paraphrase.sentences import Sentence
from wordtide.japanese._paraphrase.splitting import split_sentences
from wordtide.japanese._paraphrase.unlisted import Glosses
from wordtide.japanese._results import Choice, Classification, Edit, PageScore
from wordtide.japanese._settings import MIGRATIONS, ChooserSettings
from wordtide.japanese._synonyms import Synonyms
from wordtide.japanese._table import ABSENT, Flags, Floats, Vocabulary
from wordtide.japanese._tokens import Span, locate, normalize
from wordtide.japanese._topics import Nouns, TopicClassifier
from wordtide.japanese._votes import Votes
from wordtide.japanese._weighing import Weigher
from wordtide.japanese._words import select, split_words
from wordtide.japanese.wrapping import Unwrapped
from wordtide.state import State, Stateful

_SURE = 0.1
_MAX_CANDIDATES = 5_000


class LexicalChooser(Stateful):
    """Tells which words of a Japanese text would sound stiff if spoken, given its topic.

    Counts halve every `half_life_days`, by the pages' dates. `method` is "logistic", or the
    paper's "tree" or "svm", which need scikit-learn. At `max_words` the rarest words are forgotten;
    a topic beyond `max_topics` is refused, and so is a label or a pair beyond 10,000. One thread
    may learn while others ask.

    >>> chooser = LexicalChooser()
    >>> chooser.learn_one("友達がこれ使ってるんだよね。").style
    'spoken'
    >>> choice = chooser.predict_one("事由を友達に話す", candidates={"事由": ["所以", "理由"]})
    >>> [(word.lemma, word.appropriate) for word in choice.words]
    [('事由', False), ('友達', True), ('話す', True)]
    >>> [alternative.text for alternative in choice.words[0].alternatives]
    ['理由', '所以']
    """

    _part = "chooser"
    _migrations = MIGRATIONS

    def __init__(
        self,
        *,
        half_life_days: float = 3650.0,
        method: Method = "logistic",
        max_words: int = 200_000,
        max_topics: int = 64,
        style_rule: StyleRule = StyleRule(),  # noqa: B008 (frozen)
    ) -> None:
        self._settings = ChooserSettings(float(half_life_days), method, max_words, max_topics)
        self._style_rule = style_rule
        self._clock = PageClock()
        self._vocabulary = Vocabulary()
        self._topics: dict[str, int] = {}
        self._counts = Counts()
        self._classifier = TopicClassifier()
        self._labels = Labels()
        self._pairs = Pairs()
        self._votes = Votes()
        self._glosses = Glosses()
        self._evictions = 0
        self._lock = threading.RLock()
        self._weigh_afresh()

    @property
    def topics(self) -> list[str]:
        """The topics that pages have brought, in order of arrival."""
        with self._lock:
            return list(self._topics)

    @property
    def size(self) -> int:
        """How many words, labels, pairs, decisions and glosses are held."""
        parts = self._labels, self._pairs, self._votes, self._glosses
        return len(self._vocabulary) + sum(len(part.held) for part in parts)

    @property
    def evictions(self) -> int:
        """How many words have been forgotten to make room."""
        return self._evictions

    def learn_one(
        self, page: str | Analysis, time: Time = None, topic: str | None = None
    ) -> PageScore:
        """Count a page's words under its style and topic, which is guessed if not given."""
        page = analyze(page) if isinstance(page, str) else page
        style = page._style_by(self._style_rule)
        lemmas, counts, nominal = _by_lemma(page, self._settings.max_words // 2)
        with self._lock:
            if topic and topic not in self._topics:
                self._check_room_for(topic)
            age = self._clock.advance(time)
            rows = self._vocabulary.find(lemmas)
            guess = self._classify(Nouns.of(rows[nominal], counts[nominal])).topic
            score = PageScore(style, guess, int(counts.sum()), int(counts[rows == ABSENT].sum()))

            if topic:
                self._topics.setdefault(topic, len(self._topics))
            if (rows == ABSENT).any():
                if len(self._vocabulary) + (rows == ABSENT).sum() > self._settings.max_words:
                    self._evict(room=len(lemmas))
                rows = self._vocabulary.admit(lemmas)
            self._counts.grow(len(self._vocabulary), len(self._topics))
            self._classifier.grow(len(self._vocabulary), len(self._topics))
            self._counts.fade(age / self._settings.half_life_days)
            self._counts.add(
                rows, counts, style, self._topics.get(topic or guess or "", EVERY_TOPIC)
            )
            if topic:
                self._classifier.learn(
                    Nouns.of(rows[nominal], counts[nominal]), self._topics[topic]
                )
            self._weigh_afresh()
            self._glosses.learn(page.glosses, partial(self._weigher.usages, None))
            return score

    def label(self, word: str, appropriate: bool, topic: str | None = None) -> None:
        """Fix the verdict for a word or phrase, in one topic or in all, and learn from it."""
        label = Label.of(word, bool(appropriate), topic or None)
        with self._lock:
            self._labels.add(label)
            self._weigh_afresh()

    def unlabel(self, word: str, topic: str | None = None) -> None:
        """Forget the label that was given to a word, if one was."""
        with self._lock:
            self._labels.remove(word, topic or None)
            self._weigh_afresh()

    def teach(self, word: str, say: str, topic: str | None = None) -> None:
        """Always say `say` for a word, in one topic or in all. To say the word itself protects it.

        Give verbs and adjectives in their dictionary form: they are found and replaced in any.
        """
        with self._lock:
            self._pairs.add(word, say, topic or None)
            self._votes.remove(word, say, topic or None)

    def unteach(self, word: str, topic: str | None = None) -> None:
        """Forget what was taught for a word, if anything was."""
        with self._lock:
            self._pairs.remove(word, topic or None)

    def decide(self, word: str, wording: str, accepted: bool, topic: str | None = None) -> None:
        """Count an editor's decision on an edit, by its `word` and one of its `wordings`.

        The edit is only suggested while refusals outnumber acceptances. Once acceptances lead by
        two, the wording is applied wherever it fits. With no topic, it counts in all of them.
        """
        with self._lock:
            self._votes.add(word, wording, accepted, topic or None)

    def undecide(self, word: str, wording: str, topic: str | None = None) -> None:
        """Forget the decisions on an edit, if there were any."""
        with self._lock:
            self._votes.remove(word, wording, topic or None)

    def _settle(self, edit: Edit, topic: str | None) -> Edit:
        """Let editors' decisions stop or promote an edit that was made by rule."""
        with self._lock:
            return self._votes.settle(edit, topic)

    def classify(self, page: str | Analysis) -> Classification:
        """Return the topic of a page, and how sure that is."""
        page = analyze(page) if isinstance(page, str) else page
        lemmas, counts, nominal = _by_lemma(page, self._settings.max_words // 2)
        with self._lock:
            return self._classify(Nouns.of(self._vocabulary.find(lemmas)[nominal], counts[nominal]))

    def predict_one(
        self,
        text: str,
        topic: str | None = None,
        *,
        candidates: Mapping[str, Sequence[str]] | None = None,
        synonyms: Synonyms | None = None,
    ) -> Choice:
        """Judge the words of a text for a topic, which is guessed if not given.

        `candidates` maps words to possible replacements, which come back ranked. Flagged words
        that have none get suggestions from the shipped dictionary, glosses and synonyms.
        """
        offered = _read_candidates(candidates or {})
        lines = Unwrapped(text)
        text, spans = lines.text, locate(lines.text)
        words = split_words(spans)
        with self._lock:
            judging = self._judging(spans, topic, synonyms)
            proposals = list(chain(*judging.propose(list(split_sentences(text, spans)))))
            labelled = {word for word, scope in self._labels.held if scope in (judging.topic, None)}
            words = list(select(words, labelled | offered.keys()))
            verdicts = judging.scorer.verdicts(text, words, proposals, offered, synonyms)
            return Choice(judging.topic, list(map(lines.restore_verdict, verdicts)))

    def _propose(
        self,
        spans: list[Span],
        sentences: list[Sentence],
        topic: str | None,
        synonyms: Synonyms | None,
    ) -> tuple[str | None, list[list[Proposal]]]:
        """Return the topic, and for each sentence what could be said instead."""
        with self._lock:
            judging = self._judging(spans, topic, synonyms)
            return judging.topic, judging.propose(sentences)

    def _judging(self, spans: list[Span], topic: str | None, synonyms: Synonyms | None) -> Judging:
        if guessed := not topic:
            words = content_words(Counter(span.token for span in spans))
            topic = self.classify(Analysis(0, 0, 0, *words)).topic
        told = self._labels, self._pairs, self._votes, self._glosses
        return Judging(topic, guessed, self._weigher, *told, synonyms)

    def _weigh_afresh(self) -> None:
        learned = self._vocabulary, self._counts, self._topics, self._labels
        self._weigher = Weigher(*learned, self._settings.method)

    def _check_room_for(self, topic: str) -> None:
        if len(self._topics) >= self._settings.max_topics:
            raise ValueError(
                f"the topic {topic!r:.80} would be one more than the limit of "
                f"{self._settings.max_topics}: use an existing topic, or none"
            )

    def _evict(self, room: int) -> None:
        """Forget the rarest words: an eighth at least, so that it is seldom needed."""
        limit = self._settings.max_words
        kept = self._counts.commonest(limit - max(room, limit // 8))
        self._evictions += len(self._vocabulary) - len(kept)
        self._vocabulary.keep(kept)
        self._counts.keep(kept)
        self._classifier.keep(kept)

    def _classify(self, nouns: Nouns) -> Classification:
        if len(self._topics) < 2 or not len(nouns.rows):
            return Classification(None, None, 0.0)
        margins = self._classifier.margins(nouns)
        second, best = np.argsort(margins, kind="stable")[-2:]
        nearest, lead = list(self._topics)[best], float(margins[best] - margins[second])
        return Classification(nearest if lead > _SURE else None, nearest, round(lead, 4))

    def _arguments(self) -> dict[str, Any]:
        return asdict(self._settings) | {"style_rule": self._style_rule}

    def to_state(self) -> State:
        with self._lock:
            return self._stamp() | {
                "settings": self._arguments() | {"style_rule": asdict(self._style_rule)},
                "clock": asdict(self._clock),
                "vocabulary": self._vocabulary.to_array(),
                "topics": list(self._topics),
                "counts": self._counts.to_state(),
                "classifier": self._classifier.to_state(),
                "labels": [list(label) for label in self._labels.held.values()],
                "pairs": [[*key, say] for key, say in self._pairs.held.items()],
                "votes": [[*key, lead] for key, lead in self._votes.held.items()],
                "glosses": [[word, list(said)] for word, said in self._glosses.held.items()],
                "evictions": self._evictions,
            }

    @classmethod
    def from_state(cls, state: State) -> Self:
        state = cls.upgraded(state)
        settings = state["settings"]
        chooser = cls(**settings | {"style_rule": StyleRule(**settings["style_rule"])})
        chooser._clock = PageClock(**state["clock"])
        chooser._vocabulary = Vocabulary.from_array(state["vocabulary"])
        chooser._topics = {topic: number for number, topic in enumerate(state["topics"])}
        chooser._counts = Counts.from_state(state["counts"])
        chooser._classifier = TopicClassifier.from_state(state["classifier"])
        chooser._labels = Labels(Label(*label) for label in state["labels"])
        chooser._pairs = Pairs(state["pairs"])
        chooser._votes = Votes(state["votes"])
        chooser._glosses = Glosses(state["glosses"])
        chooser._evictions = state["evictions"]
        chooser._weigh_afresh()
        return chooser


def _by_lemma(page: Analysis, limit: int) -> tuple[list[str], Floats, Flags]:
    """Merge a page's spellings. Return its first lemmas, their counts, and which are nouns."""
    counts: dict[str, int] = {}
    for word, count in page.words.items():
        lemma = page.lemmas.get(word, word)
        counts[lemma] = counts.get(lemma, 0) + count
    predicates = {page.lemmas.get(word, word) for word in page.predicates}
    lemmas = list(counts)[:limit]
    nominal = np.array([lemma not in predicates for lemma in lemmas], bool)
    return lemmas, np.fromiter(counts.values(), float, len(lemmas)), nominal


def _read_candidates(candidates: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    if (total := sum(map(len, candidates.values()))) > _MAX_CANDIDATES:
        raise ValueError(
            f"there are {total:,} candidates and the limit is {_MAX_CANDIDATES:,}: send fewer"
        )
    return {"".join(normalize(word).split()): others for word, others in candidates.items()}
