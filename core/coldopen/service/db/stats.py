"""Figures about the whole service: counters, the queue and the workers."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import repeat

import sqlalchemy as sa

from coldopen.service.db.database import Database, Now, upsert
from coldopen.service.db.rows import Job, Priority, Status
from coldopen.service.db.tables import deliveries, history, jobs, totals, workers

HISTORY_HOURS = 168
LOST_SECONDS = 86400  # How long a worker that went silent is reported.


@dataclass(frozen=True, slots=True)
class Worker:
    name: str
    device: str
    heartbeat_age: float


@dataclass(frozen=True, slots=True)
class Snapshot:
    counters: dict[str, dict[str, float]]  # By name, then by label.
    waiting: dict[Priority, int]
    oldest_wait: dict[Priority, float]
    running: int
    workers: list[Worker]
    lost_workers: list[Worker]  # Silent, without having signed off.
    pending_webhooks: int


def _add(transaction: sa.Connection, name: str, label: str, amount: float) -> None:
    insert = upsert(transaction, totals).values(name=name, label=label, value=amount)
    transaction.execute(
        insert.on_conflict_do_update(
            index_elements=["name", "label"], set_={"value": totals.c.value + amount}
        )
    )


def _minute(transaction: sa.Connection) -> int:
    return int(transaction.execute(sa.select(Now())).scalar_one() // 60)


def _add_to_history(transaction: sa.Connection, **amounts: float) -> None:
    minute = _minute(transaction)
    sums = {name: history.c[name] + amount for name, amount in amounts.items()}
    insert = upsert(transaction, history).values(minute=minute, **amounts)
    transaction.execute(insert.on_conflict_do_update(index_elements=["minute"], set_=sums))
    transaction.execute(history.delete().where(history.c.minute < minute - HISTORY_HOURS * 60))


def count_cancelled(transaction: sa.Connection, count: int) -> None:
    _add(transaction, "ended", Status.CANCELLED, count)


def count_job(transaction: sa.Connection, job: Job) -> None:
    _add(transaction, "ended", job.status, 1)
    if job.error_code:
        _add(transaction, "failures", job.error_code, 1)
    if job.status in (Status.DONE, Status.FAILED):
        _add_to_history(transaction, **{job.status.value: 1})


def count_work(transaction: sa.Connection, timings: dict[str, float], audio_seconds: float) -> None:
    _add(transaction, "audio_seconds", "", audio_seconds)
    for stage, seconds in timings.items():
        _add(transaction, "stage_seconds", stage, seconds)
        _add(transaction, "stage_runs", stage, 1)
    _add_to_history(transaction, audio_seconds=audio_seconds, **timings)


def series(database: Database, steps: int, step_minutes: int) -> dict[int, dict[str, float]]:
    """The history's sums for each of the latest steps, by the time at which the step starts."""
    names = [column.name for column in history.c if column is not history.c.minute]
    step = (history.c.minute // step_minutes).label("step")
    query = sa.select(step, *(sa.func.sum(history.c[name]) for name in names)).group_by("step")
    with database.begin() as transaction:
        first = _minute(transaction) // step_minutes - steps + 1
        rows = transaction.execute(query.where(history.c.minute >= first * step_minutes))
        found = {number: sums for number, *sums in rows}
    return {
        number * step_minutes * 60: dict(zip(names, found.get(number, repeat(0.0)), strict=False))
        for number in range(first, first + steps)
    }


def note_worker(database: Database, name: str, device: str) -> None:
    values = {"device": device, "seen_at": Now()}
    with database.begin() as transaction:
        insert = upsert(transaction, workers).values(name=name, started_at=Now(), **values)
        transaction.execute(insert.on_conflict_do_update(index_elements=["name"], set_=values))
    with database.begin() as transaction:
        transaction.execute(workers.delete().where(workers.c.seen_at < Now() - LOST_SECONDS))


def forget_worker(database: Database, name: str) -> None:
    with database.begin() as transaction:
        transaction.execute(workers.delete().where(workers.c.name == name))


def count_workers(database: Database, prefix: str, lease: float) -> int:
    """Of those that are alive."""
    query = sa.select(sa.func.count()).where(
        workers.c.name.startswith(prefix, autoescape=True), workers.c.seen_at >= Now() - lease
    )
    with database.begin() as transaction:
        return transaction.execute(query).scalar_one()


def _workers(transaction: sa.Connection, lease: float) -> tuple[list[Worker], list[Worker]]:
    """The living, and the lost that no later worker on the same host has replaced."""
    query = sa.select(workers, (Now() - workers.c.seen_at).label("age")).order_by(workers.c.name)
    rows = [row for row in transaction.execute(query) if row.age < LOST_SECONDS]
    lost = sorted((row for row in rows if row.age > lease), key=lambda row: row.age)
    for new in rows:
        host = new.name.rpartition(":")[0] + ":"
        earlier = [
            old for old in lost if old.name.startswith(host) and old.seen_at < new.started_at
        ]
        lost = [old for old in lost if old not in earlier[:1]]
    shown = {row.name: Worker(row.name, row.device, row.age) for row in rows}
    return [shown[row.name] for row in rows if row.age <= lease], [shown[row.name] for row in lost]


def snapshot(database: Database, lease: float) -> Snapshot:
    count = sa.func.count()
    in_line = (
        sa.select(jobs.c.priority, count, Now() - sa.func.min(jobs.c.queued_at))
        .where(jobs.c.status == Status.QUEUED, jobs.c.held == sa.false())
        .group_by(jobs.c.priority)
    )
    running = sa.select(count).where(jobs.c.status == Status.RUNNING)
    counters: dict[str, dict[str, float]] = defaultdict(dict)
    with database.begin() as transaction:
        for name, label, value in transaction.execute(totals.select()):
            counters[name][label] = value
        lines = transaction.execute(in_line).all()
        alive, lost = _workers(transaction, lease)
        return Snapshot(
            counters,
            waiting={priority: waiting for priority, waiting, _ in lines},
            oldest_wait={priority: age for priority, _, age in lines},
            running=transaction.execute(running).scalar_one(),
            workers=alive,
            lost_workers=lost,
            pending_webhooks=transaction.execute(
                sa.select(count).select_from(deliveries)
            ).scalar_one(),
        )
