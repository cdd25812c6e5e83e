"""What every command has in common, and the first minute with a new installation."""

import json
import re
import signal
import subprocess
from functools import partial
from importlib.metadata import version

import click
import pytest

from harness import PATIENCE, WORDTIDE, environment, inspect, run
from wordtide_stream.cli import main

HEAVY = {"numpy", "numba", "llvmlite", "river", "kafka", "fugashi", "starlette", "sklearn", "lxml"}


def commands(group=main, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield pytest.param((*path, name), command, id=" ".join((*path, name)))


@pytest.mark.parametrize(("path", "command"), list(commands()))
def test_each_command_shows_an_example(path, command):
    assert re.search(rf"Examples?:\n.*wordtide {' '.join(path)}", command.help, re.DOTALL)
    assert not [option for option in command.params if getattr(option, "hidden", False)]


@pytest.mark.parametrize("arguments", [["--help"], ["eval", "--help"]], ids=" ".join)
def test_help_is_whole_and_imports_nothing_heavy(arguments):
    traced = run(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}, fresh=True)
    imported = {line.split("|")[-1].strip() for line in traced.stderr.splitlines()}
    assert "click" in imported
    assert "...\n" not in traced.stdout.partition("Commands:")[2]
    assert not imported & HEAVY


def test_version_and_shell_completion():
    assert run("--version").stdout == f"wordtide {version('wordtide')}\n"
    asking = {"_WORDTIDE_COMPLETE": "bash_complete", "COMP_WORDS": "wordtide tr", "COMP_CWORD": "1"}
    assert run(env=asking).stdout == "plain,truecase\n"


def test_a_new_installation_answers_from_the_starters_and_writes_nothing(tmp_path):
    state = ["--state", tmp_path / "state"]
    for heard, wanted in [
        ("we met in paris on monday", "We met in Paris on Monday"),
        ("der zug kommt am montag", "Der Zug kommt am Montag"),
    ]:
        assert run("truecase", *state, stdin=heard).stdout == wanted
    words = json.loads(run("choose", *state, stdin="当該会社は広い土地を有する。").stdout)["words"]
    assert [word["surface"] for word in words if not word["appropriate"]] == ["当該", "有する"]
    assert "de, en, es" in run("truecase", *state, "--lang", "sv", stdin="a", status=1).stderr
    assert not (tmp_path / "state").exists()


def test_a_mistyped_state_is_pointed_out(tmp_path):
    missing = tmp_path / "sate"
    assert f"no folder {missing}" in run("truecase", "--state", missing, stdin="").stderr
    assert run("truecase", stdin="", env={"WORDTIDE_STATE": str(missing)}).stderr == ""


def test_a_glossary_is_taught_from_standard_input_whole_or_not_at_all(tmp_path):
    teach = partial(run, "teach", "--lang", "en", "--state", tmp_path)
    assert "'42'" in teach("-", stdin="iZorb\n42\n", status=1).stderr
    assert "no spelling" in teach("-", stdin="\n", status=1).stderr
    teach("-", stdin="\ufeffQuorVex\r\n\r\nvan der Berg \r\n")
    assert teach("--list").stdout == "QuorVex\nvan der Berg\n"


def test_a_new_state_goes_on_from_the_starters(tmp_path):
    run("learn", "--state", tmp_path, "--lang", "en", "-", stdin="We toured the QuorVex plant.")
    cased = run("truecase", "--state", tmp_path, stdin="the quorvex plant in paris").stdout
    assert cased == "The QuorVex plant in Paris"
    pages = {lang: model["pages"] for lang, model in inspect(tmp_path)["models"].items()}
    assert pages == dict.fromkeys(["de", "es", "fr", "it", "ja", "nl", "pt"], 0) | {"en": 1}


@pytest.fixture
def truecasing(tmp_path):
    """A command in mid-conversation."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [*WORDTIDE, "truecase", "--lang", "en", "--state", tmp_path]
    with subprocess.Popen(command, env=environment(), bufsize=0, **pipes) as process:
        process.stdin.write(b"hello\n")
        assert process.stdout.readline() == b"Hello\n"
        yield process


def test_ctrl_c_ends_quietly(truecasing):
    truecasing.send_signal(signal.SIGINT)
    assert (truecasing.wait(PATIENCE), truecasing.stderr.read()) == (130, b"")


def test_a_closed_pipe_ends_quietly(truecasing):
    truecasing.stdout.close()
    truecasing.stdin.write(b"again\n")
    assert (truecasing.wait(PATIENCE), truecasing.stderr.read()) == (1, b"")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["feed", "-"], "--kafka"),
        (["feed", "--kafka", "no-port", "-"], "HOST:PORT"),
        (["serve", "--role", "ingest"], "--kafka"),
        (["serve", "--listen", "nowhere"], "HOST:PORT"),
        (["serve", "--kafka-password", "secret"], "--kafka-protocol"),
        (["learn", "no-such-file"], "no-such-file"),
        (["learn", "--lang", "not a language", "-"], "not a language"),
        (["learn", "--encoding", "klingon", "-"], "klingon"),
        (["teach", "--lang", "en"], "--list"),
        (["teach", "--lang", "en", "--list", "--remove"], "--list"),
        (["teach", "--lang", "en", ""], "empty"),
        (["truecase", "--encoding", ""], "not an encoding"),
        (["truecase", "we met in paris"], "standard input"),
        (["server"], "Did you mean 'serve'?"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_wrong_usage_exits_with_2_and_names_the_cause(arguments, cause, tmp_path):
    assert (
        cause in run(*arguments, stdin="", status=2, env={"WORDTIDE_STATE": str(tmp_path)}).stderr
    )
