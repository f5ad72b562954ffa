"""Pixels in; engine events and questions out."""

import os

# ONNX Runtime queues telemetry as it is imported, so this must come before any module here loads it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
