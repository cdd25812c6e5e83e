"""Works out a page's source from its stated name or its URL."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from wordtide_stream.core import limits

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

BARE_HTML = "html"
"""The source of a web page that came with no URL. One that names its own site is `html:SITE`."""

_LABEL = re.compile(r"[\w:-]{1,63}")
_LONGEST_HOST = 253
_ADDRESS = re.compile(r"[\d.]+|.*:.*")
_AUTHORITY = re.compile(r"(?:[^/]*//)?[^/\\?#]*")


def host_of(url: str) -> str | None:
    """Return a URL's host in lower case. Spreadsheets often leave out the scheme."""
    authority = _AUTHORITY.match(url.strip())
    return _host(authority[0]) if authority else None


def source_of(stated: str | None, host: str | None) -> str | None:
    """Return the source that a page states, else the domain that its host was registered under."""
    return (stated and normal_source(stated)) or (host and _registered(host)) or None


def claimed_source(host: str | None) -> str:
    """Return the source of a page whose only address is the one that it gives itself."""
    return f"{BARE_HTML}:{_registered(host)}" if host else BARE_HTML


def is_claimed(source: str) -> bool:
    return source.partition(":")[0] == BARE_HTML


def domains(host: str | None) -> Iterator[str]:
    """Yield a host, and then each domain above it."""
    while host and "." in host:
        yield host
        host = host.partition(".")[2]


@lru_cache(limits.SOURCES)
def normal_source(name: str) -> str:
    """Make `Daily Post` and `daily  post` one source, and take a URL for its site."""
    host = host_of(name) if "://" in name else None
    name = _registered(host) if host else _decoded(unicodedata.normalize("NFKC", name).casefold())
    shown = "".join(character for character in " ".join(name.split()) if character.isprintable())
    return shown[: limits.NAME_CHARACTERS]


@lru_cache(limits.SOURCES)
def _host(authority: str) -> str | None:
    try:
        host = urlsplit(authority if "//" in authority else f"//{authority}").hostname or ""
    except ValueError:
        return None
    # A page with no host is fully trusted, so keep the valid part of a malformed host name.
    labels = host.rstrip(".")[-_LONGEST_HOST:].split(".")
    sound = ".".join([*takewhile(_LABEL.fullmatch, reversed(labels))][::-1])
    named = "//" in authority or "." in sound  # a path's first folder is no host
    return sound if named and sound else None


@lru_cache(limits.SOURCES)
def _registered(host: str) -> str:
    host = _decoded(host)
    return host if _ADDRESS.fullmatch(host) else _suffixes().privatesuffix(host) or host


def _decoded(host: str) -> str:
    """Give each international domain name one spelling."""
    with suppress(UnicodeError):
        return host.encode("idna").decode("idna") if "xn--" in host else host
    return host


@cache
def _suffixes() -> "PublicSuffixList":
    """Leave out the list's private part: whoever has one site on a blog host can have a million."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=True, accept_encoded_idn=False)
