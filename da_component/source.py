"""A file or stream that a format is asked to recognise and read."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class Source:
    path: Path
