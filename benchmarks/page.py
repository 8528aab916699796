"""How quick the page is with a thousand Switchboard calls, in CPU time of Chromium's renderer."""

import tempfile
from itertools import islice
from pathlib import Path
from typing import Any

from da_component import read_dialogs
from da_component.files.output import load_writer
from da_component.plugin import WriteRequest
from recipes.corpora import data_folder
from tests.browser import chromium

DRAWN = "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))"
STEPS = {
    "Filter by an act": "document.querySelector('#acts button').click()",
    "Clear the filter": "document.querySelector('#clear').click()",
    "Open a dialog": "document.querySelector('#dialogs a').click()",
}


def renderer_seconds(browser: Any) -> float:
    """Since the page's own process started."""
    browser.execute_cdp_cmd("Performance.enable", {})
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def main() -> None:
    calls = islice(read_dialogs(data_folder() / "swda"), 1000)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        page = Path(folder, "page.html")
        with page.open("wb") as stream:
            load_writer("html").write(WriteRequest(calls, stream))
        browser.get(page.as_uri())
        browser.execute_async_script(DRAWN)
        seconds, summary = renderer_seconds(browser), browser.find_element("id", "summary").text
        print(f"{summary}, {page.stat().st_size / 1e6:.0f} MB\nOpen the page: {seconds:.2f} s")
        for name, script in STEPS.items():
            started = renderer_seconds(browser)
            browser.execute_async_script(f"{script}; {DRAWN}")
            print(f"{name}: {renderer_seconds(browser) - started:.2f} s")


if __name__ == "__main__":
    main()
