"""Exports are slow to make, so each is kept for a day, whether or not its client waited for it."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import IO

from coldopen.cache import key
from coldopen.service import disk
from coldopen.service.db import pending_deletes
from coldopen.service.episode_files import source_folder
from coldopen.storage import reaching_storage
from coldopen_app.stores import Stores

KEPT_SECONDS = 86400
VERSION = version("coldopen")


@dataclass(frozen=True)
class Export:
    episode_id: str
    filename: str  # As it is downloaded, with the episode's id in place of its title.
    media_type: str
    inputs: object  # With the filename, its `repr` tells all that the content depends on.
    write: Callable[[Path], None]  # To a path in a folder that is its own. It must pickle.

    @property
    def folder(self) -> str:
        """With the audio, so that it goes when that does."""
        return f"{source_folder(self.episode_id)}/{key(self.filename, self.inputs, VERSION)}"


def open_kept(stores: Stores, export: Export) -> IO[bytes] | None:
    with reaching_storage(), suppress(FileNotFoundError):
        return stores.files.under(export.folder).open(export.filename)
    return None


def make(stores: Stores, export: Export) -> None:
    files = stores.files.under(export.folder)
    if files.names():  # An earlier request in the queue has made it.
        return
    disk.require_room(stores.settings)
    with reaching_storage(), tempfile.TemporaryDirectory(dir=stores.workspace) as folder:
        export.write(output := Path(folder, export.filename))
        with stores.database.begin() as transaction:
            pending_deletes.add(transaction, export.folder, KEPT_SECONDS)
        files.write(export.filename, output)
