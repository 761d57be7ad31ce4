"""Serves the dashboard's files, and signs browsers in and out."""

import hashlib
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response

from coldopen.service.db import keys
from coldopen.service.db.keys import Key
from coldopen_app import auth
from coldopen_app.playback import is_known
from coldopen_app.problems import not_found
from coldopen_app.sessions import SESSION_SECONDS, Session

router = APIRouter(include_in_schema=False)

STATIC = Path(__file__).with_name("static")
# Stated here because `mimetypes` asks the system, and browsers refuse a module of the wrong type.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    # Trusted Types make the browser itself refuse any string that is parsed as markup.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; media-src 'self' blob:; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # So that an upgrade never mixes old and new modules.
}


@cache
def _files() -> dict[str, Path]:
    found = (path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES)
    return {path.relative_to(STATIC).as_posix(): path for path in found}


@router.get("/static/{name:path}")
def static_file(request: Request, name: str) -> Response:
    if not (path := _files().get(name)):
        raise not_found("file")
    content = path.read_bytes()
    headers = HEADERS | {"ETag": f'"{hashlib.sha256(content).hexdigest()[:32]}"'}
    if is_known(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=MEDIA_TYPES[path.suffix])


@router.head("/")
@router.get("/")
def home(request: Request) -> Response:
    return static_file(request, "index.html")


@router.get("/session")
async def get_session(request: Request, response: Response) -> Key:
    response.headers["Cache-Control"] = "no-store"
    return await auth.authenticate(request)


@router.post("/session", status_code=204)
async def sign_in(request: Request, response: Response) -> None:
    """Takes a key or a ticket as the bearer, a header that no other site's page can send."""
    service, secret = auth.service_of(request), await auth.bearer_of(request)
    if not secret:
        raise auth.unauthorized()
    if service.sessions.redeem(secret) or service.own_key(secret):
        session = Session(None)
    else:
        await auth.authenticate(request)
        session = Session(keys.digest(secret))
    response.set_cookie(
        auth.cookie_name(request),
        service.sessions.seal(session),
        max_age=SESSION_SECONDS,
        httponly=True,
        samesite="strict",
        # Behind a proxy that ends TLS, only the browser knows the scheme.
        secure=request.headers.get("origin", "").startswith("https:"),
    )


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response) -> None:
    auth.refuse_other_sites(request)
    response.delete_cookie(auth.cookie_name(request))
