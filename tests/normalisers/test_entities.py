import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_component import Dialog, DialogActTracker, Entity, Turn, Unit, load_model, train
from da_component.plugin import SettingsError, TurnView
from tests.toy import toy_dialogs

LISTS = {"card": ["gold card", "gold card plus", "Visa"], "bank branch": ["High Street"]}
TEXT = "Uh-huh we asked Priya about the bill"
EXTRA = Dialog(
    turns=[Turn(TEXT, entities=[Entity(32, 36, "paper")], units=[Unit(TEXT, act="statement")])]
)


def trained(**options):
    dialogs = [*toy_dialogs(3), EXTRA]
    return train(dialogs, dialogs, normaliser="entities", options={"entities": options})


def normalised(model, text, entities=None):
    return " ".join(model.pipeline.normaliser.normalise(TurnView.of(Turn(text, entities=entities))))


@pytest.fixture(scope="module")
def model():
    return trained(lists=LISTS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's £40, or 3.50 each.", "It's <number>, or <number> each."),
        ("twenty-one or twenty one", "<number> or <number> <number>"),
        ("One second, may I? No one came.", "One second, may I? No one came."),
        ("Friday, May 5th at 10:30 or 2024-03-05", "<date>, <date> <number> at <date> or <date>"),
        ("Well I'm Tom Jones, OK? Lovely.", "Well I'm <name> <name>, OK? Lovely."),
        ("priya said Uh-huh Where", "<name> said Uh-huh Where"),
        (
            "My Gold Card Plus, my gold card and gold",
            "My <card> <card> <card>, my <card> <card> and gold",
        ),
        ("(visa) in high street", "(<card>) in <bank_branch> <bank_branch>"),
    ],
)
def test_placeholders(model, text, expected):
    assert normalised(model, text) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("PERSON", "to <name> <name>, now"),
        ("time", "to <date> <date>, now"),
        ("card", "to <card> <card>, now"),
        ("paper", "to <paper> <paper>, now"),
        ("never seen", "to old acme, now"),
    ],
)
def test_entities_found_upstream(model, label, expected):
    assert normalised(model, "to old acme, now", [Entity(3, 11, label)]) == expected


def test_languages_and_kinds():
    model = trained(languages=["fr", "es"], kinds=["number", "date"])
    assert (
        normalised(model, "un train lundi à Metz, vingt-et-un o doce")
        == "un train <date> à Metz, <number> o <number>"
    )


@given(
    st.text().filter(str.split),
    st.lists(st.builds(Entity, st.integers(-5, 30), st.integers(-5, 30), st.just("ORG"))),
)
def test_one_word_for_each_word(model, text, entities):
    assert len(normalised(model, text, entities).split()) == len(TurnView.of(Turn(text)).words)


@pytest.mark.parametrize("classifier", ["polygram", "sct", "memory-based"])
def test_any_classifier_learns_from_placeholders_and_the_text_stays(classifier, tmp_path):
    (lists := tmp_path / "lists.yaml").write_text("card: [visa, amex]")
    said = (
        [(f"{n}", "amount") for n in range(20)] + [("visa", "card")] * 10 + [("okay", "fine")] * 30
    )
    dialogs = [Dialog(turns=[Turn(text, units=[Unit(text, act=act)])]) for text, act in said]
    options = {"entities": {"lists": str(lists)}}
    train(
        dialogs,
        dialogs,
        classifier=classifier,
        normaliser="entities",
        options=options,
        output=tmp_path / "m",
    )
    lists.unlink()
    tracker = DialogActTracker(load_model(tmp_path / "m"))
    units = [tracker.track(text).units[0] for text in ("  Amex", "9000")]
    assert [(u.act, u.text, u.start_char) for u in units] == [
        ("card", "Amex", 2),
        ("amount", "9000", 0),
    ]


@pytest.mark.parametrize("content", [None, b"card: visa", b"[: x", b"\xff\xfe\xfd"])
def test_a_bad_list_is_refused(content, tmp_path):
    if content:
        (tmp_path / "lists.yaml").write_bytes(content)
    with pytest.raises(SettingsError, match=r"lists\.yaml"):
        trained(lists=str(tmp_path / "lists.yaml"))
