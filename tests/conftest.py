import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of unpacked corpora and sample files."""
    if not (folder := os.environ.get("DA_COMPONENT_DATA")):
        pytest.skip("DA_COMPONENT_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def toy_model_folder(tmp_path_factory):
    """`lm` and `polygram`, trained on the toy corpus."""
    from da_component import train
    from tests.toy import toy_dialogs

    folder = tmp_path_factory.mktemp("models") / "toy"
    train(toy_dialogs(), output=folder)
    return folder


@pytest.fixture
def cli(toy_model_folder, tmp_path, monkeypatch):
    """The command line, in an empty folder in which `toy` is a model."""
    from tests.command_line import run

    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy").symlink_to(toy_model_folder)
    return run
