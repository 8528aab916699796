"""A call whose figures can be worked out by hand."""

from da_component import Dialog, Link, Turn, Unit

ROLES = {"Ann": "agent", "Bob": "customer"}


def said(speaker, start, end, text, act, *more, **marks):
    units = [Unit(text, act=act, **marks), *more]
    text = " ".join(unit.text for unit in units)
    return Turn(text, speaker, start=start, end=end, role=ROLES.get(speaker), units=units)


CALL = Dialog(
    id="call",
    extra={"team": "north"},
    turns=[
        said("Ann", 0, 2, "What is the matter?", "wh_question", awaits=True),
        said("Bob", 3, 6, "My new lamp came broken.", "statement", replies_to=Link(0, 0)),
        said(
            *("Ann", 6.5, 12.5, "That model is out, isn't it yet?", "yes_no_question"),
            Unit("We have a similar one.", act="statement"),
        ),
        said("Bob", 8, 8.5, "Mm-hm.", "acknowledge"),
        said("Bob", 12, 15, "When will the refund come?", "wh_question", awaits=True),
        said("Ann", 14.8, 17.8, "I will post it today.", "offer", promise=True),
        said("Bob", 19.8, 20.8, "Sorry, what?", "not_understood", repair="not_understood"),
        said("Ann", 25, 27, "Please keep the old lamp.", "request", awaits=True),
    ],
)
