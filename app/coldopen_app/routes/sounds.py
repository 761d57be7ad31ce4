"""A client's own stings, beds and tags."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Query, Request
from fastapi.concurrency import run_in_threadpool

from coldopen.errors import BadInputError, ConflictError
from coldopen.limits import MAX_SOUND_BYTES
from coldopen.service.db import shows
from coldopen.service.sounds import SoundLibrary
from coldopen.storage import reaching_storage
from coldopen_app import heavy, intake
from coldopen_app.auth import client_of, keyed_router, service_of
from coldopen_app.problems import documented, not_found
from coldopen_app.schemas.deliverables import SoundList, SoundView
from coldopen_app.schemas.episodes import Cursor, Label
from coldopen_app.uploads import Body, declared_size

router = keyed_router("Sounds")

_BINARY = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _BINARY}, "required": ["file"]}
_BODY = {"application/octet-stream": {"schema": _BINARY}, "multipart/form-data": {"schema": _FORM}}


def _library(request: Request) -> SoundLibrary:
    return SoundLibrary.of(service_of(request).files, client_of(request))


@router.post(
    "/v1/sounds",
    status_code=201,
    responses=documented(400, 408, 409, 413, 429),
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
)
async def add_sound(request: Request, name: Annotated[Label | None, Query()] = None) -> SoundView:
    """Send the audio as the body, or a form with `file`. The same sound again keeps its id."""
    service = service_of(request)
    size = min(declared_size(request), MAX_SOUND_BYTES)
    await run_in_threadpool(intake.check_disk, service, size)
    with (
        closing(Body(service.settings.data_dir, file_bytes=MAX_SOUND_BYTES)) as body,
        TemporaryDirectory(dir=service.workspace) as folder,
    ):
        await body.receive(request)
        if not (part := body.parts.get("file")):
            raise BadInputError("Send the audio, as `file` or as the body.")
        with reaching_storage(), (path := Path(folder, "upload")).open("wb") as file:
            await run_in_threadpool(shutil.copyfileobj, part.rewound(), file)
        name = name or intake.safe_name(part.filename) or "Sound"
        sound = await heavy.run(request, heavy.EDITS, _library(request).add, path, name)
    return SoundView.model_validate(sound)


@router.get("/v1/sounds")
async def list_sounds(request: Request) -> SoundList:
    sounds = await heavy.run(request, heavy.READS, _library(request).all)
    return SoundList(sounds=[*map(SoundView.model_validate, sounds)])


@router.delete("/v1/sounds/{sound_id}", status_code=204, responses=documented(409))
def delete_sound(request: Request, sound_id: Cursor) -> None:
    """Trailers that have it keep it, and no later one gets it. No show may be using it."""
    if not (library := _library(request)).find(sound_id):
        raise not_found("sound")
    if show := shows.using_sound(service_of(request).database, client_of(request), sound_id):
        raise ConflictError(f"The show “{show.title}” uses this sound.")
    library.delete(sound_id)
