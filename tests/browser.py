"""Headless Chromium, for the tests of pages."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from harness import eventually

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
READ_TRACK = """
const [text, done] = arguments;
const track = document.createElement("track");
track.src = URL.createObjectURL(new Blob([text], { type: "text/vtt" }));
track.onerror = () => done(null);
track.onload = () =>
  done([...track.track.cues].map((c) => [c.startTime, c.endTime, c.getCueAsHTML().textContent]));
document.body.appendChild(document.createElement("video")).append(track);
track.track.mode = "hidden";
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url, width=1200, scheme="light"):
        """Open one of the views, and wait until it has heard from the service."""
        self.visit(url, width, scheme)
        self.wait_for("#state", "Connected")

    def visit(self, url, width=1200, scheme="light"):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.get("about:blank")
        self.driver.get(url)

    def reset(self):
        """Replace all the tabs with a new one."""
        old = self.driver.window_handles
        self.driver.switch_to.new_window("tab")
        new = self.driver.current_window_handle
        for handle in old:
            self.driver.execute_cdp_cmd("Target.closeTarget", {"targetId": handle})
        self.driver.switch_to.window(new)
        self.driver.get_log("browser")

    def cues(self, webvtt):
        """Return the start, end and shown text of each cue, as the browser reads a track."""
        self.visit("about:blank")
        return self.driver.execute_async_script(READ_TRACK, webvtt)

    def each(self, selector, expression="node.innerText"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})"
        return self.driver.execute_script(script, selector)

    def wait_for(self, selector, text):
        def shown():
            return any(
                text in each
                for each in self.each(selector, "node.checkVisibility() ? node.innerText : ''")
            )

        eventually(shown, f"{text!r} in {selector}", seconds=30)

    def type(self, selector, text):
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(text)

    def click(self, selector):
        self.driver.find_element(By.CSS_SELECTOR, selector).click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()


@contextmanager
def chromium():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", *QUIET]:
        options.add_argument(flag)
    if as_root:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield Page(driver)
