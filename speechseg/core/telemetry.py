"""Importing this turns off the dependencies' telemetry. They read these variables once, as they start."""

import os
import sys

# huggingface_hub passes its setting on to transformers and hf-xet.
for _variable in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ[_variable] = os.environ.get(_variable) or "1"

# The program may have started onnxruntime first, as faster-whisper does. Only its later events can still be stopped.
if (_runtime := sys.modules.get("onnxruntime")) and os.environ["ORT_DISABLE_TELEMETRY"] != "0":
    _runtime.disable_telemetry_events()
