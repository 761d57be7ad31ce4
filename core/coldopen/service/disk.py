"""Room in the data folder."""

import errno
import os
import shutil
from pathlib import Path

from coldopen.errors import UnavailableError
from coldopen.settings import Settings

FULL = "The server's disk is full."
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
RESERVE_BYTES = 16 * 1024**2  # SQLite's log of deleting a show of some thousand episodes.


def _free(settings: Settings) -> int:
    return shutil.disk_usage(settings.data_dir).free


def require_room(settings: Settings, size: int = 0) -> None:
    if _free(settings) - size < settings.min_free_bytes:
        raise UnavailableError(FULL)


def outage_behind(error: BaseException | None) -> UnavailableError | None:
    """Whatever a library has wrapped it in, a full disk is not the fault of the work in hand."""
    while error:
        if isinstance(error, UnavailableError):
            return error
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            return UnavailableError(FULL)
        error = error.__cause__ or error.__context__
    return None


def _reserve(settings: Settings) -> Path:
    return settings.data_dir / "reserve"


def keep_reserve(settings: Settings) -> None:
    """Sets room aside, since a deletion must be written down before it frees any."""
    if not _reserve(settings).exists() and _free(settings) > 3 * RESERVE_BYTES:
        _reserve(settings).write_bytes(os.urandom(RESERVE_BYTES))  # Zeros might be compressed.


def make_room_to_delete(settings: Settings) -> None:
    if _free(settings) < RESERVE_BYTES:
        _reserve(settings).unlink(missing_ok=True)
