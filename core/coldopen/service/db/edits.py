"""Which of its edits a trailer publishes. Each is kept, so undoing renders nothing.

The episode holds the edits of its main trailer, so that they outlast a remake. The job of an added
trailer holds its own.
"""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from typing import Any

import sqlalchemy as sa

from coldopen.cache import key
from coldopen.errors import ConflictError, StaleEditError
from coldopen.service.db import screening, webhook_outbox
from coldopen.service.db.database import Database
from coldopen.service.db.queue import use_source
from coldopen.service.db.rows import Edit, Episode, Job, Rendition
from coldopen.service.db.tables import edits, episode_of, episodes, job_of, jobs

UNDO_STEPS = 50


@dataclass(frozen=True, slots=True)
class Target:
    """The trailer that a request changes."""

    episode_id: str
    job_id: str | None = None  # Of an added trailer.
    versions: Collection[str] | None = None  # It must still be at one of these.


def current(database: Database, holder: Episode | Job) -> Edit | None:
    if holder.edit_id is None:
        return None
    with database.begin() as transaction:
        row = transaction.execute(edits.select().where(edits.c.id == holder.edit_id)).first()
    return Edit(**row._asdict()) if row else None


def version_of(holder: Episode | Job, job: Job) -> str:
    """Changes with what is published, and with what an undo would publish."""
    return key(holder.edit_id or job.id, holder.earlier_edits or None)


def check_version(target: Target, holder: Episode | Job, job: Job) -> None:
    if target.versions is not None and version_of(holder, job) not in target.versions:
        raise StaleEditError


def lock_episode(transaction: sa.Connection, episode_id: str) -> Episode:
    change = episodes.update().where(episodes.c.id == episode_id).values(edit_id=episodes.c.edit_id)
    if not (row := transaction.execute(change.returning(episodes)).first()):
        raise ConflictError("The episode has been deleted.")
    return episode_of(row)


def _locked(transaction: sa.Connection, target: Target) -> tuple[Episode | Job, Job]:
    episode = lock_episode(transaction, target.episode_id)
    which = jobs.c.id == target.job_id if target.job_id else jobs.c.main == sa.true()
    row = transaction.execute(jobs.select().where(jobs.c.episode_id == episode.id, which)).first()
    if row is None:
        raise ConflictError("The trailer has been deleted.")
    job = job_of(row)
    holder = job if target.job_id else episode
    check_version(target, holder, job)
    return holder, job


def _table_of(made: Rendition) -> sa.Table:
    return edits if isinstance(made, Edit) else jobs


def _switch(
    transaction: sa.Connection,
    job: Job,
    edit_id: str | None,
    earlier: list[str | None],
    same_clips: bool = False,
) -> None:
    table, id = (edits, edit_id) if edit_id else (jobs, job.id)
    restore = table.update().where(table.c.id == id).values(withdrawn=False)
    result = transaction.scalar(restore.returning(table.c.result))
    values = {"edit_id": edit_id, "earlier_edits": earlier[-UNDO_STEPS:]}
    if job.main:
        doubted = episodes.c.needs_review if same_clips else bool(result and result["review"])
        change = episodes.update().where(episodes.c.id == job.episode_id)
        transaction.execute(change.values(needs_review=doubted, **values))
    else:
        transaction.execute(jobs.update().where(jobs.c.id == job.id).values(values))
    webhook_outbox.announce(transaction, job, "edited")


def publish(
    database: Database, target: Target, edit: Edit | None, clips_of: Rendition | None = None
) -> None:
    """None goes back to the automatic trailer.

    An edit that only has the `clips_of` another is nobody's choice of them, so it is as blocked
    and as much in doubt.
    """
    with database.begin() as transaction:
        holder, job = _locked(transaction, target)
        if edit and clips_of:
            table = _table_of(clips_of)
            blocked = sa.select(table.c.blocked).where(table.c.id == clips_of.id)
            edit = replace(edit, blocked=bool(transaction.scalar(blocked)))
        if edit:
            transaction.execute(edits.insert().values(asdict(edit)))
            use_source(transaction, target.episode_id)
        if edit or holder.edit_id:
            earlier = [*(holder.earlier_edits or ()), holder.edit_id]
            _switch(transaction, job, edit.id if edit else None, earlier, bool(clips_of))


def undo(database: Database, target: Target) -> None:
    with database.begin() as transaction:
        holder, job = _locked(transaction, target)
        if not holder.earlier_edits:
            raise ConflictError("There is no edit to undo.")
        _switch(transaction, job, holder.earlier_edits[-1], holder.earlier_edits[:-1])


def set_result(
    database: Database, show_id: str | None, made: Rendition, result: dict[str, Any]
) -> None:
    table = _table_of(made)
    change = table.update().where(table.c.id == made.id)
    with database.begin() as transaction:
        blocked = show_id and screening.is_blocked_as_corrected(transaction, show_id, made, result)
        transaction.execute(change.values(result=result, blocked=bool(blocked)))
