import pytest

from da_builtins.corpora.damsl import dimensions, mrda_dimensions


def test_the_tagset_has_eight_dimensions_and_44_tags():
    # The paper's list names 43; NA is the 44th.
    assert [len(dimension.tags) for dimension in dimensions().values()] == [7, 6, 2, 11, 5, 1, 5, 6]


def test_rules_give_only_tags_of_their_own_dimension():
    for dimension in dimensions().values():
        assert {tag for tag, _ in dimension.mrda} <= {*dimension.tags, "NA"}


@pytest.mark.parametrize(
    ("label", "tags"),
    [
        ("s", "Task Assert NA NA NA NA NA NA"),
        ("s^aa", "Task NA NA NA Accept Response-To NA NA"),
        ("b.x", "Communication-mgt NA NA NA NA NA Backchannel NA"),
        ("qy^d^rt.%--", "Task NA NA Implicit-Info-request NA NA NA AbandChangeMind"),
        ("qy^bu^m", "Task NA NA Explicit-Confirm-request NA NA Repeat-rephrase NA"),
        ("s:qw.%-", "Task Assert NA NA NA NA NA Interrupted"),
        ("%", "NA NA NA NA NA NA NA NA"),
        ("z", ""),
        ("x", ""),
        ("", ""),
    ],
)
def test_mrda_labels(label, tags):
    assert list(mrda_dimensions(label).values()) == tags.split()
