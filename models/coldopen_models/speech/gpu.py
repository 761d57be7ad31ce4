"""Whether an NVIDIA GPU can be used, and how much of its memory is free."""

import ctypes
import logging
import os
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

_WINDOWS = sys.platform == "win32"
DRIVER = "nvcuda.dll" if _WINDOWS else "libcuda.so.1"
# CTranslate2 asks for the second by name, and that one needs the first.
CUBLAS = (
    ("cublasLt64_12.dll", "cublas64_12.dll")
    if _WINDOWS
    else ("libcublasLt.so.12", "libcublas.so.12")
)
CUBLAS_WHEEL = "nvidia-cublas-cu12"
INSTALL = 'install Coldopen with its `gpu` extra: pip install ".[gpu]"'


def load_cublas() -> bool:
    """Loads the `gpu` extra's cuBLAS, where the system's loader would not look, or the system's."""
    with suppress(PackageNotFoundError, OSError):
        wheel = distribution(CUBLAS_WHEEL)
        files = {file.name: Path(str(wheel.locate_file(file))) for file in wheel.files or ()}
        for name in filter(files.__contains__, CUBLAS):
            ctypes.CDLL(os.fspath(files[name]))
    try:
        ctypes.CDLL(CUBLAS[-1])
    except OSError:
        return False
    return True


def is_usable() -> bool:
    try:  # Far quicker than importing CTranslate2.
        ctypes.CDLL(DRIVER)
    except OSError:
        return False
    import ctranslate2

    if not ctranslate2.get_cuda_device_count():
        return False
    if not load_cublas():  # A driver alone is common, and is not enough.
        logging.getLogger(__name__).warning("Using the CPU. For the GPU, %s", INSTALL)
        return False
    return "float16" in ctranslate2.get_supported_compute_types("cuda")


def free_bytes() -> int:
    """On the first GPU, or 0 if the driver will not tell."""
    driver = ctypes.CDLL(DRIVER)
    device, context = ctypes.c_int(), ctypes.c_void_p()
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    # Each call returns 0 or an error. The context is the one that CTranslate2 holds.
    if not (
        driver.cuInit(0)
        or driver.cuDeviceGet(ctypes.byref(device), 0)
        or driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), device)
        or driver.cuCtxSetCurrent(context)
    ):
        driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
    return free.value
