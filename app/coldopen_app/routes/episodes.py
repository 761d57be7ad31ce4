"""Following, steering and removing episodes."""

import logging
from contextlib import suppress
from typing import Annotated

from fastapi import Query, Request

from coldopen.errors import ConflictError, UnavailableError
from coldopen.service import disk
from coldopen.service.db import amendments, episodes, keys, listing, queue, retries
from coldopen.service.db.keys import Scope
from coldopen.service.db.rows import Priority, Status
from coldopen.service.episode_files import EpisodeFiles
from coldopen_app import intake
from coldopen_app.auth import OwnEpisode, client_of, keyed_router, own_episode, require, service_of
from coldopen_app.problems import documented
from coldopen_app.routes.corrections import retitle
from coldopen_app.schemas.episodes import (
    Cause,
    Cursor,
    EpisodeChanges,
    EpisodePage,
    EpisodeView,
    Failures,
    Label,
    Retried,
    RetryChanges,
    WebhookSecret,
    Words,
)
from coldopen_app.views import episode_view, public_base, summary_fields

log = logging.getLogger(__name__)

router = keyed_router("Episodes")

EPISODE = "/v1/episodes/{id:id}"


@router.get("/v1/episodes")
def list_episodes(
    request: Request,
    limit: Annotated[int, Query(ge=1, le=200)] = 20,
    cursor: Cursor | None = None,
    status: Status | None = None,
    external_id: Label | None = None,
    q: Words | None = None,
    show_id: Cursor | None = None,
    cause: Cause | None = None,
    needs_review: bool | None = None,
    counted: bool = False,
    remake: Status | None = None,
    withdrawn: bool = False,
) -> EpisodePage:
    """Your episodes, newest first.

    Each word of `q` must occur in the title, the file's name, the external id or the show's title.
    """
    database, base = service_of(request).database, public_base(request)
    wanted = listing.Filter(status, cause, show_id, external_id, needs_review, q, remake, withdrawn)
    rows = listing.page(database, client_of(request), wanted, limit + 1, cursor)
    summaries = [summary_fields(row, base) for row in rows[:limit]]
    following = rows[limit - 1]["id"] if len(rows) > limit else None
    page: dict[str, object] = {"episodes": summaries, "next_cursor": following}
    if counted:
        ids = listing.episode_ids(client_of(request), wanted)
        page["position"] = listing.position(database, ids, limit, cursor)
    return EpisodePage.model_validate(page)


@router.get(EPISODE)
def get_episode(request: Request, id: str) -> EpisodeView:
    return episode_view(request, *own_episode(request, id))


@router.delete(EPISODE, status_code=204)
def delete_episode(request: Request, found: OwnEpisode) -> None:
    """Stops any work on the episode, and removes its audio, transcript and trailers."""
    service, episode = service_of(request), found[0]
    disk.make_room_to_delete(service.settings)
    episodes.delete(service.database, episode.id)
    log.info("Episode deleted", extra={"episode": episode.id})
    with suppress(UnavailableError):  # The files are on record as litter, and will be swept.
        EpisodeFiles.of(service.files, episode.id).root.clear()


@router.post("/v1/episodes/{id}/cancel", responses=documented(409))
def cancel_episode(request: Request, found: OwnEpisode) -> EpisodeView:
    """Cancels the episode's unfinished trailers, and keeps what is done so far for a retry."""
    episode, jobs = found
    stopped = queue.cancel(service_of(request).database, episode.id)
    if not stopped and jobs[0].status != Status.CANCELLED:
        raise ConflictError("The episode has already ended.")
    return get_episode(request, episode.id)


@router.post("/v1/episodes/{id}/retry", status_code=202, responses=documented(400, 409, 413))
def retry_episode(
    request: Request, found: OwnEpisode, wanted: RetryChanges | None = None
) -> EpisodeView:
    """Queues the episode's failed and cancelled trailers again."""
    service, episode = service_of(request), found[0]
    if wanted and (changes := intake.resubmission(service, wanted)):
        amendments.resubmit(service.database, episode.id, **changes)
    if not retries.retry(service.database, episode.id):
        raise ConflictError("Only a failed or cancelled episode can be retried.")
    service.on_new_job()
    return get_episode(request, episode.id)


@router.post("/v1/episodes/retry", status_code=202, responses=documented(400, 413))
def retry_episodes(request: Request, which: Failures) -> Retried:
    """Queues your failed episodes and remakes again, as backlog: all, or one cause's or show's."""
    service = service_of(request)
    retried = retries.retry_failed(service.database, client_of(request), which.cause, which.show_id)
    service.on_new_job()
    return Retried(retried=retried)


@router.post("/v1/episodes/{id}/remake", status_code=202, responses=documented(409, 429))
def remake_episode(request: Request, found: OwnEpisode) -> EpisodeView:
    """Makes the automatic trailer anew, with today's models and the show's settings.

    The old one stands until then, and keeps its address. An edit stays the episode's trailer.
    """
    service, episode = service_of(request), found[0]
    intake.check_queue(service, episode.client, Priority.NORMAL)
    episodes.remake(service.database, episode.id)
    service.on_new_job()
    return get_episode(request, episode.id)


@router.patch(EPISODE, responses=documented(400, 413))
def change_episode(request: Request, found: OwnEpisode, changes: EpisodeChanges) -> EpisodeView:
    """Corrects the title, or takes the episode off the list of those that need review."""
    if changes.needs_review is not None:
        episodes.set_review(service_of(request).database, found[0].id, changes.needs_review)
    if changes.title:
        retitle(request, found[0].id, changes.title)
    return get_episode(request, found[0].id)


@router.get("/v1/webhook-secret")
def get_webhook_secret(request: Request) -> WebhookSecret:
    """The secret that signs your client's webhooks. It needs the write scope."""
    client = require(request, Scope.WRITE).client
    return WebhookSecret(secret=keys.webhook_secret(service_of(request).database, client))
