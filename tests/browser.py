"""Chromium without a window, in which no host name resolves."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from tests.command_line import wait_until

ARGUMENTS = [
    "--headless=new",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def installed():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


@contextmanager
def chromium(width=1280, height=900):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in ARGUMENTS:
        options.add_argument(argument)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # As root, Chromium starts no other way.
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver"))
    ) as browser:
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        yield browser


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path):
        self.driver.get("about:blank")
        self.driver.get(Path(path).absolute().as_uri())

    def run(self, script, *arguments):
        """Once the page has drawn what is pending."""
        return self.driver.execute_async_script(
            "const frame = requestAnimationFrame, given = [...arguments], done = given.pop();"
            f"const task = function () {{ {script} }};"
            "frame(() => frame(() => frame(() => done(task(...given)))))",
            *arguments,
        )

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def click(self, selector, text=""):
        found = self.run(
            "const found = [...document.querySelectorAll(arguments[0])]"
            "  .find(each => each.textContent.startsWith(arguments[1]));"
            "found?.scrollIntoView({block: 'center'}); return found",
            selector,
            text,
        )
        assert found, f"no {selector} starts with {text!r}"
        target = self.run("return arguments[0].hash", found) if found.tag_name == "a" else None
        found.click()
        if target:  # A link is followed only after its click has returned.
            self.until(f"address === {target!r}")

    def set(self, selector, value):
        self.run(
            "const field = document.querySelector(arguments[0]); field.value = arguments[1];"
            "for (const name of ['input', 'change'])"
            "  field.dispatchEvent(new Event(name, {bubbles: true}))",
            selector,
            value,
        )

    def lit(self):
        return self.texts(".line:not(.faint) bdi")

    def press(self, *keys):
        self.run("return document.activeElement").send_keys(*keys)

    def focused(self):
        return self.run("return document.activeElement.textContent")

    def until(self, script):
        wait_until(lambda: self.run(f"return {script}"), 20)
