"""The chooser's settings, and how its stored state has changed from version to version."""

from dataclasses import dataclass
from typing import get_args

from wordtide._clock import add_lived_periods
from wordtide.japanese._decision import Method
from wordtide.japanese._paraphrase.pairs import key_of
from wordtide.state import State


@dataclass(frozen=True)
class ChooserSettings:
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


MIGRATIONS = (_gather_settings, _add_pairs, add_lived_periods, _fold_radicals, _add_votes)
