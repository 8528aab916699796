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
