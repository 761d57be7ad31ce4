"""Every error leaves as RFC 9457 problem details."""

import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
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

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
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


class Problem(BaseModel):
    type: str = "about:blank"
    title: str = Field(examples=["Not Found"])
    status: int = Field(examples=[404])
    code: str = Field(description="The cause, for programs.", examples=["not_found"])
    detail: str = Field(description="The cause, for people.", examples=["No such episode."])


class HttpProblem(HTTPException):
    def __init__(
        self, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, detail, headers)
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return HttpProblem, (self.status_code, self.code, self.detail, self.headers)


def not_found(what: str) -> HttpProblem:
    return HttpProblem(404, "not_found", f"No such {what}.")


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {
        status: {"description": HTTPStatus(status).phrase, "content": content}
        for status in statuses
    }


def _complaint(error: Any) -> str:
    if error["type"] != "string_pattern_mismatch":
        return str(error["msg"]).removeprefix("Value error, ").rstrip(".")
    pattern = error["ctx"]["pattern"]
    if "://" in pattern:
        return "Give an address that starts with http:// or https://"
    if pattern.startswith("^[^"):
        return "It must be one line, with no control characters"
    return "It is not in the form in which the API gives it"


def sentence_for(errors: Sequence[Any]) -> str:
    """Pydantic's complaints, without the values, which may be huge."""
    return (
        "; ".join(
            f"{ascii(error['loc'][-1])[:80] if error['loc'] else 'The request'}: "
            + _complaint(error)
            for error in errors[:3]
        )
        + "."
    )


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
