"""Headless Chromium, cut off from the network. As a script, times the opening of a report."""

import json
import shutil
import sys
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = [
    "--headless=new",
    "--no-sandbox",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1100,1100",
]


class Browser(webdriver.Chrome):
    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in FLAGS:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def open(self, path):
        """Returns once every map is on the screen."""
        self.get("about:blank")
        self.get_log("performance")
        self.get(Path(path).resolve().as_uri())
        self.wait(lambda: not self.all(".explorer:not(.ready)"))
        self.execute_async_script(
            "document.querySelector('.map')?.scrollIntoView({block: 'center'});"
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )

    def wait(self, condition):
        WebDriverWait(self, 60, poll_frequency=0.05).until(lambda _: condition())

    def mouse(self):
        return webdriver.ActionChains(self, duration=50)

    def one(self, selector):
        return self.find_element("css selector", selector)

    def all(self, selector):
        return self.find_elements("css selector", selector)

    def requests(self):
        """What the page has asked for, apart from data within it."""
        events = [json.loads(line["message"])["message"] for line in self.get_log("performance")]
        asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        urls = [each["request"]["url"] for each in asked if each["documentURL"].startswith("file:")]
        return [url for url in urls if not url.startswith("data:")]


if __name__ == "__main__":
    with Browser() as browser:
        browser.get("about:blank")
        began = time.perf_counter()
        browser.open(sys.argv[1])
        browser.one(".explorer input").send_keys(sys.argv[2] + "\n")
        assert browser.one(".readout caption").text == sys.argv[2]
        print(time.perf_counter() - began)
        assert browser.get_log("browser") == []
