"""Shows: feeds that are followed, and their back-fills."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi.encoders import jsonable_encoder

from coldopen.errors import BadInputError
from coldopen.limits import MAX_FEED_ITEMS
from coldopen.service import disk
from coldopen.service.db import listing, published, shows
from coldopen.service.db.rows import Show
from coldopen.service.db.standings import standings
from coldopen.service.feeds import lists, polling, rss_writer
from coldopen.service.feeds.estimate import Forecast, forecast
from coldopen.service.feeds.fetching import spellings
from coldopen.service.logins import with_login
from coldopen.service.parsing import Parse
from coldopen.service.safe_http import check_address
from coldopen_app import heavy
from coldopen_app.auth import client_of, keyed_router, service_of
from coldopen_app.problems import documented, not_found
from coldopen_app.schemas.episodes import Cursor, Words
from coldopen_app.schemas.shows import (
    FollowedShow,
    Following,
    ImportedFeed,
    ImportPage,
    ImportRequest,
    Remaking,
    ShowChanges,
    ShowPage,
    ShowRequest,
    ShowView,
)
from coldopen_app.views import feed_address

IMPORT_SECONDS = 30

router = keyed_router("Shows")
router.responses |= documented(409, 429)


def own_show(request: Request, id: str) -> Show:
    if id.isalnum() and (show := shows.find(service_of(request).database, client_of(request), id)):
        return show
    raise not_found("show")


OwnShow = Annotated[Show, Depends(own_show)]


def show_fields(request: Request, wanted: Sequence[Show]) -> list[dict[str, Any]]:
    found = standings(service_of(request).database, wanted)
    return [
        asdict(show) | asdict(standing) | {"preview_feed": feed_address(request, show)}
        for show, standing in zip(wanted, found, strict=True)
    ]


def _parser(request: Request) -> Parse:
    return service_of(request).parsers.of(client_of(request))


def _changed(request: Request, show: Show) -> ShowView:
    service_of(request).on_new_job()
    return get_show(request, show)


@router.post(
    "/v1/shows",
    responses={201: {"model": FollowedShow, "description": "Created"}, **documented(400, 413)},
)
async def follow_show(
    request: Request, response: Response, wanted: ShowRequest
) -> FollowedShow | Forecast:
    """Queues every episode of a feed, newest first, and its new ones from then on.

    A second request for the same feed adds only what is new. A dry run queues nothing.
    """
    url = wanted.feed_url
    return await heavy.run(request, heavy.FEEDS, _follow, request, response, wanted, url)


@router.post("/v1/shows/import", responses=documented(400, 413))
async def import_shows(request: Request, wanted: ImportRequest) -> ImportPage:
    """Follows the feeds of an OPML list, as many as can be read in about half a minute."""
    return await heavy.run(request, heavy.FEEDS, _import, request, wanted)


def _import(request: Request, wanted: ImportRequest) -> ImportPage:
    settings, deadline = service_of(request).settings, time.monotonic() + IMPORT_SECONDS
    if (wanted.opml is None) == (wanted.opml_url is None):
        raise BadInputError("Send either the list, as `opml`, or its `opml_url`.")
    polling.checked(wanted, settings)
    if wanted.opml_url:
        urls = lists.feeds_listed_at(wanted.opml_url, settings.allow_hosts, _parser(request))
    else:
        urls = lists.feeds_in((wanted.opml or "").encode("utf-16", "replace"), _parser(request))

    def take(url: str) -> dict[str, Any]:
        return dict(jsonable_encoder(_follow(request, Response(), wanted, url)))

    feeds = []
    for outcome in lists.for_each(urls[wanted.cursor :], take):
        feeds.append(ImportedFeed(**outcome))
        if time.monotonic() > deadline:
            break
    reached = wanted.cursor + len(feeds)
    return ImportPage(feeds=feeds, next_cursor=reached if reached < len(urls) else None)


def _follow(
    request: Request, response: Response, wanted: Following, url: str
) -> FollowedShow | Forecast:
    service = service_of(request)
    whose = service.database, service.settings, client_of(request), url
    if wanted.dry_run:
        polling.checked(wanted, service.settings)
        return forecast(*whose, wanted.newest, _parser(request))
    followed = polling.follow(
        *whose, wanted, wanted.paused, wanted.newest, wanted.restore_deleted, _parser(request)
    )
    service.on_new_job()
    if followed.is_new:
        response.status_code = 201
        response.headers["Location"] = f"/v1/shows/{followed.show.id}"
    [fields] = show_fields(request, [followed.show])
    return FollowedShow(**fields, added=followed.added, warnings=list(followed.warnings))


@router.get("/v1/shows")
def list_shows(
    request: Request,
    limit: Annotated[int, Query(ge=1, le=200)] = 20,
    cursor: Cursor | None = None,
    q: Words | None = None,
    counted: bool = False,
) -> ShowPage:
    """Your shows, the last added first."""
    database, client = service_of(request).database, client_of(request)
    found = shows.page(database, client, q, limit + 1, cursor)
    position = listing.position(database, shows.ids(client, q), limit, cursor) if counted else None
    cursor = found[limit - 1].id if len(found) > limit else None
    listed = show_fields(request, found[:limit])
    return ShowPage.model_validate({"shows": listed, "next_cursor": cursor, "position": position})


@router.get("/v1/shows/{id:id}")
def get_show(request: Request, show: OwnShow) -> ShowView:
    return ShowView.model_validate(show_fields(request, [show])[0])


@router.patch("/v1/shows/{id:id}", responses=documented(400, 413))
async def change_show(request: Request, show: OwnShow, changes: ShowChanges) -> ShowView:
    """Changes the fields that are given, for every trailer that has not been started.

    A finished one that holds a blocked phrase stops being public.
    """
    return await heavy.run(request, heavy.READS, _change, request, show, changes)


def _change(request: Request, show: Show, changes: ShowChanges) -> ShowView:
    service = service_of(request)
    values = polling.checked(changes, service.settings)
    polling.check_sounds(service.settings, show.client, show, values)
    if changes.feed_url:
        # Answers hide the login, so an address that is sent back has none.
        values["feed_url"] = with_login(spellings(changes.feed_url)[0], show.feed_url)
        check_address(values["feed_url"], service.settings.allow_hosts)
    return _changed(request, shows.change(service.database, show, **values))


@router.delete("/v1/shows/{id:id}", status_code=204)
def delete_show(request: Request, show: OwnShow) -> None:
    """Stops following the feed, and deletes the show's episodes."""
    service = service_of(request)
    disk.make_room_to_delete(service.settings)
    shows.delete(service.database, show)


@router.post("/v1/shows/{id}/pause")
def pause_backfill(request: Request, show: OwnShow) -> ShowView:
    """Jobs in hand finish, and newly published episodes are still made."""
    return _changed(request, shows.change(service_of(request).database, show, paused=True))


@router.post("/v1/shows/{id}/resume")
def resume_backfill(
    request: Request, show: OwnShow, newest: Annotated[int, Query(ge=0, le=MAX_FEED_ITEMS)] = 0
) -> ShowView:
    """Goes on with a back-fill that was paused or cancelled. `newest` widens it to that many."""
    database = service_of(request).database
    if newest:
        shows.widen(database, show, newest)
    return _changed(request, shows.resume(database, show))


@router.post("/v1/shows/{id}/cancel")
def cancel_backfill(request: Request, show: OwnShow) -> ShowView:
    """Cancels the back-fill's unfinished episodes. Newly published ones are still made."""
    return _changed(request, shows.cancel(service_of(request).database, show))


@router.post("/v1/shows/{id}/poll")
async def poll_show(request: Request, show: OwnShow) -> ShowView:
    """Reads the feed now. If that fails, `poll_error` tells why."""
    service = service_of(request)
    whose = service.database, service.settings, show, _parser(request)
    return await heavy.run(request, heavy.FEEDS, lambda: _changed(request, polling.poll(*whose)))


@router.post("/v1/shows/{id}/remake", status_code=202)
async def remake_show(request: Request, show: OwnShow, withdrawn: bool = False) -> Remaking:
    """Remakes every finished episode's trailer as back-fill, or only those that are withdrawn."""
    service = service_of(request)
    remaking = await heavy.run(
        request, heavy.READS, shows.remake, service.database, show, withdrawn
    )
    service.on_new_job()
    return Remaking(remaking=remaking)


@router.get(
    "/v1/shows/{id}/soundbites.xml",
    response_class=Response,
    responses={200: {"content": {rss_writer.MEDIA_TYPE: {}}}},
)
def get_show_soundbites(request: Request, show: OwnShow) -> Response:
    """An item for each trailer, with the episode's GUID and its `podcast:soundbite` tags."""
    trailers = published.of_show(service_of(request).database, show)
    return Response(rss_writer.soundbite_feed(show, trailers), media_type=rss_writer.MEDIA_TYPE)
