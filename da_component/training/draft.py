"""A model under construction on a base: it starts with the base's parts, and replaces some."""

import dataclasses
from dataclasses import dataclass

from msgspec import json
from msgspec.structs import replace

from da_component.contracts.part_files import PartFiles
from da_component.contracts.training_job import TrainingJob
from da_component.paths import MANIFEST
from da_component.tagging.base_model import BASE
from da_component.tagging.manifest import Manifest, TaggingDefaults
from da_component.tagging.model import Model


@dataclass(frozen=True)
class Draft:
    manifest: Manifest
    files: PartFiles

    @classmethod
    def on(cls, base: Model, labels: list[str], settings: TaggingDefaults, threads: int) -> "Draft":
        """It holds a copy of the base, so that no later release changes what it does."""
        own = base.manifest
        contents = {f"{BASE}/{name}": content for name, content in base.contents.items()}
        contents[f"{BASE}/{MANIFEST}"] = json.format(json.encode(own)) + b"\n"
        same_acts = labels == own.labels
        plugins = own.plugins if same_acts else replace(own.plugins, sequence_model=None)
        manifest = Manifest(
            name="draft",
            plugins=plugins,
            base=base.id,
            inherited=[folder for _, _, folder in plugins.parts()],
            settings=settings,
            word_breaks=own.word_breaks,
            languages=own.languages,
            labels=labels,
        )
        return cls(manifest, PartFiles(contents, threads=threads))

    def with_part(self, job: TrainingJob, kind: str, name: str) -> "Draft":
        """Another draft, in which this plugin has been trained."""
        plugins, folder = self.manifest.plugins, kind.replace(" ", "_")
        if kind == "annotator":
            folder = f"annotator_{name}"
            plugins = replace(plugins, annotators=[*dict.fromkeys([*plugins.annotators, name])])
        else:
            plugins = replace(plugins, **{folder: name})
        files = dataclasses.replace(self.files, contents=dict(self.files.contents))
        job.progress(f"Training the {kind}", 0, 1)
        dataclasses.replace(job, files=files).train_part(kind, name, folder)
        job.progress(f"Training the {kind}", 1, 1)
        inherited = [each for each in self.manifest.inherited if each != folder]
        return Draft(replace(self.manifest, plugins=plugins, inherited=inherited), files)

    def changed(self, **fields: object) -> "Draft":
        return Draft(replace(self.manifest, **fields), self.files)

    def with_settings(self, **settings: object) -> "Draft":
        return self.changed(settings=replace(self.manifest.settings, **settings))

    def model(self) -> Model:
        return Model(self.manifest, self.files.contents)

    def cutter(self) -> Model:
        """Its segmenter alone."""
        plugins = replace(
            self.manifest.plugins, classifier=None, sequence_model=None, annotators=()
        )
        return self.changed(plugins=plugins).model()
