import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_component import Turn, Word
from da_component.records.bare import bare_turn
from da_component.records.view import TurnView
from da_component.records.word_breaks import split_words


@pytest.mark.parametrize(
    "words",
    [
        "Hi,|where",
        "really?|No",
        "ok...|so",
        "done.|Next",
        "fertig.|Über",
        "thanks.|I",
        "Hola,|¿qué",
        "نعم،|شكرا",
        "好|的，|谢|谢。",
        "我|的|iPhone|坏|了？|OK",
        "は|い。|「そ|う」|で|す",
        "3.50|元",
    ],
)
def test_a_word_ends_at_a_mark_or_a_character(words):
    assert split_words(words.replace("|", ""), "marks") == words.split("|")
    assert split_words(words.replace("|", ""), "spaces") == [words.replace("|", "")]


@pytest.mark.parametrize(
    "word",
    [
        *("e.g.,", "U.S.A.", "example.com", "1,000", "10:30am", "file.PDF", "ann.Lee@mail.org"),
        *("https://a.org/b?c", "shop.org/find?q", "f(a=1,b)", "don't", "안녕하세요.", "¿Qué?"),
    ],
)
def test_a_mark_inside_a_word_ends_nothing(word):
    assert split_words(word, "marks") == [word]


@given(st.text("aB1 .,?:¿「」。好は\n(\u3099"))
def test_the_words_are_the_text_without_its_spaces(text):
    view = TurnView.of(Turn(text))
    assert all(view.words) and "".join(view.words) == "".join(text.split())
    assert [text[start:end] for start, end in zip(view.starts, view.ends)] == view.words


def test_listed_words_stay_whole():
    turn = Turn("你好 谢谢", words=[Word("你好", 0, 1), Word("谢谢", 1, 2)])
    assert TurnView.of(turn).words == ["你好", "谢谢"]


def test_bare_chinese_has_no_spaces():
    assert bare_turn(Turn("好的，谢谢。")).text == "好的谢谢"
