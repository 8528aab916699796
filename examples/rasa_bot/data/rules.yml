version: "3.1"

rules:
  - rule: offer a ticket
    steps:
      - intent: greet
      - action: utter_offer_ticket

  - rule: book it
    steps:
      - intent: affirm
      - action: utter_booked

  # After a question, "uh-huh" may mean yes.
  - rule: book it on a yes that the NLU missed
    steps:
      - intent: nlu_fallback
      - slot_was_set:
          - dialog_act: accept
      - action: utter_booked

  - rule: say goodbye
    steps:
      - intent: deny
      - action: utter_goodbye

  - rule: tell the price
    steps:
      - intent: ask_price
      - action: action_tell_price
      - action: action_ask_open_question

  - rule: hand over instead of falling back once more
    steps:
      - intent: nlu_fallback
      - slot_was_set:
          - stuck: true
      - action: action_hand_over

  - rule: hand over instead of repeating once more
    steps:
      - intent: nlu_fallback
      - slot_was_set:
          - stuck: true
          - dialog_act: not_understood
      - action: action_hand_over
