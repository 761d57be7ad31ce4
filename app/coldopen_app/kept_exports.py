"""Exports are slow to make, so each is kept for a day, whether or not its client waited for it."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import IO
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from coldopen.cache import key
from coldopen.errors import SourceGoneError
from coldopen.service import disk
from coldopen.service.db import pending_deletes
from coldopen.service.db.rows import Episode
from coldopen.service.episode_files import source_folder
from coldopen.storage import reaching_storage
from coldopen_app import heavy
from coldopen_app.auth import own_episode, service_of
from coldopen_app.context import Service

KEPT_SECONDS = 86400
BLOCK_BYTES = 256 * 1024
NAME_CHARACTERS = 70  # At three bytes each, they leave room within a file system's 255.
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


def _open(service: Service, export: Export) -> IO[bytes] | None:
    with reaching_storage(), suppress(FileNotFoundError):
        return service.files.under(export.folder).open(export.filename)
    return None


def _make(service: Service, export: Export) -> None:
    files = service.files.under(export.folder)
    if files.names():  # An earlier request in the queue has made it.
        return
    disk.require_room(service.settings)
    with reaching_storage(), tempfile.TemporaryDirectory(dir=service.workspace) as folder:
        export.write(output := Path(folder, export.filename))
        with service.database.begin() as transaction:
            pending_deletes.add(transaction, export.folder, KEPT_SECONDS)
        files.write(export.filename, output)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(BLOCK_BYTES), b"")


def _disposition(episode: Episode, filename: str) -> str:
    """As RFC 6266 has it, with a plain name for clients that know no other."""
    title = episode.title or Path(episode.filename or episode.id).stem
    safe = re.sub(r'[\x00-\x1f<>:"|?*/\\]+', " ", title)[:NAME_CHARACTERS].strip(". ") or episode.id
    named = quote(filename.replace(episode.id, safe), safe="")
    return f"attachment; filename=\"{filename}\"; filename*=UTF-8''{named}"


async def download(request: Request, export: Export) -> Response:
    service = service_of(request)
    if not (file := await run_in_threadpool(_open, service, export)):
        await heavy.run(request, heavy.EXPORTS, _make, service, export)
        if not (file := await run_in_threadpool(_open, service, export)):
            raise SourceGoneError
    episode, _ = await run_in_threadpool(own_episode, request, export.episode_id)
    headers = {
        "Content-Disposition": _disposition(episode, export.filename),
        "Content-Length": str(file.seek(0, os.SEEK_END)),
    }
    return StreamingResponse(heavy.stream(request, _blocks(file)), 200, headers, export.media_type)
