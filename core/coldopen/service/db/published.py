"""What a public address stands for. Nothing of a show that has opted out is public."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from coldopen.service.db.database import Database
from coldopen.service.db.rows import Edit, Episode, Rendition, Show, Status, is_added
from coldopen.service.db.tables import edits, episode_of, episodes, job_of, jobs, show_of, shows
from coldopen.service.db.videos import IS_VIDEO


def _public(show_id: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    return ~sa.exists().where(shows.c.id == show_id, shows.c.opted_out)


_MAIN = jobs.c.main == sa.true()
_TOKEN = sa.bindparam("token", type_=sa.Text)
_JOB = jobs.select().where(jobs.c.token == _TOKEN, ~IS_VIDEO, _public(jobs.c.show_id))
_EDIT = edits.select().join(episodes).where(edits.c.token == _TOKEN, _public(episodes.c.show_id))
_CURRENT = (
    sa.select(episodes, sa.func.coalesce(edits.c.token, jobs.c.token))
    .add_columns(sa.func.coalesce(edits.c.result, jobs.c.result))
    .join_from(jobs, episodes)
    .outerjoin(edits, edits.c.id == sa.case((_MAIN, episodes.c.edit_id), else_=jobs.c.edit_id))
    .where(jobs.c.status == Status.DONE, ~sa.func.coalesce(edits.c.blocked, jobs.c.blocked))
)


@dataclass(frozen=True, slots=True)
class Published:
    episode: Episode
    token: str
    result: dict[str, Any]


def _published(transaction: sa.Connection, *which: sa.ColumnElement[bool]) -> list[Published]:
    """Trailers as they are now: the edit, or else the job's own."""
    rows = transaction.execute(_CURRENT.where(*which))
    return [Published(episode_of(row), *row[-2:]) for row in rows]


def rendition(database: Database, token: str) -> Rendition | None:
    made = _of_token(database, token)
    return made if made and not (made.blocked or made.withdrawn) else None


def _of_token(database: Database, token: str) -> Rendition | None:
    with database.begin() as transaction:
        if row := transaction.execute(_JOB, {"token": token}).first():
            return job_of(row) if row.status == Status.DONE else None
        row = transaction.execute(_EDIT, {"token": token}).first()
    return Edit(**row._asdict()) if row else None


def in_player(database: Database, token: str) -> Published | None:
    """The present state of the trailer that the token is, or was, an address of."""
    if not (made := _of_token(database, token)):
        return None
    first = sa.select(sa.func.min(jobs.c.id)).where(jobs.c.episode_id == made.episode_id)
    with database.begin() as transaction:
        if isinstance(made, Edit):
            added = made.job_id
        else:
            added = made.id if is_added(made, transaction.execute(first).scalar_one()) else None
        which = jobs.c.id == added if added else _MAIN
        return next(iter(_published(transaction, episodes.c.id == made.episode_id, which)), None)


def of_show(database: Database, show: Show) -> list[Published]:
    """Newest first."""
    with database.begin() as transaction:
        own = jobs.c.show_id == show.id, jobs.c.client == show.client
        found = _published(transaction, _MAIN, *own)
    return sorted(found, key=lambda p: (p.episode.published_at or 0, p.episode.id), reverse=True)


def show(database: Database, token: str) -> Show | None:
    query = shows.select().where(shows.c.token == token, ~shows.c.opted_out)
    with database.begin() as transaction:
        row = transaction.execute(query).first()
    return show_of(row) if row else None
