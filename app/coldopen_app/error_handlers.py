"""Turns whatever a route raises into problem details."""

import logging
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from coldopen.errors import (
    BadInputError,
    ColdopenError,
    ConflictError,
    DownloadError,
    StaleEditError,
    TooLargeError,
    UnavailableError,
)
from coldopen.service.logs import log_outage
from coldopen_app.problems import MEDIA_TYPE, Problem, sentence_for

log = logging.getLogger(__name__)

RETRY_AFTER = {429: "60", 503: "10"}
STATUSES = {
    TooLargeError: 413,
    BadInputError: 422,
    DownloadError: 422,
    StaleEditError: 412,
    ConflictError: 409,
    UnavailableError: 503,
}
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")


def _allowed_methods(request: Request) -> str:
    """Starlette names only the methods of the first route that has the path."""
    return ", ".join(
        method
        for method in METHODS
        if any(
            route.matches({**request.scope, "method": method})[0] == Match.FULL
            for route in request.app.routes
        )
    )


async def _answer(request: Request, error: Exception) -> JSONResponse:
    headers: dict[str, str] = {}
    status, code, detail = 500, "internal_error", "Something went wrong; the server's log has more."
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
        code = getattr(error, "code", HTTPStatus(status).name.lower())
        headers.update(error.headers or {})
    elif isinstance(error, RequestValidationError):
        status, code, detail = 422, BadInputError.code, sentence_for(error.errors())
    elif isinstance(error, ClientDisconnect):
        status, code, detail = 400, "bad_request", "The request was cut short."
    elif isinstance(error, ColdopenError):
        status = next((value for kind, value in STATUSES.items() if isinstance(error, kind)), 500)
        code, detail = error.code, str(error)
        if status >= 500:
            log_outage(log, error)
    if status in RETRY_AFTER:
        headers["Retry-After"] = RETRY_AFTER[status]
    if status == HTTPStatus.METHOD_NOT_ALLOWED:
        headers["Allow"] = _allowed_methods(request)
    problem = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)
    return JSONResponse(problem.model_dump(), status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ClientDisconnect, ColdopenError, Exception):
        app.add_exception_handler(kind, _answer)
