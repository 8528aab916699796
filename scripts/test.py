"""Install everything into .venv-test, then run ruff, import-linter, mypy and the tests.

With --rasa it also builds the Rasa environment, which needs Python 3.10, and tests there.
With --voice it does so for Pipecat and LiveKit, which pin other releases of some libraries.
Tests that need a missing program (redis-server, timbl, praat, espeak-ng, chromium) are skipped.
"""

import sys

from environment import Environment

environment = Environment(".venv-test")
environment.create()
environment.module("pip", "install", "--quiet", "uv", "torch==2.13.0")
packages = ["--editable", ".[all]", "--editable", "plugins/example", "-r", "requirements-dev.txt"]
environment.module("uv", "pip", "install", "--quiet", *packages)
environment.module("ruff", "check")
environment.module("ruff", "format", "--check")
environment.run(environment.programs / "lint-imports")
environment.module("mypy")
environment.module("pytest", "-q", "-rs", "--ignore=tests/rasa")
if "--voice" in sys.argv:
    voice = Environment(".venv-voice")
    voice.create()
    packages = ["--python", str(voice.python), "--editable", ".[pipecat,livekit]"]
    environment.module("uv", "pip", "install", "--quiet", *packages, "pytest", "hypothesis")
    voice.module("pytest", "-q", "-rs", "tests/voice_agents")
if "--rasa" in sys.argv:
    rasa = Environment(".venv-rasa")
    environment.run("bash", ".ci/rasa-env", rasa.folder)
    rasa.module("pytest", "-q", "-rs", "tests/rasa", "tests/spacy", "tests/stores")
