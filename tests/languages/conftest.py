import pytest

from da_component import train
from tests.toy import toy_dialogs

LISTED = ["en", "de", "fr", "es", "it", "pt", "nl", "ru", "ar", "id", "zh", "ja", "ko"]


@pytest.fixture(scope="session")
def listing_folder(tmp_path_factory):
    """A toy model that lists the thirteen languages. Its acts mean nothing outside English."""
    folder = tmp_path_factory.mktemp("models") / "listing"
    train(toy_dialogs(), output=folder, languages=LISTED)
    return folder
