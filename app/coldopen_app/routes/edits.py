"""Editing a trailer."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from fastapi import BackgroundTasks, Depends, Header, Request, Response

from coldopen.edit_list import Clip, word_range
from coldopen.errors import ColdopenError
from coldopen.options import SoundOptions
from coldopen.results.trailer import describe_clip
from coldopen.service.db import edits
from coldopen.service.sounds import ids_in
from coldopen_app import heavy, revising
from coldopen_app.auth import client_of, keyed_router
from coldopen_app.editor import EditSession
from coldopen_app.problems import HttpProblem, documented
from coldopen_app.routes.editing import PRIVATE, OwnDesk, desk_of
from coldopen_app.schemas.editing import DraftView, EditRequest, EditView, FillRequest
from coldopen_app.views import trailer_fields

router = keyed_router("Editing")
router.responses |= documented(409, 429)

_SAVING: dict[str, Any] = {
    "responses": documented(400, 412, 413),
    "dependencies": heavy.needs_room(heavy.EDITS),
}


def _target(
    desk: OwnDesk,
    if_match: Annotated[
        str, Header(description="The edit's `ETag`, to be refused if it has changed since.")
    ] = "*",
) -> edits.Target:
    # A proxy that compresses marks a tag as weak, and it still names the same edit.
    versions = None if if_match.strip() == "*" else re.findall(r"\w+", if_match)
    return edits.Target(desk.episode.id, None if desk.job.main else desk.job.id, versions)


Target = Annotated[edits.Target, Depends(_target)]


def _clips(desk: EditSession, clips: tuple[Clip, ...]) -> list[dict[str, Any]]:
    return [
        describe_clip(clip)
        | {"sentences": clip.sentences, "words": word_range(clip, desk.analysis)}
        | {"captions": [word.text for word in clip.words]}
        for clip in clips
    ]


@router.get("/v1/episodes/{id}/edit")
def get_edit(request: Request, response: Response, desk: OwnDesk) -> EditView:
    """The present trailer's clips, in playing order."""
    version = edits.version_of(desk.holder, desk.job)
    response.headers.update(PRIVATE | {"ETag": f'"{version}"'})
    return EditView.model_validate(
        {
            "analysis": desk.names.analysis_id,
            "version": version,
            "edited": desk.edit is not None,
            "can_undo": bool(desk.holder.earlier_edits),
            "needs_review": desk.job.main and desk.episode.needs_review,
            "review": desk.present.review,
            "clips": _clips(desk, desk.present.clips),
            "runners_up": _clips(desk, desk.present.runners_up),
            "trailer": trailer_fields(request, desk.edit or desk.job),
        }
    )


def _changed(request: Request, response: Response, target: edits.Target) -> EditView:
    desk_of(request, target.episode_id, target.job_id).bring_up_to_date()
    return get_edit(request, response, desk_of(request, target.episode_id, target.job_id))


async def _save(
    request: Request,
    response: Response,
    desk: EditSession,
    target: edits.Target,
    plan: Callable[[], revising.Plan],
) -> EditView:
    """It is all one turn, so nothing is worked out for an edit that is refused or abandoned."""
    work = heavy.work_of(request)
    async with work.turn(heavy.EDITS, client_of(request), request):
        planned = await work.call(plan)
        await work.call(partial(revising.render, desk, target, planned), heavy.EDITING)
        return await work.call(partial(_changed, request, response, target))


@router.put("/v1/episodes/{id}/edit", **_SAVING)
async def put_edit(
    request: Request, response: Response, desk: OwnDesk, target: Target, wanted: EditRequest
) -> EditView:
    """Renders these clips in the order given, and publishes them under a new address."""
    plan = partial(revising.plan, desk, target, wanted)
    return await _save(request, response, desk, target, plan)


@router.put("/v1/episodes/{id}/edit/sound", **_SAVING)
async def put_sound(
    request: Request, response: Response, desk: OwnDesk, target: Target, wanted: SoundOptions
) -> EditView:
    """An edit that keeps the clips, with these sounds and no others around them."""
    plan = partial(revising.plan_sound, desk, target, ids_in(wanted))
    return await _save(request, response, desk, target, plan)


@router.post("/v1/episodes/{id}/edit/undo", responses=documented(412))
def undo_edit(request: Request, response: Response, desk: OwnDesk, target: Target) -> EditView:
    edits.undo(desk.service.database, target)
    return _changed(request, response, target)


@router.delete("/v1/episodes/{id}/edit", responses=documented(412))
def drop_edit(request: Request, response: Response, desk: OwnDesk, target: Target) -> EditView:
    """Goes back to the automatic trailer. This too can be undone."""
    edits.publish(desk.service.database, target, None)
    return _changed(request, response, target)


async def _expect_a_save(request: Request) -> None:
    """A child process takes as long to start as an edit to render."""
    with suppress(HttpProblem, ColdopenError):  # Its queue is full, so it is running already.
        await heavy.work_of(request).run(heavy.EDITS, client_of(request), revising.warm_up)


@router.post("/v1/episodes/{id}/edit/draft", responses=documented(400, 413))
async def try_edit(
    request: Request, desk: OwnDesk, wanted: EditRequest, afterwards: BackgroundTasks
) -> DraftView:
    """Where these clips would be cut. Nothing is rendered or published."""
    clips = await heavy.run(request, heavy.READS, revising.draft, desk, wanted)
    afterwards.add_task(_expect_a_save, request)
    return DraftView.model_validate({"clips": _clips(desk, clips)})


@router.post("/v1/episodes/{id}/edit/fill", responses=documented(400, 413))
async def fill_edit(request: Request, desk: OwnDesk, wanted: FillRequest) -> DraftView:
    """Keeps the pinned clips, and chooses the rest. Nothing is rendered or published."""
    clips = await heavy.run(request, heavy.READS, revising.filled, desk, wanted)
    return DraftView.model_validate({"clips": _clips(desk, clips)})
