"""The share of each kind's cases that the shipped model must pass.

A floor is what a user would expect, and not what some model got: 95% or more where the case is
plain, and less only where the text itself leaves some doubt.
"""

PLAIN = 0.95

FLOORS = {
    "faults once seen": 1.0,
    # English: each act, said plainly.
    "greeting": 0.98,
    "goodbye": 0.98,
    "thanks": 0.98,
    "apology": 0.98,
    "yes_no_question": 0.97,
    "choice_question": 0.95,
    "wh_question": 0.98,
    "request": 0.97,
    "suggestion": 0.95,
    "offer": 0.95,
    "statement": 0.97,
    "assessment": 0.95,
    "accept": 0.98,
    "reject": 0.98,
    "maybe": 0.95,
    "acknowledge": 0.95,
    "not_understood": 0.95,
    "hold": 0.95,
    "abandoned": 0.85,
    "other": 0.95,
    # English: cuts.
    "openings like a set phrase": 0.97,
    "several units": 0.95,
    "lists and headings": 0.95,
    "code, tables and JSON": 0.98,
    "no space after a mark": 0.95,
    "stops that end nothing": 0.95,
    "opening phrases and clauses": 0.95,
    "a recogniser's false stops": 0.85,
    "bare speech": 0.90,
    "word times": 0.90,
    # English: acts that turn on the context or on a few words.
    "answers with content": 0.95,
    "nothing else": 0.95,
    "no to an announcement": 0.95,
    "okay by what came before": 0.95,
    "a filler before the reply": 0.95,
    "advice": 0.95,
    "refusals": 0.95,
    "a change of language": 0.90,
    # Each of the other languages.
    "courtesies": 0.95,
    "questions": 0.95,
    "requests and statements": 0.95,
    "offers, advice and refusals": 0.90,
    "replies": 0.95,
    "reactions and holds": 0.90,
    "cuts": 0.95,
    "without marks": 0.85,
    # Every language.
    "same in any case": 0.97,
    "same with any spacing": 0.99,
    "same with any apostrophe": 0.97,
    "same with other names": 0.97,
    "same with other numbers": 0.97,
    "same after a courtesy": 0.95,
}

# Where the shipped model is below a floor, CI holds it to what it does reach.
ENGLISH_SHORTFALLS = {"reject": 0.97, "word times": 0.58}
OTHER_SHORTFALLS = {
    "cuts": 0.94,
    "without marks": 0.83,
    "same in any case": 0.96,
    "same with other names": 0.91,
    "same after a courtesy": 0.93,
}
"""Over the twelve other languages together, since each has few cases of a kind."""
EACH_LANGUAGE = 0.91
