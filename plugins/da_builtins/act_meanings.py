"""What the default acts mean, for a reader who has not seen the manual."""

from collections.abc import Collection

_DEFAULT_TAGSET = {
    "statement": "Informs, gives an opinion, or answers with content: “It came broken.”",
    "assessment": "Reacts with a judgement: “Oh, that's great.”",
    "yes_no_question": "Asks whether: “Is it still open?”",
    "choice_question": "Asks which of those named: “Tea or coffee?”",
    "wh_question": "Asks an open question: “How long does it take?”",
    "request": "Wants the listener to act, however politely: “Could you spell that?”",
    "suggestion": "Proposes a course: “How about Friday?”",
    "offer": "Offers or promises to act: “I'll send it over.”",
    "accept": "Says yes, or agrees: “Sure.”",
    "reject": "Says no, or disagrees: “Not really.”",
    "maybe": "Says neither yes nor no: “I'm not sure.”",
    "acknowledge": "Shows that they follow: “Uh-huh.”",
    "not_understood": "Asks for a repeat: “Sorry, what?”",
    "greeting": "Opens the conversation: “Good morning.”",
    "goodbye": "Closes the conversation: “Talk to you later.”",
    "thanks": "Thanks the listener: “Cheers for that.”",
    "apology": "Apologises: “Sorry about the wait.”",
    "hold": "Keeps the floor, or asks for time: “Um, let me see.”",
    "abandoned": "Breaks off: “But if we…”",
    "other": "Does none of the other things.",
}


def act_meanings(acts: Collection[str]) -> list[tuple[str, str]]:
    """None for another tagset, in which an act of the same name may mean something else."""
    known = sum(act in _DEFAULT_TAGSET for act in acts)
    return list(_DEFAULT_TAGSET.items()) if known > len(acts) / 2 else []
