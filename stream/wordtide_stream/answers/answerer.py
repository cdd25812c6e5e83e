"""What a running replica answers requests from, whether they came by Kafka or by HTTP."""

from dataclasses import dataclass, field

from wordtide.japanese import Synonyms
from wordtide_stream.answers.corrections import PendingCorrections
from wordtide_stream.answers.feeds import Feeds
from wordtide_stream.answers.recorder import Recorder
from wordtide_stream.core.metrics import Metrics
from wordtide_stream.learning.models import Models
from wordtide_stream.learning.watch import Watch


@dataclass(frozen=True)
class Answerer:
    """Every endpoint's handler gets this. Any thread may use it."""

    models: Models
    watch: Watch
    metrics: Metrics
    recorder: Recorder
    feeds: Feeds
    lang: str | None = None  # the language of the requests that name none
    synonyms: Synonyms | None = None
    corrections: PendingCorrections = field(default_factory=PendingCorrections)
