"""A client's episodes in pages and in figures."""

from dataclasses import dataclass

import sqlalchemy as sa

from coldopen.service.db.database import Database
from coldopen.service.db.rows import Status
from coldopen.service.db.screening import BLOCKED
from coldopen.service.db.searching import matching
from coldopen.service.db.standings import LATEST_REMAKE
from coldopen.service.db.tables import edits, episodes, jobs, shows

_MAIN = jobs.c.main == sa.true()
FACTS = (
    *("id", "external_id", "title", "filename", "created_at", "published_at", "duration"),
    *("show_id", "guid", "needs_review"),
)


@dataclass(frozen=True, slots=True)
class Filter:
    status: Status | None = None
    cause: str | None = None
    show_id: str | None = None
    external_id: str | None = None
    needs_review: bool | None = None
    words: str | None = None
    remake: Status | None = None  # Of the episode's latest.
    withdrawn: bool = False


def _equal(table: sa.Table, **values: object) -> list[sa.ColumnElement[bool]]:
    return [table.c[name] == value for name, value in values.items() if value is not None]


def _ids(client: str, wanted: Filter, before: str | None) -> sa.Select[str]:
    """Of main jobs. It walks the index of just one table, newest first, and a page ends the walk.

    Given a join, PostgreSQL reads every job until it has statistics of a large import.
    """
    status = wanted.status or (Status.FAILED if wanted.cause else None)
    owner = {"client": client, "show_id": wanted.show_id}
    of_job = [_MAIN, *_equal(jobs, **owner, status=status, error_code=wanted.cause)]
    of_episode = [
        *_equal(episodes, external_id=wanted.external_id, needs_review=wanted.needs_review),
        *matching(episodes.c.search, wanted.words),
    ]
    if wanted.withdrawn:
        of_episode.append(BLOCKED)
    if wanted.remake:
        remakes = LATEST_REMAKE, *_equal(jobs, **owner, status=wanted.remake)
        remade = sa.select(jobs.c.episode_id).where(*remakes).correlate(None)
        of_episode.append(episodes.c.id.in_(remade))
    if status and not of_episode:
        query, column, which = sa.select(jobs.c.id), jobs.c.episode_id, of_job
    else:
        main = sa.select(jobs.c.id).where(jobs.c.episode_id == episodes.c.id, _MAIN)
        query = sa.select(main.scalar_subquery()).select_from(episodes)
        column, which = episodes.c.id, [*_equal(episodes, **owner), *of_episode]
        if status:
            which.append(sa.exists().where(jobs.c.episode_id == episodes.c.id, *of_job))
    if before:
        which.append(column < before)
    return query.where(*which).order_by(column.desc())


_ROWS = (
    sa.select(*episodes.c[FACTS], *jobs.c["status", "stage", "progress", "error_code", "error"])
    .add_columns(shows.c.title.label("show_title"), episodes.c.edit_id)
    .add_columns(sa.func.coalesce(edits.c.token, jobs.c.token).label("token"))
    .add_columns(sa.func.coalesce(edits.c.blocked, jobs.c.blocked).label("withdrawn"))
    .join_from(jobs, episodes)
    .outerjoin(edits, edits.c.id == episodes.c.edit_id)
    .outerjoin(shows, shows.c.id == episodes.c.show_id)
    .where(jobs.c.id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(episodes.c.id.desc())
)


def page(
    database: Database, client: str, wanted: Filter, limit: int, before: str | None = None
) -> list[sa.RowMapping]:
    """The newest episodes, each with its main job's state and its trailer's token."""
    with database.begin() as transaction:
        ids = transaction.execute(_ids(client, wanted, before).limit(limit)).scalars().all()
        return list(transaction.execute(_ROWS, {"ids": ids}).mappings())


def episode_ids(client: str, wanted: Filter) -> sa.Select[str]:
    query = _ids(client, wanted, None).order_by(None)
    by_job = query.get_final_froms() == [jobs]
    return query.with_only_columns(jobs.c.episode_id if by_job else episodes.c.id)


def position(
    database: Database, ids: sa.Select[str], limit: int, cursor: str | None
) -> dict[str, object]:
    """Where the page after `cursor` lies among these ids, which are listed highest first."""
    column = ids.selected_columns[0]
    count = ids.with_only_columns(sa.func.count(), maintain_column_froms=True)
    before, previous = 0, None
    with database.begin() as transaction:
        total = transaction.execute(count).scalar_one()
        if cursor:
            before = transaction.execute(count.where(column >= cursor)).scalar_one()
            earlier = ids.where(column >= cursor).order_by(column).offset(limit).limit(1)
            previous = transaction.execute(earlier).scalar()
    return {"total": total, "before": before, "previous_cursor": previous}


@dataclass(frozen=True, slots=True)
class Counts:
    statuses: dict[Status, int]
    needs_review: int
    failures: dict[str, int]  # By cause, the most frequent first.
    failed_remakes: int


def counts(database: Database, client: str) -> Counts:
    count, own = sa.func.count(), (jobs.c.client == client, _MAIN)
    by_status = sa.select(jobs.c.status, count).where(*own).group_by(jobs.c.status)
    doubted = sa.select(count).where(*_equal(episodes, client=client, needs_review=True))
    remakes = sa.select(count).where(
        *_equal(jobs, client=client, status=Status.FAILED, main=False), LATEST_REMAKE
    )
    causes = (
        sa.select(jobs.c.error_code, count)
        .where(*own, jobs.c.status == Status.FAILED)
        .group_by(jobs.c.error_code)
        .order_by(count.desc(), jobs.c.error_code)
    )
    with database.begin() as transaction:
        return Counts(
            dict.fromkeys(Status, 0)
            | {row.status: row[1] for row in transaction.execute(by_status)},
            transaction.execute(doubted).scalar_one(),
            {row.error_code: row[1] for row in transaction.execute(causes)},
            transaction.execute(remakes).scalar_one(),
        )
