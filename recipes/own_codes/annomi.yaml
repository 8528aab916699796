# Model-written, after the definitions of Wu et al. 2022.
open question: An open question, which invites the client to tell what, how or why.
closed question: A closed question, which can be answered with yes, no or a number.
reflection: Repeats or rephrases what the client has said, thinks or feels.
information: Gives facts, explanations or feedback about health and treatment.
advice: Suggests what the client should do, or offers a solution.
other: A short acknowledgement, a greeting or thanks.
