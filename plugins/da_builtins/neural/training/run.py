"""Build, fit and export the network that the options ask for."""

import hashlib
from dataclasses import replace
from pathlib import Path

import msgspec
import torch
from loky import cpu_count

from da_builtins.neural.lexicon import VOCABULARY, Lexicon
from da_builtins.neural.options import NeuralOptions, Options, TransformerOptions
from da_builtins.neural.spec import ENCODER, HEAD, SPEC, Spec
from da_builtins.neural.training.graph import stored_weights
from da_builtins.neural.training.head_graph import head_graph, restore_head
from da_builtins.neural.training.loop import Fitting, Schedule
from da_builtins.neural.training.narrowing import copy_narrowed
from da_builtins.neural.training.recurrent import Recurrent, frequent_words
from da_builtins.neural.training.recurrent_graph import (
    recurrent_graph,
    restore_encoder,
    stored_size,
)
from da_builtins.neural.training.samples import SampleSet, unit_cues
from da_builtins.neural.training.tagger import Tagger
from da_component import load_model
from da_component.plugin import PartFiles, SettingsError, TrainingJob

_RECURRENT = Schedule(epochs=10, batch_words=1536, learning_rate=4e-3)
_CONTINUED = Schedule(epochs=8, batch_words=1536, learning_rate=1.5e-3)
_TRANSFORMER = Schedule(epochs=3, batch_words=768, learning_rate=1e-4)
_RECURRENT_WINDOW, _TRANSFORMER_WINDOW = 192, 112
_VOCABULARY_WITH_VECTORS = 30_000


def train_network(job: TrainingJob, options: Options, files: PartFiles) -> None:
    torch.set_num_threads(min(torch.get_num_threads(), cpu_count()))
    if isinstance(options, NeuralOptions):
        tagger = _train_recurrent(job, options, files)
    else:
        assert isinstance(options, TransformerOptions)
        tagger = _train_transformer(job, options, files)
    files.write_json(SPEC, tagger.spec)
    if job.labels:
        files.write_bytes(HEAD, head_graph(tagger))


def _train_recurrent(job: TrainingJob, options: NeuralOptions, files: PartFiles) -> Tagger:
    if options.start_from and options.embeddings:
        raise SettingsError("options of neural: set `start_from` or `embeddings`, not both.")
    teacher = None
    if options.distil:
        teaching = replace(job, name="transformer").options(TransformerOptions)
        # Both heads read the same rows.
        teaching = msgspec.structs.replace(teaching, prompt_words=options.prompt_words)
        teacher = _fit_transformer(job, teaching)
    torch.manual_seed(job.settings.seed)
    if options.start_from:
        tagger, encoder = _continued(job, options, options.start_from)
    else:
        words, vectors = frequent_words(job.train), None
        if options.embeddings:
            from da_builtins.neural.training.pretrained import word_vectors

            words, vectors = word_vectors(options.embeddings, words, _VOCABULARY_WITH_VECTORS)
        encoder = Recurrent(Lexicon(words), options.width, options.layers, options.dropout, vectors)
        tagger = Tagger(_spec(job, options), encoder, options.dropout)
    _fit(job, tagger, options, _CONTINUED if options.start_from else _RECURRENT, teacher)
    files.write_json(VOCABULARY, encoder.lexicon.vocabulary)
    files.write_bytes(ENCODER, recurrent_graph(tagger.cpu(), encoder))
    return tagger


def _continued(job: TrainingJob, options: NeuralOptions, model: str) -> tuple[Tagger, Recurrent]:
    """Another model's network, with room for this corpus's words and labels."""
    files = PartFiles(load_model(model).contents).common("neural")
    if SPEC not in files:
        raise SettingsError(f"start_from: '{model}' is not a `neural` model.")
    stored = stored_weights(files.read_bytes(ENCODER))
    words = dict.fromkeys([*files.read_json(VOCABULARY, list[str]), *frequent_words(job.train)])
    width, layers = stored_size(stored)
    encoder = Recurrent(Lexicon(list(words)), width, layers, options.dropout)
    base, spec = files.read_json(SPEC, Spec), _spec(job, options)
    spec = msgspec.structs.replace(spec, prompt_words=spec.prompt_words or base.prompt_words)
    tagger = Tagger(spec, encoder, options.dropout)
    restore_encoder(tagger, encoder, stored)
    if HEAD in files:
        restore_head(tagger, stored_weights(files.read_bytes(HEAD)), base)
    if options.narrow_to and options.narrow_to < width:
        encoder = Recurrent(encoder.lexicon, options.narrow_to, layers, options.dropout)
        wide, tagger = tagger, Tagger(spec, encoder, options.dropout)
        copy_narrowed(wide, tagger)
    return tagger, encoder


def _spec(job: TrainingJob, options: Options) -> Spec:
    transformer = options if isinstance(options, TransformerOptions) else None
    return Spec(
        "transformer" if transformer else "recurrent",
        job.labels,
        job.dimensions,
        _timed(job),
        _TRANSFORMER_WINDOW if transformer else _RECURRENT_WINDOW,
        lead_in=transformer.lead_in if transformer else 0,
        fill_to=transformer.fill_to if transformer else None,
        unspaced=True,
        prompt_words=options.prompt_words,
        passed_over=list(job.minor_acts),
        cues=sorted(
            {cue for view in job.train for unit in view.reference for cue in unit_cues(unit)}
        ),
    )


def _train_transformer(job: TrainingJob, options: TransformerOptions, files: PartFiles) -> Tagger:
    from da_builtins.neural.pieces import TOKENIZER
    from da_builtins.neural.training.pretrained import Pretrained
    from da_builtins.neural.training.transformer_graph import transformer_graph

    tagger = _fit_transformer(job, options).cpu()
    assert isinstance(tagger.encoder, Pretrained)
    files.write_bytes(TOKENIZER, tagger.encoder.pieces.tokenizer_json.encode())
    files.write_bytes(ENCODER, transformer_graph(tagger, tagger.encoder))
    return tagger


def _fit_transformer(job: TrainingJob, options: TransformerOptions) -> Tagger:
    from da_builtins.neural.training.pretrained import Pretrained

    torch.manual_seed(job.settings.seed)
    encoder = Pretrained(options.encoder, options.vector_width)
    tagger = Tagger(_spec(job, options), encoder, dropout=0.1)
    _fit(job, tagger, options, _TRANSFORMER)
    return tagger


def _fit(
    job: TrainingJob,
    tagger: Tagger,
    options: Options,
    schedule: Schedule,
    teacher: Tagger | None = None,
) -> None:
    train, dev = (SampleSet.of(views, tagger.spec) for views in (job.train, job.dev))
    checkpoint = _checkpoint(job, options, train)
    Fitting(job, tagger, options, schedule, train, dev, checkpoint, teacher).fit()


def _checkpoint(job: TrainingJob, options: Options, train: SampleSet) -> Path | None:
    """Named after the data and the options, so that no other run resumes from it."""
    if options.checkpoints is None:
        return None
    teaching = (
        job.settings.options.get("transformer") if getattr(options, "distil", False) else None
    )
    essential = msgspec.structs.replace(options, checkpoints=None, workers=0)
    digest = hashlib.sha256(
        msgspec.json.encode([essential, teaching, job.settings.seed, job.labels])
    )
    digest.update(train.allowed.tobytes() + train.cues.tobytes())
    for view in job.train + job.dev:
        digest.update(msgspec.json.encode([view.words, view.spans, view.timed]))
    return Path(options.checkpoints).expanduser() / f"{digest.hexdigest()[:16]}.pt"


def _timed(job: TrainingJob) -> bool:
    return any(word.start is not None for view in job.train for word in view.timed or ())
