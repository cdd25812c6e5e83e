"""Describes caption feeds to their operators, from what is stored, so that any replica can."""

from collections.abc import Sequence

from wordtide import names, starter
from wordtide.captions import FORMATS, Layout
from wordtide_stream.answers.answerer import Answerer
from wordtide_stream.answers.options import DEFAULTS, as_options
from wordtide_stream.core import clock
from wordtide_stream.core.feed_messages import check_feed_name
from wordtide_stream.learning.models import Models
from wordtide_stream.store.changes import FeedSummary
from wordtide_stream.store.programme import Programme

_PAUSE_SECONDS = 3  # for which a feed is still live after its `silence` has passed


def listed(programmes: Sequence[Programme], now: float) -> dict[str, object]:
    """Return a feed's row in the list of feeds, given its programmes with the latest first."""
    summary, idle = programmes[0].summary, programmes[0].idle_seconds(now)
    silence = summary.options.get("silence", DEFAULTS["silence"])
    return {
        "feed": programmes[0].feed,
        "lang": summary.lang,
        "glossary": summary.glossary,
        "idle_seconds": idle,
        "live": idle is not None and idle < silence + _PAUSE_SECONDS,
        "latest": summary.latest,
        "programmes": [programme.id for programme in programmes],
    }


def describe(answerer: Answerer, name: str, *, secrets: bool = True) -> dict[str, object]:
    """Return a feed's row, with the options and corrections that its next word would meet.

    Without `secrets`, the words to mask are left out, since they are what viewers must not learn.
    """
    check_feed_name(name)
    programmes, now = answerer.recorder.archive.programmes(name), clock.now()
    current = FeedSummary(now)
    if programmes and (programmes[0].summary.prepared or not programmes[0].is_over(now)):
        current = programmes[0].summary
    elif not programmes and (feed := answerer.feeds.get(name, captions=True)):  # it was deleted
        current = FeedSummary(now, feed.session.lang, feed.glossary)
        current.options = as_options(feed.settings)
    row = listed(programmes, now) if programmes else {"feed": name, "programmes": []}
    lang = current.lang or (programmes and programmes[0].summary.lang) or answerer.lang or ""
    options = DEFAULTS | current.options
    layout = Layout(options["width"], speed=options["speed"])
    options |= {"width": layout.width_in(lang), "speed": layout.speed_in(lang)}
    if not secrets:
        options["mask"] = None
    book = answerer.models.names(lang)
    corrections = [
        {"heard": each.heard, "name": each.name, "refuse": each.refused}
        for each in (book.corrections(name) if book else ())
    ]
    return row | {
        "lang": lang or None,
        "kafka": current.partition is not None,
        "options": {"lang": current.lang, "glossary": current.glossary, **options},
        "corrections": corrections if lang in names.LANGUAGES else None,
    }


def choices(models: Models) -> dict[str, object]:
    languages = sorted({*models.cased_languages, *starter.LANGUAGES})
    return {"languages": languages, "formats": list(FORMATS), "recognisers": names.RECOGNISERS}
