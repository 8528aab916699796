from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ConversationPaused, SlotSet
from rasa_sdk.executor import CollectingDispatcher

# The import also registers the ready actions that the rules and the slot use.
from da_component.rasa_actions import dialog_acts, dialog_state

MOST_REPAIRS = 2


class ActionTellPrice(Action):
    """ "Yes. How much is it?" has one intent, but it both accepts and asks."""

    def name(self) -> str:
        return "action_tell_price"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Any]:
        if any(unit.answer == "yes" for unit in dialog_acts(tracker)):
            dispatcher.utter_message(response="utter_booked")
        dispatcher.utter_message("A ticket costs 12 euros.", dialog_act="statement")
        return []


class ActionNoticeTrouble(Action):
    """Sets the slot `stuck` once either side has failed to get through too often."""

    def name(self) -> str:
        return "action_notice_trouble"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Any]:
        # That the bot asks its question again is no sign of trouble.
        repairs = [
            item
            for item in dialog_state(tracker).repairs
            if item.speaker == "user" or item.act == "not_understood"
        ]
        return [SlotSet("stuck", len(repairs) > MOST_REPAIRS)]


class ActionHandOver(Action):
    def name(self) -> str:
        return "action_hand_over"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Any]:
        dispatcher.utter_message(response="utter_hand_over")
        return [ConversationPaused()]
