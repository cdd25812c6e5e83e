"""Starts wordtide as a fork of a process that has imported everything and loaded the kernels.

A fork is a real process, which can be signalled and killed, and it starts seconds sooner. Tests of
what happens at the start itself ask for a `fresh` process.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from unittest import mock

AVAILABLE = sys.platform == "linux"  # elsewhere, system libraries do not survive a fork


class Fork:
    """As much of `subprocess.Popen` as the tests use. Its output goes to two files."""

    def __init__(self, arguments, env, stdin, stdout, stderr):
        given = arguments, env, Path.cwd(), stdin, stdout, stderr
        self._process = _context().Process(target=_main, args=given)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            self.kill()
            raise subprocess.TimeoutExpired("wordtide", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


@cache
def _context():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["preload"])
    paths = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(paths)):
        forkserver.ensure_running()
    return context


def _main(arguments, env, folder, stdin, stdout, stderr):
    from wordtide_stream.cli import main

    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    reading, writing = os.pipe()

    def feed():
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(stdin)

    threading.Thread(target=feed, daemon=True).start()
    for number, path in (1, stdout), (2, stderr):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    os.dup2(reading, 0)
    sys.stdin = os.fdopen(0, encoding="utf-8")
    main(arguments, prog_name="wordtide")
