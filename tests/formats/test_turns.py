from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from da_builtins.formats.turns import Run, interleave, runs_of, timed_words
from da_component import Word


def turns(*captions):
    runs = [Run(timed_words(text, start, end), speaker) for speaker, start, end, text in captions]
    return [(turn.speaker, turn.text) for turn in interleave(runs)]


def test_a_backchannel_comes_after_the_sentence_that_it_falls_in():
    assert turns(
        ("A", 0, 2, "I went to"),
        ("B", 2.2, 2.6, "Mm-hmm."),
        ("A", 3.5, 5, "the shop."),
        ("A", 6, 7, "It was shut."),
    ) == [("A", "I went to the shop."), ("B", "Mm-hmm."), ("A", "It was shut.")]


def test_an_answer_between_two_sentences_stays_there():
    captions = [("A", 0, 1, "Tea?"), ("B", 1.1, 1.3, "Yes."), ("A", 1.4, 2, "Good.")]
    assert turns(*captions) == [("A", "Tea?"), ("B", "Yes."), ("A", "Good.")]


def test_a_real_interruption_ends_the_turn():
    captions = [("A", 0, 1, "I went to"), ("B", 1, 2, "Sorry, who?"), ("A", 2.2, 3, "Me.")]
    assert [speaker for speaker, _ in turns(*captions)] == ["A", "B", "A"]


def test_without_punctuation_the_pause_decides():
    opening = [("A", 0, 2, "do you want"), ("B", 2.1, 2.4, "yeah")]
    assert len(turns(*opening, ("A", 2.7, 3, "tea"))) == 2
    assert len(turns(*opening, ("A", 3.5, 4, "good"))) == 3


def test_two_who_speak_at_once_are_not_shuffled_word_by_word():
    def stream(text, start):
        return [
            Word(word, start + n / 4, start + (n + 1) / 4) for n, word in enumerate(text.split())
        ]

    one = runs_of(stream("so we could meet on friday", 0), ["A"] * 6)
    other = runs_of(stream("no i am away then", 0.6), ["B"] * 5)
    texts = [turn.text for turn in interleave(other + one)]
    assert texts == ["so we could meet on friday", "no i am away then"]


def test_no_time_is_made_up_for_the_words_inside_a_caption():
    assert timed_words("a b c", 1, 2) == [Word("a", 1), Word("b"), Word("c", None, 2)]


def test_a_script_without_spaces_gets_none():
    (turn,) = interleave(runs_of([Word("你好", 0, 1), Word("世界", 1, 2), Word("OK", 2, 3)]))
    assert (turn.text, len(turn.words)) == ("你好世界 OK", 3)


@given(
    st.lists(
        st.tuples(st.sampled_from("ABC"), st.floats(0, 2), st.sampled_from(["yeah", "so I", "No."]))
    )
)
def test_each_speaker_keeps_their_words_in_order(steps):
    captions, clock = [], 0
    for speaker, gap, text in steps:
        clock += gap
        captions.append((speaker, clock, clock + 0.5, text))
    found = turns(*captions)
    for who in "ABC":
        given_words = " ".join(text for speaker, _, text in steps if speaker == who)
        assert " ".join(text for speaker, text in found if speaker == who) == given_words
    assert all(one[0] != other[0] for one, other in pairwise(found))
