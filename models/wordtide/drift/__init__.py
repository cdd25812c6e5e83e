"""Notices when the language of a stream changes, and which words changed it."""

from wordtide.drift._monitor import Drift, DriftMonitor
from wordtide.drift._shift import Move, Recasing, Shift

__all__ = ["Drift", "DriftMonitor", "Move", "Recasing", "Shift"]
