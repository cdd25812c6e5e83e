import re
import signal
import sys

import pytest

import forks
from harness import PATIENCE, environment, eventually


@pytest.mark.skipif(not forks.AVAILABLE, reason="needs Linux")
def test_the_demo_opens_on_a_playing_feed_in_which_a_name_is_mended(page, tmp_path):
    (opened := tmp_path / "opened").touch()
    (printed := tmp_path / "printed").touch()
    note = f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])"
    env = environment(BROWSER=f'{sys.executable} -c "{note}" %s')
    demo = forks.Fork(["demo", "--serve", "--listen", "127.0.0.1:0"], env, b"", printed, printed)
    try:
        page.open(eventually(opened.read_text, "a browser to be opened"))
        page.wait_for("#air", "Live")
        page.wait_for("#transcript", "QuorVex")
        page.wait_for("#transcript", "core vex")
    finally:
        demo.send_signal(signal.SIGINT)
    assert demo.wait(PATIENCE) == 0
    assert re.findall(r"http\S+", printed.read_text("utf-8")) == [opened.read_text()]
