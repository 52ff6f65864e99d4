import os
import subprocess
import sys

# The assertion comes first, so that a fault here sends nothing either.
PROGRAM = """
import os, speechseg
assert os.environ["ORT_DISABLE_TELEMETRY"] == os.environ["HF_HUB_DISABLE_TELEMETRY"] == "1"
import onnxruntime.datasets
onnxruntime.InferenceSession(onnxruntime.datasets.get_example("sigmoid.onnx"))
"""


def test_onnxruntime_keeps_no_device_id_or_queue_of_events(tmp_path):
    # Without the variables that this process has set already.
    environment = {name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    subprocess.run([sys.executable, "-c", PROGRAM], env={**environment, "HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []
