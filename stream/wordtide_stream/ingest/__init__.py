"""From a crawler's bytes to a log record. Nothing here keeps state or reads the clock."""

from wordtide_stream.ingest.documents import prepare
from wordtide_stream.ingest.formats import Page

__all__ = ["Page", "prepare"]
