"""The text of the Japanese starter punctuator, made to look like transcripts of speech."""

import gzip
import json
import lzma
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# A line of chat is used only if it has a final mark, and no emoji, space or laughter for a mark.
_PUNCTUATED = re.compile(r"[\w、「」%。？！?!]+[。？！?!]")
_LAUGHTER = re.compile("笑(?![いうっえ顔わ])|[wｗ]")
_SENTENCE = re.compile("[^。？！\n]+[。？！]+")
_SENTENCES_A_PASSAGE = 12
_MODEL_WRITTEN = Path(__file__).with_suffix(".txt")  # the open corpora have no formal speech
_MEETING_USES, _MODEL_WRITTEN_USES = 5, 12  # within one text, so that the passages differ
_PLAIN_PAGES = 7  # one written page in so many keeps its plain style

_POLITE = {
    "だ": "です",
    "である": "です",
    "だった": "でした",
    "であった": "でした",
    "いう": "いうことです",
    "する": "します",
    "なかった": "ませんでした",
    "ていない": "ていません",
    "はない": "はありません",
    "行った": "行いました",
    **{f"{stem}る": f"{stem}ます" for stem in "いれ"},
    **{f"{stem}る": f"{stem}ります" for stem in "あな"},
    **{f"{stem}った": f"{stem}りました" for stem in "あなかま"},
    **{f"{stem}た": f"{stem}ました" for stem in [*"しれべめけえせきげじてち", "てい"]},
}
_PLAIN_ENDING = re.compile(f"(?:{'|'.join(_POLITE)})(?=。|が、)")
_POLITE_WORD = re.compile("で[すし]|ま[すしせ]")  # a speaker keeps to one style
_POLITE_ENDINGS = ("ます。", "です。", "ました。", "でした。", "ません。")


def passages(corpora: Path) -> Iterator[str]:
    """Yield chat, meetings, textbook sentences, reports, and articles as a presenter reads them."""
    for chat in _texts(corpora, "realpersonachat")[::2]:
        lines = filter(_PUNCTUATED.fullmatch, chat.splitlines())
        yield from _grouped(line for line in lines if not _LAUGHTER.search(line))
    meetings = "\n".join(_texts(corpora, "ami_meetings") * _MEETING_USES)
    formal = _MODEL_WRITTEN.read_text("utf-8") * _MODEL_WRITTEN_USES
    for text in (meetings, formal, *_texts(corpora, "annual_reports")):
        yield from _grouped(_SENTENCE.findall(text))
    with lzma.open(corpora / "ja_paraphrase/snow_t15.tsv.xz", "rt", encoding="utf-8") as file:
        textbook = [row.split("\t")[1].replace("か。", "か？") for row in list(file)[1:]]
    yield from _grouped(sorted(textbook, key=lambda text: bool(_POLITE_WORD.search(text))))
    for n, text in enumerate(
        _texts(corpora, "wikinews") + _texts(corpora, "wikipedia_jaquad")[::2]
    ):
        sentences = _SENTENCE.findall(text)
        yield from _grouped(_politely(sentences) if n % _PLAIN_PAGES else sentences)


def _politely(sentences: list[str]) -> Iterator[str]:
    """Yield the sentences whose endings are easily made polite.

    In plain writing, a verb before a noun often ends a sentence. In polite speech it seldom does.
    """
    for sentence in sentences:
        polite = _PLAIN_ENDING.sub(lambda ending: _POLITE[ending[0]], sentence)
        if polite.endswith(_POLITE_ENDINGS):
            yield polite


def _grouped(sentences: Iterable[str]) -> Iterator[str]:
    listed = list(sentences)
    for at in range(0, len(listed), _SENTENCES_A_PASSAGE):
        yield "\n".join(listed[at : at + _SENTENCES_A_PASSAGE])


def _texts(corpora: Path, name: str) -> list[str]:
    with gzip.open(corpora / f"ja/{name}.jsonl.gz") as file:
        return [json.loads(line)["text"] for line in file]
