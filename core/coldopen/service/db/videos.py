"""Videos of trailers. Each is a job, so it waits, runs and is retried like any other."""

from collections.abc import Sequence
from dataclasses import asdict

import sqlalchemy as sa

from coldopen.errors import ConflictError
from coldopen.service.db import fair_queue, pending_deletes
from coldopen.service.db.database import Database, Now
from coldopen.service.db.rows import (
    ABANDONED,
    Edit,
    Job,
    Priority,
    Rendition,
    Show,
    Status,
    VideoOrder,
    new_id,
    new_token,
)
from coldopen.service.db.tables import edits, episodes, job_of, jobs, show_of, shows
from coldopen.service.episode_files import episode_folder, trailer_folder

IS_VIDEO = jobs.c.video.is_not(None)


def _of_episode(transaction: sa.Connection, episode_id: str) -> list[Job]:
    query = jobs.select().where(jobs.c.episode_id == episode_id, IS_VIDEO).order_by(jobs.c.id)
    return [job_of(row) for row in transaction.execute(query)]


def of_episode(database: Database, episode_id: str) -> list[Job]:
    with database.begin() as transaction:
        return _of_episode(transaction, episode_id)


def _remove(transaction: sa.Connection, videos: Sequence[Job]) -> None:
    for job in videos:
        removal = jobs.delete().where(jobs.c.id == job.id).returning(jobs.c.attempt)
        if attempt := transaction.execute(removal).scalar():
            folder = f"{episode_folder(job.episode_id)}/{trailer_folder(job.id, attempt)}"
            pending_deletes.add_all(transaction, [folder])


def delete(database: Database, video: Job) -> None:
    with database.begin() as transaction:
        _remove(transaction, [video])


def remove_those_of(transaction: sa.Connection, added: Job) -> None:
    found = _of_episode(transaction, added.episode_id)
    _remove(transaction, [job for job in found if job.video and job.video.trailer_id == added.id])


def _lock(transaction: sa.Connection, episode_id: str) -> Edit | None:
    """Locks the episode and its show, and returns the edit of its main trailer."""
    fair_queue.lock_show_of(transaction, episode_id)
    change = episodes.update().where(episodes.c.id == episode_id).values(id=episodes.c.id)
    if not (episode := transaction.execute(change.returning(episodes.c.edit_id)).first()):
        raise ConflictError("The episode has been deleted.")
    row = transaction.execute(edits.select().where(edits.c.id == episode.edit_id)).first()
    return Edit(**row._asdict()) if row else None


def _add(
    transaction: sa.Connection, trailer: Job, order: VideoOrder, priority: Priority
) -> tuple[Job, bool]:
    """The job, and whether it is new."""
    known = _of_episode(transaction, trailer.episode_id)
    alike = [job for job in known if job.video and job.video.kind == order.kind]
    for job in alike:
        if job.video == order and job.status not in ABANDONED:
            return job, False
    _remove(transaction, alike)
    values = {
        **{name: getattr(trailer, name) for name in ("episode_id", "client", "show_id")},
        "id": (id := new_id()),
        "main": False,
        "options": trailer.options.model_dump(mode="json"),
        "video": asdict(order),
        "priority": priority,
        "turn": trailer.turn if priority is trailer.priority else 0,
        "audio_key": id,  # It transcribes nothing, so it need wait for no other job.
        "downloaded": True,
        "token": new_token(),
        "status": Status.QUEUED,
    }
    transaction.execute(jobs.insert().values(due_at=Now(), queued_at=Now(), **values))
    hold = jobs.update().where(jobs.c.id == id).values(held=fair_queue.HELD)
    return job_of(transaction.execute(hold.returning(jobs)).one()), True


def add(database: Database, trailer: Job, order: VideoOrder) -> Job:
    with database.begin() as transaction:
        _lock(transaction, trailer.episode_id)
        job, _ = _add(transaction, trailer, order, Priority.NORMAL)
        if job.status == Status.QUEUED and job.priority is Priority.BACKLOG:  # Someone now waits.
            change = jobs.update().where(jobs.c.id == job.id)
            transaction.execute(change.values(priority=Priority.NORMAL, turn=0))
            transaction.execute(change.values(held=fair_queue.HELD))
        return job


def add_for_show(transaction: sa.Connection, episode_id: str, priority: Priority) -> int:
    """Queues those of its show's videos that the episode's present trailer lacks."""
    query = shows.select().join(episodes).where(episodes.c.id == episode_id)
    if not (row := transaction.execute(query).first()) or not (show := show_of(row)).videos:
        return 0
    edit = _lock(transaction, episode_id)
    main = jobs.select().where(jobs.c.episode_id == episode_id, jobs.c.main == sa.true())
    job = job_of(transaction.execute(main).one())
    present: Rendition = edit or job
    if present.blocked:
        return 0
    orders = (VideoOrder.of(present, None, aspect, show.picture) for aspect in show.videos)
    return sum(_add(transaction, job, order, priority)[1] for order in orders)


def follow_change(database: Database, episode_id: str) -> None:
    """After a person has changed the main trailer."""
    with database.begin() as transaction:
        add_for_show(transaction, episode_id, Priority.NORMAL)


def catch_up(database: Database, show: Show) -> int:
    own = (jobs.c.show_id == show.id) & (jobs.c.client == show.client)
    finished = sa.select(jobs.c.episode_id).where(
        own, jobs.c.status == Status.DONE, jobs.c.main == sa.true()
    )
    with database.begin() as transaction:
        ids = transaction.execute(finished).scalars().all() if show.videos else []
    queued = 0
    for episode_id in ids:  # In a transaction each, so that a long catalogue holds up no worker.
        with database.begin() as transaction:
            queued += add_for_show(transaction, episode_id, Priority.BACKLOG)
    with database.begin() as transaction:
        fair_queue.lock_shows(transaction, shows.c.id == show.id)
        fair_queue.line_up(transaction, show.client, show.id)
    return queued
