import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The tests' networks are tiny, and on a busy machine torch's threads only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of unpacked corpora and sample files."""
    if not (folder := os.environ.get("DA_COMPONENT_DATA")):
        pytest.skip("DA_COMPONENT_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def toy_model_folder(tmp_path_factory):
    """`lm` and `polygram`, trained on the toy corpus."""
    from da_component import train
    from tests.toy import toy_dialogs

    folder = tmp_path_factory.mktemp("models") / "toy"
    train(toy_dialogs(), output=folder)
    return folder


@pytest.fixture
def cli(toy_model_folder, tmp_path, monkeypatch):
    """The command line, in an empty folder in which `toy` is a model."""
    from tests.command_line import run

    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy").symlink_to(toy_model_folder)
    return run


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory):
    """The options for a real BERT, tiny and untrained, in the layout of the Hugging Face hub."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from tokenizers import BertWordPieceTokenizer, processors

    from tests.toy import toy_dialogs

    folder = tmp_path_factory.mktemp("encoder")
    pieces = BertWordPieceTokenizer()
    texts = [turn.text for dialog in toy_dialogs() for turn in dialog.turns]
    pieces.train_from_iterator(texts, show_progress=False)
    ends = [(token, pieces.token_to_id(token)) for token in ("[SEP]", "[CLS]")]
    pieces.post_processor = processors.BertProcessing(*ends)
    pieces.save(str(folder / "pieces.json"))
    transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "pieces.json")
    ).save_pretrained(folder)
    sizes = {"hidden_size": 48, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=pieces.get_vocab_size(), num_hidden_layers=1, **sizes
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return {"transformer": {"encoder": str(folder), "epochs": 8, "learning_rate": 1e-3}}


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path_factory, request):
    """No test reads or writes the transcripts of whoever runs it."""
    name = f"cache-{id(request.node)}"
    monkeypatch.setenv("DA_COMPONENT_CACHE", str(tmp_path_factory.getbasetemp() / name))


@pytest.fixture(scope="session")
def whisper_tiny(tmp_path_factory):
    """The folder of OpenAI's smallest Whisper, converted for faster-whisper."""
    pytest.importorskip("faster_whisper"), pytest.importorskip("transformers")
    from ctranslate2.converters import TransformersConverter

    files = ["tokenizer.json", "preprocessor_config.json"]
    converter = TransformersConverter("openai/whisper-tiny", copy_files=files)
    return converter.convert(str(tmp_path_factory.mktemp("whisper") / "tiny"), quantization="int8")
