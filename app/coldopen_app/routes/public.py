"""What needs no key: trailers, their embedded player, and shows' preview feeds."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from coldopen.service.db import published, shows
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Show
from coldopen.service.episode_files import ARTWORK, EpisodeFiles
from coldopen.service.feeds import rss_writer
from coldopen_app import embed, heavy
from coldopen_app.auth import service_of
from coldopen_app.playback import MEDIA_TYPES, Kind, is_known
from coldopen_app.problems import HttpProblem, documented, not_found
from coldopen_app.views import feed_address, public_base

T = TypeVar("T")

router = APIRouter(tags=["Trailers"])

PATH = "/t/{token}.{format}"
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*"}
# The content never changes, but a trailer that is taken down should leave caches within an hour.
CACHING = {"Cache-Control": "public, max-age=3600, immutable"}
BRIEF_CACHING = {"Cache-Control": "public, max-age=60"}  # For what follows edits.
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "*",
    "Access-Control-Max-Age": "86400",
}


def file_responses(*kinds: Kind) -> dict[int | str, dict[str, Any]]:
    content: dict[str, Any] = {MEDIA_TYPES[kind]: {} for kind in kinds}
    return {
        200: {"description": "The file", "content": content},
        206: {"description": "The range that was asked for", "content": content},
        304: {"description": "Not Modified"},
        **documented(404, 416, 422, 503),
    }


def _found(request: Request, find: Callable[[Database, str], T | None], token: str) -> T:
    if token.isalnum() and (found := find(service_of(request).database, token)):
        return found
    raise not_found("address")


@router.head(PATH, include_in_schema=False)
@router.get(PATH, response_class=Response, responses=file_responses("mp3", "json", "vtt", "srt"))
async def get_public_file(request: Request, token: str, format: Kind) -> Response:
    """A trailer or its captions, with no key. Take the address from `trailer`."""
    try:
        made = await run_in_threadpool(_found, request, published.rendition, token)
        return await service_of(request).playback.answer(request, made, format, CORS | CACHING)
    except HttpProblem as refusal:
        refusal.headers = {**(refusal.headers or {}), **CORS}
        raise


@router.options(PATH, include_in_schema=False)
async def allow_other_origins() -> Response:
    return Response(status_code=204, headers=CORS | PREFLIGHT)


@router.get("/embed/{token}", response_class=HTMLResponse, responses=documented(404, 422, 503))
def get_player(request: Request, token: str) -> Response:
    """A page for an iframe 152 pixels high, which follows the trailer's edits and remakes."""
    service = service_of(request)
    try:
        trailer = _found(request, published.in_player, token)
    except HttpProblem:
        if "text/html" not in request.headers.get("accept", ""):
            raise
        return HTMLResponse(embed.GONE, 404, embed.HEADERS)  # For a visitor to another site.
    episode = trailer.episode
    show = shows.find(service.database, episode.client, episode.show_id)
    artwork = EpisodeFiles.of(service.files, episode.id).root.read(ARTWORK) if show else None
    page = embed.page(trailer, show.title if show else None, artwork)
    return HTMLResponse(page, headers=embed.HEADERS | BRIEF_CACHING)


@router.head("/feeds/{token}.xml", include_in_schema=False)
@router.get(
    "/feeds/{token}.xml",
    response_class=Response,
    responses={
        200: {"content": {rss_writer.MEDIA_TYPE: {}}},
        304: {"description": "Not Modified"},
        **documented(404, 422, 429, 503),
    },
)
async def get_preview_feed(request: Request, token: str) -> Response:
    """A show's trailers, for podcast apps. Take the address from the show's `preview_feed`."""
    show = await run_in_threadpool(_found, request, published.show, token)
    # Anyone may ask, so a client's feeds have a share beside its own.
    write, whose = partial(_preview_feed, request, show), f"\0{show.client}"
    return await heavy.work_of(request).run(heavy.READS, whose, write, request)


def _preview_feed(request: Request, show: Show) -> Response:
    trailers = published.of_show(service_of(request).database, show)
    feed = rss_writer.preview_feed(
        show, feed_address(request, show), public_base(request), trailers
    )
    headers = CORS | BRIEF_CACHING | {"ETag": f'"{hashlib.sha256(feed).hexdigest()[:32]}"'}
    if is_known(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    return Response(feed, 200, headers, rss_writer.MEDIA_TYPE)
