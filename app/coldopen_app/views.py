"""The record's values as the API shows them."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request

from coldopen.service.db import edits, shows
from coldopen.service.db.listing import FACTS
from coldopen.service.db.rows import UNFINISHED, Episode, Job, Rendition, Show, Status, is_added
from coldopen_app.auth import service_of
from coldopen_app.schemas.episodes import EpisodeView, JobView

HELD = {"code": "paused", "detail": "The show's back-fill is paused, or it has opted out."}


def _site(request: Request) -> str:
    return (service_of(request).settings.public_url or str(request.base_url)).rstrip("/")


def public_base(request: Request) -> str:
    """What comes before a trailer's token in its address."""
    return f"{_site(request)}/t/"


def feed_address(request: Request, show: Show) -> str:
    return f"{_site(request)}/feeds/{show.token}.xml"


def trailer_fields(request: Request, made: Rendition) -> dict[str, Any] | None:
    if not made.result:
        return None
    site = _site(request)
    address = f"{site}/t/{made.token}"
    return made.result | {
        "url": f"{address}.mp3",
        "embed_url": f"{site}/embed/{made.token}",
        "captions": {format: f"{address}.{format}" for format in ("json", "vtt", "srt")},
    }


def _reason(job: Job) -> dict[str, str | None] | None:
    return {"code": job.error_code, "detail": job.error} if job.error else None


def _job_fields(request: Request, job: Job, edit: Rendition | None) -> dict[str, Any]:
    reason = _reason(job)
    return {
        "id": job.id,
        "status": job.status,
        "stage": job.stage,
        "progress": round(job.progress, 3),
        "attempts": job.attempt,
        "error": reason if job.status == Status.FAILED else None,
        "delay": (HELD if job.held else reason) if job.status == Status.QUEUED else None,
        "options": job.options,
        "priority": job.priority,
        "finished_at": job.finished_at,
        "trailer": trailer_fields(request, edit or job),
        "automatic": trailer_fields(request, job) if edit else None,
        "role": "main" if job.main else "other",
        "edited": edit is not None,
        "withdrawn": (edit or job).blocked,
    }


def job_view(request: Request, job: Job, episode: Episode, jobs: list[Job]) -> JobView:
    edit = edits.current(service_of(request).database, episode if job.main else job)
    fields = _job_fields(request, job, edit)
    if is_added(job, min(each.id for each in jobs)):
        fields["role"] = "added"
    return JobView.model_validate(fields)


def episode_view(request: Request, episode: Episode, jobs: list[Job]) -> EpisodeView:
    database = service_of(request).database
    edit = edits.current(database, episode)
    show = shows.find(database, episode.client, episode.show_id)
    failed = (job for job in jobs if job.status == Status.FAILED and not job.superseded)
    facts = {name: getattr(episode, name) for name in FACTS} | {
        "show_title": show and show.title,
        "url": episode.url,
        "remaking": any(job.remake and job.status in UNFINISHED for job in jobs),
        "remake_error": next((_reason(job) for job in failed if job.remake), None),
        "source_kept": episode.source_used_at is not None,
    }
    return EpisodeView.model_validate(_job_fields(request, jobs[0], edit) | facts)


def summary_fields(row: Mapping[Any, Any], base: str) -> dict[str, Any]:
    """Of a row of `listing.page`."""
    failed, done = row["status"] == Status.FAILED, row["status"] == Status.DONE
    return {
        **row,
        "edited": row["edit_id"] is not None,
        "error": {"code": row["error_code"], "detail": row["error"]} if failed else None,
        "trailer": {"url": f"{base}{row['token']}.mp3"} if done else None,
    }
