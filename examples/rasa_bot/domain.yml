version: "3.1"

intents: [greet, affirm, deny, ask_price]

entities:
  - dialog_act:
      influence_conversation: false

slots:
  dialog_act:
    type: categorical
    values: [not_understood, acknowledge, hold, accept]
    mappings:
      # Only where the bot would fall back, so that no other story sees the slot.
      - type: from_entity
        entity: dialog_act
        intent: nlu_fallback
      # Any other message empties it, a button's payload too.
      - type: custom
        action: action_clear_dialog_act
  stuck:
    type: bool
    mappings:
      - type: custom
        action: action_notice_trouble

actions:
  - action_clear_dialog_act
  - action_repeat_last_turn
  - action_keep_listening
  - action_ask_open_question
  - action_tell_price
  - action_notice_trouble
  - action_hand_over

responses:
  utter_offer_ticket:
    - text: Would you like a ticket for tonight?
      buttons:
        - {title: "Yes, please.", payload: /affirm}
        - {title: "No, thanks.", payload: /deny}
      metadata:
        dialog_act: yes_no_question
  utter_booked:
    - text: Your ticket is booked.
  utter_goodbye:
    - text: Another time, then. Goodbye.
  utter_default:
    - text: I can only help with tickets for tonight.
      metadata:
        dialog_act: not_understood
  utter_hand_over:
    - text: I am passing you to a colleague.
