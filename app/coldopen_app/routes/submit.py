"""Submitting an episode."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import resources
from typing import Annotated, Any

from fastapi import Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from coldopen.limits import MAX_EPISODE_BYTES
from coldopen.service.db import episodes
from coldopen_app import heavy, intake
from coldopen_app.auth import client_of, keyed_router, service_of
from coldopen_app.context import Service
from coldopen_app.problems import HttpProblem, documented
from coldopen_app.schemas.episodes import Accepted, Label, Submission, UrlSubmission
from coldopen_app.uploads import Body, declared_size

router = keyed_router("Episodes")


SAMPLE = resources.files("coldopen") / "sample" / "episode.mp3"
SAMPLE_OPTIONS = {"title": "Sample: the Great Molasses Flood", "language": "en"}


def _accepted(response: Response, episode_id: str) -> Accepted:
    response.headers["Location"] = f"/v1/episodes/{episode_id}"
    return Accepted(id=episode_id)


def _request_body() -> dict[str, Any]:
    """Described by hand, because FastAPI would read a declared body whole before the route runs."""
    # The enumerations that this refers to are components already, through the other routes.
    fields = UrlSubmission.model_json_schema(ref_template="#/components/schemas/{model}")
    options = fields["properties"]
    binary = {"type": "string", "format": "binary"}
    parts = {
        "file": binary | {"description": "Audio or video. Send either this or `url`."},
        "transcript": binary
        | {"description": "A timed transcript, such as JSON, WebVTT or SRT, if you have it."},
    }
    strict = {"type": "object", "additionalProperties": False}
    address = {"url": options["url"]["anyOf"][0]}
    return {
        "required": True,
        "content": {
            "multipart/form-data": {"schema": strict | {"properties": parts | options}},
            "application/json": {
                "schema": strict | {"properties": options | address, "required": ["url"]},
                "example": {"url": "https://example.com/episodes/142.mp3", "seconds": 45},
            },
            "application/octet-stream": {"schema": binary},
        },
    }


@contextmanager
def _once_at_a_time(service: Service, client: str, key: str | None) -> Iterator[None]:
    """Kept in memory, so that a killed server blocks no retry. The record settles any race."""
    if key and (client, key) in service.in_flight:
        raise HttpProblem(
            409, "in_flight", "A request with this Idempotency-Key is still under way."
        )
    entry = client, key or ""
    service.in_flight.add(entry)
    try:
        yield
    finally:
        service.in_flight.discard(entry)


@router.post(
    "/v1/episodes",
    status_code=202,
    responses=documented(400, 408, 409, 413, 429),
    openapi_extra={"requestBody": _request_body()},
)
async def submit_episode(
    request: Request,
    response: Response,
    query: Annotated[Submission, Query()],
    idempotency_key: Annotated[Label | None, Header()] = None,
) -> Accepted:
    """Send a form with `file`, the audio as the body, or JSON with `url`.

    Options go in the query or beside the file or address.
    """
    service, client = service_of(request), client_of(request)

    def check_room() -> None:
        if not (
            idempotency_key and episodes.find_by_key(service.database, client, idempotency_key)
        ):
            intake.check_queue(service, client, query.priority)
        if (size := declared_size(request)) <= MAX_EPISODE_BYTES:  # Or else it is a 413.
            intake.check_disk(service, size)

    def take(body: Body) -> str:
        offer = intake.read_offer(service, client, dict(request.query_params), body)
        return intake.accept(service, client, offer, idempotency_key)

    with (
        _once_at_a_time(service, client, idempotency_key),
        closing(Body(service.settings.data_dir)) as body,
    ):
        await run_in_threadpool(check_room)
        await body.receive(request)
        episode_id = await heavy.run(request, heavy.UPLOADS, take, body)
    return _accepted(response, episode_id)


@router.post("/v1/episodes/sample", status_code=202, responses=documented(429))
def submit_sample(request: Request, response: Response) -> Accepted:
    """Submits the three-minute episode that comes with Coldopen."""
    service, client = service_of(request), client_of(request)
    with closing(Body(service.settings.data_dir)) as body:
        body.add("file", "sample.mp3").write(SAMPLE.read_bytes())
        offer = intake.read_offer(service, client, SAMPLE_OPTIONS, body)
        return _accepted(response, intake.accept(service, client, offer, None))
