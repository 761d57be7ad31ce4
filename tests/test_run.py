"""`./run` on systems that the dependencies have no wheels for."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"python_version": "3.15.0"}, "This is Python 3.15.0. Coldopen needs Python 3.11 to 3.14"),
        ({"system": "Darwin", "machine": "x86_64"}, "Intel Mac"),
        ({"system": "Darwin", "machine": "arm64", "mac_ver": ["13.6"]}, "macOS is too old"),
        ({"system": "Linux", "libc_ver": ["", ""]}, "no glibc"),
    ],
)
def test_it_names_the_cause_and_installs_nothing(tmp_path, answers, message):
    (tmp_path / "scripts").mkdir()
    pins = "requirements.txt", "requirements-dev.txt", "pyproject.toml"
    for name in "run", "scripts/check_platform.py", *pins:
        shutil.copy(ROOT / name, tmp_path / name)
    pretence = "".join(f"platform.{name} = lambda: {value!r}\n" for name, value in answers.items())
    (tmp_path / "sitecustomize.py").write_text(f"import platform\n{pretence}")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    run = subprocess.run(
        [tmp_path / "run"],
        env={"PATH": path, "PYTHONPATH": tmp_path},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1 and message in run.stderr
    assert not (tmp_path / ".venv").exists()
