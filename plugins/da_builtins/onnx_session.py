"""Open an ONNX graph from a model's files."""

import ctypes
import os
import weakref

import onnxruntime

from da_component.plugin import PartFiles

_with_threads: "weakref.WeakSet[onnxruntime.InferenceSession]" = weakref.WeakSet()


def open_session(files: PartFiles, name: str) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()  # The program may have loaded it before us.
    options = onnxruntime.SessionOptions()
    # Left alone, onnxruntime starts a thread for every core of the host, whatever our CPU limit.
    options.intra_op_num_threads = files.threads
    options.inter_op_num_threads = 1
    # Its plans and its arena grow with every new shape of input, and never shrink.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # On a CPU this fused step takes five times as long as the two that it replaces.
    slower = ["SkipLayerNormFusion"]
    session = onnxruntime.InferenceSession(
        files.read_bytes(name), options, ["CPUExecutionProvider"], disabled_optimizers=slower
    )
    if files.threads > 1:
        _with_threads.add(session)
    return session


def _never_free() -> None:
    """A forked child has none of a session's threads, and freeing it would wait for them.

    The session still runs there: the calling thread takes back the work that no other begins.
    """
    for session in _with_threads:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_never_free)
