"""What the README and the docs show works: examples, commands, routes, topics and metrics."""

import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import corpus
from harness import Server, environment, run
from wordtide_stream.cli import main

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]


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


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_each_link_leads_to_a_file_and_a_heading_that_exist():
    notes = [*ROOT.glob("models/**/README.md"), *ROOT.glob("stream/**/README.md")]
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md", *notes]:
        for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert broken == []


def shown(pattern, pages=PAGES):
    found = {each for page in pages for each in re.findall(pattern, page.read_text("utf-8"), re.M)}
    assert found
    return found


def flags(command):
    own = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    names = command.list_commands(None) if isinstance(command, click.Group) else []
    return own.union({"--help"}, *(flags(command.get_command(None, name)) for name in names))


def test_each_command_that_is_shown_takes_the_flags_that_it_is_shown_with():
    for name, rest in shown(r"(?:^|[$|`] ?)wordtide ([a-z]+)((?: [^ `|#\n]+)*)(?:`|$| +[|#])"):
        if given := set(re.findall(r" (--[a-z-]+)", rest)):
            assert given <= flags(main.get_command(None, name)), f"{name}{rest}"


def test_each_flag_that_is_named_exists():
    manuals = [page for page in PAGES if page.stem not in ("benchmarks", "contributing")]
    others = {"--env", "--scale", "--cost"}  # Docker's, and a benchmark's
    others |= {"--size", "--box", "--provisional"}  # the overlay's CSS
    assert shown(r"`(--[a-z][a-z-]+)[` ]", manuals) - flags(main) == others


def test_the_service_has_the_routes_topics_and_metrics_that_are_shown(tmp_path, topics):
    with Server(tmp_path / "state", "--blank", *topics.flags) as server:
        paths = json.loads(server.wait_until_ready().request("/openapi.json")[1])["paths"]
        routes = {route.replace("NAME", "{feed}") for route in shown(r"[` ](/v1/[\w/.-]+)`")}
        assert routes - paths.keys() == set()

        with topics.admin() as admin:
            made = set(admin.list_topics())
        named = shown(r"`wordtide\.([a-z.]+)`", [ROOT / "docs/messages.md"])
        assert {topics.prefix + name for name in named} - made == set()

        for page in corpus.english(30) + corpus.japanese(30):
            server.post("pages", page)
        server.post("truecase", {"text": "we met in paris", "lang": "en"})
        wanted = shown(r"`(wordtide_[a-z0-9_]+)`") - {"wordtide_stream"}
        exposed = re.findall(r"^# TYPE (\w+)", server.request("/metrics")[1], re.M)
        assert wanted - set(exposed) == set()
