"""The errors that a caller can do something about."""


class WordtideError(Exception):
    """A failure whose message names the cause and is fit to show to a user."""


class StateError(WordtideError):
    """A saved state cannot be used."""


class DamagedStateError(StateError):
    """A saved state is truncated or fails its checksum."""
