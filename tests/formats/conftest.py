import json

import pytest

from da_component import read_dialogs


@pytest.fixture
def read(tmp_path):
    """The dialogs of a file with this name and content: bytes, text or a JSON value."""

    def read(name, content, **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_dialogs(tmp_path / name, **options))

    return read


@pytest.fixture
def said(read):
    """Who says what in a file of one dialog."""

    def said(name, content, **options):
        (dialog,) = read(name, content, **options)
        return [(turn.speaker, turn.text) for turn in dialog.turns]

    return said
