"""Join two trained models into en-general.

python -m recipes.en_general.assemble ENGLISH_FOLDER MULTILINGUAL_FOLDER OUTPUT

The first is a `neural` model, and gives the settings and every part but the networks. The second
is a `transformer` model of the same labels, and stays whole in OUTPUT/multilingual.
"""

from collections.abc import Sequence
from math import log

import click
import msgspec
from msgspec.structs import replace

from da_builtins import cascade
from da_component import Model, load_model
from da_component.plugin import PartFiles, TrainingJob
from da_component.settings import DEFAULT_IDENTIFIER, DEFAULT_MODEL, Settings
from da_component.tagging.manifest import MANIFEST, digests
from recipes.en_general.written_text import LANGUAGES


def with_languages(model: Model, languages: Sequence[str], name: str | None = None) -> Model:
    """The model with its list of languages, and an identifier that has the shipped words alone."""
    files, settings = PartFiles(dict(model.contents)), Settings(languages=list(languages))
    job = TrainingJob([], [], model.labels, {}, settings, files)
    job.train_part("language identifier", DEFAULT_IDENTIFIER, "language_identifier")
    manifest = replace(
        model.manifest,
        name=name or model.manifest.name,
        plugins=replace(model.manifest.plugins, language_identifier=DEFAULT_IDENTIFIER),
        languages=settings.languages,
        files=digests(files.contents),
    )
    return Model(manifest, files.contents)


def assemble(english: Model, multilingual: Model) -> Model:
    _check(english, multilingual)
    languages = ["en", *LANGUAGES]
    outer = with_languages(english, languages, DEFAULT_MODEL)
    inner = with_languages(multilingual, languages, cascade.NESTED)
    files = PartFiles(outer.contents)
    nested = files.nested_model(cascade.NESTED)
    for name, content in inner.contents.items():
        nested.write_bytes(name, bytes(content))
    nested.write_bytes(MANIFEST, msgspec.json.format(msgspec.json.encode(inner.manifest)) + b"\n")
    shift = _log_odds(outer) - _log_odds(inner)
    files.folder("segmenter").write_json(cascade.CONTENTS, cascade.Contents(round(shift, 4)))
    plugins = replace(outer.manifest.plugins, segmenter="cascade", classifier="cascade")
    manifest = replace(outer.manifest, plugins=plugins, files=digests(files.contents))
    return Model(manifest, files.contents)


def _check(english: Model, multilingual: Model) -> None:
    for model, plugin in ((english, "neural"), (multilingual, "transformer")):
        if {model.manifest.plugins.segmenter, model.manifest.plugins.classifier} != {plugin}:
            raise click.UsageError(f"the segmenter and classifier of {model.id} must be {plugin}.")
    for key in ("labels", "dimensions", "word_breaks"):
        if getattr(english.manifest, key) != getattr(multilingual.manifest, key):
            raise click.UsageError(f"the two models must have the same {key}.")
    if english.manifest.plugins.normaliser or multilingual.manifest.plugins.normaliser:
        raise click.UsageError("neither model may have a normaliser.")


def _log_odds(model: Model) -> float:
    threshold = min(max(model.manifest.settings.threshold, 0.001), 0.999)
    return log(threshold / (1 - threshold))


@click.command(help=__doc__)
@click.argument("english")
@click.argument("multilingual")
@click.argument("output")
def main(english: str, multilingual: str, output: str) -> None:
    assemble(load_model(english), load_model(multilingual)).save(output)


if __name__ == "__main__":
    main()
