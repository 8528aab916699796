"""What users stored opens in every later release. The fixtures are never made again."""

from pathlib import Path

import pytest

from da_component import evaluate, load_model, read_dialogs

FORMAT_1 = Path(__file__).parent / "fixtures/model_format_1"
FORMAT_2 = Path(__file__).parent / "fixtures/model_format_2"


@pytest.mark.parametrize("name", ["polygram", "tree", "memory", "neural", "transformer"])
def test_a_model_of_format_1_tags_its_dialogs_right(name):
    result = evaluate(FORMAT_1 / "dialogs.jsonl", FORMAT_1 / name)
    assert result["units"] > 30
    assert result["der"] == 0


def test_a_model_of_format_2_finds_its_languages_acts_and_links():
    def marks(turn):
        return [(unit.text, unit.act, unit.replies_to) for unit in turn.units]

    dialogs = list(read_dialogs(FORMAT_2 / "dialogs.jsonl"))
    tagged = load_model(FORMAT_2 / "cascade").tag(dialogs)
    for given, dialog, language in zip(dialogs, tagged, ["en", "de"] * 2, strict=True):
        assert list(map(marks, dialog.turns)) == list(map(marks, given.turns))
        assert {turn.language for turn in dialog.turns} == {language}
