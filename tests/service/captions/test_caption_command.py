"""`wordtide caption`, on files and on a live pipe."""

import json
import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from caption_readers import by_ttconv
from feeding import letters
from harness import WORDTIDE, environment
from wordtide.captions import FORMATS, Settings
from wordtide_stream.cli import captioning, main
from wordtide_stream.cli.arrivals import Arrival
from wordtide_stream.cli.shelf import StateShelf

SAID = "good morning and welcome to the news from london where r&d <b>old costs rose " * 4
CTM = "".join(f"news 1 {n * 0.4:.1f} 0.35 {word}\n" for n, word in enumerate(SAID.split()))
THANKS = {"text": "thank you", "start": 1, "end": 2}


@pytest.fixture
def caption(tmp_path):
    def run(content, *flags, status=0):
        (file := tmp_path / "heard").write_text(content, "utf-8", newline="")
        state = {"WORDTIDE_STATE": str(tmp_path / "state")}
        result = CliRunner().invoke(main, ["caption", *flags, str(file)], env=state)
        assert isinstance(result.exception, SystemExit | None), result.exc_info
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + json.dumps(THANKS, indent=2).replace("\n", "\r\n"),
        '{"partial": "thank"}\n\n' + json.dumps([THANKS]),
        ";; a comment\r\n\r\ntalk A 1 0.5 THANK\r\ntalk A 1.5 0.5 YOU",
    ],
)
def test_a_file_is_read_however_it_was_saved(caption, content):
    assert caption(content, "--lang", "en", "--to", "SRT").stdout == (
        "1\n00:00:01,000 --> 00:00:02,400\nThank you.\n\n"
    )


def test_a_bad_message_is_named_and_the_rest_is_captioned(caption):
    content = '{"text": "thank"}\n{"text": "cut\n{"said": "what"}\n{"text": "you"}\n'
    result = caption(content, "--lang", "en", status=1)
    assert result.stdout == "Thank you.\n"
    assert re.search(r"line 2: .*\nline 3: .*'said'", result.stderr)


def test_a_file_without_times_is_refused_for_subtitles(caption):
    result = caption('{"text": "thank you"}', "--lang", "en", "--to", "vtt", status=1)
    assert (result.stdout, "needs the times of the words" in result.stderr) == ("", True)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize("to", ["srt", "vtt"])
def test_ffmpeg_reads_the_subtitles_without_complaint(caption, tmp_path, to):
    written = caption(CTM, "--lang", "en", "--to", to, "--width", "32").stdout
    (file := tmp_path / f"news.{to}").write_text(written, "utf-8")
    command = ["ffmpeg", "-v", "warning", "-i", file, "-f", "ass", "-"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stderr == ""
    cues = re.findall(r"^Dialogue: (?:[^,]*,){9}(.*)", done.stdout, re.M)
    assert len(cues) == written.count("-->") > 3
    lines = [line for cue in cues for line in cue.replace("\u2060", "").split(r"\N")]
    assert max(map(len, lines)) <= 32
    shown = SAID.replace("<b>", "‹b›") if to == "srt" else SAID
    assert re.sub("[,.?]", "", " ".join(lines)).lower() == shown.strip()


@pytest.mark.parametrize(("to", "sign", "width"), [("ttml", "-", 42), ("scc", ">>", 32)])
def test_a_broadcast_format_has_the_words_and_times_of_webvtt(caption, to, sign, width):
    talk = "".join(
        f"news {n // 30} {3 + n * 0.4:.1f} 0.35 {word}\n" for n, word in enumerate(SAID.split())
    )
    expected = by_ttconv(caption(talk, "--to", "vtt", "--width", str(width)).stdout, "vtt")
    shown = by_ttconv(caption(talk, "--to", to).stdout, to)
    assert shown_text(shown) == shown_text(expected).replace(" - ", f" {sign} ")
    assert any(cue.lines[0].startswith(f"{sign} ") for cue in shown)
    assert max(len(line) for cue in shown for line in cue.lines) <= width
    assert (shown[0].start, shown[-1].end) == pytest.approx((3, expected[-1].end), abs=0.02)


def shown_text(cues):
    return " ".join(line for cue in cues for line in cue.lines)


def test_ttml_names_the_language_that_was_guessed(caption):
    said = {"text": "guten morgen und willkommen zu den nachrichten", "start": 1, "end": 4}
    assert 'xml:lang="de"' in caption(json.dumps(said), "--to", "ttml").stdout


@pytest.mark.parametrize("to", FORMATS)
def test_an_empty_file_gives_a_well_formed_one(caption, to):
    assert caption("", "--to", to).stdout == FORMATS[to]().close()


def test_the_flags_make_a_caption_fit_to_show(caption):
    said = json.dumps({"text": "um damn it alpha met beta and gamma"})
    flags = "--fillers", "drop", "--profanity", "MASK", "--mask", "\ufeffAlpha\r\n\r\nbet*\r\n"
    shown = caption(said, "--lang", "en", *flags, "--mask", "gamma").stdout
    assert letters(shown) == ["****", "it", "*****", "met", "****", "and", "*****"]
    assert letters(caption(said, "--lang", "en").stdout) == letters(json.loads(said)["text"])
    assert "--gap must be 0 to 1" in caption(said, "--gap", "2", status=2).stderr


@pytest.fixture
def piped(tmp_path):
    """Pipe in `SAID`, a word to a message, with the times of arrival that a pace would give."""

    def run(to, pace, live=True, then=None):
        def messages(*_):
            for n, word in enumerate(SAID.split()):
                said = {"text": word, "start": 3 + n * 0.4, "end": 3.35 + n * 0.4}
                yield Arrival(json.dumps(said).encode(), n + 1, n * 0.4 / pace)
            if then:
                raise then

        arrivals = SimpleNamespace(are_live=lambda: live, messages=messages)
        models = StateShelf(tmp_path, marks=True, names=False)
        captioning.caption(arrivals, models, "en", None, Settings(names=False), to)

    return run


def test_cues_hurry_only_for_speech_that_comes_at_its_own_pace(piped, capsys):
    def cues(**how):
        piped("srt", **how)
        return by_ttconv(capsys.readouterr().out, "srt")

    from_a_file = cues(pace=1, live=False)
    assert cues(pace=4) == from_a_file
    assert len(cues(pace=1)) > len(from_a_file)


@pytest.mark.parametrize("to", ["ttml", "scc"])
@pytest.mark.parametrize("then", [KeyboardInterrupt, OSError])
def test_a_file_that_is_cut_short_is_well_formed(piped, capsys, to, then):
    with pytest.raises(then):
        piped(to, pace=1, then=then)
    text = shown_text(by_ttconv(capsys.readouterr().out, to))
    assert text.startswith("Good morning")
    assert then is OSError or len(text.split()) == len(SAID.split())


def test_a_live_pipe_is_answered_at_once_and_closed_by_a_silence(tmp_path):
    command = [*WORDTIDE, "caption", "--to", "json", "--silence", "0.1"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(WORDTIDE_STATE=str(tmp_path)), **pipes) as live:
        print('{\n  "partial" : "thank you very much"\n}', file=live.stdin, flush=True)
        partial, closed = (json.loads(live.stdout.readline()) for _ in range(2))
        assert (partial["committed"], partial["provisional"]) == ("", "Thank you very much")
        assert closed["cues"][0]["lines"] == [closed["committed"]] == ["Thank you very much."]
    assert live.returncode == 0
