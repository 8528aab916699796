"""These tests need the Python of the environment that .ci/rasa-env builds."""

import os
from importlib.metadata import distributions

import pytest

os.environ["RASA_TELEMETRY_ENABLED"] = "false"


class Missing(pytest.Module):
    def collect(self):
        reason = "Rasa is not installed; run tests/rasa in the environment of .ci/rasa-env"
        if os.environ.get("CI") == "true":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)


def pytest_pycollect_makemodule(module_path, parent):
    if not any(distributions(name="rasa")):
        return Missing.from_parent(parent, path=module_path)
