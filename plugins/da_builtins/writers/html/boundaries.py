"""The pause and the pitch at the end of each unit."""

import logging
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from da_builtins.prosody.stretch import Stretch
from da_builtins.prosody.times import own_stretch, word_times
from da_component.plugin import Dialog, DialogActError, Floats, TurnView, Unit, printable

log = logging.getLogger("da_component")

# pitch.js draws the contour on this same axis: seconds from the unit's end.
_CONTOUR_SECONDS = np.linspace(-1.0, 1.0, 51)
_SHORTEST_PAUSE_SECONDS = 0.05


class Boundaries:
    """Ask for the units in order, so that each turn is measured once."""

    def __init__(self, dialog: Dialog, warned: set[str]) -> None:
        self._dialog = dialog
        self._warned = warned
        """Shared by a page's dialogs, since a missing extra troubles every one of them."""
        self._turn = -1
        self._word_ends: Sequence[int] = ()
        self._times: Floats | None = None
        self._stretch: Stretch | None = None
        self.trouble: str | None = None
        """Why the recording could not be used."""
        if dialog.audio and not any(turn.words for turn in dialog.turns):
            self.trouble = "The pitch is not shown, as the transcript has no word times."

    def after(self, turn: int, unit: Unit) -> dict[str, Any]:
        if turn != self._turn:
            self._measure(turn)
        if self._times is None:
            return {}
        word = bisect_left(self._word_ends, unit.end_char or 0)
        end = self._times[word, 1]
        if np.isnan(end):
            return {}
        found: dict[str, Any] = {}
        pause = self._times[word + 1, 0] - end if word + 1 < len(self._times) else 0
        if pause >= _SHORTEST_PAUSE_SECONDS:
            found["pause"] = round(float(pause), 2)
        if self._stretch is not None:
            frames = np.floor((end + _CONTOUR_SECONDS - self._stretch.start) / self._stretch.step)
            track = self._stretch.pitch
            heard = (frames >= 0) & (frames < len(track))
            hertz = np.nan_to_num(track.take(frames.astype(int), mode="clip")) * heard
            found["pitch"] = hertz.round().astype(int).tolist()
        return found

    def _measure(self, index: int) -> None:
        turn = self._dialog.turns[index]
        self._turn, self._times, self._stretch = index, None, None
        if not turn.words:
            return
        view = TurnView.of(turn, None if self.trouble else self._dialog.audio)
        self._word_ends = view.ends
        try:
            self._times, stretch = word_times(view), own_stretch(view)
            self._stretch = stretch if stretch and len(stretch.pitch) else None
        except DialogActError as error:
            self.trouble = f"The pitch is not shown: {error}"
            if self.trouble not in self._warned:
                self._warned.add(self.trouble)
                log.warning("%s", printable(self.trouble))
