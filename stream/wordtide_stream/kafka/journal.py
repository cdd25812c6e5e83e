"""The topic on which replicas share their caption feeds, so that any can go on with one."""

import logging
import threading
from contextlib import closing

import msgspec

from wordtide_stream.answers.recorder import Recorder
from wordtide_stream.core.workers import Worker
from wordtide_stream.kafka.cluster import Cluster
from wordtide_stream.kafka.log import KafkaLog
from wordtide_stream.kafka.outbox import SharedProducer
from wordtide_stream.kafka.topics import JOURNAL
from wordtide_stream.store import changes
from wordtide_stream.store.changes import FeedDeletion, JournalEntry

_logger = logging.getLogger(__name__)
_NOTED_ENTRIES = 200  # the position is saved this often, since rereading entries does no harm
_NEAR_ENTRIES = 1_000  # it is ready this near the end, where a transaction may still be open


class Follower(Worker):
    """Copies the journal's committed entries into this replica's archive."""

    def __init__(
        self,
        cluster: Cluster,
        producer: SharedProducer,
        recorder: Recorder,
        stopping: threading.Event,
    ) -> None:
        super().__init__("journal", stopping)
        self.position = 0
        self._journal, self._recorder = KafkaLog(cluster, producer, JOURNAL), recorder

    def end(self) -> int:
        """Return the position after all that has been written, whether it is committed or not."""
        return self._journal.bounds()[1]

    def announce(self, deletion: FeedDeletion) -> None:
        self._journal.append(msgspec.json.encode(deletion))

    def work(self) -> None:
        archive, identity = self._recorder.archive, self._journal.identity()
        (start, end), stored = self._journal.bounds(), archive.position(identity)
        self.position = stored = stored if start <= stored <= end else start
        with closing(self._journal):
            while self.going():
                self.ready = self.ready or self.position >= end - _NEAR_ENTRIES
                batch = self._journal.read(self.position)
                if entries := [each for at, data in batch.entries if (each := _read(data, at))]:
                    self._recorder.save(*entries)
                if batch.reached > stored + _NOTED_ENTRIES and not self._recorder.behind:
                    archive.move_to(identity, stored := batch.reached)
                self.position = batch.reached


def _read(entry: bytes, position: int) -> JournalEntry | None:
    try:
        return changes.decode(entry)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        _logger.warning("passed over entry %d of the journal of feeds: %s", position - 1, error)
        return None
