from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

# The import also registers the ready actions that the rules and the slot use.
from da_component.rasa_actions import dialog_acts


class ActionTellPrice(Action):
    """ "Yes. How much is it?" has one intent, but it both accepts and asks."""

    def name(self) -> str:
        return "action_tell_price"

    def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> list[Any]:
        if any(unit.act == "accept" for unit in dialog_acts(tracker)):
            dispatcher.utter_message(response="utter_booked")
        dispatcher.utter_message("A ticket costs 12 euros.", dialog_act="statement")
        return []
