"""The README's examples, run as they stand."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import environment, run

README = Path(__file__).parent.parent / "README.md"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README.read_text("utf-8"), re.M | re.S)


def test_the_demo_prints_what_the_readme_shows():
    assert run("demo").stdout == blocks("text")[0]


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session[2:40])
def test_each_console_session_gives_its_output(session, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = environment(PATH=path, WORDTIDE_STATE=str(tmp_path / "state"))
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.M)
    assert steps
    for command, output in steps:
        printed = subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=variables, encoding="utf-8"
        )
        assert printed == output


@pytest.mark.parametrize("session", blocks("pycon"), ids=lambda session: session[4:40])
def test_each_python_session_gives_its_output(session):
    example = doctest.DocTestParser().get_doctest(session, {}, "README", str(README), 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)
