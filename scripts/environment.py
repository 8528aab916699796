"""A virtual environment inside the checkout, made with nothing but the standard library."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Environment:
    def __init__(self, name: str) -> None:
        if sys.version_info < (3, 10):  # noqa: UP036
            sys.exit("da-component needs Python 3.10 or later.")
        self.folder = ROOT / name
        self.programs = self.folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.programs / "python"

    def create(self) -> None:
        if not (self.folder / "pyvenv.cfg").exists():
            venv.create(self.folder, with_pip=True, symlinks=os.name != "nt")

    def run(self, *command: str | Path) -> None:
        """Run a command with this environment first on the path, and stop if it fails."""
        path = f"{self.programs}{os.pathsep}{os.environ.get('PATH', '')}"
        variables = {**os.environ, "PATH": path, "VIRTUAL_ENV": str(self.folder)}
        if status := subprocess.call(command, cwd=ROOT, env=variables):
            sys.exit(status)

    def module(self, *arguments: str | Path) -> None:
        self.run(self.python, "-m", *arguments)
