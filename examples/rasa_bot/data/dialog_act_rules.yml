# Copy this file into any bot, with the entity, slot and first three actions of domain.yml.
version: "3.1"

rules:
  - rule: repeat the last turn when the user did not catch it
    steps:
      - intent: nlu_fallback
      - slot_was_set:
          - dialog_act: not_understood
      - action: action_repeat_last_turn

  - rule: let a backchannel pass
    steps:
      - intent: nlu_fallback
      - slot_was_set:
          - dialog_act: acknowledge
      - action: action_keep_listening

  - rule: wait when the user asks for time
    steps:
      - intent: nlu_fallback
      - slot_was_set:
          - dialog_act: hold
      - action: action_keep_listening

  # Leave this one out if the bot has a fallback rule of its own.
  - rule: fall back otherwise
    steps:
      - intent: nlu_fallback
      - action: action_default_fallback
