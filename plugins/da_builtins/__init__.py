"""The built-in plugins. They reach the core through its entry points and public API alone."""

import os

# Unless this is set before it loads, onnxruntime keeps a device id and reports to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
