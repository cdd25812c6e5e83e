"""The frozen expert: a small pretrained encoder, fine-tuned on speech. It only ever answers."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path
from typing import cast

import numpy as np

from wordtide._errors import WordtideError
from wordtide._kernels.native import Records

_DATA = Path(__file__).parent / "data"  # a folder for each encoder
LANGUAGES = {"en": "en"} | dict.fromkeys(("de", "es", "fr", "it", "nl", "pt"), "multilingual")
HISTORY = 24  # the most words that are read before the first one to decide

# What opens and closes a window: an edge of the text itself, or a cut.
START, END, CUT_BEFORE, CUT_AFTER = "[CLS]", "[SEP]", "[unused0]", "[unused1]"
WINDOW = 96  # pieces, edges included
MOST_PIECES = 8  # the most pieces that are read of one word

_CONTEXT = 14  # the pieces that are read before a window's first new word. More hardly help
_SHORT_WINDOW = 24  # a live update's window is filled up with context to this many pieces
_THREADS = 4  # the threads that share the windows of a long text
_REMEMBERED = 20_000  # words whose pieces are kept
_loaded: dict[str, "Encoder"] = {}
_loading = {name: threading.Lock() for name in LANGUAGES.values()}


def has_encoder(lang: str) -> bool:
    """Tell whether an encoder ships for a language. This loads nothing.

    >>> has_encoder("sv")
    False
    """
    return lang in LANGUAGES


def load(lang: str) -> "Encoder":
    """Return the process's one copy of a language's encoder."""
    name = LANGUAGES[lang]
    with _loading[name]:
        if name not in _loaded:
            try:
                _loaded[name] = Encoder(name)
            except Exception as error:  # neither library has one class for its errors
                raise WordtideError(
                    f"the punctuation encoder for {lang!r} cannot be loaded ({error}): "
                    "reinstall wordtide and its dependencies"
                ) from error
        return _loaded[name]


class Encoder:
    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        # The variable that `wordtide` sets comes too late if the program imported onnxruntime
        # first, and Windows' event tracing ignores it. This keeps our sessions out of both reports.
        onnxruntime.disable_telemetry_events()
        self.name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            _DATA / name / "encoder.onnx", options, ["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(_DATA / name / "tokenizer.json")).compile()
        self._pieces = lru_cache(_REMEMBERED)(self._cut)

    def read(self, words: Sequence[str], first: int, *, starts: bool, ends: bool) -> Records:
        """Return the logits of four marks and then four cases, for each word from `first` on.

        `starts` and `ends` tell whether speech begins and stops with these words.
        """
        pieces, edge = list(map(self._pieces, words)), self._tokenizer.token_to_id
        at = np.array([0, *accumulate(map(len, pieces))])  # where each word's first piece is

        def answer(span: range) -> Records:
            window = [
                edge(START if starts and span.start == 0 else CUT_BEFORE),
                *chain.from_iterable(pieces[span.start : span.stop]),
                edge(END if ends and span.stop == len(words) else CUT_AFTER),
            ]
            logits = self._session.run(None, {"pieces": np.array(window, np.int64)})[0]
            at_last_pieces: Records = logits[at[span.start + 1 : span.stop + 1] - at[span.start]]
            return at_last_pieces

        spans = list(_windows(at, first))
        if len(spans) == 1:  # as in nearly every live update
            return answer(spans[0])[first - spans[0].start :]
        sums, weights = np.zeros((len(words), 8)), np.zeros((len(words), 1))
        with ThreadPoolExecutor(_THREADS) as pool:
            answers = (pool.map if len(spans) > _THREADS else map)(answer, spans)
            for span, logits in zip(spans, answers, strict=True):
                # Where windows overlap, each counts for more the further a word is from its edge.
                places = np.arange(1, len(span) + 1)[:, None]
                weight = places * places[::-1]
                sums[span] += weight * logits
                weights[span] += weight
        return sums[first:] / weights[first:]

    def _cut(self, word: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(word, add_special_tokens=False).ids
        return ids[:MOST_PIECES] or [cast(int, self._tokenizer.token_to_id("[UNK]"))]


def _windows(at: Records, first: int) -> Iterator[range]:
    """Yield the words of each window, given the offset of each word's first piece and the end."""
    low, high = int(at.searchsorted(min(at[first] - _CONTEXT, at[-1] - _SHORT_WINDOW + 2))), 0
    while high < len(at) - 1:
        high = int(at.searchsorted(at[low] + WINDOW - 2, "right")) - 1
        yield range(low, high)
        low = int(at.searchsorted(at[high] - _CONTEXT))
