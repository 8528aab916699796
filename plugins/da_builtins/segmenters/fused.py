"""The `fused` segmenter: prosody joined to any text segmenter."""

import logging

from da_builtins.prosody import evidence
from da_builtins.prosody.evidence import BoundaryNetworks
from da_builtins.prosody.fusion import Fusion, Pair
from da_component.plugin import PartFiles, SettingsError, TrainingJob, load_part

log = logging.getLogger("da_component")


class Options(evidence.Options):
    text: str = "lm"
    """The segmenter that reads the words."""


class FusedSegmenter(Fusion):
    def __init__(self, files: PartFiles) -> None:
        text = load_part("segmenter", files.read_json("text.json", str), files.folder("text"))
        weights = files.read_json("weights.json", dict[str, Pair])
        super().__init__(BoundaryNetworks(files), text, weights)

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        from da_builtins.prosody.boundary_training import train_boundary_networks
        from da_builtins.prosody.fusion_training import fit_weights

        options = job.options(Options)
        if options.text in (job.name, "prosody", "none"):
            raise SettingsError(
                f"option text of {job.name}: '{options.text}' reads no words; choose one like lm."
            )
        text = job.train_part("segmenter", options.text, "text")
        if not train_boundary_networks(job, options):
            log.warning("The corpus has no word times, so the model will go by the text alone.")
        fusion = Fusion(BoundaryNetworks(job.files), text, {})
        job.files.write_json("text.json", options.text)
        job.files.write_json("weights.json", fit_weights(fusion, job.dev, job.settings.seed))

    def describe(self) -> list[str]:
        return [
            f"{network}, {gap}: xi {w.xi:.2f}, bias {w.bias:.2f}, exponent {w.exponent:.2f}"
            for network, pair in self._weights.items()
            for gap, w in zip(("no pause", "pause"), pair)
        ]
