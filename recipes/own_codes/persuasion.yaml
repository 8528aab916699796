# Model-written, after the definitions of Wang et al. 2019.
credibility-appeal: Gives the organisation's credentials, record and impact, to win trust.
donation-information: Explains the procedure of donating, such as the range of amounts and how it is deducted from the payment.
logical-appeal: Uses reasoning and evidence that a donation will make a tangible difference for children.
emotion-appeal: Stirs empathy, guilt or anger about children who suffer.
self-modeling: Says that they will donate themselves, as a role model.
foot-in-the-door: Asks for only a small donation, since even a little helps.
