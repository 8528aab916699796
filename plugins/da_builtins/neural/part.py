"""What the neural segmenters and classifiers have in common: one network, trained once."""

from typing import ClassVar

from da_builtins.neural.network import Network
from da_builtins.neural.options import NeuralOptions, Options, TransformerOptions
from da_builtins.neural.spec import SPEC
from da_component.plugin import PartFiles, TrainingJob, needs_extra

_OPTIONS: dict[str, type[Options]] = {"neural": NeuralOptions, "transformer": TransformerOptions}


class NetworkPart:
    name: ClassVar[str]

    def __init__(self, files: PartFiles) -> None:
        self._network = files.common(self.name).load_once(Network)

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        files = job.files.common(cls.name)
        if SPEC in files:
            return
        options = job.options(_OPTIONS[cls.name])
        with needs_extra("train", f"training '{cls.name}'"):
            from da_builtins.neural.training.run import train_network

            train_network(job, options, files)
