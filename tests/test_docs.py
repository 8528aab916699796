"""The manual's examples run, its links lead somewhere, and it names every setting."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from da_component.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text("utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (folder / "page.py").write_text("\n".join(BLOCK.findall(text_of(page))), "utf-8")
    run = subprocess.run([sys.executable, "page.py"], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\((docs/[^)#]*\.md)", text_of(PAGES[0])))
    assert listed == {page.relative_to(ROOT).as_posix() for page in PAGES[1:]}


def test_every_setting_is_described():
    described = set(re.findall(r"`(\w+)`", text_of(ROOT / "docs/settings.md")))
    assert described >= set(Settings.__struct_fields__)
