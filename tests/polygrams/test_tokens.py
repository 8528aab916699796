import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.polygrams.tokens import bare_tokens, marked_tokens, split_marks


@pytest.mark.parametrize(
    ("word", "marked", "bare"),
    [
        ("Don’t,", ["Don't", ","], ["don't"]),
        ("¿Dónde?", ["¿", "Dónde", "?"], ["dónde"]),
        ("uh-huh", ["uh-huh"], ["uh-huh"]),
        ("?!", ["?!"], []),
        ("है।", ["है", "।"], ["है"]),
        ("几点？", ["几", "点", "？"], ["几", "点"]),
        ("<number>", ["<number>"], ["<number>"]),
    ],
)
def test_tokens(word, marked, bare):
    assert (marked_tokens(word), bare_tokens(word)) == (marked, bare)


@given(st.text())
def test_splitting_loses_nothing(word):
    assert "".join(split_marks(word)) == word
