"""The time by which feeds are stored, so that another process can go on with them."""

import time

_EPOCH = time.time() - time.monotonic()


def now() -> float:
    """Return the seconds since 1970. They do not jump when the machine's clock is set."""
    return _EPOCH + time.monotonic()
