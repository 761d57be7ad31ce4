"""Says why the pinned dependencies have no wheels for this Python, and fails, if that is so.

`./run` calls it before anything is installed, perhaps with an old Python.
"""

import platform
import sys


def numbers(version):
    return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())


def problem():
    system, machine = platform.system(), platform.machine().lower()
    if platform.python_implementation() != "CPython" or sys.maxsize < 2**32:
        return "This is not a 64-bit CPython."
    if system == "Darwin":
        if machine != "arm64":
            return "This is an Intel Mac, or a Python for one, and onnxruntime has no wheel for it."
        if numbers(platform.mac_ver()[0]) < (14,):
            return "This macOS is too old for onnxruntime."
    elif system == "Linux" and machine in ("x86_64", "aarch64"):
        library, version = platform.libc_ver()
        if library != "glibc" or numbers(version) < (2, 28):
            return "This Linux has no glibc, or an old one."
    elif system == "Windows" and machine == "amd64":
        return "On Windows, use `pip install -c requirements.txt .`, or ./run in WSL."
    else:
        return "This is " + system + " on " + machine + "."
    if not (3, 11) <= numbers(platform.python_version()) <= (3, 14):
        return "This is Python " + platform.python_version() + "."
    return None


if __name__ == "__main__" and problem():
    print(problem())
    sys.exit(1)
