"""What `wordtide truecase` takes and refuses, with and without --punctuate."""

import io
import re
import shutil
import subprocess
import sys
from functools import cache

import pytest
from click.testing import CliRunner

from wordtide_stream.cli import main, texts
from wordtide_stream.learning import state

SRT = "1\r\n00:00:01,000 --> 00:00:02,000\r\n{}\r\n\r\n2\r\n00:00:02,000 --> 00:00:03,000\r\n{}\r\n"


@pytest.fixture(scope="module")
def truecase(tmp_path_factory):
    """Runs in this process, and loads the starter models once."""
    folder, read_models = tmp_path_factory.mktemp("state"), state.read_models
    cached = cache(lambda only, kinds: read_models(folder, only, kinds))

    def invoke(stdin, *arguments, status=0):
        command = ["truecase", "--state", str(folder), "--lang", "en", *arguments]
        result = CliRunner().invoke(main, command, stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        assert not (status and result.stdout)
        out = result.stderr_bytes if status else result.stdout_bytes
        return out if isinstance(stdin, bytes) else out.decode()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            state, "read_models", lambda _, only, kinds=None: cached((*only,), kinds and (*kinds,))
        )
        yield invoke


def bare(text):
    return re.sub("[,.?]", "", text.lower())


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_kept_and_its_encoding_has_to_be_named(truecase, encoding):
    wanted = "\ufeff" + SRT.format("We saw New", "York’s café")
    given = wanted.lower().encode(encoding)
    assert truecase(given, "--encoding", encoding) == wanted.encode(encoding)
    with pytest.raises(AssertionError, match="name its encoding with --encoding"):
        truecase(given)


def test_input_may_arrive_a_byte_at_a_time(truecase, monkeypatch):
    monkeypatch.setattr(texts, "_READ_BYTES", 1)
    ttml = '\ufeff<?xml version="1.0"?>\n<tt xmlns="x"><body><p>We left</p></body></tt>\n'
    assert truecase(ttml.lower().encode("utf-16-be"), "--encoding", "utf-16-be") == ttml.encode(
        "utf-16-be"
    )
    said = "thank you\r\nwhere did you put it\r\n"
    assert truecase(said, "--punctuate") == "Thank you.\r\nWhere did you put it?\r\n"


@pytest.mark.parametrize("name", ["ass", "ttml"])
def test_what_ffmpeg_writes_is_cased_and_the_rest_kept(truecase, name):
    def converted(srt):
        command = ["ffmpeg", "-v", "error", "-f", "srt", "-i", "-", "-f", name, "-"]
        return subprocess.check_output(command, input=srt.encode())

    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    srt = SRT.format("We flew to <i>New</i>", "York on\r\nMonday & left")
    assert truecase(converted(srt.lower())) == converted(srt)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"text": "hello oslo"}\n', "wordtide caption"),
        ('[\n  {\n    "word": "hello"', "wordtide caption"),
        (";; a comment\ntalk A 0.30 0.30 hello 0.98\n", "wordtide caption"),
        ('<?xml version="1.0"?>\n<speak>hello</speak>', "XML"),
        ('<transcript><text start="0">hello</text></transcript>', "XML"),
        ("<!DOCTYPE html>\n<title>hello</title>", "HTML"),
        ("<SAMI>\n<BODY><SYNC Start=0><P>hello", "SAMI"),
        ("{1}{25}hello\n", "MicroDVD"),
        ("{\\rtf1\\ansi hello}", "RTF"),
    ],
)
def test_other_markup_is_refused_by_name(truecase, content, cause):
    assert cause in truecase(content, status=1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"850STL25.0100009A Wet Week".ljust(1024) + b"\0\1\0\xff\x8f", b"EBU STL subtitles"),
        (b"<SAMI><BODY><SYNC Start=0><P>caf\xe9", b"SAMI subtitles"),
        (b"PK\x03\x04\x14\0\xb7\xff", b"an Office document"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", b"a PDF"),
        (SRT.format("café", "open").encode("cp1252"), b"--encoding"),
    ],
)
def test_an_encoding_is_asked_for_only_if_one_would_help(truecase, content, cause):
    assert cause in truecase(content, status=1)


def test_markdown_is_refused_if_it_has_something_to_damage(truecase, tmp_path):
    (path := tmp_path / "notes.md").write_text("see [the map](docs/Map.png)\n")
    assert "Markdown" in truecase("", str(path), status=1)
    path.write_text("we left\n")
    assert truecase("", str(path)) == "We left\n"


def test_ttml_needs_no_namespace(truecase):
    wanted = "<tt>\n<body><p>We left</p></body></tt>"
    assert truecase(wanted.lower()) == wanted


@pytest.mark.parametrize(
    "wanted",
    [
        "{\\an8}<i>The gate is shut</i>",
        "<v ann>We left</v>",
        "<unk> We left <i>early</i>",
        "[APPLAUSE] Thank you\n>> Thank you",
        "Rates were 4.5 5.5 and 6",
    ],
)
def test_captions_tags_and_sounds_are_plain_text(truecase, wanted):
    assert truecase(wanted.lower().replace("applause", "APPLAUSE")) == wanted


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("where did you put it", "Where did you put it?"),
        ("She paid 4.50, then left.", "She paid 4.50, then left."),
        ("\ufeffTHANK YOU \r\n\r\n \nthank you\n", "\ufeffThank you. \r\n\r\n \nThank you.\n"),
        ("", ""),
    ],
)
def test_each_line_is_punctuated_by_itself(truecase, given, wanted):
    assert truecase(given, "--punctuate") == wanted


@pytest.mark.parametrize(
    "given", ["let's go we're gonna be late", "zorvanite quorvexol molvium " * 400], ids=len
)
def test_every_word_comes_back_whole_and_in_order(truecase, given):
    assert bare(truecase(given, "--punctuate")) == given


def test_a_long_line_is_written_before_it_has_been_read(truecase, monkeypatch):
    class Talk(io.BytesIO):
        def read1(self, size):
            written.append(sys.stdout.buffer.tell())
            return super().read1(size)

    written, said = [], "thank you" + " " * 2000
    monkeypatch.setattr(texts, "_READ_BYTES", 50_000)
    assert bare(truecase(Talk(said.encode() * 200), "--punctuate")) == said * 200
    assert written[len(written) // 2] > 0


def test_sentences_run_across_cues(truecase):
    said = SRT.format("<i>where did</i>", "<i>you put it</i>")
    assert truecase(said, "--punctuate") == SRT.format("<i>Where did</i>", "<i>you put it?</i>")


def test_a_silence_between_cues_speaks_for_a_full_stop(truecase):
    def stops(silence):
        said = ["we went to the shop", "we bought some milk", "and we paid", "then we left"] * 3
        times = [n * (1 + silence) for n in range(len(said))]
        srt = "".join(
            f"00:00:{at:06.3f} --> 00:00:{at + 1:06.3f}\n{words}\n\n"
            for at, words in zip(times, said, strict=True)
        )
        return truecase(srt, "--punctuate").count(".\n")

    assert stops(0) < stops(2.5)
