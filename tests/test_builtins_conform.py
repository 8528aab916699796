"""Every built-in part is held to the checks that are offered to plugin authors."""

import pytest

from da_component.contracts.registry import installed
from da_component.testing import check_plugin

KINDS = ("segmenter", "classifier", "normaliser", "sequence model", "language identifier")
PARTS = [
    (found.kind, found.plugin.name)
    for found in installed().registrations
    if found.kind in KINDS and found.origin.startswith("da_builtins")
]


@pytest.mark.parametrize(("kind", "name"), PARTS)
def test_conforms(kind, name, request):
    options = {}
    if name in ("neural", "cascade"):
        pytest.importorskip("torch")
        options = {"neural": {"epochs": 6, "width": 24, "learning_rate": 0.01}}
    if name in ("transformer", "cascade"):
        options |= request.getfixturevalue("tiny_transformer")
    check_plugin(kind, name, learns=name != "none", options=options)
