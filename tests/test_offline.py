"""wordtide calls nobody and leaves no device id, as strace sees it in an empty network namespace.

Run as a program, this file is the user whose work is traced.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from ipaddress import ip_address
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from harness import PATIENCE, WORDTIDE, Server, eventually, run

ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', ""]
STRACE = ["strace", "-f", "-qq", "--seccomp-bpf", "--trace=connect,sendto,sendmsg,sendmmsg"]
DESTINATION = re.compile(r'sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"')
DNS_PORT = 53
HEARD = {"text": "we flew to new york", "lang": "en", "close": True}


def use_the_library():
    """Import onnxruntime before any model is loaded, as a program with a recogniser may."""
    starter = import_module("wordtide.starter")
    import_module("onnxruntime")
    assert starter.restorer("en").restore(HEARD["text"]).text == "We flew to New York."


def use_wordtide(folder):
    """Learn, caption and serve, and keep the processes running until standard input closes."""
    page = {"url": "https://news.example/a", "html": "<p>We met in Lisbon and talked all day.</p>"}
    (folder / "pages.jsonl").write_text(json.dumps(page))
    run("learn", "--state", folder / "state", "--lang", "en", folder / "pages.jsonl", fresh=True)

    command = [*WORDTIDE, "caption", "--state", folder / "state", "--lang", "en", "--to", "json"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as caption,
        Server(folder / "state", fresh=True) as server,
    ):
        caption.stdin.write(json.dumps(HEARD).encode() + b"\n")
        caption.stdin.flush()
        assert b"We flew" in caption.stdout.readline()
        assert server.wait_until_ready().post("pages", page)[0] == 202
        assert server.post("feeds/studio", HEARD)[1]["committed"] == "We flew to New York."
        assert server.post("rewrite", {"text": "本を購入した。"})[0] == 200
        use_the_library()  # last, so that the commands inherit no variable that it sets
        print("working", flush=True)
        sys.stdin.read()
        server.stop()


@contextmanager
def traced(folder, *arguments):
    """Run Python with no network and a new home, until the block ends."""
    (folder / "home/.cache").mkdir(parents=True)
    kernels = user_cache_path("wordtide", ensure_exists=True)  # which take minutes to compile
    (folder / "home/.cache/wordtide").symlink_to(kernels)
    # Nothing else is inherited, since onnxruntime keeps quiet by itself where it sees `CI`.
    env = {"PATH": os.environ["PATH"], "HOME": str(folder / "home")}
    env["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
    (folder / "trace").touch()
    command = [*ISOLATED, *STRACE, "-o", folder / "trace", sys.executable, *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as user:
        yield user
        user.stdin.close()
        assert user.wait(PATIENCE) == 0


def destinations(folder):
    found = DESTINATION.findall((folder / "trace").read_text())
    return {(ip_address(address), int(port)) for port, address in found}


def outside(folder):
    """A name lookup counts even if the resolver is on loopback."""
    return {
        (ip, port) for ip, port in destinations(folder) if port == DNS_PORT or not ip.is_loopback
    }


def left_at_home(folder):
    return {name for _, _, names in os.walk(folder / "home") for name in names}


def test_learning_captioning_and_serving_call_nobody_and_leave_no_device_id(tmp_path):
    if not all(map(shutil.which, ["unshare", "ip", "strace"])):
        pytest.skip("needs unshare, ip and strace")
    if subprocess.run([*ISOLATED, *STRACE, "true"], capture_output=True).returncode:
        pytest.skip("needs the right to make a network namespace, and to trace in it")

    ours, bare = tmp_path / "ours", tmp_path / "bare"
    with traced(ours, __file__, ours) as user:
        assert user.stdout.readline() == b"working\n"
        # onnxruntime first calls some seconds after its import. A bare one that starts later than
        # ours shows that a call is seen, and that ours have had the time to make theirs.
        with traced(bare, "-c", "import onnxruntime, sys; sys.stdin.read()"):
            eventually(lambda: outside(bare), "onnxruntime alone to call home", seconds=60)
    assert "deviceid" in left_at_home(bare)
    assert destinations(ours), "the trace missed the requests to the service"
    assert (outside(ours), left_at_home(ours)) == (set(), set())


if __name__ == "__main__":
    use_wordtide(Path(sys.argv[1]))
