"""Make docs/images/report.png from the example. It needs Chromium and selenium."""

import tempfile
import time
from pathlib import Path

from da_component.cli import main as command_line
from tests.browser import chromium

PICTURE = Path("docs/images/report.png")


def main() -> None:
    PICTURE.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chromium(1240, 1000) as browser:
        page = Path(folder, "report.html")
        command_line(["tag", "examples/conversation.txt", "-o", str(page)], standalone_mode=False)
        browser.get(page.as_uri())
        time.sleep(1)  # The timeline is drawn once its width is known.
        browser.save_screenshot(str(PICTURE))
    print(f"{PICTURE}: {PICTURE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
