import gc
import os
import signal
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from broker import Broker, missing_tools
from browser import chromium
from harness import Topics

collect_ignore = ["preload.py"]  # importing it loads the kernels and the models

# A shell's background jobs ignore Ctrl-C, and the tests' own processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A test may skip on a machine that lacks a part, but in CI every test has to run."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def can_run_kafka():
    if missing := missing_tools():
        pytest.skip(f"a real Kafka needs Java 17+ and Maven; not found: {', '.join(missing)}")


def pytest_collection_modifyitems(items):
    """Start with the longest files and end with the library's, so that the workers end together."""
    slow = "test_deployment", "test_guarantees", "test_outages", "test_managed", "test_offline"
    slow += "test_docs", "test_packaging"
    quick = "tests/library/", "models/"
    items.sort(key=lambda item: (item.path.stem not in slow, item.nodeid.startswith(quick)))


def pytest_collection_finish():
    gc.freeze()  # or every full collection goes through all the modules and the tests


def pytest_configure(config):
    config.brokers = ExitStack()
    config.add_cleanup(config.brokers.close)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """Start one broker for all the workers of a parallel run."""
    config = node.config
    if not (hasattr(config, "broker") or os.environ.get("WORDTIDE_TEST_KAFKA") or missing_tools()):
        config.broker = Broker(Path(config.brokers.enter_context(TemporaryDirectory())))
        config.brokers.enter_context(config.broker)
    node.workerinput["kafka"] = hasattr(config, "broker") and config.broker.address


@pytest.fixture(scope="session")
def kafka_address(request, tmp_path_factory):
    """The broker named in WORDTIDE_TEST_KAFKA, or else a real one started for this run."""
    shared = getattr(request.config, "workerinput", {}).get("kafka")
    if address := os.environ.get("WORDTIDE_TEST_KAFKA") or shared:
        yield address
        return
    request.getfixturevalue("can_run_kafka")
    with Broker(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker.address


@pytest.fixture(scope="session")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture
def topics(kafka_address):
    return Topics(kafka_address)
