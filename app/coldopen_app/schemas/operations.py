"""The overview for operators."""

from datetime import datetime

from pydantic import BaseModel, Field

from coldopen.progress import Stage
from coldopen.service.db.rows import Priority, Status
from coldopen.service.db.stats import Worker
from coldopen_app.schemas.shows import ShowView


class FailureCount(BaseModel):
    cause: str
    count: int


class Line(BaseModel):
    priority: Priority
    waiting: int = Field(description="Without the jobs of paused back-fills.")
    oldest_wait: float | None


class Step(BaseModel):
    start: datetime
    done: int
    failed: int
    audio_hours: float
    stage_seconds: dict[Stage, float] = Field(description="The mean of a job that was done.")


class ServiceState(BaseModel):
    queue: list[Line]
    workers: list[Worker]
    lost_workers: list[Worker] = Field(description="They went silent within the last day.")
    step_seconds: int
    series: list[Step]


class Operations(BaseModel):
    episodes: dict[Status, int]
    needs_review: int
    failures: list[FailureCount]
    failed_remakes: int
    backfills: list[ShowView]
    stoppages: list[str] = Field(description="Why nothing in the queue will start, if so.")
    service: ServiceState | None = Field(description="Null without the admin scope.")
