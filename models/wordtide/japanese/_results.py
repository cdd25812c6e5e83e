"""What the chooser and the rewriter answer. Plain dataclasses, which encode directly as JSON."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from wordtide.japanese._analysis import Style

Reason: TypeAlias = Literal[
    "stiff",
    "own",
    "polite",
    "sentence",
    "notation",
    "reading",
    "accepted",
    "unsure",
    "spoken",
    "refused",
    "unlisted",
    "gloss",
]
Basis: TypeAlias = Literal["counts", "label", "dictionary"]


@dataclass(frozen=True, slots=True)
class PageScore:
    """How a page looked to the model just before it was learned.

    >>> from wordtide import LexicalChooser
    >>> LexicalChooser().learn_one("猫が好きだよ。")
    PageScore(style='spoken', topic=None, words=2, unknown=2)
    """

    style: Style
    topic: str | None
    """What the classifier said, or None if it was unsure."""
    words: int
    unknown: int
    """How many of the `words` the model had not met."""


@dataclass(frozen=True, slots=True)
class Classification:
    """The topic of a page, and how sure the classifier is.

    >>> from wordtide import LexicalChooser
    >>> chooser = LexicalChooser()
    >>> for text, topic in [("野球の試合", "sport"), ("野菜の料理", "food")]:
    ...     _ = chooser.learn_one(text, topic=topic)
    >>> chooser.classify("野球を見る").topic
    'sport'
    """

    topic: str | None
    """None if the classifier is unsure or untrained."""
    nearest: str | None
    """The topic with the best score, however poor."""
    margin: float
    """How far that score is ahead of the next. A clear case has 1 or more."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """The figures behind a verdict.

    >>> from wordtide import LexicalChooser
    >>> evidence = LexicalChooser().predict_one("実施した").words[0].evidence
    >>> evidence.word, evidence.counts, evidence.p_spoken < evidence.p_written
    ('実施', 'global', True)
    """

    word: str
    """The part that they describe: 実施 for 実施する."""
    p_written: float
    p_spoken: float
    ratio: float
    """`p_spoken` over `p_written`."""
    topical: bool
    counts: Literal["topic", "global"]
    """Which counts were used."""
    written: float
    spoken: float
    """The word's faded counts there."""
    affinity: float
    """How many times commoner the word is in the topic than overall."""


@dataclass(frozen=True, slots=True)
class Alternative:
    """A possible replacement, judged for the same topic.

    >>> from wordtide import LexicalChooser
    >>> choice = LexicalChooser().predict_one("事由", candidates={"事由": ["所以", "理由"]})
    >>> best = choice.words[0].alternatives[0]
    >>> best.text, best.appropriate
    ('理由', True)
    """

    text: str
    appropriate: bool
    p_inappropriate: float
    labelled: bool
    thin: bool
    evidence: Evidence | None


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether one word of a text suits speech.

    >>> from wordtide import LexicalChooser
    >>> word = LexicalChooser().predict_one("権利を有した").words[1]
    >>> word.surface, word.lemma, word.start, word.end, word.appropriate
    ('有し', '有する', 3, 5, False)
    """

    surface: str
    lemma: str
    """The dictionary form, spelled as in the text."""
    start: int
    end: int
    """Offsets in code points: `text[start:end]` is `surface`."""
    appropriate: bool
    p_inappropriate: float
    labelled: bool
    """The verdict is a label's, not the model's."""
    thin: bool
    """The verdict rests on too little evidence to be trusted."""
    evidence: Evidence | None
    alternatives: list[Alternative]
    """Best first."""
    comparison: "Comparison | None" = None
    """The counts that flag a word for the sake of its wording. They are its edit's `evidence`."""


@dataclass(frozen=True, slots=True)
class Choice:
    """The verdicts for a text, in order.

    >>> from wordtide import LexicalChooser
    >>> choice = LexicalChooser().predict_one("事由を話す", topic="law")
    >>> choice.topic, [word.lemma for word in choice.words if not word.appropriate]
    ('law', ['事由'])
    """

    topic: str | None
    """The topic that was asked for, else the classifier's, else None."""
    words: list[Verdict]


@dataclass(frozen=True, slots=True)
class Comparison:
    """The counts behind an edit: a word against what would be said instead.

    >>> from wordtide import Rewriter
    >>> evidence = Rewriter().rewrite("本を購入した").edits[0].evidence
    >>> evidence.word, evidence.wording, evidence.spoken_ratio > 1 > evidence.written_ratio
    ('購入', '買う', True)
    """

    word: str
    wording: str
    """The parts that the figures describe: the rarest word of each."""
    preferred: bool
    """Speech prefers the wording."""
    counts: Literal["topic", "global"]
    """Which decided that: `heard` and `heard_instead`, or the two ratios."""
    spoken_ratio: float
    written_ratio: float
    """How often the wording is used for each use of the word, in all speech and in all writing."""
    heard: float
    heard_instead: float
    """The faded counts of the word and of the wording in the topic's speech."""


@dataclass(frozen=True, slots=True)
class Edit:
    """One change, made or only suggested. Each can be accepted or refused by itself.

    >>> from wordtide import Rewriter
    >>> edit = Rewriter().rewrite("本を購入した").edits[0]
    >>> edit.start, edit.end, edit.before, edit.after, edit.applied
    (2, 6, '購入した', '買った', True)
    """

    start: int
    end: int
    """Offsets into the input, in code points: `text[start:end]` is `before`."""
    before: str
    after: str
    applied: bool
    alternatives: list[str]
    """All that could stand in its place, best first. The first is `after`.
    If nothing can be offered, there are none, and `after` is `before`."""
    reason: Reason
    """Applied: the word is `stiff`, the pair is the user's `own` or one that editors `accepted`, or
    a rule made it: `polite`, `sentence`, `notation`. Not applied: the sense or grammar is `unsure`,
    the word is `spoken` as it is, editors `refused` it, it is a `reading`, or the word is stiff but
    `unlisted` in the dictionary, perhaps with a page's `gloss`."""
    evidence: Comparison | None
    word: str
    wordings: list[str]
    """The names by which an editor's decision refers to `before` and to each of `alternatives`.
    For a word of the dictionary these are dictionary forms: 購入する and 買う."""
    basis: Basis | None = None
    """What decided whether the word is stiff. It is None for a rule or a user's pair, and for an
    unlisted word that has no label."""
    comparisons: dict[str, Comparison] = field(default_factory=dict)
    """The counts for each of `wordings` that has any, unless they speak against the verdict."""
    parts: "list[Edit]" = field(default_factory=list)
    """Where a rule and the dictionary change one place, the two edits of that place: the rule's
    alone (購入します), and then the word's on top of it (買います). Otherwise it is empty."""

    @classmethod
    def of(
        cls,
        text: str,
        start: int,
        end: int,
        said: list[str],
        reason: Reason,
        *,
        applied: bool = True,
    ) -> "Edit":
        """Make an edit that follows from a rule, and so has no counts behind it."""
        before = text[start:end]
        return cls(start, end, before, said[0], applied, said, reason, None, before, said)


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A text for speech, and the edits that led to it, in order and without overlap.

    >>> from wordtide import Rewriter
    >>> result = Rewriter().rewrite("駅及び空港", topic="travel")
    >>> result.text, result.topic, len(result.edits)
    ('駅と空港', 'travel', 1)
    """

    text: str
    topic: str | None
    """The topic that was asked for, else the classifier's, else None."""
    edits: list[Edit]
