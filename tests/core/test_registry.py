"""Plugins as users meet them: installed packages that are found by their entry points."""

import subprocess
import sys

import pytest

from da_component import PluginError, read_dialogs, train
from da_component.contracts.registry import installed
from da_component.files.output import writer_for
from tests.toy import toy_dialogs

HOOK = """
from da_component import Plugin, hookimpl

@hookimpl
def {hook}():
    return [{plugin}]
"""


def hook(plugin, name="register_segmenters"):
    return HOOK.format(hook=name, plugin=plugin)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(name, source):
        (tmp_path / f"{name}.py").write_text(source)
        record = tmp_path / f"{name}-1.0.dist-info"
        record.mkdir()
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[da_component]\n{name} = {name}\n")
        monkeypatch.syspath_prepend(tmp_path)
        installed.cache_clear()

    yield install
    installed.cache_clear()
    for path in tmp_path.glob("*.py"):
        sys.modules.pop(path.stem, None)


def test_an_installed_plugin_is_found_and_imported_only_when_used(install):
    install("lazy_hooks", hook('Plugin("lazy", "lazy_part:Part")'))
    assert "lazy" in installed().names("segmenter")
    with pytest.raises(PluginError, match=r"'lazy' of lazy_hooks failed to load.*lazy_part"):
        installed().load("segmenter", "lazy")


@pytest.mark.parametrize(
    "source",
    [
        "import no_such_library",
        "def (",
        hook("1 / 0"),
        hook('"no Plugin"'),
        hook('Plugin("x", int)', name="register_segmentors"),
        "import sys; sys.exit('no licence key')",
    ],
)
def test_a_broken_plugin_is_named_and_spares_the_others(install, caplog, source):
    install("a_broken_one", source)
    install("a_sound_one", hook('Plugin("sound", int)'))
    assert installed().load("segmenter", "sound") is int
    assert list(installed().failures) == ["a_broken_one"]
    assert "a_broken_one" in caplog.text
    assert train(toy_dialogs(3)).labels
    with pytest.raises(PluginError, match="a_broken_one failed to load"):
        installed().load("segmenter", "x")


def test_two_plugins_with_one_name_are_an_error_that_names_both(install):
    install("a_rival", hook('Plugin("lm", int)'))
    with pytest.raises(PluginError, match=r"a_rival and da_builtins\.segmenters .* 'lm'"):
        train(toy_dialogs(3))
    assert installed().load("segmenter", "none")


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(PluginError, match="did you mean 'polygram'"):
        train(toy_dialogs(3), classifier="poligram")


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    return {name.partition(".")[0] for name in output.split()}


def test_importing_the_core_imports_no_plugin():
    assert "da_builtins" not in modules_after("import da_component")


def test_listing_the_plugins_imports_nothing_heavy():
    modules = modules_after("from da_component.contracts.registry import installed; installed()")
    heavy = "spacy rasa rasa_sdk parselmouth torch transformers sklearn onnxruntime ray redis"
    assert "da_builtins" in modules
    assert not modules & set(heavy.split())


def test_a_broken_corpus_or_writer_spares_the_others(install, tmp_path, caplog):
    install("a_corpus", hook('Plugin("lost", "lost_corpus:Part")', "register_corpora"))
    install("a_writer", hook('Plugin("lost", "lost_writer:Part")', "register_writers"))
    (tmp_path / "calls").mkdir()
    (tmp_path / "calls/a.txt").write_text("Ann: Hello.")
    assert [dialog.id for dialog in read_dialogs(tmp_path / "calls")] == ["a.txt"]
    assert ".csv" in writer_for(tmp_path / "acts.csv").suffixes
    assert "lost_corpus" in caplog.text and "lost_writer" in caplog.text
