"""The compiled code: the same on every processor, and checked when asked."""

import os
import subprocess
import sys
from pathlib import Path

LEARN = """
from streams import DAY, Source
from wordtide import Capitalizer
from wordtide.state import digest

for model in [Capitalizer(half_life_days=20, capacity=3000)]:
    for day, page in enumerate(Source(4, size=9000).pages(400)):
        model.learn_one(page, day * DAY)
    print(model.evictions > 0, digest(model.to_state()))
"""

STRAY = """
import numpy as np
from wordtide._text.alphabet import alphabet, encode
from wordtide._text.tokens import TOKEN, find_tokens

for characters in alphabet(), alphabet()[:10].copy():
    try:
        print(find_tokens(np.zeros(40, TOKEN), encode("a word"), characters, 2))
    except IndexError:
        print("caught")
"""


def python(program, **variables):
    paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
    variables = os.environ | variables | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    return subprocess.check_output([sys.executable, "-c", program], env=variables, text=True)


def test_the_plainest_processor_learns_the_same_bits_as_this_one():
    here = python(LEARN)
    assert here.startswith("True")
    assert python(LEARN, NUMBA_CPU_NAME="generic") == here


def test_bounds_checks_catch_an_index_past_the_end():
    assert python(STRAY, NUMBA_BOUNDSCHECK="1").split() == ["12", "caught"]
