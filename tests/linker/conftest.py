import pytest

from da_component import load_model, train
from tests.linker.desk import OPTIONS, desk_dialogs


@pytest.fixture(scope="session")
def desk_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "desk"
    train(desk_dialogs(), output=folder, annotators=["linker"], options=OPTIONS)
    return folder


@pytest.fixture(scope="session")
def desk(desk_folder):
    return load_model(desk_folder)
