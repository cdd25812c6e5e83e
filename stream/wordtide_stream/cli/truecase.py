"""`wordtide truecase`: restores the case, and if asked the marks, of plain text or subtitles."""

from collections.abc import Iterable, Iterator
from functools import cache
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordtide_stream.cli import glossaries, options
from wordtide_stream.cli.texts import Text
from wordtide_stream.formats import markup, subtitles

if TYPE_CHECKING:
    from wordtide import Capitalizer
    from wordtide.punctuation import Restorer
    from wordtide_stream.replica.models import Models

_SAMPLE_CHARACTERS = 2000  # after which the language is settled


@click.command("truecase")
@options.input_argument
@click.option("--lang", type=options.Language(), help="Language of the text. Guessed if not given.")
@click.option("--punctuate", is_flag=True, help="Also add commas, full stops and question marks.")
@click.option(
    "--encoder",
    is_flag=True,
    help="Also ask the encoder about case, as --punctuate does. Better, and far slower.",
)
@click.option("--keep-capitals", is_flag=True, help="Leave alone any word that has a capital.")
@glossaries.glossary_option
@click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    callback=options.check_encoding,
    help="Encoding of the input, and so of the output, unless a byte order mark names one.",
)
@options.read_state_option
def command(
    file: BufferedReader,
    lang: str | None,
    punctuate: bool,
    encoder: bool,
    keep_capitals: bool,
    glossary: str | None,
    encoding: str,
    state: Path,
) -> None:
    """Restore the case of FILE or standard input. Nothing else changes, unless with --punctuate.

    In plain text each line starts a sentence, and is answered as soon as it arrives. In SRT,
    WebVTT, SBV, ASS and TTML subtitles only spoken text changes, and sentences run across cues.

    \b
    Examples:
      echo "we met in paris" | wordtide truecase --lang en
      echo "thank you how are you" | wordtide truecase --lang en --punctuate
      wordtide truecase talk.srt > talk.cased.srt
    """
    if encoder and lang:
        from wordtide.punctuation import has_encoder

        if not has_encoder(lang):
            raise click.ClickException(f"there is no encoder for {lang!r}: leave out --encoder")
    text, name = Text(file, encoding), str(getattr(file, "name", ""))
    timed = subtitles.is_subtitles(text.opening)
    if not timed:
        _refuse_markup(text.opening, name)
    editor = _Editor(
        state, lang, glossary, punctuate=punctuate, encoder=encoder, keep_capitals=keep_capitals
    )
    if timed or name.lower().endswith(subtitles.SUFFIXES):
        whole = "".join(text.pieces())
        speech = subtitles.read(whole)
        if whole.strip("\ufeff \t\r\n") and not (timed or speech.text):
            raise click.ClickException(
                f"{name} has no timed cues in {text.encoding}: name its encoding with --encoding, "
                "or send plain text on standard input"
            )
        text.write([editor.restore_cues(speech)])
    elif punctuate:
        text.write(editor.punctuate_lines(text.pieces()))
    else:
        text.write(map(editor.case_lines, text.whole_lines()))


def _refuse_markup(opening: str, file_name: str) -> None:
    if markup.is_recogniser_output(opening):
        raise click.ClickException(
            "the input is JSON or CTM, which would be damaged: "
            "give a recogniser's messages to `wordtide caption`"
        )
    if name := markup.name_of(opening, file_name):
        form = "SRT" if subtitles.unsupported_format(opening) else "plain text"
        raise click.ClickException(
            f"the input is {name}, which would be damaged: convert it to {form}"
        )


class _Editor:
    """Finds the models for the input. A live one may open with "no", so the guess stays open."""

    def __init__(
        self,
        state: Path,
        lang: str | None,
        glossary: str | None,
        *,
        punctuate: bool,
        encoder: bool,
        keep_capitals: bool,
    ) -> None:
        from wordtide_stream.replica.state import read_models

        self._state, self._glossary = state, glossary
        self._punctuate, self._encoder, self._keep = punctuate, encoder, keep_capitals
        self._known = read_models(state, only=())
        self._models = cache(self._load)
        self._guessing = lang is None
        self._lang = lang
        self._sample = ""
        self._warned = False

    def case_lines(self, text: str) -> str:
        lines = self._hear(text).splitlines(keepends=True)
        return "".join(self._case(lines))

    def punctuate_lines(self, texts: Iterable[str]) -> Iterator[str]:
        """Yield each line as it is done, and a long one in parts."""
        pieces = (piece for text in texts for piece in self._hear(text).splitlines(keepends=True))
        for first in pieces:
            yield from self._restorer().stream(_line(first, pieces), keep_capitals=self._keep)

    def restore_cues(self, speech: subtitles.Speech) -> str:
        said = self._hear(speech.text)
        if not self._punctuate:
            return speech.rewritten(self._case([said])[0])
        from wordtide.punctuation import Pause

        pauses = [Pause(*pause) for pause in speech.pauses]
        restored = self._restorer().restore(said, pauses=pauses, keep_capitals=self._keep)
        return speech.rewritten(restored.text, restored.insertions)

    def _case(self, texts: list[str]) -> list[str]:
        if not self._encoder:
            return self._capitalizer().predict_many(texts, keep_capitals=self._keep)
        return [self._restorer().recase(text, keep_capitals=self._keep) for text in texts]

    def _capitalizer(self) -> "Capitalizer":
        lang = self._known.pick_language(self._lang)
        return self._models(lang).capitalizer(lang).with_glossary(self._glossary)

    def _restorer(self) -> "Restorer":
        lang = self._known.pick_language(self._lang)
        return self._models(lang).restorer(lang, self._glossary)

    def _load(self, lang: str) -> "Models":
        from wordtide_stream.replica.state import read_models

        kinds = None if self._punctuate or self._encoder else ["capitalizer"]
        models = read_models(self._state, only=[lang], kinds=kinds)
        glossaries.choose(models.capitalizer(lang), self._glossary)
        return models

    def _hear(self, text: str) -> str:
        """Take the next stretch of the input as evidence of its language, and return it."""
        if self._guessing:
            self._sample += text[:_SAMPLE_CHARACTERS]
            self._guessing = len(self._sample) < _SAMPLE_CHARACTERS
            self._lang = self._known.pick_language(None, self._sample)
            if not self._warned and (warning := self._known.foreign(self._sample, self._lang)):
                self._warned = True
                click.echo(warning, err=True)
        return text


def _line(piece: str, rest: Iterator[str]) -> Iterator[str]:
    """Yield the pieces of one line, and wait for none after its end."""
    yield piece
    while piece.splitlines() == [piece] and (piece := next(rest, "")):
        yield piece
