import pytest

from da_component import train
from tests.training.shop import CODES, ENCODER, examples


@pytest.fixture(scope="session")
def own_model():
    return train(examples(), name="own")


@pytest.fixture(scope="session")
def described_model():
    """The encoder is named, so that these tests do not hang on the default model's."""
    return train(codes=CODES, options={"few-shot": {"encoder": ENCODER}})
