"""Open an ONNX graph from a model's files."""

import onnxruntime

from da_component.plugin import PartFiles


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
    return onnxruntime.InferenceSession(files.read_bytes(name), options, ["CPUExecutionProvider"])
