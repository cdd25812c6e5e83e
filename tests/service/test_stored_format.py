"""Every released format stays readable. Add a fixture for a new version; never remake one.

Each is the state folder of a killed service: a snapshot of `corpus.english(40)`,
`corpus.japanese(20)`, the spelling "van der Berg" and a label on 書類, and a log that goes on with
`corpus.about("QuorVex")`, one more Japanese page, the spelling "iTide" and a label on 特許.
"""

import json
import shutil
from pathlib import Path

import pytest

import corpus
from harness import Server
from wordtide.state import FORMAT

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_released_state_opens_whole_and_goes_on(version, tmp_path):
    with Server(shutil.copytree(FIXTURES / f"state-{version}", tmp_path / "state")) as server:
        server.wait_until_ready()
        heard = "on friday anna mclaren of the bbc met van der berg, quorvex and itide in new york"
        assert server.post("truecase", {"text": heard})[1]["text"] == (
            "On Friday Anna McLaren of the BBC met van der Berg, QuorVex and iTide in New York"
        )

        _, choice = server.post("choose", {"text": "事業者は書類と特許を提出する。"})
        assert choice["topic"] == "business"
        words = {word["surface"]: word for word in choice["words"]}
        assert [name for name, word in words.items() if word["labelled"]][:2] == ["書類", "特許"]
        assert not words["書類"]["appropriate"]
        assert words["特許"]["evidence"]["written"] == pytest.approx(11, abs=0.1)

        watched = json.loads(server.request("/v1/status")[1])["languages"]
        assert (watched["en"]["watched"], watched["ja"]["watched"]) == (45, 21)

        assert server.post("pages", corpus.english(1)[0])[1]["skipped"] == "duplicate"
        assert server.post("pages", corpus.english(1, seed=7)[0])[1] == {"position": 72}
        server.stop()
