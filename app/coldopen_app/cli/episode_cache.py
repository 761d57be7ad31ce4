"""The command line's cache of results: a folder an episode, within a limit on their size."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

IN_USE_SECONDS = 3600  # Another command may still be at work in a folder that is this recent.


def use(folder: Path, max_bytes: int) -> None:
    """Notes that the folder is wanted. The least recently used make room for a new one."""
    if not folder.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):  # Another command is pruning too.
            _prune(folder.parent, max_bytes)
    os.utime(folder)


def _prune(cache: Path, max_bytes: int) -> None:
    total = 0
    for used_at, folder in sorted(((f.stat().st_mtime, f) for f in cache.iterdir()), reverse=True):
        total += sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        if total > max_bytes and used_at < time.time() - IN_USE_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
