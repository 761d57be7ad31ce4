"""Reading an episode's analysis and words, and hearing it."""

import gzip
from collections.abc import Awaitable, Callable, Iterator
from itertools import chain, islice
from typing import Annotated

from fastapi import Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from coldopen.audio import wav
from coldopen.audio.seek_index import MAX_LEVELS
from coldopen.service.db.rows import Job, is_added
from coldopen.storage import reaching_storage
from coldopen_app import heavy
from coldopen_app.auth import keyed_router, own_episode, service_of
from coldopen_app.editor import EditSession
from coldopen_app.playback import is_known, wanted_range
from coldopen_app.problems import documented, not_found
from coldopen_app.schemas.editing import AnalysisView, Waveform, WordColumns
from coldopen_app.schemas.episodes import Cursor

router = keyed_router("Editing")
router.responses |= documented(409, 429)

PRIVATE = {"Cache-Control": "private, no-cache"}


AddedTrailer = Annotated[
    Cursor | None, Query(description="The id of an added trailer, to work on that one.")
]


def job_named(jobs: list[Job], trailer: str | None) -> Job:
    """The main one, unless an added one is named."""
    first = min(job.id for job in jobs)
    for job in jobs:
        if trailer in (None, job.id) and (job.main or is_added(job, first)):
            return job
    raise not_found("trailer")


def desk_of(request: Request, id: str, trailer: AddedTrailer = None) -> EditSession:
    episode, jobs = own_episode(request, id)
    return EditSession(service_of(request), episode, job_named(jobs, trailer))


OwnDesk = Annotated[EditSession, Depends(desk_of)]


async def _gzipped(request: Request, name: str, make: Callable[[], Awaitable[bytes]]) -> Response:
    headers = PRIVATE | {"ETag": f'W/"{name}"', "Vary": "Accept-Encoding"}
    if is_known(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    data = await make()
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(data, 200, headers | {"Content-Encoding": "gzip"}, "application/json")
    plain = await heavy.run(request, heavy.READS, gzip.decompress, data)
    return Response(plain, 200, headers, "application/json")


@router.get(
    "/v1/episodes/{id}/analysis",
    response_model=AnalysisView,
    responses={304: {"description": "Not Modified"}},
)
async def get_analysis(request: Request, desk: OwnDesk) -> Response:
    """What `coldopen analyze --json` prints, as corrected. Edits do not change it."""

    async def make() -> bytes:
        kept = await run_in_threadpool(desk.kept_description)
        return kept or await heavy.run(request, heavy.EDITS, desk.description)

    return await _gzipped(request, await run_in_threadpool(lambda: desk.description_id), make)


@router.get(
    "/v1/episodes/{id}/words",
    response_model=WordColumns,
    responses={304: {"description": "Not Modified"}},
)
async def get_words(request: Request, desk: OwnDesk) -> Response:
    """The words that clips count in, as corrected."""
    name = await run_in_threadpool(lambda: desk.content_id)
    return await _gzipped(request, name, lambda: heavy.run(request, heavy.READS, desk.words))


@router.get("/v1/episodes/{id}/waveform")
def get_waveform(
    desk: OwnDesk, points: Annotated[int, Query(ge=10, le=MAX_LEVELS)] = 2000
) -> Waveform:
    return Waveform(duration=desk.survey.duration, levels=desk.survey.waveform(points))


@router.head("/v1/episodes/{id}/audio.wav", include_in_schema=False)
@router.get(
    "/v1/episodes/{id}/audio.wav",
    response_class=Response,
    responses={
        **{status: {"content": {"audio/wav": {}}} for status in (200, 206)},
        **documented(416),
    },
)
async def get_audio(request: Request, desk: OwnDesk) -> Response:
    """The episode for a player, which seeks in it exactly to the transcript's times."""
    audio = await run_in_threadpool(lambda: desk.audio)
    duration, tag = desk.survey.duration, f'"{desk.episode.id}.wav"'
    headers = PRIVATE | {"ETag": tag, "Accept-Ranges": "bytes"}
    status, wanted = wanted_range(request, tag, wav.size_of(duration), headers)
    headers["Content-Length"] = str(len(wanted))
    if request.method == "HEAD":
        return Response(None, status, headers, "audio/wav")

    def blocks() -> Iterator[bytes]:
        with reaching_storage():
            yield from wav.read(audio, duration, wanted)

    rest = blocks()
    # While an outage can still be answered as one.
    first = await heavy.run(request, heavy.READS, lambda: [*islice(rest, 2)])
    body = heavy.stream(request, chain(first, rest))
    return StreamingResponse(body, status, headers, "audio/wav")
