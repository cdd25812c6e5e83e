"""What every fork of wordtide starts with. See `forks`."""

import gc
from importlib import import_module

from wordtide import Rewriter, starter
from wordtide.names import Mender
from wordtide_stream.learning.learner import warm_up

LIBRARIES = (
    "anyio._backends._asyncio",
    "langcodes",
    "river.drift",
    "sklearn.tree",
    "trafilatura",
    "uvicorn.protocols.websockets.websockets_sansio_impl",
)
for name in "forks", "wordtide_stream.cli.serve", "wordtide_stream.service", *LIBRARIES:
    import_module(name)
warm_up()

# A process keeps one copy of its encoder, adviser and word lists, which these load.
english = starter.restorer("en")
english.capitalizer.learn_one("A page from Lisbon.")
english.predict_one("a caption")
Mender("en", english.capitalizer).explain("a caption")
Rewriter(starter.chooser()).rewrite("本を購入した。")
gc.freeze()
