"""Turns in progress, on MRDA's bare test meetings, through `DialogActTracker.peek`.

Is the unit over? A sample of the words after which the speaker was silent that long, against a
timer that gives whichever answer is right more often at that silence.
Is the turn a backchannel? From its first words, against a list of words.
"""

from collections import defaultdict

import click
import numpy as np

from da_builtins.prosody.variants import silences, unit_ends
from da_component import DialogActTracker, Turn
from da_component.plugin import TurnView
from da_component.training.examples import labelled_views
from recipes.prosody.models import bare_split, chosen_model

# With the share of the moments at which to ask.
_SILENCES = {0.0: 0.08, 0.2: 0.4, 0.5: 0.5}
_BACKCHANNEL_SHARE = 0.4
_WORD_LIST = {
    *("uh-huh", "uhhuh", "mm-hmm", "mmhmm", "mhm", "mm", "mmm", "hmm", "huh", "oh", "ah", "aha"),
    *("yeah", "yep", "yes", "right", "okay", "ok", "alright", "sure"),
}


def peek(tracker: DialogActTracker, view: TurnView, words: int, silence: float) -> Turn:
    text, timed = " ".join(view.words[:words]), view.timed and view.timed[:words]
    return tracker.peek(text, "meeting", view.turn.speaker, words=timed, silence=silence)


@click.command(help=__doc__)
@click.option("--model", "name", help="A name or a folder. By default `fused`, trained on MRDA.")
def main(name: str | None) -> None:
    tracker, rng = DialogActTracker(chosen_model(name)), np.random.default_rng(0)
    tagset, backchannel = (
        ("default", "acknowledge") if "B" not in tracker.model.labels else (None, "B")
    )
    endings, openings = defaultdict(list), defaultdict(list)
    for dialog in bare_split("mrda", "test", tagset):
        tracker.forget("meeting")
        views = labelled_views([dialog])
        for view, silence_after in zip(views, silences(views)):
            ends = unit_ends(view)
            for silence, share in _SILENCES.items():
                asked = (silence_after >= silence) & (rng.random(len(ends)) < share)
                for word in np.flatnonzero(asked):
                    complete = peek(tracker, view, word + 1, silence).complete
                    endings[silence].append((ends[word], complete))
            if rng.random() < _BACKCHANNEL_SHARE and all(unit.acts for unit in view.reference):
                truth = all(unit.acts[0] == backchannel for unit in view.reference)
                for words in (1, 2, 3):
                    said = all(
                        unit.act == backchannel for unit in peek(tracker, view, words, 0).units
                    )
                    openings[words].append((truth, said, _WORD_LIST.issuperset(view.words[:words])))
            tracker.track(view.turn.text, "meeting", view.turn.speaker, words=view.timed)
    for silence, rows in endings.items():
        over, complete = np.array(rows).T
        timer, errors = min(over.mean(), 1 - over.mean()), np.mean((complete > 0.5) != over)
        print(
            f"after {silence} s: {len(over):,} moments, {over.mean():.1%} over, mean complete "
            f"{complete.mean():.1%}; errors: timer {timer:.1%}, model {errors:.1%}, "
            f"{1 - errors / timer:.0%} fewer"
        )
    for words, rows in openings.items():
        truth, *guesses = np.array(rows).T
        print(f"first {words} of {len(truth):,} turns, {truth.mean():.1%} backchannels", end="")
        for system, guess in zip(("model", "word list"), guesses):
            f1 = 2 * (guess & truth).sum() / (guess.sum() + truth.sum())
            print(f"; {system}: errors {np.mean(guess != truth):.1%}, F1 {f1:.3f}", end="")
        print()


if __name__ == "__main__":
    main()
