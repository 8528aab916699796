import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_component import InputError, Turn, Unit, Word, limits
from da_component.records.bare import bare_turn, bare_word
from da_component.records.reference import place_units
from da_component.records.view import TurnView


def words_of(text, *listed):
    return TurnView.of(Turn(text, words=[Word(word) for word in listed])).words


@given(st.text())
def test_words_are_the_pieces_between_spaces(text):
    view = TurnView.of(Turn(text), breaks="spaces")
    assert (
        view.words
        == text.split()
        == [text[start:end] for start, end in zip(view.starts, view.ends)]
    )


@given(st.lists(st.tuples(st.text("abA,.-“ 好", max_size=5), st.booleans()), max_size=8))
def test_listed_words_leave_no_character_out(pieces):
    text = "".join(piece for piece, _ in pieces)
    words = words_of(text, *(piece for piece, listed in pieces if listed))
    assert "".join("".join(words).split()) == "".join(text.split())
    assert all(word == word.strip() != "" for word in words)


def test_listed_words_take_the_punctuation_beside_them():
    assert words_of("“Yes,” he said - twice.", "yes", "he", "said", "twice") == [
        "“Yes,”",
        "he",
        "said -",
        "twice.",
    ]
    assert words_of("好的，谢谢。", "好的", "谢谢") == ["好的，", "谢谢。"]


def test_a_word_that_is_not_in_the_text_is_named():
    with pytest.raises(InputError, match="word 2, 'maybe'"):
        words_of("yes no", "yes", "maybe")


def test_times_in_milliseconds_are_named():
    with pytest.raises(InputError, match="milliseconds"):
        TurnView.of(Turn("a b", words=[Word("a", 0, 300), Word("b", 320, 600)]))


def test_a_turn_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit"):
        TurnView.of(Turn("a" * (limits.TURN_CHARACTERS + 1)))


def test_words_in_no_unit_form_unlabelled_ones():
    spans, units = place_units(TurnView.of(Turn("um yes  do it now")), [Unit("YES do", act="x")])
    assert spans == [(0, 1), (1, 3), (3, 5)]
    assert [(u.text, u.act) for u in units] == [("um", None), ("yes  do", "x"), ("it now", None)]


def test_a_unit_that_is_not_in_the_text_is_named():
    with pytest.raises(InputError, match="unit 2, 'yes'"):
        place_units(TurnView.of(Turn("yes no")), [Unit("no"), Unit("yes")])


@pytest.mark.parametrize(
    ("word", "bare"),
    [("Don't!", "don't"), ("¿Qué?", "qué"), ("$3.50,", "$3.50"), ("[Name].", "[name]"), ("--", "")],
)
def test_a_bare_word_keeps_what_is_spoken(word, bare):
    assert bare_word(word) == bare


def test_a_bare_turn_keeps_its_units_and_times():
    words = [Word("Yes", 0, 1), Word("!", 1, 1), Word("Why?", 2, 3)]
    units = [Unit("Yes !", act="a"), Unit("Why?", act="q")]
    assert bare_turn(Turn("Yes ! Why?", words=words, units=units)) == Turn(
        "yes why",
        words=[Word("yes", 0, 1), Word("why", 2, 3)],
        units=[Unit("yes", act="a"), Unit("why", act="q")],
    )


@pytest.mark.parametrize(
    ("text", "span"), [("I know, no", (2, 3)), ("nothing? No.", (1, 2)), ("nope, sorry", (0, 1))]
)
def test_a_unit_is_a_whole_word_where_there_is_one(text, span):
    spans, units = place_units(TurnView.of(Turn(text)), [Unit("no", act="reject")])
    assert [place for place, unit in zip(spans, units) if unit.act] == [span]


def test_units_without_spaces_end_where_their_listed_words_do():
    turn = Turn("好谢谢，好", words=[Word("好"), Word("谢谢"), Word("好")])
    spans, _ = place_units(TurnView.of(turn), [Unit("好"), Unit("谢谢，"), Unit("好")])
    assert spans == [(0, 1), (1, 2), (2, 3)]
