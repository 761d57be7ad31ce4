"""Answers with an export, which is made first unless it has been kept."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from coldopen.errors import SourceGoneError
from coldopen.service.db.rows import Episode
from coldopen_app import heavy
from coldopen_app.auth import own_episode, service_of
from coldopen_app.exporting import Export, make, open_kept

ROOM = heavy.needs_room(heavy.EXPORTS)
BLOCK_BYTES = 256 * 1024
NAME_CHARACTERS = 70  # At three bytes each, they leave room within a file system's 255.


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
    if not (file := await run_in_threadpool(open_kept, service, export)):
        await heavy.run(request, heavy.EXPORTS, make, service, export)
        if not (file := await run_in_threadpool(open_kept, service, export)):
            raise SourceGoneError
    episode, _ = await run_in_threadpool(own_episode, request, export.episode_id)
    headers = {
        "Content-Disposition": _disposition(episode, export.filename),
        "Content-Length": str(file.seek(0, os.SEEK_END)),
    }
    return StreamingResponse(heavy.stream(request, _blocks(file)), 200, headers, export.media_type)
