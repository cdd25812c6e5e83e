"""The options of a feed."""

from dataclasses import dataclass, field
from typing import Literal

from wordtide.spacing import JAPANESE

_MOST_MASKED, _LONGEST_MASKED = 200, 50  # entries, and characters in each


@dataclass(frozen=True)
class Layout:
    """The limits of a cue. `speed`, in characters a second, is an aim: speech may be faster.

    By default a line holds 42 characters, to be read at 17 a second. In Japanese it holds 16, at
    8 a second, and two half-width characters count as one.

    >>> Layout(width=37, lines=5)
    Traceback (most recent call last):
    ValueError: lines must be 1 to 4, not 5
    """

    width: int | None = None
    lines: int = 2
    seconds: float = 7.0
    speed: float | None = None
    gap: float = 0.0
    """The least seconds between two cues."""
    speakers: Literal["dash", "chevrons", "none"] = "dash"
    """The sign that opens a cue when the speaker has changed."""

    def __post_init__(self) -> None:
        for name, least, most in [
            ("width", 10, 200),
            ("lines", 1, 4),
            ("seconds", 1, 60),
            ("speed", 1, 100),
            ("gap", 0, 1),
        ]:
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise ValueError(f"{name} must be {least} to {most}, not {value}")
        _check_choice("speakers", self.speakers, "dash", "chevrons", "none")

    def width_in(self, lang: str) -> int:
        """Return the width that was given, or else that of a language."""
        return self.width or (16 if lang == JAPANESE else 42)

    def speed_in(self, lang: str) -> float:
        """Return the speed that was given, or else that of a language."""
        return self.speed or (8.0 if lang == JAPANESE else 17.0)


@dataclass(frozen=True)
class Settings:
    """How a feed is captioned.

    >>> from wordtide import starter
    >>> from wordtide.captions import Captioner, Result
    >>> captioner = Captioner(starter.restorer("en"), Settings(delay=1))
    >>> captioner.hear([Result.of("we flew to lisbon", final=False)], now=5).committed
    'We flew to'
    """

    delay: int = 4
    """Words that must follow a word before it is committed. More are slower, and more accurate."""
    silence: float = 2.0
    """Seconds without a new word, after which the last words are committed and closed."""
    numbers: bool = False
    """Write numbers in digits, and join spelled acronyms."""
    partials: bool = True
    """If false, a partial is used only if no final follows it, and nothing is provisional."""
    layout: Layout = field(default_factory=Layout)
    names: bool = True
    """Mend misheard names."""
    fillers: Literal["keep", "drop"] = "keep"
    """Whether hesitations, such as "uh", and stammered repeats are shown."""
    profanity: Literal["keep", "mask"] = "keep"
    """Whether swear words are shown, or written as asterisks."""
    mask: tuple[str, ...] = ()
    """Words or phrases that are always masked, in any case. A final `*` stands for any ending."""
    live: bool | None = None
    """Cut shorter cues, so that each is given out soon after its first word was said.

    By default that is done while a partial's words are shown, since somebody is then watching.
    """

    def __post_init__(self) -> None:
        if not 1 <= self.delay <= 32:
            raise ValueError(f"delay must be 1 to 32 words, not {self.delay}")
        if not 0.1 <= self.silence <= 60:
            raise ValueError(f"silence must be 0.1 to 60 seconds, not {self.silence}")
        _check_choice("fillers", self.fillers, "keep", "drop")
        _check_choice("profanity", self.profanity, "keep", "mask")
        if isinstance(self.mask, str):
            raise ValueError(f"mask must be a tuple of words, not the string {self.mask!r}")
        if len(self.mask) > _MOST_MASKED:
            raise ValueError(f"mask may have {_MOST_MASKED} entries, not {len(self.mask)}")
        for entry in self.mask:
            if len(entry) > _LONGEST_MASKED or not any(map(str.isalnum, entry)):
                raise ValueError(
                    f"mask needs a letter or a digit in each entry, and at most "
                    f"{_LONGEST_MASKED} characters, not {entry[: 2 * _LONGEST_MASKED]!r}"
                )


def _check_choice(name: str, value: str, *choices: str) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be {' or '.join(choices)}, not {value!r}")
