"""What a user gets from a wheel, away from the checkout."""

import json
import re
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import pytest

from harness import Server, environment, eventually
from wordtide import starter
from wordtide_stream.cli import main

ROOT = Path(__file__).parent.parent
CAPTIONS = {  # model-written
    "de": "Ich glaube, dass der Zug nach Berlin fährt.",
    "en": "Where did you put the tickets to Paris?",
    "es": "¿Cuándo llega el tren de Madrid?",
    "fr": "Je pense que le train arrive à Lyon.",
    "it": "Il treno per Roma parte domani.",
    "ja": "切符はどこにありますか？",
    "nl": "Ik denk dat de trein naar Amsterdam gaat.",
    "pt": "Eu acho que o ônibus vai para São Paulo.",
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The files of a wheel that was built from an sdist."""
    folder = tmp_path_factory.mktemp("package")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    assert wheel.stat().st_size < 90e6
    with zipfile.ZipFile(wheel) as zipped:
        zipped.extractall(folder / "site")
    return folder / "site"


def listing(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in files if "__pycache__" not in path.parts}


def test_the_wheel_holds_the_two_packages_whole_and_nothing_else(installed):
    packed = {path for path in listing(installed) if "dist-info" not in path.parts[0]}
    assert packed == listing(ROOT / "models") | listing(ROOT / "stream")
    assert Path("wordtide/py.typed") in packed


def test_it_runs_from_another_folder_and_writes_nothing_into_its_own(installed, tmp_path):
    def python(*arguments):
        variables = environment(PYTHONPATH=str(installed), WORDTIDE_STATE=str(tmp_path))
        command = [sys.executable, *arguments]
        return subprocess.check_output(
            command, input="we met in paris", cwd=tmp_path, env=variables, encoding="utf-8"
        )

    before = listing(installed)
    assert python("-c", "import wordtide; print(wordtide.__file__)").startswith(str(installed))
    assert "QuorVex" in python("-m", "wordtide_stream", "demo")
    assert python("-m", "wordtide_stream", "truecase") == "We met in Paris"
    assert listing(installed) == before


@pytest.mark.parametrize("lang", starter.languages("punctuator"))
def test_it_captions_a_raw_sentence_in_every_language(installed, tmp_path, lang):
    said = re.sub("[,.¿?？]", "", CAPTIONS[lang].lower())
    captioned = subprocess.check_output(
        [sys.executable, "-m", "wordtide_stream", "caption", "--lang", lang, "--to", "text"],
        input=json.dumps({"text": said}),
        cwd=tmp_path,
        env=environment(PYTHONPATH=str(installed), WORDTIDE_STATE=str(tmp_path)),
        encoding="utf-8",
    )
    assert captioned.strip() == CAPTIONS[lang]


def test_the_wheel_declares_the_command(installed):
    (wheel,) = distributions(path=[str(installed)])
    assert wheel.entry_points["wordtide"].load() is main


def test_with_no_cache_folder_it_compiles_and_says_so(installed, tmp_path):
    home = tmp_path / "home"
    home.touch()  # not even root can make a folder in a file
    variables = {"PYTHONPATH": str(installed), "HOME": str(home), "XDG_CACHE_HOME": str(home)}
    with Server(tmp_path / "state", env=variables, fresh=True) as server:
        eventually(lambda: '"status":"compiling"' in server.request("/readyz")[1], "it to say so")
        assert server.request("/")[0] == 200
    # Compiling all the kernels again would take a minute, and teaching needs only one.
    teach = "from wordtide import Capitalizer as C; (m := C()).teach('iTide'); print(m.taught)"
    printed = subprocess.check_output([sys.executable, "-c", teach], env=environment(**variables))
    assert printed.strip() == b"['iTide']"
