import pytest

from da_component import train
from tests.training.shop import CODES, examples


@pytest.fixture(scope="session")
def own_model():
    return train(examples(), name="own")


@pytest.fixture(scope="session")
def described_model():
    return train(codes=CODES)
