"""A trained network: one encoder pass a turn, which serves both the boundaries and the acts."""

import struct
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from da_builtins.neural import context
from da_builtins.neural.encoders import Encoded, Encoder, RecurrentEncoder, TransformerEncoder
from da_builtins.neural.end_of_turn import COMPLETE, END_OF_TURN, EndOfTurn
from da_builtins.neural.features import word_features
from da_builtins.neural.prompt import PromptRows, find_prompt
from da_builtins.neural.spec import HEAD, SPEC, Spec
from da_builtins.neural.windows import Window, cut_windows
from da_builtins.onnx_session import open_session
from da_builtins.prosody.times import word_times
from da_component.plugin import Floats, PartFiles, TurnView, UnitScores

_WINDOWS_AT_ONCE = 8
# The head needs some 25 kB for each unit of a call.
_MOST_UNITS_A_CALL = 512


class Network:
    def __init__(self, files: PartFiles) -> None:
        self.spec = spec = files.read_json(SPEC, Spec)
        self._encoder: Encoder = (
            RecurrentEncoder(files) if spec.kind == "recurrent" else TransformerEncoder(files, spec)
        )
        self._head = open_session(files, HEAD) if spec.labels else None
        self._end_of_turn = EndOfTurn(files, spec) if END_OF_TURN in files else None
        self._outputs = ["acts", *["tags"] * bool(spec.dimensions), *["cues"] * bool(spec.cues)]
        self._prompt, self._passed_over = spec.prompt_rows(), frozenset(spec.passed_over)
        self._slots = spec.head_table()[1]
        labels = len(spec.labels)
        self._column: dict[object, int] = {act: column for column, act in enumerate(spec.labels)}
        self._act_rows = [
            [context.act_rows(distance, speaker, labels) for speaker in range(3)]
            for distance in range(context.CONTEXT_UNITS)
        ]

    def encode(self, turns: Sequence[TurnView]) -> list[Encoded]:
        """Each turn is encoded once, by whichever part asks first."""
        windows: list[Window] = []
        waiting: list[tuple[TurnView, int]] = []
        places: dict[object, int] = {}
        for turn in turns:
            if self in turn.shared:
                continue
            window = self._whole(turn)
            if len(turn.words) > self.spec.window:
                turn.shared[self] = self._long(window)
                continue
            # A quarter of a call's turns repeat an earlier one, such as "Uh-huh."
            words_alone = window.features is None and not window.lead_in
            key = tuple(turn.words) if words_alone else len(windows)
            if (place := places.setdefault(key, len(windows))) == len(windows):
                windows.append(window)
            waiting.append((turn, place))
        encoded = self._encoder.encode(windows) if windows else []
        for turn, place in waiting:
            turn.shared[self] = encoded[place]
        return [turn.shared[self] for turn in turns]

    def states_of(self, words: Sequence[str]) -> Floats:
        """The state of each word of a sentence that is read alone, as far as one window goes."""
        return self._encoder.encode([Window(words[: self.spec.window], None)])[0][1]

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        peaks: list[Floats] = []
        edges: list[Floats] = []
        rows: list[int] = []
        for turn, (_, states) in zip(turns, self.encode(turns)):
            earlier, words = self._earlier_rows(turn), len(states)
            if prompt := self._prompt:
                asked = self._prompt_rows(prompt, turn)
                earlier += asked
            for first, stop in turn.spans:
                # `reduceat` would do all units at once, but goes down the columns and is slower.
                opening = states[first]
                peaks.append(np.maximum.reduce(states[first:stop]) if stop - first > 1 else opening)
                edges += opening, states[stop - 1]
                rows += context.unit_rows(first == 0, stop == words, stop - first)
                rows += earlier
                if prompt:
                    rows += prompt.reply_rows(turn.words[first:stop], asked)
        outputs, names = self._run_head(peaks, edges, rows), self.spec.cues
        acts = outputs[0]
        dimensions = self._name_tags(outputs[1].tolist()) if self.spec.dimensions else None
        cues = [dict(zip(names, row)) for row in outputs[-1].tolist()] if names else None
        if cues and self._end_of_turn:
            last = -1
            for turn in turns:
                last += len(turn.spans)
                if turn.silence is not None and turn.spans and turn.spans[-1][1] == len(turn.words):
                    judged = turn, turn.shared[self], acts[last], cues[last]
                    cues[last][COMPLETE] = self._end_of_turn.complete(*judged)
        if len(turns) == 1:
            return [UnitScores(acts, dimensions, cues)]
        results, start = [], 0
        for turn in turns:
            stop = start + len(turn.spans)
            own = slice(start, stop)
            results.append(
                UnitScores(acts[own], dimensions and dimensions[own], cues and cues[own])
            )
            start = stop
        return results

    def _run_head(self, peaks: list[Floats], edges: list[Floats], rows: list[int]) -> list[Any]:
        assert self._head, "a model without labels has no classifier"
        if len(peaks) > _MOST_UNITS_A_CALL:
            half = len(peaks) // 2
            first = self._run_head(peaks[:half], edges[: 2 * half], rows[: half * self._slots])
            rest = self._run_head(peaks[half:], edges[2 * half :], rows[half * self._slots :])
            return [np.concatenate(parts) for parts in zip(first, rest)]
        # Both are several times as fast as `np.array` on a list.
        states = np.concatenate(peaks + edges).reshape(3 * len(peaks), -1)
        packed = struct.pack(f"{len(rows)}i", *rows)
        inputs = {
            "peaks": states[: len(peaks)],
            "edges": states[len(peaks) :],
            "rows": np.ndarray((len(peaks), self._slots), np.int32, packed),
        }
        outputs: list[Any] = self._head.run(self._outputs, inputs)
        return outputs

    def _whole(self, turn: TurnView) -> Window:
        times = word_times(turn) if self.spec.timed else None
        plain = times is None and turn.silence is None
        features = None if plain else word_features(len(turn.words), times, turn.silence)
        if not self.spec.lead_in:
            return Window(turn.words, features)
        earlier = self.spec.lead_in_for(len(turn.words))
        said = context.lead_in(turn.context, turn.turn, earlier, self.spec.unspaced)
        return Window(turn.words, features, said)

    def _long(self, whole: Window) -> Encoded:
        cuts = cut_windows(len(whole.words), self.spec.window)
        windows = [
            Window(
                whole.words[read],
                None if whole.features is None else whole.features[read],
                () if read.start else whole.lead_in,
            )
            for read, _ in cuts
        ]
        # A few windows at a time, so that only the whole turn's states take fresh memory.
        encoded = chain.from_iterable(
            self._encoder.encode(windows[first : first + _WINDOWS_AT_ONCE])
            for first in range(0, len(windows), _WINDOWS_AT_ONCE)
        )
        boundaries = np.empty(len(whole.words), np.float32)
        for (read, keep), (own_boundaries, own_states) in zip(cuts, encoded):
            if not read.start:
                states = np.empty((len(boundaries), own_states.shape[1]), np.float32)
            boundaries[read][keep], states[read][keep] = own_boundaries[keep], own_states[keep]
        return boundaries, states

    def _earlier_rows(self, turn: TurnView) -> list[int]:
        column, no_act = self._column.get, len(self._column)
        earlier = context.earlier_units(turn.context, turn.turn)
        acts = [context.NOTHING] * context.CONTEXT_UNITS
        for distance, (unit, speaker) in enumerate(earlier):
            # In training data a unit may list several acts.
            act = column(unit.act, no_act) if type(unit.act) is str else no_act
            acts[distance] = self._act_rows[distance][speaker] + act
        return context.end_rows(context.ends_of(earlier)) + acts

    def _prompt_rows(self, rows: PromptRows, turn: TurnView) -> list[int]:
        prompt, replied = find_prompt(turn.context, turn.turn, self._passed_over)
        if prompt is None:
            return [context.NOTHING, *rows.word_rows(())]
        no_act = len(self._column)
        act = self._column.get(prompt.act, no_act) if type(prompt.act) is str else no_act
        return [rows.act_row(replied) + act, *rows.word_rows(rows.shown(prompt))]

    def _name_tags(self, chosen: list[list[int]]) -> list[dict[str, str]]:
        dimensions = self.spec.dimensions.items()
        return [{name: tags[i] for (name, tags), i in zip(dimensions, row)} for row in chosen]
