"""The whole chain on a French radio recording, whose Whisper punctuation is a rough reference.

First it sets the features from this audio beside those from the corpora's own syllables.
"""

import numpy as np
from msgspec.structs import replace

from da_builtins.corpora.turns import Said, as_turn
from da_builtins.prosody.features import feature_names, features_of
from da_component import Dialog, Word, read_dialogs
from da_component.plugin import Floats
from da_component.records.bare import bare_dialog
from da_component.training.examples import labelled_views
from recipes import corpora
from recipes.conditions import untimed
from recipes.prosody.gaps import compare
from recipes.prosody.models import fused_model, segmenter_alone, without_acoustics

_SHOWN = (
    *("syllable duration-1", "word end-2", "pitch-1", "pitch range before", "pitch reset"),
    *("glide-1", "intensity-1", "peak-1", "peak reset"),
)


def recording() -> Dialog:
    folder = corpora.data_folder() / "samples/whisper"
    [dialog] = read_dialogs(folder / "smartphone.mp3.words.json")
    sentences: list[list[Word]] = [[]]
    for word in (word for turn in dialog.turns for word in turn.words or ()):
        sentences[-1].append(word)
        if word.text.endswith((".", "?", "!")):
            sentences.append([])
    turn = as_turn([Said("", words, None) for words in sentences if words])
    return bare_dialog(replace(dialog, turns=[turn], audio=str(folder / "smartphone.mp3")))


def feature_table(dialogs: list[Dialog]) -> Floats:
    found = (features_of(view, "acoustic") for view in labelled_views(dialogs))
    return np.concatenate([f.of_gaps("acoustic") for f in found if f and f.tier == "acoustic"])


def compare_distributions(french: Dialog) -> None:
    tables = {name: feature_table(corpora.load(name, "train")) for name in ("rhapsodie", "naija")}
    tables["this audio"] = feature_table([french])
    names = [name for side in feature_names("acoustic") for name in side]
    means, spreads = ({n: f(t, 0) for n, t in tables.items()} for f in (np.nanmean, np.nanstd))
    print(f"{'mean and deviation':22}", *(f"{source:>14}" for source in tables))
    for name in _SHOWN:
        i = names.index(name)
        print(f"{name:22}", *(f"{means[s][i]:7.2f}{spreads[s][i]:7.2f}" for s in tables))
    timing = {name for side in feature_names("timing") for name in side}
    acoustic = [i for i, name in enumerate(names) if name not in timing]
    for source in ("naija", "this audio"):
        scale = spreads["rhapsodie"][acoustic]
        shifts = np.abs(means[source] - means["rhapsodie"])[acoustic] / scale
        ratios = spreads[source][acoustic] / scale
        print(
            f"{source} against rhapsodie: means differ by {np.median(shifts):.2f} deviations "
            f"(median; at most {shifts.max():.2f}, {names[acoustic[shifts.argmax()]]}), "
            f"and deviations by a factor of {ratios.min():.2f} to {ratios.max():.2f}"
        )


def main() -> None:
    french = [recording()]
    compare_distributions(french[0])
    model = fused_model("rhapsodie")
    text = segmenter_alone(model, "lm", "text/")
    compare(
        [
            ("text alone", model, untimed(french)),
            ("Whisper's times", model, without_acoustics(french)),
            ("times and audio", model, french),
            ("lm fused with `acoustic`", text.with_settings(fuse_with="acoustic"), french),
        ]
    )


if __name__ == "__main__":
    main()
