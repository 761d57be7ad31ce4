"""Reading an episode's analysis, hearing it, and editing its trailer."""

import gzip
from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from coldopen.audio import wav
from coldopen.audio.seek_index import MAX_LEVELS
from coldopen.edit_list import Clip
from coldopen.service.db import edits
from coldopen.storage import reaching_storage
from coldopen_app import heavy
from coldopen_app.auth import keyed_router, own_episode, service_of
from coldopen_app.editor import EditSession
from coldopen_app.playback import is_known, wanted_range
from coldopen_app.problems import documented
from coldopen_app.schemas.editing import AnalysisView, EditRequest, EditView, Waveform
from coldopen_app.views import trailer_fields

router = keyed_router("Editing")
router.responses |= documented(409, 429)

PRIVATE = {"Cache-Control": "private, no-cache"}


def desk_of(request: Request, id: str) -> EditSession:
    episode, jobs = own_episode(request, id)
    return EditSession(service_of(request), episode, jobs[0])


OwnDesk = Annotated[EditSession, Depends(desk_of)]


@router.get(
    "/v1/episodes/{id}/analysis",
    response_model=AnalysisView,
    responses={304: {"description": "Not Modified"}},
)
async def get_analysis(request: Request, desk: OwnDesk) -> Response:
    """What `coldopen analyze --json` prints. Edits do not change it."""
    tag = f'W/"{desk.description_id}"'
    headers = PRIVATE | {"ETag": tag, "Vary": "Accept-Encoding"}
    if is_known(request, tag):
        return Response(status_code=304, headers=headers)
    kept = await run_in_threadpool(desk.kept_description)
    data = kept or await heavy.run(request, heavy.EDITS, desk.description)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(data, 200, headers | {"Content-Encoding": "gzip"}, "application/json")
    plain = await heavy.run(request, heavy.READS, gzip.decompress, data)
    return Response(plain, 200, headers, "application/json")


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
    audio, duration, tag = desk.audio, desk.survey.duration, f'"{desk.episode.id}.wav"'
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


def _clip(clip: Clip) -> dict[str, Any]:
    times = {"start": round(clip.cut.start, 3), "end": round(clip.cut.end, 3)}
    return times | {name: getattr(clip, name) for name in ("sentences", "text", "reason", "score")}


@router.get("/v1/episodes/{id}/edit")
def get_edit(request: Request, id: str) -> EditView:
    """The present trailer, as ranges of the analysis's sentences."""
    desk = desk_of(request, id)
    return EditView.model_validate(
        {
            "analysis": desk.names.analysis_id,
            "edited": desk.edit is not None,
            "can_undo": bool(desk.episode.earlier_edits),
            "needs_review": desk.episode.needs_review,
            "review": desk.present.review,
            "clips": [*map(_clip, desk.present.clips)],
            "runners_up": [*map(_clip, desk.present.runners_up)],
            "trailer": trailer_fields(request, desk.edit or desk.main),
        }
    )


@router.put("/v1/episodes/{id}/edit", responses=documented(400, 413))
async def put_edit(request: Request, desk: OwnDesk, wanted: EditRequest) -> EditView:
    """Renders these sentences, and makes them the episode's trailer, under a new address."""
    await heavy.run(request, heavy.EDITS, desk.revise, wanted.clips, wanted.analysis)
    return await run_in_threadpool(get_edit, request, desk.episode.id)


@router.post("/v1/episodes/{id}/edit/undo")
def undo_edit(request: Request, desk: OwnDesk) -> EditView:
    edits.undo(service_of(request).database, desk.episode.id)
    return get_edit(request, desk.episode.id)


@router.delete("/v1/episodes/{id}/edit")
def drop_edit(request: Request, desk: OwnDesk) -> EditView:
    """Goes back to the automatic trailer. This too can be undone."""
    edits.publish(service_of(request).database, desk.episode.id, None)
    return get_edit(request, desk.episode.id)
