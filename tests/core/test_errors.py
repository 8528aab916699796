import pytest

from da_component import MissingExtraError
from da_component.errors import needs_extra


def test_a_library_that_fails_to_load_is_named_with_its_reason():
    expected = r"Parquet .*requires NumPy 2.*da-component\[ray\]"
    with pytest.raises(MissingExtraError, match=expected), needs_extra("ray", "Parquet"):
        raise ImportError("pyarrow requires NumPy 2")
