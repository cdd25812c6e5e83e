"""What every fork of wordtide starts with. See `forks`."""

import gc
from importlib import import_module

from wordtide_stream.learning.learner import warm_up

for name in "wordtide_stream.service", "river.drift", "onnxruntime", "trafilatura", "langcodes":
    import_module(name)
warm_up()
gc.freeze()
