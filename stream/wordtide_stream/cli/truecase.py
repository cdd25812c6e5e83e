"""`wordtide truecase`: restores the case, and if asked the marks, of plain text or subtitles."""

from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain, starmap
from pathlib import Path

import click

from wordtide_stream import subtitles
from wordtide_stream.cli import glossaries, markup, options
from wordtide_stream.cli.texts import Text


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
    help="Encoding of the input, and so of the output.",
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
    editor = _Editor(state, lang, glossary, punctuate or encoder, keep_capitals)
    if timed or name.lower().endswith(subtitles.SUFFIXES):
        whole = "".join(text.pieces())
        speech = subtitles.read(whole)
        if whole.strip("\ufeff \t\r\n") and not (timed or speech.text):
            raise click.ClickException(
                f"{name} has no timed cues in {text.encoding}: name its encoding with --encoding, "
                "or send plain text on standard input"
            )
        if punctuate:
            text.write([editor.punctuate_cues(speech)])
        else:
            text.write([speech.rewritten(editor.case([speech.text]))])
    elif punctuate:
        text.write(editor.punctuate_lines(text.pieces()))
    else:
        text.write(editor.case(lines.splitlines(keepends=True)) for lines in text.whole_lines())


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
    """Cases the input with the models of its language, which is guessed as on any feed."""

    def __init__(
        self, state: Path, lang: str | None, glossary: str | None, marks: bool, keep_capitals: bool
    ) -> None:
        from wordtide_stream.answers.feed import OpenFeed
        from wordtide_stream.cli.shelf import StateShelf

        self._models, self._feed = StateShelf(state, marks=marks), OpenFeed()
        self._lang, self._glossary, self._marks, self._keep = lang, glossary, marks, keep_capitals

    def case(self, texts: list[str]) -> str:
        if not (lang := self._hear("".join(texts), marks=False)):
            return "".join(texts)
        model = self._models.capitalizer(lang).with_glossary(self._glossary)
        if self._marks:  # with --encoder, the restorer is loaded only to help with case
            restorer = self._models.restorer(lang, self._glossary)
            return "".join(restorer.recase(text, keep_capitals=self._keep) for text in texts)
        return "".join(model.predict_many(texts, keep_capitals=self._keep))

    def punctuate_lines(self, texts: Iterable[str]) -> Iterator[str]:
        """Yield each line as it is done, and a long one in parts."""

        def lines(text: str) -> list[str]:
            self._hear(text)
            return text.splitlines(keepends=True)

        for first in (pieces := chain.from_iterable(map(lines, texts))):
            if lang := self._feed.session.lang:
                restorer = self._models.restorer(lang, self._glossary)
                yield from restorer.stream(_line(first, pieces), keep_capitals=self._keep)
            else:
                yield first

    def punctuate_cues(self, speech: subtitles.Transcript) -> str:
        from wordtide.punctuation import Pause

        if not (lang := self._hear(speech.text)):
            return speech.rewritten(speech.text)
        restorer = self._models.restorer(lang, self._glossary)
        pauses = starmap(Pause, speech.pauses)
        restored = restorer.restore(speech.text, pauses=pauses, keep_capitals=self._keep)
        return speech.rewritten(restored.text, restored.insertions)

    def _hear(self, text: str, *, marks: bool = True) -> str | None:
        """Return the language, given the next stretch of input. It is None before any words."""
        with self._feed.tuned(self._models, text, self._lang, self._glossary, marks=marks) as lang:
            self._feed.session.note(text.strip())
        self._models.warn(self._feed)
        return lang


def _line(piece: str, rest: Iterator[str]) -> Iterator[str]:
    """Yield the pieces of one line, and wait for none after its end."""
    yield piece
    while piece.splitlines() == [piece] and (piece := next(rest, "")):
        yield piece
