"""A small coding scheme for a shop. Model-written and model-labelled."""

import csv
from pathlib import Path

from da_component import Dialog, Turn, Unit

ENCODER = "Xenova/all-MiniLM-L6-v2"
CODES = {
    "refund": "The customer asks for their money back.",
    "delivery": "Asks where a parcel is, or when it will arrive.",
    "fault": "Complains that a product is broken or damaged.",
}
_FORMS = {
    "refund": ["I want my money back for the {}.", "Please refund the {}.", "Can I get a refund?"],
    "delivery": ["Where is my {}?", "When will the {} arrive?", "Has the {} been shipped yet?"],
    "fault": ["The {} is broken.", "My {} stopped working.", "There is a crack in the {}."],
}
ROWS = list(
    dict.fromkeys(
        (form.format(thing), code)
        for code, forms in _FORMS.items()
        for form in forms
        for thing in ("lamp", "kettle", "phone", "chair")
    )
)


def examples(rows=ROWS):
    return [Dialog(turns=[Turn(text, units=[Unit(text, act=code)])]) for text, code in rows]


def write_table(name, rows=ROWS, header=("text", "label")):
    with Path(name).open("w", newline="", encoding="utf-8") as table:
        csv.writer(table).writerows([header, *rows])


def acts(model, text):
    [dialog] = model.tag([Dialog(turns=[Turn(text)])])
    return [unit.act for unit in dialog.turns[0].units]
