from collections import Counter

import pytest

from wordtide_stream import demo
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.files.reading import read_pages


@pytest.fixture(scope="module")
def documents():
    return [prepare(page.message) for page in read_pages([str(demo.PAGES)])]


def test_the_sample_is_distinct_pages_in_date_order(documents):
    assert Counter(document.lang for document in documents) == {"en": 60, "pt": 30, "ja": 40}
    assert len({document.fingerprint for document in documents}) == len(documents)
    assert documents == sorted(documents, key=lambda document: document.time)


@pytest.mark.parametrize("name", ["QuorVex", "Copper Bridge", "LumiTejo"])
def test_the_new_names_enter_only_after_the_turning_point(documents, name):
    times = [document.time for document in documents if name.lower() in document.text.lower()]
    assert len(times) >= 10
    assert min(times) >= demo.TURNING_POINT.timestamp()


def test_the_japanese_pages_cover_both_styles_on_both_topics(documents):
    kinds = Counter((d.topic, d.analysis.style) for d in documents if d.analysis)
    assert kinds == {(t, s): 10 for t in ("business", "health") for s in ("written", "spoken")}
