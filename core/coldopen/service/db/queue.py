"""A job's life. Every change of status is one conditional UPDATE, here or in `retries`.

    queued  -> running            claim, which raises the attempt number and starts a lease
    running -> queued             note_download, hand_back, strike, or a lease that ran out
    running -> done, failed       finish, fail, or one strike, download or lost worker too many
    queued, running -> cancelled  cancel, cancel_backlog
    failed, cancelled -> queued   retries.revive

A worker's writes hold only while the job is running under the worker's attempt number. So however
late a worker wakes, a job ends once.
"""

from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from coldopen.progress import Stage
from coldopen.service.db import fair_queue, screening, stats, videos, webhook_outbox
from coldopen.service.db.database import Database, Now
from coldopen.service.db.rows import UNFINISHED, Episode, Job, Priority, Status
from coldopen.service.db.searching import episode_search
from coldopen.service.db.tables import episode_of, episodes, job_of, jobs, show_of, shows

MAX_LOSSES = 10  # Even an episode that brings down whole machines must end.

_AT_REST = {"stage": None, "progress": 0}
_NO_ERROR = {"error_code": None, "error": None}


def _held(job: Job) -> sa.ColumnElement[bool]:
    attempt = (jobs.c.attempt == job.attempt) & (jobs.c.downloaded == job.downloaded)
    return sa.and_(jobs.c.id == job.id, jobs.c.status == Status.RUNNING, attempt)


def _change(transaction: sa.Connection, which: sa.ColumnElement[bool], **values: Any) -> list[Job]:
    rows = transaction.execute(jobs.update().where(which).values(values).returning(jobs))
    return [job_of(row) for row in rows]


def _requeue(
    transaction: sa.Connection, which: sa.ColumnElement[bool], wait: float, **values: Any
) -> list[Job]:
    return _change(
        transaction, which, status=Status.QUEUED, due_at=Now() + wait, **_AT_REST, **values
    )


def _end(transaction: sa.Connection, which: sa.ColumnElement[bool], **values: Any) -> list[Job]:
    """Ends jobs, and in the same transaction counts them and notes their webhooks."""
    ended = _change(transaction, which, finished_at=Now(), stage=None, held=False, **values)
    for job in ended:
        use_source(transaction, job.episode_id)
        webhook_outbox.announce(transaction, job)
    for job in ended:
        stats.count_job(transaction, job)
    return ended


def read_episode(transaction: sa.Connection, episode_id: str) -> Episode:
    return episode_of(
        transaction.execute(episodes.select().where(episodes.c.id == episode_id)).one()
    )


def use_source(transaction: sa.Connection, episode_id: str) -> bool:
    """Restarts the audio's retention period. False if the audio has already been removed."""
    kept = episodes.c.source_used_at.is_not(None)
    change = (
        episodes.update()
        .where(episodes.c.id == episode_id, kept | episodes.c.digest.is_(None))
        .values(source_used_at=sa.case((kept, Now())))
    )
    return transaction.execute(change).rowcount > 0


def count_waiting(database: Database, client: str, priority: Priority) -> int:
    query = sa.select(sa.func.count()).where(
        jobs.c.status == Status.QUEUED, jobs.c.priority == priority, jobs.c.client == client
    )
    if priority is Priority.BACKLOG:  # A show's back-fill is as long as its feed.
        query = query.where(jobs.c.show_id.is_(None))
    with database.begin() as transaction:
        return transaction.execute(query).scalar_one()


def claim(
    database: Database, job_id: str, lease: float, line: sa.ColumnElement[bool] = fair_queue.TO_MAKE
) -> tuple[Job, Episode] | None:
    try:
        with database.begin() as transaction:
            claimed = _change(
                transaction,
                (jobs.c.id == job_id) & fair_queue.RUNNABLE & line,
                status=Status.RUNNING,
                attempt=jobs.c.attempt + 1,
                due_at=Now() + lease,
                **_NO_ERROR,
            )
            if not claimed:
                return None
            job = claimed[0]
            episode = read_episode(transaction, job.episode_id)
            if job.show_id and (job.main or job.remake):
                # The show's settings may have changed in the days that a back-fill waits.
                row = transaction.execute(shows.select().where(shows.c.id == job.show_id)).one()
                options = show_of(row).options(episode).model_dump(mode="json")
                [job] = _change(transaction, jobs.c.id == job.id, options=options)
            if job.downloaded:
                fair_queue.note_start(transaction, job.client)
            return job, episode
    except IntegrityError:  # Another worker took the same audio in the same instant.
        return None


def renew(database: Database, job: Job, lease: float, stage: Stage | None, progress: float) -> bool:
    """False when the job is no longer this attempt's."""
    with database.begin() as transaction:
        return bool(
            _change(transaction, _held(job), due_at=Now() + lease, stage=stage, progress=progress)
        )


def _set_audio(transaction: sa.Connection, episode_id: str, digest: str | None) -> None:
    change = episodes.update().values(digest=digest, source_used_at=Now() if digest else None)
    row = transaction.execute(change.where(episodes.c.id == episode_id).returning(episodes)).one()
    # Last, since a job may be added until the episode is locked.
    values = {"audio_key": episode_of(row).audio_key, "downloaded": digest is not None}
    _change(transaction, jobs.c.episode_id == episode_id, **values)


def note_download(database: Database, job: Job, digest: str, seconds: float) -> bool:
    """Passes the job on to the engines, which go on with the same attempt."""
    values = {"attempt": job.attempt - 1, "download_seconds": seconds}
    with database.begin() as transaction:
        if ours := _requeue(transaction, _held(job), 0, **values):
            _set_audio(transaction, job.episode_id, digest)
        return bool(ours)


def reject_download(
    database: Database, job: Job, wait: float | None, code: str, error: str
) -> bool:
    """It did not arrive, or is not the episode. Without a `wait` for the next, the job fails."""
    values = {"failed_downloads": job.failed_downloads + 1, "error_code": code, "error": error}
    with database.begin() as transaction:
        if wait is None:
            ours = _end(transaction, _held(job), status=Status.FAILED, **values)
        else:
            ours = _requeue(transaction, _held(job), wait, **values)
        if ours:
            _set_audio(transaction, job.episode_id, None)
        return bool(ours)


def twin_of(database: Database, episode: Episode) -> str | None:
    """The id of the episode with the same audio whose transcription is likeliest to be whole."""
    query = (
        sa.select(jobs.c.episode_id)
        .where(jobs.c.audio_key == episode.audio_key, jobs.c.episode_id != episode.id)
        .where(jobs.c.attempt > 0)
        .order_by(sa.desc(jobs.c.status == Status.DONE), jobs.c.due_at.desc())
        .limit(1)
    )
    with database.begin() as transaction:
        return transaction.execute(query).scalar()


def finish(
    database: Database,
    job: Job,
    result: dict[str, Any],
    audio_seconds: float,
    duration: float,
    tagged: str | None = None,
) -> bool:
    """`audio_seconds` of the episode's `duration` were transcribed. Its file is titled `tagged`."""
    with database.begin() as transaction:
        blocked = screening.is_blocked(transaction, job, result)
        if job.remake and _change(transaction, _held(job), main=True):
            replaced = (jobs.c.episode_id == job.episode_id) & (jobs.c.id != job.id)
            _change(transaction, replaced, main=False)
        outcome = {"status": Status.DONE, "progress": 1, "result": result, "blocked": blocked}
        if not _end(transaction, _held(job), **outcome):
            return False
        if job.main or job.remake:
            automatic = episodes.c.edit_id.is_(None)
            doubted = sa.case((automatic, bool(result["review"])), else_=episodes.c.needs_review)
            change = episodes.update().values(duration=duration, needs_review=doubted)
            transaction.execute(change.where(episodes.c.id == job.episode_id))
        if tagged and not (episode := read_episode(transaction, job.episode_id)).title:
            search = episode_search(transaction, replace(episode, title=tagged))
            untitled = episodes.update().where(episodes.c.id == episode.id, ~episodes.c.retitled)
            transaction.execute(untitled.values(title=tagged, search=search))
        if job.main or job.remake:  # In the same step, or the episode's file could go in between.
            videos.add_for_show(transaction, job.episode_id, job.priority)
        stats.count_work(transaction, result["timings"], audio_seconds if job.main else 0)
        return True


def finish_video(database: Database, job: Job, result: dict[str, Any]) -> bool:
    with database.begin() as transaction:
        return bool(_end(transaction, _held(job), status=Status.DONE, progress=1, result=result))


def fail(database: Database, job: Job, code: str, error: str) -> bool:
    with database.begin() as transaction:
        return bool(
            _end(transaction, _held(job), status=Status.FAILED, error_code=code, error=error)
        )


def hand_back(
    database: Database, job: Job, wait: float = 0, code: str | None = None, error: str | None = None
) -> bool:
    """Queues the job again through no fault of its own, however often."""
    with database.begin() as transaction:
        return bool(_requeue(transaction, _held(job), wait, error_code=code, error=error))


def strike(database: Database, job: Job, wait: float, code: str, error: str) -> bool:
    """Queues the job again after a failure that may be its own."""
    values = {"strikes": jobs.c.strikes + 1, "error_code": code, "error": error}
    with database.begin() as transaction:
        return bool(_requeue(transaction, _held(job), wait, **values))


def expire_leases(database: Database) -> list[Job]:
    """Takes jobs away from workers that have gone silent."""
    overdue = (jobs.c.status == Status.RUNNING) & (jobs.c.due_at < Now())
    with database.begin() as transaction:
        if not transaction.execute(sa.select(jobs.c.id).where(overdue)).first():
            return []
        return _end(
            transaction,
            overdue & (jobs.c.losses >= MAX_LOSSES - 1),
            status=Status.FAILED,
            error_code="worker_lost",
            error=f"{MAX_LOSSES} workers died while they worked on this episode.",
        ) + _requeue(transaction, overdue, 0, losses=jobs.c.losses + 1)


def pardon(database: Database, job: Job) -> None:
    """A worker that finds its job gone did not die of it; most likely the database was away."""
    with database.begin() as transaction:
        counted = (jobs.c.id == job.id) & (jobs.c.losses > job.losses)
        _change(transaction, counted, losses=jobs.c.losses - 1)


def cancel(database: Database, episode_id: str) -> bool:
    which = (jobs.c.episode_id == episode_id) & jobs.c.status.in_(UNFINISHED)
    with database.begin() as transaction:
        return bool(_end(transaction, which, status=Status.CANCELLED, **_NO_ERROR))


def cancel_backlog(transaction: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    """No webhooks are sent: the client would get thousands, all for one request of its own."""
    change = jobs.update().where(which, fair_queue.BACKLOG, jobs.c.status.in_(UNFINISHED))
    values = {"status": Status.CANCELLED, "held": True, "finished_at": Now()}
    cancelled = transaction.execute(change.values(**values, **_AT_REST, **_NO_ERROR)).rowcount
    stats.count_cancelled(transaction, cancelled)
