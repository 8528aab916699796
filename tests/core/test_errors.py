import pytest

from da_component import InputError, MissingExtraError, evaluate, load_model, train
from da_component.errors import needs_extra


def test_a_library_that_fails_to_load_is_named_with_its_reason():
    expected = r"Parquet .*requires NumPy 2.*da-component\[ray\]"
    with pytest.raises(MissingExtraError, match=expected), needs_extra("ray", "Parquet"):
        raise ImportError("pyarrow requires NumPy 2")


@pytest.mark.parametrize("dialogs", [["Hello."], [{"turns": []}]])
def test_what_is_no_dialog_is_refused(toy_model_folder, dialogs):
    model = load_model(toy_model_folder)
    for use in (model.tag, train, lambda each: evaluate(each, model)):
        with pytest.raises(InputError, match="read_dialogs"):
            list(use(dialogs))
