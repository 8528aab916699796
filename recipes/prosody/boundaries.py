"""MLP alone, LM alone, fused, a pause rule and never splitting, on a corpus's bare test split.

Each model cuts at the threshold that training would give it, the one with the best F1 on the
development split, and then at one half, which makes the fewest errors.
"""

import click
import numpy as np

from da_component.training.tuning import best_threshold
from recipes.prosody.gaps import gain, gaps_of
from recipes.prosody.models import bare_split, fused_model, segmenter_alone, without_acoustics

_PAUSE_RULE = 0.2
_WITH_SYLLABLES = ["naija", "rhapsodie"]


@click.command(help=__doc__)
@click.argument("corpus", type=click.Choice([*_WITH_SYLLABLES, "mrda", "ami"]))
@click.option("--seed", default=0)
def main(corpus: str, seed: int) -> None:
    model = fused_model(corpus, seed)
    dev, test = bare_split(corpus, "dev"), bare_split(corpus, "test")
    systems = {
        "lm": (segmenter_alone(model, "lm", "text/"), dev, test),
        "prosody": (segmenter_alone(model, "prosody"), dev, test),
        "fused": (segmenter_alone(model, "fused"), dev, test),
    }
    pairs = [("fused", "lm")]
    if corpus in _WITH_SYLLABLES:
        systems["fused, timing only"] = systems["fused"][0], *map(without_acoustics, (dev, test))
        pairs += [("fused, timing only", "lm"), ("fused", "fused, timing only")]
    gaps = {name: gaps_of(system, shown) for name, (system, _, shown) in systems.items()}
    tuned = {name: best_threshold(system, shown) for name, (system, shown, _) in systems.items()}

    plain = gaps["lm"]
    print(f"{corpus}: {len(plain.truth):,} gaps", *model.describe()["segmenter"], sep="\n")
    print(plain.row("never split", np.zeros_like(plain.truth)))
    print(plain.row(f"pause of {_PAUSE_RULE} s", plain.pause >= _PAUSE_RULE))
    for thresholds in (tuned, dict.fromkeys(tuned, 0.5)):
        cuts = {name: gaps[name].probability > thresholds[name] for name in systems}
        for name, cut in cuts.items():
            print(plain.row(f"{name} at {thresholds[name]}", cut))
        for name, baseline in pairs:
            print(f"  {name} against {baseline}: {gain(plain, cuts[name], cuts[baseline])}")


if __name__ == "__main__":
    main()
