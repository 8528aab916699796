"""The manual's examples run, its links lead somewhere, and it names every setting."""

import re
import shlex
import shutil
import subprocess
import sys
import wave
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

from da_component.cli import main
from da_component.settings import Settings
from tests.command_line import run, write_jsonl
from tests.formats import files
from tests.toy import toy_dialogs
from tests.voice import RATE, voice

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"^(?:    |\$ )?da-component ((?:tag|summarise|train|pick|evaluate|convert|info|plugins)\b.*)",
    re.M,
)
# These need a cluster, a published corpus, a download or minutes. Only their options are checked.
NOT_RUN = re.compile(r"--ray|recordings/|\.m4a|swda|ami/|topics|transformer|neural")
NEEDS = {"--audio": "parselmouth", "fused": "sklearn", "ending": "da_example"}


def text_of(page):
    return page.read_text("utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    lines = COMMAND.findall(text_of(page).replace("\\\n", ""))
    return [shlex.split(line, comments=True) for line in lines]


def pages_with(found):
    pages = [page for page in PAGES if found(page)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def users_files(clone):
    """Stand-ins for the files that the manual supposes its reader to have."""
    dialogs = toy_dialogs(12, timed=True)
    turns = dialogs[0].turns
    write_jsonl("calls.jsonl", dialogs)
    write_jsonl("held-out.jsonl", toy_dialogs(3, seed=1))
    run("convert calls.jsonl -o labelled.csv")
    write_jsonl("calls-all.jsonl", dialogs)
    Path("about.csv").write_text("speaker,role,team\n,,north\n")
    for coder in ("anna", "ben"):
        shutil.copy("labelled.csv", f"{coder}.csv")
    Path("calls").mkdir()
    shutil.copy("examples/conversation.txt", "calls")
    Path("meeting.vtt").write_bytes(files.vtt(turns))
    Path("call.json").write_bytes(files.whisper(turns))
    sounds = [(word.start, word.end, 120, 0.2) for turn in turns for word in turn.words]
    with wave.open("call.wav", "wb") as recording:
        recording.setparams((1, 2, RATE, 0, "NONE", ""))
        recording.writeframes((voice(sounds) * 2**15).astype("<i2").tobytes())


@pages_with(lambda page: BLOCK.search(text_of(page)))
def test_the_python_examples_run(page, clone):
    Path("page.py").write_text("\n".join(BLOCK.findall(text_of(page))), "utf-8")
    ran = subprocess.run([sys.executable, "page.py"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pages_with(commands)
def test_the_commands_run(page, users_files):
    for name, *arguments in commands(page):
        line = shlex.join([name, *arguments])
        context = click.Context(main)
        main.get_command(context, name).make_context(name, arguments, context)
        if NOT_RUN.search(line):
            continue
        for sign, module in NEEDS.items():
            if sign in arguments and not find_spec(module):
                pytest.skip(f"needs {module}")
        run(line)


def test_the_readme_shows_the_real_units_and_acts():
    command, shown = re.search(r"^\$ da-component (.*)\n([^`]*)", text_of(PAGES[0]), re.M).groups()
    confidence = re.compile(r" +[01]\.\d\d +")
    assert confidence.sub(" ", run(command).stdout).split() == confidence.sub(" ", shown).split()


@pages_with(lambda page: "python" in text_of(page))
def test_the_scripts_that_are_named_exist(page):
    for module in re.findall(r"python -m ((?:recipes|benchmarks)\.[a-z_.]*[a-z])\b", text_of(page)):
        path = ROOT / module.replace(".", "/")
        assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), module
    for script in re.findall(r"python3? ([\w/]+\.py)", text_of(page)):
        assert (ROOT / script).exists(), script


def test_the_live_example_runs():
    script = ROOT / "examples/live_stream.py"
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert "is a backchannel" in ran.stdout and "is done" in ran.stdout, ran.stderr


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_pages_that_the_source_names_exist():
    for folder in ("da_component", "plugins", "recipes", "benchmarks", "examples"):
        for source in (ROOT / folder).rglob("*.py"):
            for path in re.findall(r"\bdocs/[\w/-]+\.md", text_of(source)):
                assert (ROOT / path).exists(), f"{source} names {path}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\((docs/[^)#]*\.md)", text_of(PAGES[0])))
    assert listed == {page.relative_to(ROOT).as_posix() for page in PAGES[1:]}


def test_every_setting_is_described():
    described = set(re.findall(r"`(\w+)`", text_of(ROOT / "docs/reference/settings.md")))
    assert described >= set(Settings.__struct_fields__)
