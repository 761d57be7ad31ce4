"""Who may do what. The key is checked before any of a request's body is read."""

import re
from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.types import Message

from coldopen.limits import MAX_INLINE_LIST_BYTES, amount
from coldopen.service.db import episodes, keys
from coldopen.service.db.keys import Key, Scope
from coldopen.service.db.rows import Episode, Job
from coldopen_app.admission import Admission
from coldopen_app.context import Service
from coldopen_app.problems import HttpProblem, documented, not_found

MAX_JSON_BYTES = 64 * 1024
READING = ("GET", "HEAD")
DASHBOARD_HEADER = "Coldopen-Dashboard"
CLIENT_HEADER = "Coldopen-Client"  # Whose page it is, percent-encoded.

_INLINE_LIST = re.compile(rb'"opml"\s*+:\s*+"(?:[^"\\]++|\\.)*+"')
_bearer = HTTPBearer(auto_error=False, description="An API key.")


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def require(request: Request, scope: Scope) -> Key:
    key: Key = request.state.key
    if not key.scope.covers(scope):
        raise HttpProblem(403, "forbidden", f"This needs a key with the {scope} scope.")
    return key


def client_of(request: Request) -> str:
    return require(request, Scope.READ).client


def unauthorized() -> HttpProblem:
    detail = "Send a valid API key as `Authorization: Bearer KEY`."
    return HttpProblem(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})


def cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, and two servers would sign each other out."""
    port = request.headers.get("host", "").rpartition(":")[2]
    return f"coldopen_{port}" if port.isdecimal() else "coldopen"


def refuse_other_sites(request: Request) -> None:
    """SameSite still lets a neighbouring port or subdomain send the cookie.

    Their pages cannot add a header, as that takes a CORS preflight, which is never granted.
    """
    foreign = request.headers.get("sec-fetch-site") in ("same-site", "cross-site")
    if foreign or not (request.method in READING or DASHBOARD_HEADER in request.headers):
        raise HttpProblem(403, "cross_site", "Only the dashboard's own pages may use its sign-in.")


async def bearer_of(request: Request) -> str | None:
    given = await _bearer(request)
    return given.credentials if given else None


async def _key_of(request: Request) -> Key | None:
    service = service_of(request)
    if secret := await bearer_of(request):
        return service.own_key(secret) or await run_in_threadpool(
            keys.find, service.database, secret
        )
    if not (session := service.sessions.unseal(request.cookies.get(cookie_name(request), ""))):
        return None
    refuse_other_sites(request)
    if session.digest is None:
        return keys.OPERATOR
    return await run_in_threadpool(keys.find_by_digest, service.database, session.digest)


async def authenticate(request: Request) -> Key:
    """By the bearer's key, or else by the dashboard's cookie."""
    if key := await _key_of(request):
        return key
    raise unauthorized()


def _refuse_other_clients(request: Request, key: Key) -> None:
    """A browser's tabs share one cookie, so an older page would act in the newest one's account."""
    if unquote(request.headers.get(CLIENT_HEADER, "")) not in ("", key.client):
        detail = "This browser has since signed in as another client. Reload, or sign in again."
        raise HttpProblem(401, "other_client", detail, {"WWW-Authenticate": "Bearer"})


def _with_small_body(request: Request) -> Request:
    """JSON is parsed in the event loop, where one long text costs little, but many values much."""
    takes_list = request.url.path.endswith("/v1/shows/import")
    most = MAX_JSON_BYTES + takes_list * MAX_INLINE_LIST_BYTES
    body = bytearray()

    async def receive() -> Message:
        message = await request.receive()
        body.extend(message.get("body", b""))
        if len(body) > most and takes_list:
            detail = f"A list of over {amount(MAX_INLINE_LIST_BYTES)} must be given by its address."
            raise HttpProblem(413, "too_large", detail)
        if len(body) > most or (
            not message.get("more_body") and len(_INLINE_LIST.sub(b"", body, 1)) > MAX_JSON_BYTES
        ):
            raise HttpProblem(413, "too_large", "The request's body is too large.")
        return message

    return Request(request.scope, receive)


class _KeyedRoute(APIRoute):
    """FastAPI reads a declared body before it runs any dependency, so the check wraps it."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def checked(request: Request) -> Response:
            admission: Admission = request.app.state.admission
            credential = await bearer_of(request) or request.cookies.get(cookie_name(request), "")
            async with admission.turn(request, credential):
                request.state.key = await authenticate(request)
                _refuse_other_clients(request, request.state.key)
                require(request, Scope.READ if request.method in READING else Scope.WRITE)
                if not self.body_field:
                    return await handler(request)
            # A body that is slow to come holds no turn.
            await (request := _with_small_body(request)).body()
            async with admission.turn(request, credential):
                return await handler(request)

        return checked


class _Id(StringConvertor):
    """`{name:id}` leaves out the routes beside it, which have other methods."""

    regex = r"(?!(?:retry|sample|import|[^/]*\.mp4)$)[^/]+"


register_url_convertor("id", _Id())


def keyed_router(tag: str) -> APIRouter:
    return APIRouter(
        tags=[tag],
        route_class=_KeyedRoute,
        dependencies=[Depends(_bearer)],  # For the OpenAPI document.
        responses=documented(401, 403, 404, 422, 503),
    )


def own_episode(request: Request, id: str) -> tuple[Episode, list[Job]]:
    """Another client's episode is as absent as one that never was."""
    database = service_of(request).database
    # PostgreSQL cannot even compare text that holds a NUL.
    if id.isalnum() and (found := episodes.find(database, client_of(request), id)):
        return found
    raise not_found("episode")


OwnEpisode = Annotated[tuple[Episode, list[Job]], Depends(own_episode)]
