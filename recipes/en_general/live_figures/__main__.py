"""Measure `complete`, `wait` and `interrupts`, through `DialogActTracker.peek`.

python -m recipes.en_general.live_figures [MODEL] [--dev]

The comparison with Smart Turn needs the `pipecat` extra.
"""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec

import click
import numpy as np

from da_component import DialogActTracker
from recipes.en_general.live_figures import calls, texts
from recipes.en_general.live_figures.texts import Moment
from recipes.en_general.live_figures.waiting import Outcomes, auc
from recipes.en_general.written_text import LANGUAGES

_PAUSE_SECONDS = 0.3
_FORMS = {"bare": texts.bare, "punctuated": texts.punctuated}


class Figures:
    def __init__(self, model: str, dev: bool, mistakes: bool) -> None:
        self.tracker, self.dev, self.mistakes = DialogActTracker(model), dev, mistakes

    def written(self) -> None:
        if self.dev:
            print("Hard moments written for development: finished, unfinished, their mean")
            self._report("en", texts.development_moments(), overlap=False)
        for title, read, overlap in (
            ("Hard moments: finished, unfinished, their mean", texts.hard_moments, False),
            ("Overlaps: stopped for, talked through, their mean", texts.overlaps, True),
        ):
            print(title)
            sets = {language: read(language, self.dev) for language in ("en", *LANGUAGES)}
            others = [self._report(name, moments, overlap) for name, moments in sets.items()][1:]
            _print_shares("the other twelve", [np.concatenate(form) for form in zip(*others)])

    def sentences(self) -> None:
        print("Public sentences: whole, cut off, their mean")
        for name, moments in texts.sentence_sets(self.dev).items():
            self._report(name, moments, overlap=False)

    def swda(self) -> None:
        recorded = list(calls.swda_calls(self.dev))
        for timed in (False, True):
            print("swda-timed,", "with word times" if timed else "from text")
            pauses = self._pauses(recorded, timed, _PAUSE_SECONDS)
            long = [pause for pause in pauses if pause.seconds >= _PAUSE_SECONDS]
            _print_auc("pauses of 300 ms", long)
            _print_auc("without backchannels", [pause for pause in long if not pause.backchannel])
            outcomes = Outcomes([p for p in self._pauses(recorded, timed) if not p.backchannel])
            _print_cut_offs(outcomes)
            if self.dev and not timed:
                print(f"  the best per_log_odds: {outcomes.best_slope(0.6)}")

    def harper_valley(self) -> None:
        if self.dev:
            return  # All of its six calls are for testing.
        recorded = list(calls.harper_valley_calls())
        for timed in (True, False):
            print("harper-valley,", "with word times" if timed else "from text")
            _print_cut_offs(outcomes := Outcomes(self._pauses(recorded, timed)))
        if find_spec("pipecat") is None:
            print("  Install the `pipecat` extra for the comparison with Smart Turn.")
            return
        from recipes.en_general.live_figures.smart_turn import compare

        compare(self.tracker, outcomes)

    def _pauses(
        self,
        recorded: Iterable[Sequence[calls.Stretch]],
        timed: bool,
        silence: float = calls.ASKED_AFTER,
    ) -> list[calls.Pause]:
        return [p for call in recorded for p in calls.pauses(self.tracker, call, timed, silence)]

    def _report(self, name: str, moments: Sequence[Moment], overlap: bool) -> list[np.ndarray]:
        """For each form, a row for each moment with its label and the model's answer."""
        results = [
            np.array([(m.label, self._answer(form(m), overlap)) for m in moments], bool).reshape(
                -1, 2
            )
            for form in _FORMS.values()
        ]
        _print_shares(name, results)
        return results

    def _answer(self, moment: Moment, overlap: bool) -> bool:
        context, text, speaker, label = moment
        if overlap:
            details = {"context": context[:-1], "during": context[-1].text}
            chance = self.tracker.peek(text, speaker=speaker, **details).interrupts
        else:
            details = {"context": context, "silence": _PAUSE_SECONDS}
            chance = self.tracker.peek(text, speaker=speaker, **details).complete
        if self.mistakes and (chance > 0.5) != label:
            print(f"    {chance:.2f}  {context[-1].text[-70:] if context else ''} | {text}")
        return chance > 0.5


def _print_shares(name: str, results: Sequence[np.ndarray]) -> None:
    labels = results[0][:, 0]
    line = f"  {name} ({labels.sum()} + {(~labels).sum()})"
    for form, rows in zip(_FORMS, results if labels.any() and not labels.all() else ()):
        yes, no = rows[labels, 1].mean(), 1 - rows[~labels, 1].mean()
        line += f"  {form}: {yes:.1%}, {no:.1%}, {(yes + no) / 2:.1%}"
    print(line)


def _print_auc(name: str, pauses: Sequence[calls.Pause]) -> None:
    shifts = [pause.shift for pause in pauses]
    area = auc([pause.turn.complete for pause in pauses], shifts)
    print(f"  {name}: AUC {area:.3f} ({len(pauses):,}, {np.mean(shifts):.0%} of them shifts)")


def _print_cut_offs(outcomes: Outcomes) -> None:
    deadlines, ends = outcomes.deadlines(), outcomes.shift.sum()
    print(f"  {len(deadlines) - ends:,} pauses within turns, {ends:,} ends of turns")
    for wait in (0.3, 0.6, outcomes.mean_wait(deadlines)):
        print(
            f"  cut off at a mean wait of {wait:.2f} s: {outcomes.cut_off(deadlines, wait):.1%} "
            f"({outcomes.interval(deadlines, wait)}); a timer {outcomes.cut_off(wait):.1%}"
        )


_PARTS = ("written", "sentences", "swda", "harper_valley")


@click.command(help=__doc__)
@click.argument("model", default="en-general")
@click.option("--dev", is_flag=True, help="Use the development parts, and fit `wait` on them.")
@click.option("--only", "parts", type=click.Choice(_PARTS), multiple=True)
@click.option("--mistakes", is_flag=True, help="With --dev, list the texts that were misjudged.")
def main(model: str, dev: bool, parts: Sequence[str], mistakes: bool) -> None:
    figures = Figures(model, dev, mistakes and dev)
    for part in parts or _PARTS:
        getattr(figures, part)()


if __name__ == "__main__":
    main()
