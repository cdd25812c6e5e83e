"""The examples in the README and the docs that show their output, run as they stand."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import environment, run

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def examples(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(blocks(page, language), 1)
        if block.startswith(("$ ", ">>> "))
    ]


def test_the_demo_prints_what_the_readme_shows():
    assert run("demo").stdout == blocks(README, "text")[0]


@pytest.mark.parametrize("session", examples("console"))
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


@pytest.mark.parametrize("session", examples("pycon|python"))
def test_each_python_session_gives_its_output(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(session, {}, "example", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)
