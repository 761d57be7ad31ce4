"""The order of the queue. Clients take turns, and any new episode goes before all backlog.

A client's own jobs go by priority, and its backlog in rounds of one job from each show, so a show
with ten episodes is not kept waiting by one with ten thousand. Its episodes that belong to no show
count as one more show.
"""

import sqlalchemy as sa

from coldopen.service.db.database import Database, Now, upsert
from coldopen.service.db.rows import Job, Priority, Status
from coldopen.service.db.tables import episodes, job_of, jobs, shows, turns

_ORDER = (jobs.c.priority, jobs.c.turn, jobs.c.id)
_QUEUED = jobs.c.status == Status.QUEUED
_DUE = sa.and_(_QUEUED, jobs.c.held == sa.false(), jobs.c.due_at <= Now())
_others = jobs.alias("others")
BACKLOG = jobs.c.priority == Priority.BACKLOG
RUNNABLE = sa.and_(
    _DUE,
    jobs.c.audio_key.not_in(
        sa.select(_others.c.audio_key).where(_others.c.status == Status.RUNNING)
    ),
)
# A job waits in one line for its download, and then in the other for an engine.
TO_DOWNLOAD, TO_MAKE = jobs.c.downloaded == sa.false(), jobs.c.downloaded == sa.true()
# What `held` should be for a job that has not ended. Lock the show before reading this.
HELD = sa.exists().where(
    shows.c.id == jobs.c.show_id, shows.c.opted_out | (shows.c.paused & BACKLOG)
)


def lock_shows(transaction: sa.Connection, *which: sa.ColumnElement[bool]) -> None:
    """Waits for any change of their settings, and keeps the next one waiting.

    Otherwise, in PostgreSQL, neither that change nor this transaction would see the other's rows.
    """
    query = sa.select(shows.c.id).where(*which).order_by(shows.c.id)
    transaction.execute(query.with_for_update(key_share=True))


def lock_show_of(transaction: sa.Connection, episode_id: str) -> None:
    own = sa.select(episodes.c.show_id).where(episodes.c.id == episode_id)
    lock_shows(transaction, shows.c.id.in_(own))


def enrol(transaction: sa.Connection, client: str) -> None:
    """Before a client's first job."""
    transaction.execute(upsert(transaction, turns).values(client=client).on_conflict_do_nothing())


def note_start(transaction: sa.Connection, client: str) -> None:
    """Sends the client to the back."""
    latest = sa.select(sa.func.max(turns.c.last)).correlate(None).scalar_subquery()
    transaction.execute(turns.update().where(turns.c.client == client).values(last=latest + 1))


def clients(database: Database, *which: sa.ColumnElement[bool]) -> list[str]:
    """Those that have such a job ready to start, in their order."""
    own = sa.select(jobs.c.priority).where(jobs.c.client == turns.c.client, RUNNABLE, *which)
    query = sa.select(turns, own.order_by(*_ORDER).limit(1).scalar_subquery().label("priority"))
    with database.begin() as transaction:
        rows = [row for row in transaction.execute(query) if row.priority]
    rows.sort(key=lambda row: (row.priority is Priority.BACKLOG, row.last, row.priority.rank))
    return [row.client for row in rows]


def line_of(
    database: Database, client: str, limit: int, *which: sa.ColumnElement[bool]
) -> list[Job]:
    query = jobs.select().where(jobs.c.client == client, RUNNABLE, *which).order_by(*_ORDER)
    with database.begin() as transaction:
        return [job_of(row) for row in transaction.execute(query.limit(limit))]


def next_up(database: Database, limit: int, *which: sa.ColumnElement[bool]) -> list[Job]:
    """The jobs that engines will take next, unless others arrive."""
    placed = [
        ((job.priority is Priority.BACKLOG, round, place), job)
        for place, client in enumerate(clients(database, TO_MAKE, *which)[:limit])
        for round, job in enumerate(line_of(database, client, limit, TO_MAKE, *which))
    ]
    return [job for _, job in sorted(placed)[:limit]]


def _place(job: Job) -> tuple[int, int, str]:
    return job.priority.rank, job.turn, job.id


def next_download(
    database: Database, client: str, ahead: int, *which: sa.ColumnElement[bool]
) -> Job | None:
    """None while `ahead` jobs wait before it with their audio: a back-fill is not stored early."""
    if not (line := line_of(database, client, 1, TO_DOWNLOAD, *which)):
        return None
    ready = line_of(database, client, ahead, TO_MAKE, *which)
    return line[0] if sum(_place(job) < _place(line[0]) for job in ready) < ahead else None


def _present(transaction: sa.Connection, client: str, *which: sa.ColumnElement[bool]) -> int:
    """The round that the client's backlog has reached."""
    waiting = sa.select(jobs.c.turn).where(jobs.c.client == client, _DUE, BACKLOG, *which)
    firsts = (waiting.where(line).order_by(jobs.c.turn).limit(1) for line in (TO_MAKE, TO_DOWNLOAD))
    return min((turn for first in firsts for turn in transaction.scalars(first)), default=0)


def following(transaction: sa.Connection, client: str, show_id: str | None) -> int:
    """The turn of a job that joins the end of its show's line."""
    line = (jobs.c.client == client, _QUEUED, BACKLOG, jobs.c.show_id == show_id)
    last = transaction.execute(sa.select(sa.func.max(jobs.c.turn)).where(*line)).scalar()
    return _present(transaction, client) if last is None else int(last) + 1


def line_up(transaction: sa.Connection, client: str, show_id: str | None) -> None:
    """Gives a show's waiting jobs their turns anew, or all shows', the newest episode's first.

    They start in the present round: a show gains nothing from having been away.
    """
    which = [jobs.c.client == client, *([jobs.c.show_id == show_id] if show_id else [])]
    present = _present(transaction, client, sa.and_(*which).is_not(sa.true()))
    newest_first = (episodes.c.published_at.desc().nulls_last(), jobs.c.id)
    place = sa.func.row_number().over(partition_by=jobs.c.show_id, order_by=newest_first)
    places = (
        sa.select(jobs.c.id, place.label("place"))
        .join_from(jobs, episodes)
        .where(*which, _QUEUED, BACKLOG)
        .subquery()
    )
    change = jobs.update().where(jobs.c.id == places.c.id)
    transaction.execute(change.values(turn=places.c.place + (present - 1)))
