"""The state of the whole service, for an operator's page."""

from typing import Any, get_args

from coldopen.progress import Stage
from coldopen.service.db import stats
from coldopen.service.db.rows import Priority
from coldopen.service.db.stats import Snapshot
from coldopen_app.context import Service

STEP_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180)
MAX_STEPS = 60


def _step(start: int, sums: dict[str, float]) -> dict[str, Any]:
    done = sums["done"]
    return {
        "start": start,
        "done": done,
        "failed": sums["failed"],
        "audio_hours": round(sums["audio_seconds"] / 3600, 4),
        "stage_seconds": {s: round(sums[s] / done, 3) for s in get_args(Stage) if done and sums[s]},
    }


def stoppages(service: Service, now: Snapshot) -> list[str]:
    """Why no job will start. Any client may know."""
    faults = {
        "Redis cannot be reached": service.dispatch and not service.dispatch.is_up(),
        "No worker is alive": not now.workers,
    }
    return [f"{fault}, so nothing in the queue will start." for fault, so in faults.items() if so]


def service_fields(service: Service, now: Snapshot, hours: int) -> dict[str, Any]:
    minutes = next(step for step in STEP_MINUTES if hours * 60 <= step * MAX_STEPS)
    series = stats.series(service.database, -(-hours * 60 // minutes), minutes)
    return {
        "queue": [
            {"priority": p, "waiting": now.waiting.get(p, 0), "oldest_wait": now.oldest_wait.get(p)}
            for p in Priority
        ],
        "workers": now.workers,
        "lost_workers": now.lost_workers,
        "step_seconds": minutes * 60,
        "series": [_step(start, sums) for start, sums in series.items()],
    }
