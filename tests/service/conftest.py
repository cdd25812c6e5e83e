from types import SimpleNamespace

import pytest

from wordtide_stream.core import clock


@pytest.fixture
def time(monkeypatch):
    """The service's clock, which stands still until the test sets `time.now`."""
    time = SimpleNamespace(now=1_800_000_000.0)
    monkeypatch.setattr(clock, "now", lambda: time.now)
    return time
