"""Dialog JSONL, a line at a time."""

from msgspec.structs import replace

from da_builtins.formats.accounting import Reading, check_speakers
from da_builtins.formats.chat_layouts import CHAT
from da_builtins.formats.notation import tidy_name
from da_builtins.formats.paths import follow, spelt_as
from da_builtins.formats.records import JsonFormat, is_dialog_jsonl
from da_component.plugin import Dialog, ReadOptions, Source, Turn, decode_dialog


class DialogLines(JsonFormat):
    # It also takes JSON that is broken, so that the user hears where.
    loose = True
    splittable = True

    def recognises(self, source: Source) -> bool:
        if is_dialog_jsonl(source):
            return True
        if source.suffix in (".jsonl", ".ndjson"):
            return not any(source.json_sample)  # Other records need their layout described.
        return (source.is_json or source.suffix == ".json") and not source.json_keys

    def dialogs(self, record: bytes, options: ReadOptions) -> list[Dialog]:
        dialog = decode_dialog(record)
        turns = dialog.turns
        if any(turn.speaker is not None for turn in turns) or not any(t.extra for t in turns):
            return [dialog]
        if names := _speakers_under_other_key(turns, options):
            return [replace(dialog, turns=[replace(t, speaker=n) for t, n in zip(turns, names)])]
        # What was tagged or labelled has been read before, and must open again as it is.
        if not any(turn.units or turn.role for turn in turns):
            check_speakers(Reading(turns=turns, fields=[turn.extra for turn in turns]), options)
        return [dialog]


def _speakers_under_other_key(turns: list[Turn], options: ReadOptions) -> list[str | None]:
    """From the user's path, or else from the first key that names a speaker in a chat."""
    keys = list(dict.fromkeys(key for turn in turns for key in turn.extra or ()))
    for steps in spelt_as(options.columns.get("speaker", CHAT.speaker), keys):
        values = (follow(turn.extra, steps) for turn in turns)
        names = [tidy_name(value) if type(value) in (str, int) else None for value in values]
        # A title is another in every turn, and a customer's id is the same for every role.
        title = len(set(names)) == len(names) > 3
        shared = len(set(names)) == 1 < len({turn.role for turn in turns})
        if any(names) and ("speaker" in options.columns or not (title or shared)):
            return names
    return []
