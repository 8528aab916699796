version: "3.1"

nlu:
  - intent: greet
    examples: |
      - hello
      - hello there
      - hello, good evening
      - hi
      - hi there
      - hi, good evening
  - intent: affirm
    examples: |
      - yes
      - yes please
      - yes I would
      - sure
      - sure, book me a ticket
      - yes, book me a ticket
  - intent: deny
    examples: |
      - no
      - no thanks
      - no, not tonight
      - not tonight
      - not today, thanks
      - no I would not
  - intent: ask_price
    examples: |
      - how much is it
      - how much is a ticket
      - how much does it cost
      - how much are they
      - tell me the price
      - is it expensive
