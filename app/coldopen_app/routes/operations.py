"""Liveness, readiness, metrics and the overview."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from coldopen.service.db import listing, shows, stats
from coldopen.service.db.keys import Scope
from coldopen.service.db.stats import HISTORY_HOURS
from coldopen.service.episode_files import leave_mark
from coldopen_app import intake, overview
from coldopen_app.auth import keyed_router, require, service_of
from coldopen_app.metrics import Metrics
from coldopen_app.problems import documented
from coldopen_app.routes.shows import show_fields
from coldopen_app.schemas.operations import Operations

router = keyed_router("Operations")
open_router = APIRouter(tags=["Operations"])

BACKFILLS_SHOWN = 20


@open_router.get("/healthz")
async def liveness() -> dict[str, str]:
    """Answers while the process does, whatever else is down."""
    return {"status": "ok"}


@open_router.get("/readyz", responses=documented(503))
def readiness(request: Request) -> dict[str, str]:
    """Whether episodes can be accepted and trailers served. Neither needs Redis or a worker."""
    service = service_of(request)
    service.database.check()
    leave_mark(service.files)
    intake.check_disk(service, 0)
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> Response:
    """Prometheus metrics. They span all clients, so they need the admin scope."""
    require(request, Scope.ADMIN)
    text = generate_latest(Metrics(service_of(request)))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/v1/operations")
def get_operations(
    request: Request, hours: Annotated[int, Query(ge=1, le=HISTORY_HOURS)] = 24
) -> Operations:
    """Your episodes and back-fills in figures; for an admin key also the whole service's."""
    service, key = service_of(request), require(request, Scope.READ)
    counts = listing.counts(service.database, key.client)
    busy = shows.back_filling(service.database, key.client, BACKFILLS_SHOWN)
    now = stats.snapshot(service.database, service.settings.lease_seconds)
    return Operations.model_validate(
        {
            "episodes": counts.statuses,
            "needs_review": counts.needs_review,
            "failures": [{"cause": cause, "count": n} for cause, n in counts.failures.items()],
            "failed_remakes": counts.failed_remakes,
            "backfills": show_fields(request, busy),
            "stoppages": overview.stoppages(service, now),
            "service": overview.service_fields(service, now, hours)
            if key.scope.covers(Scope.ADMIN)
            else None,
        }
    )
