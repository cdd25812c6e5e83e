"""What the credentials that expire, OAuth's tokens and Amazon's keys, have in common."""

from typing import Protocol, TypeVar

_Secret_co = TypeVar("_Secret_co", covariant=True)


class Credentials(Protocol[_Secret_co]):
    """One source of credentials serves every client and thread of a process."""

    def current(self) -> _Secret_co:
        """Return credentials that have not expired, fetching new ones if they are due.

        Raise UnreachableError if trying again may help, and WordtideError if it cannot.
        """

    def discard(self) -> None:
        """Forget the credentials that a broker has refused, so that new ones are fetched."""
