"""The lexical chooser: the parts put together behind one lock."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from typing import Any, Self, get_args

import numpy as np

from wordtide._clock import PageClock, Time, add_lived_periods
from wordtide.japanese._analysis import Analysis, StyleRule, analyze, content_words
from wordtide.japanese._counts import EVERY_TOPIC, SPOKEN, WRITTEN, Counts
from wordtide.japanese._decision import Method, Rule, features, fit
from wordtide.japanese._evidence import Estimates, Tallies, Usage, estimate, usage
from wordtide.japanese._labels import Label, Labels, default_labels, find_default
from wordtide.japanese._paraphrase.dictionary import shipped
from wordtide.japanese._paraphrase.finding import Proposer
from wordtide.japanese._paraphrase.pairs import Pairs, key_of
from wordtide.japanese._paraphrase.proposals import Judge, Proposal
from wordtide.japanese._paraphrase.sentences import Sentence
from wordtide.japanese._paraphrase.splitting import split_sentences
from wordtide.japanese._prior import is_everyday, prior_of
from wordtide.japanese._results import Choice, Classification, Edit, Evidence, PageScore
from wordtide.japanese._scoring import Opinion, WordScorer
from wordtide.japanese._synonyms import Synonyms
from wordtide.japanese._table import ABSENT, Flags, Floats, Vocabulary
from wordtide.japanese._tokens import CONTENT, Span, Token, locate, normalize
from wordtide.japanese._topics import Nouns, TopicClassifier
from wordtide.japanese._votes import Votes
from wordtide.japanese._words import select, split_words
from wordtide.state import State, Stateful

_SURE = 0.1
_MAX_CANDIDATES = 5_000
_REMEMBERED = 50_000  # words whose usage is kept at hand until the next page


@dataclass(frozen=True)
class _Settings:
    half_life_days: float
    method: Method
    max_words: int
    max_topics: int

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise ValueError(f"method is one of {get_args(Method)}, not {self.method!r}")
        for name, floor in [("half_life_days", 0), ("max_words", 1), ("max_topics", 0)]:
            if not getattr(self, name) > floor:
                raise ValueError(f"{name} must be above {floor}, not {getattr(self, name)}")


def _gather_settings(state: State) -> State:
    """Version 1 kept the style rule apart from the other settings."""
    rest = {key: value for key, value in state.items() if key != "style_rule"}
    return rest | {"settings": state["settings"] | {"style_rule": state["style_rule"]}}


def _add_pairs(state: State) -> State:
    """Version 2 could not be taught what to say."""
    return state | {"pairs": []}


def _fold_radicals(state: State) -> State:
    """Version 4 left some radicals in labelled and taught words, where texts now have kanji."""
    return state | {
        part: [[key_of(word), *rest] for word, *rest in state[part]] for part in ("labels", "pairs")
    }


def _add_votes(state: State) -> State:
    """Version 5 took no decisions from editors, and no glosses from pages."""
    return state | {"votes": [], "glosses": []}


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
    _migrations = (_gather_settings, _add_pairs, add_lived_periods, _fold_radicals, _add_votes)

    def __init__(
        self,
        *,
        half_life_days: float = 3650.0,
        method: Method = "logistic",
        max_words: int = 200_000,
        max_topics: int = 64,
        style_rule: StyleRule = StyleRule(),  # noqa: B008 (frozen)
    ) -> None:
        self._settings = _Settings(float(half_life_days), method, max_words, max_topics)
        self._style_rule = style_rule
        self._clock = PageClock()
        self._vocabulary = Vocabulary()
        self._topics: dict[str, int] = {}
        self._counts = Counts()
        self._classifier = TopicClassifier()
        self._labels = Labels()
        self._pairs = Pairs()
        self._votes = Votes()
        self._evictions = 0
        self._rule: Rule | None = None  # a function of the rest, fitted when first needed
        self._usages: dict[tuple[str | None, str], Usage] = {}  # likewise
        self._lock = threading.RLock()

    @property
    def topics(self) -> list[str]:
        """The topics that pages have brought, in order of arrival."""
        with self._lock:
            return list(self._topics)

    @property
    def size(self) -> int:
        """How many words, labels and pairs are held."""
        return len(self._vocabulary) + len(self._labels.held) + len(self._pairs.held)

    @property
    def evictions(self) -> int:
        """How many words have been forgotten to make room."""
        return self._evictions

    @property
    def _has_priors(self) -> bool:
        """The paper's methods judge by the stream's counts alone."""
        return self._settings.method == "logistic"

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
            self._counts.add(rows, counts, style, self._number(topic or guess))
            if topic:
                self._classifier.learn(
                    Nouns.of(rows[nominal], counts[nominal]), self._topics[topic]
                )
            self._rule = None
            self._usages.clear()
            return score

    def label(self, word: str, appropriate: bool, topic: str | None = None) -> None:
        """Fix the verdict for a word or phrase, in one topic or in all, and learn from it."""
        label = Label.of(word, bool(appropriate), topic or None)
        with self._lock:
            self._labels.add(label)
            self._rule = None

    def unlabel(self, word: str, topic: str | None = None) -> None:
        """Forget the label that was given to a word, if one was."""
        with self._lock:
            self._labels.held.pop((key_of(word), topic or None), None)
            self._rule = None

    def teach(self, word: str, say: str, topic: str | None = None) -> None:
        """Always say `say` for a word, in one topic or in all. To say the word itself protects it.

        Give verbs and adjectives in their dictionary form: they are found and replaced in any.
        """
        with self._lock:
            self._pairs.add(word, say, topic or None)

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
        that have none get suggestions from the shipped dictionary, or else from `synonyms`.
        """
        offered = _read_candidates(candidates or {})
        spans = locate(text)
        words = split_words(spans)
        with self._lock:
            sentences = list(split_sentences(text, spans))
            guessed = not topic
            topic, proposed = self._propose(spans, sentences, topic, synonyms)
            labelled = {word for word, scope in self._labels.held if scope in (topic, None)}
            words = list(select(words, labelled | offered.keys()))
            proposals = [
                proposal
                for proposal in chain.from_iterable(proposed)
                if self._has_priors or proposal.reason == "own"
            ]
            # A shipped label is for one topic's audience, so a mere guess cannot excuse a word.
            listed = {name for each in proposals if guessed and each.applies for name in each.names}
            scorer = WordScorer(
                partial(self._weigh, topic), partial(self._find_label, topic, listed)
            )
            return Choice(topic, scorer.verdicts(text, words, proposals, offered, synonyms))

    def _propose(
        self,
        spans: list[Span],
        sentences: list[Sentence],
        topic: str | None,
        synonyms: Synonyms | None,
    ) -> tuple[str | None, list[list[Proposal]]]:
        """Return the topic, and for each sentence what could be said instead."""
        from_file = [synonyms._dictionary] if synonyms else []
        dictionary = shipped()
        with self._lock:
            if not topic:
                words = content_words(Counter(span.token for span in spans))
                topic = self.classify(Analysis(0, 0, 0, *words)).topic
            judge = Judge(
                partial(self._usage, topic if topic in self._topics else None),
                lambda names: (
                    label.appropriate if (label := self._labels.find(names, topic)) else None
                ),
                partial(self._votes.leads, topic=topic),
            )
            proposer = Proposer([*self._pairs.dictionaries(topic), *from_file, dictionary], judge)
            return topic, [proposer.propose(sentence) for sentence in sentences]

    def _usage(self, topic: str | None, tokens: Sequence[Token]) -> list[Usage]:
        if len(self._usages) > _REMEMBERED:
            self._usages.clear()
        for token in tokens:
            if (topic, token.lemma) not in self._usages:
                row = int(self._vocabulary.find([token.lemma])[0])
                counts = [self._counts.of(row, n) for n in (EVERY_TOPIC, self._number(topic))]
                self._usages[topic, token.lemma] = usage(
                    token, counts[0], counts[1] if topic else None
                )
        return [self._usages[topic, token.lemma] for token in tokens]

    def _check_room_for(self, topic: str) -> None:
        if len(self._topics) >= self._settings.max_topics:
            raise ValueError(
                f"the topic {topic!r:.80} would be one more than the limit of "
                f"{self._settings.max_topics}: use an existing topic, or none"
            )

    def _number(self, topic: str | None) -> int:
        return self._topics.get(topic or "", EVERY_TOPIC)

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

    def _find_label(self, topic: str | None, listed: set[str], names: list[str]) -> Label | None:
        default = find_default(names, topic)
        if default and default.appropriate and default.word in listed:
            default = None
        return self._labels.find(names, topic) or default

    def _tally(self, lemmas: Sequence[str], topics: Sequence[str | None]) -> Tallies:
        rows = self._vocabulary.find(lemmas)
        numbers = np.fromiter(map(self._number, topics), np.intp)
        overall = self._counts.read(rows, np.full_like(numbers, EVERY_TOPIC))
        return Tallies(*overall, *self._counts.read(rows, numbers), prior_of(lemmas))

    def _estimate(self, tallies: Tallies) -> Estimates:
        return estimate(tallies, "topical", with_prior=self._has_priors)

    def _fit(self) -> Rule:
        labels = [
            label for label in (default_labels().held | self._labels.held).values() if label.lemma
        ]
        tallies = self._tally([str(label.lemma) for label in labels], [x.topic for x in labels])
        inappropriate = np.array([not label.appropriate for label in labels])
        method = self._settings.method
        return fit(method, features(method, self._estimate(tallies)), inappropriate)

    def _weigh(self, topic: str | None, tokens: list[Token]) -> list[Opinion]:
        self._rule = self._rule or self._fit()
        tallies = self._tally([token.lemma for token in tokens], [topic] * len(tokens))
        # Pages are not searched for words such as その, so their silence is no evidence.
        uncounted = [token.kind not in CONTENT for token in tokens]
        tallies.totals[uncounted] = tallies.topic_totals[uncounted] = 0
        found = self._estimate(tallies)
        log_odds = self._rule(features(self._settings.method, found))
        opinions = [_opinion(token, log_odds[at], found, at) for at, token in enumerate(tokens)]
        return [
            opinion.excused() if self._has_priors and is_everyday(token) else opinion
            for token, opinion in zip(tokens, opinions, strict=True)
        ]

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
        chooser._evictions = state["evictions"]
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


def _opinion(token: Token, log_odds: float, found: Estimates, at: int) -> Opinion:
    evidence = Evidence(
        word=token.form,
        p_written=_rounded(found.written[at]),
        p_spoken=_rounded(found.spoken[at]),
        ratio=_rounded(found.spoken[at] / found.written[at]),
        topical=bool(found.adapted[at]),
        counts="topic" if found.adapted[at] else "global",
        written=_rounded(found.counts[at, WRITTEN]),
        spoken=_rounded(found.counts[at, SPOKEN]),
        affinity=_rounded(found.affinity[at]),
    )
    if log_odds > 0 and not token.known:  # rare and not in the dictionary: it may well be a name
        return Opinion(0.0, True, evidence)
    return Opinion(float(log_odds), bool(found.thin[at]), evidence)


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")
