"""Every error leaves as RFC 9457 problem details."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

MEDIA_TYPE = "application/problem+json"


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
