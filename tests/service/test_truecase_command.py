"""`wordtide truecase`, on plain text and on subtitles."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import corpus
from harness import PATIENCE, WORDTIDE, environment, run

SRT = (
    "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>We met Anna McLaren in New</i>\r\n\r\n"
    "2\r\n00:00:02,000 --> 00:00:03,000\r\nYork on Monday. The trains\r\nwere late\r\n\r\n"
    "3\r\n00:00:03,000 --> 00:00:04,000\r\n- They saw the café\r\n"
)


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    folder = tmp_path_factory.mktemp("truecase")
    pages = corpus.write(folder / "pages.jsonl", corpus.english(60))
    run("learn", "--blank", "--state", folder / "state", pages)
    return folder / "state"


def truecase(state, *arguments, stdin=b"", **options):
    """Bytes in and bytes out, so that line ends and encodings show."""
    return run("truecase", "--state", state, *arguments, stdin=stdin, **options).stdout


@pytest.mark.parametrize(
    "wanted", ["", "\ufeffWe met  in\tLisbon\r\n\r\nThe BBC\0 left\nOn Monday"]
)
def test_each_line_starts_a_sentence_and_only_case_changes(state, wanted):
    given = wanted.lower().encode()
    assert truecase(state, "--lang", "en", stdin=given, fresh=True) == wanted.encode()


def test_a_long_input_has_no_seams(state):
    wanted = "We met Anna McLaren in a café in Lisbon\n" * 20_000
    assert truecase(state, stdin=wanted.upper().encode()) == wanted.encode()


def test_a_turkish_locale_is_not_applied_to_english(state):
    turkish = {"LC_ALL": "tr_TR.UTF-8"}
    assert truecase(state, stdin=b"IT IS TIME", env=turkish, fresh=True) == b"It is time"


def test_capitals_can_be_kept(state):
    text = b"they saw the Harbour in osaka"
    assert truecase(state, stdin=text) == b"They saw the harbour in Osaka"
    assert truecase(state, "--keep-capitals", stdin=text) == b"They saw the Harbour in Osaka"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_sentences_and_names_run_across_cues(state, tmp_path, encoding):
    path = tmp_path / "talk.srt"
    path.write_bytes(SRT.lower().encode(encoding))
    assert truecase(state, path, "--encoding", encoding) == SRT.encode(encoding)


def test_webvtt_is_recognised_on_standard_input(state):
    form = "WEBVTT\n\nNOTE london\n\nlisbon\n00:01.000 --> 00:02.000 align:start\n<v ANN>{}\n"
    cased = truecase(state, stdin=form.format("WE MET <c.red>IN</c> LONDON").encode())
    assert cased.decode() == form.format("We met <c.red>in</c> London")


def test_a_line_is_answered_before_the_input_ends(state):
    command = [*WORDTIDE, "truecase", "--state", state]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with ThreadPoolExecutor() as pool, subprocess.Popen(command, env=environment(), **pipes) as p:
        try:
            p.stdin.write(b"we met in lisbon\n")
            assert pool.submit(p.stdout.readline).result(PATIENCE) == b"We met in Lisbon\n"
        finally:
            p.kill()


def test_a_wrong_encoding_is_named_with_the_way_out(state, tmp_path):
    path = tmp_path / "old.txt"
    path.write_bytes("the café".encode("cp1252"))
    assert "--encoding" in run("truecase", "--state", state, path, status=1).stderr
    assert "klingon" in run("truecase", "--encoding", "klingon", path, status=2).stderr


def test_a_language_with_no_model_is_named(state):
    assert "'fi'" in run("truecase", "--state", state, "--lang", "fi", stdin="a", status=1).stderr


def test_a_short_first_line_does_not_settle_the_language(tmp_path):
    command = [*WORDTIDE, "truecase", "--state", tmp_path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=environment(), **pipes) as process:
        process.stdin.write("olá\n".encode())
        assert process.stdout.readline().decode() == "Olá\n"
        rest, _ = process.communicate(b"we met on monday and i left the room\n", PATIENCE)
    assert rest == b"We met on Monday and I left the room\n"


def test_text_in_a_language_with_no_model_draws_a_warning(state):
    french = "nous sommes allés à paris avec marie pour voir le président\n"
    warning = run("truecase", "--state", state, stdin=french).stderr
    assert "looks like 'fr', which has no capitalizer, so it is cased as 'en'" in warning
    assert run("truecase", "--state", state, "--lang", "en", stdin=french).stderr == ""
    assert run("truecase", "--state", state, stdin=SRT).stderr == ""
    assert run("truecase", "--state", state, stdin="明日は雨が降ります。" * 5).stderr == ""


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("talk.scc", b"Scenarist_SCC V1.0\n\n00:00:01:00\t94ae 94ae\n", "SCC"),
        ("talk.srt", b"we met in paris\n", "no timed cues"),
        ("talk.srt", SRT.replace("é", "e").encode("utf-16-le"), "--encoding"),
    ],
    ids=["scc", "no cues", "utf-16 with no mark"],
)
def test_subtitles_that_cannot_be_read_are_refused(state, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    refusal = run("truecase", "--state", state, tmp_path / name, status=1)
    assert (cause in refusal.stderr, refusal.stdout) == (True, "")


def test_the_encoder_finds_more_names_and_adds_no_marks(tmp_path):
    said, flags = (
        "he starred in pretty woman and home alone\n",
        ["truecase", "--state", tmp_path, "--lang"],
    )
    plain, helped = (run(*flags, "en", *more, stdin=said).stdout for more in ([], ["--encoder"]))
    assert ("Pretty" in plain, "Pretty" in helped, helped.lower()) == (False, True, said)
    assert "no encoder for 'sv'" in run(*flags, "sv", "--encoder", stdin=said, status=1).stderr
