"""Conformance checks for plugin authors to call from their own tests, and a corpus to test on."""

from da_component.testing.checks import check_plugin
from da_component.testing.corpus import toy_dialogs
from da_component.testing.watchers import ConformanceError

__all__ = ["ConformanceError", "check_plugin", "toy_dialogs"]
