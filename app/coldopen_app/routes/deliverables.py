"""What is made of a trailer for other places: videos, and files for an audio editor."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Any

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from coldopen.errors import SourceGoneError
from coldopen.limits import DEFAULT_HANDLE_SECONDS, MAX_HANDLE_SECONDS
from coldopen.service.db import videos
from coldopen.service.db.rows import Job, Priority, Status, VideoOrder
from coldopen.service.deliverables import StoredTrailer
from coldopen.service.episode_files import VIDEO, EpisodeFiles
from coldopen.storage import reaching_storage
from coldopen_app import heavy, intake, kept_exports
from coldopen_app.auth import OwnEpisode, keyed_router, service_of
from coldopen_app.editor import EditSession
from coldopen_app.exporting import Export
from coldopen_app.playback import is_known, wanted_range
from coldopen_app.problems import HttpProblem, documented, not_found
from coldopen_app.routes.editing import PRIVATE, OwnDesk, desk_of
from coldopen_app.routes.shows import OwnShow
from coldopen_app.schemas.deliverables import VideoList, VideoRequest, VideosQueued, VideoView

router = keyed_router("Deliverables")
router.responses |= documented(409, 429)

MP4, M4A, WAV, ZIP = "video/mp4", "audio/mp4", "audio/wav", "application/zip"
VIDEO_PATH = "/v1/episodes/{id}/videos/{video_id}"
_VIDEO = VIDEO_PATH.replace("video_id", "video_id:id")


def _file_of(media_type: str, *statuses: int) -> dict[str, Any]:
    answers: dict[int, Any] = {status: {"content": {media_type: {}}} for status in (200, *statuses)}
    return {"response_class": Response, "responses": answers}


def _stored(desk: EditSession) -> StoredTrailer:
    made = desk.edit or desk.job
    return StoredTrailer(desk.service.files, desk.episode, made.id, made.attempt)


async def _export(
    request: Request,
    desk: EditSession,
    suffix: str,
    media_type: str,
    write: Callable[[StoredTrailer, dict[str, Any], Path], None],
    *inputs: object,
) -> Response:
    if desk.episode.source_gone:
        raise SourceGoneError
    stored = await run_in_threadpool(_stored, desk)
    id, result = desk.episode.id, (desk.edit or desk.job).result or {}
    inputs += stored.id, result.get("revision")
    export = Export(id, id + suffix, media_type, inputs, partial(write, stored, result))
    return await kept_exports.download(request, export)


@router.get("/v1/episodes/{id}/trailer.wav", dependencies=kept_exports.ROOM, **_file_of(WAV))
async def get_trailer_wav(request: Request, desk: OwnDesk) -> Response:
    """The present trailer in 24 bits, cut again from the episode."""
    return await _export(request, desk, ".trailer.wav", WAV, StoredTrailer.write_sound)


@router.get("/v1/episodes/{id}/trailer.m4a", dependencies=kept_exports.ROOM, **_file_of(M4A))
async def get_trailer_m4a(request: Request, desk: OwnDesk) -> Response:
    """The present trailer as AAC, cut again from the episode."""
    return await _export(request, desk, ".trailer.m4a", M4A, StoredTrailer.write_sound)


def _write_handoff(handles: float, stored: StoredTrailer, _: object, output: Path) -> None:
    stored.write_handoff(handles, output)


@router.get("/v1/episodes/{id}/handoff.zip", dependencies=kept_exports.ROOM, **_file_of(ZIP))
async def get_handoff(
    request: Request,
    desk: OwnDesk,
    handles: Annotated[
        float, Query(ge=0, le=MAX_HANDLE_SECONDS, description="Seconds on each side of a clip.")
    ] = DEFAULT_HANDLE_SECONDS,
) -> Response:
    """Each clip as WAV, and the cuts as Audacity labels and Reaper markers."""
    write = partial(_write_handoff, float(handles))
    return await _export(request, desk, ".handoff.zip", ZIP, write, float(handles))


def _view(job: Job, desk: EditSession) -> VideoView:
    assert job.video
    path = VIDEO_PATH.format(id=job.episode_id, video_id=job.id)
    failed = job.status == Status.FAILED
    return VideoView.model_validate(
        {
            **{name: getattr(job, name) for name in ("id", "status", "progress", "finished_at")},
            "aspect": job.video.aspect,
            "picture": job.video.picture,
            "error": {"code": job.error_code, "detail": job.error} if failed else None,
            "current": job.video.shows(desk.edit or desk.job),
            "file": job.result and job.result | {"url": f"{path}.mp4"},
        }
    )


def _added_id(desk: EditSession) -> str | None:
    return None if desk.job.main else desk.job.id


@router.post("/v1/episodes/{id}/videos", status_code=202, responses=documented(400, 413))
def add_video(
    request: Request, response: Response, desk: OwnDesk, wanted: VideoRequest | None = None
) -> VideoView:
    """Has a worker render the present trailer. Asking twice makes one video.

    It takes the place of an older one of the same shape and picture.
    """
    service, wanted = service_of(request), wanted or VideoRequest()
    intake.check_queue(service, desk.episode.client, Priority.NORMAL)
    intake.check_disk(service, 0)
    order = VideoOrder.of(desk.edit or desk.job, _added_id(desk), wanted.aspect, wanted.picture)
    job = videos.add(service.database, desk.job, order)
    service.on_new_job()
    response.headers["Location"] = VIDEO_PATH.format(id=job.episode_id, video_id=job.id)
    return _view(job, desk)


@router.get("/v1/episodes/{id}/videos")
def list_videos(desk: OwnDesk) -> VideoList:
    found = videos.of_episode(desk.service.database, desk.episode.id)
    own = (job for job in found if job.video and job.video.trailer_id == _added_id(desk))
    return VideoList(videos=[_view(job, desk) for job in own])


def _named(request: Request, found: OwnEpisode, video_id: str) -> Job:
    for job in videos.of_episode(service_of(request).database, found[0].id):
        if job.id == video_id:
            return job
    raise not_found("video")


def _blocks(file: IO[bytes], wanted: range) -> Iterator[bytes]:
    with file, reaching_storage():
        file.seek(wanted.start)
        for start in wanted[:: kept_exports.BLOCK_BYTES]:
            yield file.read(min(kept_exports.BLOCK_BYTES, wanted.stop - start))


@router.head(f"{VIDEO_PATH}.mp4", include_in_schema=False)
@router.get(
    f"{VIDEO_PATH}.mp4",
    response_class=Response,
    responses={
        **_file_of(MP4, 206)["responses"],
        304: {"description": "Not Modified"},
        **documented(416),
    },
)
def get_video_file(request: Request, found: OwnEpisode, video_id: str) -> Response:
    if (job := _named(request, found, video_id)).status != Status.DONE:
        raise HttpProblem(409, "not_ready", f"The video is {job.status}.")
    tag = f'"{job.id}"'
    headers = PRIVATE | {"ETag": tag, "Accept-Ranges": "bytes"}
    if is_known(request, tag):
        return Response(status_code=304, headers=headers)
    folder = EpisodeFiles.of(service_of(request).files, job.episode_id).trailer(job.id, job.attempt)
    with reaching_storage(), folder.open(VIDEO) as file:
        status, wanted = wanted_range(request, tag, file.seek(0, os.SEEK_END), headers)
    headers["Content-Length"] = str(len(wanted))
    if request.method == "HEAD":
        return Response(None, status, headers, MP4)
    with reaching_storage():
        blocks = _blocks(folder.open(VIDEO), wanted)
    return StreamingResponse(heavy.stream(request, blocks), status, headers, MP4)


@router.get(_VIDEO)
def get_video(request: Request, found: OwnEpisode, video_id: str) -> VideoView:
    job = _named(request, found, video_id)
    assert job.video
    return _view(job, desk_of(request, job.episode_id, job.video.trailer_id))


@router.delete(_VIDEO, status_code=204)
def delete_video(request: Request, found: OwnEpisode, video_id: str) -> None:
    """Also stops one that is being made."""
    videos.delete(service_of(request).database, _named(request, found, video_id))


@router.post("/v1/shows/{id}/videos", status_code=202)
def add_show_videos(request: Request, show: OwnShow) -> VideosQueued:
    """Queues, as back-fill, the show's `videos` for each finished episode that lacks them."""
    queued = videos.catch_up(service_of(request).database, show)
    service_of(request).on_new_job()
    return VideosQueued(queued=queued)
