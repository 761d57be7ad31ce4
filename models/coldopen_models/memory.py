"""Gives freed memory back to the system."""

import ctypes
import sys


def trim_heap() -> None:
    """glibc keeps what one thread has freed for that thread, so each stage's peak would add up."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
