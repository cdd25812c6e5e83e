"""What the fields of a page are called, in every format that names them."""

from collections.abc import Container, Iterable, Iterator, Mapping, Set
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from msgspec import Raw

from wordtide_stream.core import messages
from wordtide_stream.core.rejection import Reason, RejectedError

PLAIN_TEXTS = ("text", "maintext")  # the other names for it often hold HTML
RARER_TIMES = (
    *("publishedat", "publish_date", "datepublished", "date_published", "pubdate"),
    *("date_download", "date_modified"),
)

NAMES = {
    "text": (
        *PLAIN_TEXTS,
        *("content", "body", "article", "texto", "本文"),
        *("article_body", "articlebody", "full_text", "raw_content", "content_text"),
    ),
    "html": ("html", "raw_html", "content_html"),
    "id": ("id",),
    "url": ("url", "link"),
    "source": ("source",),
    "title": ("title", "headline"),
    "time": (
        *("time", "timestamp", "datetime", "date", "published", "published_at", "date_publish"),
        *RARER_TIMES,
    ),
    "lang": ("lang", "language"),
    "topic": ("topic", "category"),
}
"""The names that each field is taken from, in order of preference."""

OwnNames: TypeAlias = Mapping[str, str]
"""For some fields, the user's name for it. Dots lead into nested objects: `metadata.url`."""

NAME_IT = "If the text has another name, give it with --field text=NAME"

_RANKED = {name: (rank, field) for field in NAMES for rank, name in enumerate(NAMES[field])}
_LONGEST_CACHED = 2_000  # characters, in all the keys of a page
_CLOSING = tuple(",.;:!?)]”’、。")


def plain_name(name: str) -> str:
    """Make `Published At`, `published-at` and `published_at` one name."""
    return name.strip().lower().replace(" ", "_").replace("-", "_")


def match(keys: Iterable[str]) -> Mapping[str, list[str]]:
    """Return, for each field that some of these keys name, those keys with the best first."""
    keys = tuple(keys)
    return (_match if sum(map(len, keys)) < _LONGEST_CACHED else _match.__wrapped__)(keys)


@lru_cache(maxsize=64)  # the pages of a crawl all have the same keys
def _match(keys: tuple[str, ...]) -> Mapping[str, list[str]]:
    known = (
        (_RANKED[name], key != name, key) for key in keys if (name := plain_name(key)) in _RANKED
    )
    found: dict[str, list[str]] = {}
    for (_, field), _, key in sorted(known):
        found.setdefault(field, []).append(key)
    return found


def value(field: str, sent: Any) -> Any:
    """Return one value of what may be raw JSON, or a list as Scrapy makes of every field."""
    if isinstance(sent, Raw):
        sent = messages.decode(bytes(sent), object)
    if not isinstance(sent, list):
        return sent
    if field in ("text", "html") and all(isinstance(piece, str) for piece in sent):
        return "".join(_joined(sent))
    return next((item for item in sent if not is_blank(item)), None)


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def is_news_please(keys: Container[str]) -> bool:
    return "maintext" in keys or "date_publish" in keys


def renamed(page: dict[str, Any], own_names: OwnNames) -> dict[str, Any]:
    """Return a page with what its user has named under our names."""
    if not own_names:
        return page
    found = {field: _look_up(page, name) for field, name in own_names.items()}
    taken = set(map(plain_name, own_names.values()))
    if "html" in own_names and "text" not in own_names:
        taken.add("text")  # the text would outrank the user's HTML
    rest = {key: sent for key, sent in page.items() if plain_name(key) not in taken}
    return rest | {field: sent for field, sent in found.items() if sent is not None}


def named(keys: Iterable[str], own_names: OwnNames) -> Set[str]:
    """Return the fields that some keys or headings name."""
    plain = set(map(plain_name, keys := list(keys)))
    own = {field for field, name in own_names.items() if plain & _ways_in(name)}
    return own | match(keys).keys()


def has_text(keys: Iterable[str], own_names: OwnNames) -> bool:
    return not named(keys, own_names).isdisjoint({"text", "html"})


def no_text(where: str, names: Iterable[str]) -> RejectedError:
    return RejectedError(
        Reason.MALFORMED,
        f'{where} has neither "text" nor "html", only: {", ".join(names)[:200]}. {NAME_IT}',
    )


def _ways_in(name: str) -> set[str]:
    return {plain_name(name), plain_name(name.partition(".")[0])}


def _look_up(page: dict[str, Any], name: str) -> Any:
    whole = _member(page, name)
    return reduce(_member, name.split("."), page) if whole is None else whole


def _member(parent: Any, name: str) -> Any:
    parent = value("", parent)
    members = parent.items() if isinstance(parent, dict) else ()
    return next((sent for key, sent in members if plain_name(key) == plain_name(name)), None)


def _joined(pieces: list[str]) -> Iterator[str]:
    """A selector's matches are paragraphs, or else the pieces of one around a link or the like."""
    last = " "
    for piece in filter(None, pieces):
        if not (last[-1].isspace() or piece[0].isspace() or piece.startswith(_CLOSING)):
            yield "\n"
        yield (last := piece)
