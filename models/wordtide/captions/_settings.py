"""The options of a feed."""

from dataclasses import dataclass, field

from wordtide.captions._cues import Layout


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

    def __post_init__(self) -> None:
        if not 1 <= self.delay <= 32:
            raise ValueError(f"delay must be 1 to 32 words, not {self.delay}")
        if not 0.1 <= self.silence <= 60:
            raise ValueError(f"silence must be 0.1 to 60 seconds, not {self.silence}")
