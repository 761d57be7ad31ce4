"""What a public address stands for. Nothing of a show that has opted out is public."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from coldopen.service.db.database import Database
from coldopen.service.db.rows import Edit, Episode, Job, Rendition, Show, Status
from coldopen.service.db.tables import edits, episode_of, episodes, job_of, jobs, show_of, shows


def _public(show_id: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
    return ~sa.exists().where(shows.c.id == show_id, shows.c.opted_out)


_TOKEN = sa.bindparam("token", type_=sa.Text)
_JOB = jobs.select().where(jobs.c.token == _TOKEN, _public(jobs.c.show_id))
_EDIT = edits.select().join(episodes).where(edits.c.token == _TOKEN, _public(episodes.c.show_id))
_CURRENT = (
    sa.select(episodes, sa.func.coalesce(edits.c.token, jobs.c.token))
    .add_columns(sa.func.coalesce(edits.c.result, jobs.c.result))
    .join_from(jobs, episodes)
    .outerjoin(edits, edits.c.id == episodes.c.edit_id)
    .where(jobs.c.status == Status.DONE, jobs.c.main == sa.true())
)


@dataclass(frozen=True, slots=True)
class Published:
    episode: Episode
    token: str
    result: dict[str, Any]


def _published(transaction: sa.Connection, *which: sa.ColumnElement[bool]) -> list[Published]:
    """Episodes' present trailers: the edit, or else the main job's."""
    rows = transaction.execute(_CURRENT.where(*which))
    return [Published(episode_of(row), *row[-2:]) for row in rows]


def rendition(database: Database, token: str) -> Rendition | None:
    with database.begin() as transaction:
        if row := transaction.execute(_JOB, {"token": token}).first():
            return job_of(row) if row.status == Status.DONE else None
        row = transaction.execute(_EDIT, {"token": token}).first()
    return Edit(**row._asdict()) if row else None


def in_player(database: Database, token: str) -> Published | None:
    """A trailer that was added plays itself. Any other stands for the episode's present one."""
    if not (made := rendition(database, token)):
        return None
    first = sa.select(sa.func.min(jobs.c.id)).where(jobs.c.episode_id == made.episode_id)
    which = episodes.c.id == made.episode_id
    with database.begin() as transaction:
        beside = isinstance(made, Job) and not (made.main or made.remake)
        # The first job is no longer the main one once it has been remade.
        if made.result and beside and made.id != transaction.execute(first).scalar():
            row = transaction.execute(episodes.select().where(which)).first()
            return Published(episode_of(row), token, made.result) if row else None
        return next(iter(_published(transaction, which)), None)


def of_show(database: Database, show: Show) -> list[Published]:
    """Newest first."""
    with database.begin() as transaction:
        found = _published(transaction, jobs.c.show_id == show.id, jobs.c.client == show.client)
    return sorted(found, key=lambda p: (p.episode.published_at or 0, p.episode.id), reverse=True)


def show(database: Database, token: str) -> Show | None:
    query = shows.select().where(shows.c.token == token, ~shows.c.opted_out)
    with database.begin() as transaction:
        row = transaction.execute(query).first()
    return show_of(row) if row else None
