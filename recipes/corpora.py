"""The unpacked corpora, found through DA_COMPONENT_DATA."""

import os
import sys
from pathlib import Path

from da_component import Dialog, read_dialogs


def data_folder() -> Path:
    if not (folder := os.environ.get("DA_COMPONENT_DATA")):
        sys.exit("Set DA_COMPONENT_DATA to the corpora's folder. See docs/reference/evaluation.md.")
    return Path(folder)


def load(name: str, split: str, tagset: str | None = None, as_spoken: bool = False) -> list[Dialog]:
    return list(read_dialogs(data_folder() / name, split=split, tagset=tagset, as_spoken=as_spoken))
