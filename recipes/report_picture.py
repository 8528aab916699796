"""Make docs/images/report.png from the example. It needs Chromium, selenium and Pillow."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image

from da_component.cli import main as command_line
from tests.browser import chromium

PICTURE = Path("docs/images/report.png")
WIDTH = 1180


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        command_line(["tag", "examples/conversation.txt", "-o", str(page)], standalone_mode=False)
        with chromium(WIDTH, 2000) as browser:
            browser.get(page.as_uri())
            time.sleep(1)  # The timeline is drawn once its width is known.
            screen = Image.open(io.BytesIO(browser.get_screenshot_as_png()))
            height = browser.execute_script("return document.body.offsetHeight")
    PICTURE.parent.mkdir(exist_ok=True)
    picture = screen.crop((0, 0, WIDTH, height)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
