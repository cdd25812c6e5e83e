"""The model settings of a state. They are fixed when it is made, as replicas have to agree."""

from dataclasses import dataclass, field
from typing import Any, Self

import wordtide
from wordtide import StateError, WordtideError


@dataclass
class Settings:
    """Where a state departs from the models' defaults, as keywords of their constructors."""

    capitalizer: dict[str, Any] = field(default_factory=dict)
    chooser: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def given(cls, **options: Any) -> Self:
        """Make settings of a command's options, in which the chooser's start with `chooser_`."""
        settings = cls()
        for name, value in options.items():
            model = settings.chooser if name.startswith("chooser_") else settings.capitalizer
            if value is not None:
                model[name.removeprefix("chooser_")] = value
        try:
            if settings.capitalizer:
                wordtide.Capitalizer(**settings.capitalizer)
            if settings.chooser:
                wordtide.LexicalChooser(**settings.chooser)
        except (ValueError, ImportError) as error:
            raise WordtideError(str(error)) from error
        return settings

    def require(self, wanted: Self) -> None:
        """Refuse a setting that would be ignored, because the state was made with another."""
        for held, asked in [(self.capitalizer, wanted.capitalizer), (self.chooser, wanted.chooser)]:
            for name, value in asked.items():
                if held.get(name) != value:
                    raise StateError(
                        f"this state was made with {name} = {held.get(name, 'the default')}, not "
                        f"{value}: leave the setting out, or use a new --state"
                    )
