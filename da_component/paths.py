"""Paths as users give them."""

import os
from pathlib import Path

PathName = str | os.PathLike[str]

MANIFEST = "manifest.json"
"""The file that makes a folder a model."""


def user_path(name: PathName) -> Path:
    """`Path.expanduser` would raise for a name that only begins with a tilde, as `~$a.xlsx`."""
    return Path(os.path.expanduser(name))  # noqa: PTH111
