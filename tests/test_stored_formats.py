"""What users stored opens in every later release. The fixtures are never made again."""

from pathlib import Path

import pytest

from da_component import evaluate

FORMAT_1 = Path(__file__).parent / "fixtures/model_format_1"


@pytest.mark.parametrize("name", ["polygram", "tree", "memory", "neural", "transformer"])
def test_a_model_of_format_1_tags_its_dialogs_right(name):
    result = evaluate(FORMAT_1 / "dialogs.jsonl", FORMAT_1 / name)
    assert result["units"] > 30
    assert result["der"] == 0
