import pytest


@pytest.fixture
def page(browser):
    """A tab with nothing remembered, in which no script may fail."""
    yield browser
    failures = [
        each for each in browser.driver.get_log("browser") if each["source"] == "javascript"
    ]
    browser.reset()
    assert failures == []
