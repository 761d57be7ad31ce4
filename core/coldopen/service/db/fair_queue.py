"""The order of the queue: by priority, and the backlog in rounds of one job from each show.

So a show with ten episodes is not kept waiting by one with ten thousand. A client's episodes that
belong to no show count as one more show.
"""

import sqlalchemy as sa

from coldopen.service.db.database import Now
from coldopen.service.db.rows import Priority, Status
from coldopen.service.db.tables import episodes, jobs, shows

ORDER = (jobs.c.priority, jobs.c.turn, jobs.c.id)
BACKLOG = jobs.c.priority == Priority.BACKLOG
_QUEUED = jobs.c.status == Status.QUEUED
DUE = sa.and_(_QUEUED, jobs.c.held == sa.false(), jobs.c.due_at <= Now())
# What `held` should be for a job that has not ended.
HELD = sa.exists().where(
    shows.c.id == jobs.c.show_id, shows.c.opted_out | (shows.c.paused & BACKLOG)
)


def _present(transaction: sa.Connection) -> int:
    query = sa.select(jobs.c.turn).where(DUE, BACKLOG).order_by(jobs.c.turn).limit(1)
    return transaction.execute(query).scalar() or 0


def following(transaction: sa.Connection, client: str, show_id: str | None) -> int:
    """The turn of a job that joins the end of its show's line."""
    line = (jobs.c.client == client, _QUEUED, BACKLOG, jobs.c.show_id == show_id)
    last = transaction.execute(sa.select(sa.func.max(jobs.c.turn)).where(*line)).scalar()
    return _present(transaction) if last is None else int(last) + 1


def line_up(transaction: sa.Connection, *which: sa.ColumnElement[bool]) -> None:
    """Gives whole shows' waiting jobs their turns anew, the newest episode's first.

    They start in the present round: a show gains nothing from having been away.
    """
    others = sa.select(jobs.c.turn).where(DUE, BACKLOG, sa.and_(*which).is_not(sa.true()))
    present = transaction.execute(others.order_by(jobs.c.turn).limit(1)).scalar() or 0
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
