"""Putting right what was misheard or misjudged."""

from dataclasses import replace
from typing import Any

from fastapi import Request

from coldopen.errors import BadInputError
from coldopen.service import correcting
from coldopen.service.db import amendments
from coldopen.service.db.rows import Status
from coldopen.service.episode_files import EpisodeFiles
from coldopen.spans import Span, merge
from coldopen.structure.corrections import ChapterMark, Rewording, said_between
from coldopen_app import heavy
from coldopen_app.auth import keyed_router, own_episode, service_of
from coldopen_app.editor import EditSession
from coldopen_app.problems import documented
from coldopen_app.routes.editing import OwnDesk, desk_of
from coldopen_app.schemas.corrections import CorrectionsView

router = keyed_router("Editing")
router.responses |= documented(409, 429)


def _spread(request: Request, episode_id: str) -> None:
    """An edit that is not published now is brought up to date when an undo brings it back."""
    service, (episode, jobs) = service_of(request), own_episode(request, episode_id)
    for job in jobs:
        if job.status == Status.DONE:
            EditSession(service, episode, job).bring_up_to_date()


def retitle(request: Request, episode_id: str, title: str) -> None:
    service = service_of(request)
    files = EpisodeFiles.of(service.files, episode_id)
    correcting.change(service.database, episode_id, files, lambda old: replace(old, title=title))
    amendments.retitle(service.database, episode_id, title)
    _spread(request, episode_id)


@router.get("/v1/episodes/{id}/corrections")
def get_corrections(desk: OwnDesk) -> CorrectionsView:
    return CorrectionsView.model_validate(desk.corrections, from_attributes=True)


def _correct(request: Request, desk: EditSession, wanted: CorrectionsView) -> CorrectionsView:
    said = [word for sentence in desk.analysis.sentences for word in sentence.words]
    words = []
    for word in wanted.words:
        if not (numbers := said_between(said, word.start, word.end)):
            raise BadInputError(f"No word is said from {word.start:g} to {word.end:g} s.")
        first, last = said[numbers[0]], said[numbers[-1]]
        words.append(Rewording(first.start, last.end, " ".join(word.text.split())))
    lists: dict[str, Any] = dict.fromkeys(wanted.model_fields_set - {"words"})
    if wanted.chapters:
        starts = sorted({chapter.start: chapter.title for chapter in wanted.chapters}.items())
        if len(starts) < len(wanted.chapters):
            raise BadInputError("Two chapters start at the same time.")
        if starts[-1][0] >= desk.analysis.duration:
            raise BadInputError("A chapter starts after the episode's end.")
        lists["chapters"] = tuple(ChapterMark(*mark) for mark in starts)
    if wanted.ads is not None:
        lists["ads"] = tuple(merge(Span(ad.start, ad.end) for ad in wanted.ads))
    service, id = service_of(request), desk.episode.id
    files = EpisodeFiles.of(service.files, id)
    correcting.change(
        service.database, id, files, lambda old: replace(old.with_words(words), **lists)
    )
    _spread(request, id)
    return get_corrections(desk_of(request, id))


@router.patch("/v1/episodes/{id}/corrections", responses=documented(400, 413))
async def correct_episode(
    request: Request, desk: OwnDesk, wanted: CorrectionsView
) -> CorrectionsView:
    """Adds to `words`, and replaces `chapters` or `ads` if they are given.

    Every export and trailer follows, and so does every remake.
    """
    return await heavy.run(request, heavy.READS, _correct, request, desk, wanted)
