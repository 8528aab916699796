import pytest

from da_component import DialogActTracker, SettingsError, evaluate, train
from tests.toy import toy_dialogs

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    """A real BERT, tiny and untrained, in the layout of the Hugging Face hub."""
    from tokenizers import BertWordPieceTokenizer, processors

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


@pytest.fixture(scope="module")
def model(options):
    dialogs = toy_dialogs(40, timed=True)
    return train(dialogs, segmenter="transformer", classifier="transformer", options=options)


def test_learns_the_toy_corpus(model):
    assert evaluate(toy_dialogs(10, seed=5), model)["der"] < 0.05


def test_a_turn_does_not_depend_on_its_neighbours_in_a_batch(model):
    dialogs = toy_dialogs(4, seed=3)
    assert list(model.tag(dialogs)) == [next(model.tag([dialog])) for dialog in dialogs]


@pytest.mark.parametrize("text", ["[SEP] [CLS]", "\u200b", "!" * 5000, "a.b.c.d.e.f.g.h " * 400])
def test_odd_words_fit_the_encoder(model, text):
    units = DialogActTracker(model).track(text).units
    assert " ".join(unit.text for unit in units) == text.strip()


def test_a_compact_network_learns_from_a_teacher_and_its_vectors(options):
    student = {"distil": True, "embeddings": options["transformer"]["encoder"]}
    student |= {"epochs": 12, "width": 24, "learning_rate": 0.01}
    model = train(
        toy_dialogs(40),
        segmenter="neural",
        classifier="neural",
        options=options | {"neural": student},
    )
    assert evaluate(toy_dialogs(10, seed=5), model)["der"] < 0.05
    assert not any("transformer" in name for name in model.contents)


def test_a_folder_that_is_no_encoder_is_named(tmp_path):
    with pytest.raises(SettingsError, match="cannot be loaded"):
        train(
            toy_dialogs(),
            segmenter="transformer",
            options={"transformer": {"encoder": str(tmp_path)}},
        )
