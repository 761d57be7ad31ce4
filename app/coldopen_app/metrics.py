"""Prometheus metrics, read from the record, so that any API process tells of the whole service."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, SummaryMetricFamily

from coldopen.progress import Stage
from coldopen.service.db import stats
from coldopen.service.db.rows import FAILURE_CAUSES, Priority
from coldopen_app.context import Service


def _family(
    kind: type[GaugeMetricFamily | CounterMetricFamily],
    name: str,
    help: str,
    label: str,
    values: Mapping[Any, float],
) -> Metric:
    family = kind(f"coldopen_{name}", help, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family


@dataclass(frozen=True)
class Metrics:
    service: Service

    def collect(self) -> Iterator[Metric]:
        settings = self.service.settings
        now = stats.snapshot(self.service.database, settings.lease_seconds)
        gauge, counter, counters = GaugeMetricFamily, CounterMetricFamily, now.counters
        # A series that is absent cannot trip an alert, so these are always there.
        idle = dict.fromkeys(Priority, 0.0)
        ended = dict.fromkeys(("done", "failed", "cancelled"), 0.0) | counters["ended"]
        failures = dict.fromkeys(FAILURE_CAUSES, 0.0) | counters["failures"]
        workers = {"cpu": 0, "cuda": 0} | Counter(worker.device for worker in now.workers)

        yield _family(gauge, "jobs_waiting", "Jobs in the queue.", "priority", idle | now.waiting)
        yield _family(
            gauge,
            "oldest_waiting_seconds",
            "Age of the oldest job in the queue.",
            "priority",
            idle | now.oldest_wait,
        )
        yield gauge("coldopen_jobs_running", "Jobs that workers hold.", now.running)
        yield _family(gauge, "workers", "Workers that are alive.", "device", workers)
        lost = len(now.lost_workers)
        yield gauge("coldopen_workers_lost", "Workers that went silent in the last day.", lost)
        yield _family(counter, "jobs", "Jobs that ended.", "status", ended)
        yield _family(counter, "failures", "Jobs that failed.", "cause", failures)
        hours = sum(counters["audio_seconds"].values()) / 3600
        yield counter("coldopen_audio_hours", "Audio of the episodes that are done.", hours)
        stages = SummaryMetricFamily("coldopen_stage_seconds", "Time by stage.", labels=["stage"])
        for stage in get_args(Stage):
            runs, seconds = (
                counters[name].get(stage, 0) for name in ("stage_runs", "stage_seconds")
            )
            stages.add_metric([stage], int(runs), seconds)
        yield stages
        yield gauge("coldopen_webhooks_pending", "Webhooks yet to succeed.", now.pending_webhooks)
        free = shutil.disk_usage(settings.data_dir).free
        yield gauge("coldopen_disk_free_bytes", "Room in this API's data folder.", free)
        if dispatch := self.service.dispatch:
            yield gauge("coldopen_redis_up", "Whether Redis answers.", dispatch.is_up())
