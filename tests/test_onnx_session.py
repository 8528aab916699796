import os
import subprocess
import sys

import pytest

from da_builtins.onnx_session import open_session
from da_component import load_model
from da_component.plugin import PartFiles

FORKING = """
import os, signal, sys
from da_component import DialogActTracker
tracker = DialogActTracker(threads=2)
text = "Is it open on Monday? " * 200
expected = tracker.track(text)
if os.fork() == 0:
    signal.alarm(30)
    same = all(tracker.track(text) == expected for _ in range(5))
    del tracker
    __import__("gc").collect()
    sys.exit(not same)
sys.exit(os.wait()[1] != 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_with_threads_tags_and_exits():
    assert subprocess.run([sys.executable, "-c", FORKING]).returncode == 0


def test_idle_threads_do_not_spin():
    files = PartFiles(load_model("acoustic").contents, threads=2)
    options = open_session(files, "segmenter/timing.onnx").get_session_options()
    assert options.get_session_config_entry("session.intra_op.allow_spinning") == "0"
