import io

import pytest

from da_component import load_model
from da_component.files.output import load_writer
from da_component.plugin import WriteRequest
from tests import browser


@pytest.fixture(scope="session")
def tagged(toy_model_folder):
    model = load_model(toy_model_folder)
    return lambda dialogs, **options: list(model.tag(dialogs, **options))


@pytest.fixture
def written(tmp_path):
    """Write dialogs in a format, and give the file."""

    def write(format, dialogs):
        writer, stream = load_writer(format), io.BytesIO()
        writer.write(WriteRequest(iter(dialogs), stream))
        path = tmp_path / f"result{writer.suffixes[0]}"
        path.write_bytes(stream.getvalue())
        return path

    return write


@pytest.fixture(scope="session")
def driver():
    pytest.importorskip("selenium")
    if not browser.installed():
        pytest.skip("needs chromium and chromedriver")
    with browser.chromium() as driver:
        yield driver


@pytest.fixture
def page(driver):
    yield browser.Page(driver)
    # An error in a script is logged, and so is any attempt to fetch something.
    assert driver.get_log("browser") == []
