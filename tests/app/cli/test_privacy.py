import os
import subprocess
import sys


def test_the_command_leaves_no_telemetry_store(tmp_path):
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    script = (
        "import os, coldopen_app.cli\n"
        "assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'\n"
        "import onnxruntime"
    )
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert not [*tmp_path.rglob("deviceid")]
