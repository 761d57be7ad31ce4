"""Trailers that hold a phrase which their show blocks. They are kept, and are not public."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from coldopen.selection.exclusions import Avoid
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Edit, Job, Rendition, Show
from coldopen.service.db.tables import edits, episodes, jobs, shows
from coldopen.service.db.videos import IS_VIDEO

_BETWEEN_CLIPS = "coldopencut"  # A word in no phrase, so that none is found across a cut.
_own = episodes.alias("own")

# Of the episodes whose own trailer, the edit if there is one, holds a blocked phrase.
BLOCKED = episodes.c.id.in_(
    sa.union_all(
        sa.select(edits.c.episode_id)
        .join(_own, _own.c.id == edits.c.episode_id)
        .where(edits.c.blocked == sa.true(), _own.c.edit_id == edits.c.id),
        sa.select(jobs.c.episode_id)
        .join(_own, _own.c.id == jobs.c.episode_id)
        .where(jobs.c.blocked == sa.true(), jobs.c.main, _own.c.edit_id.is_(None)),
    )
)


def _holding(results: Mapping[str, Any], phrases: Collection[str]) -> set[str]:
    """The ids of the results that hold one of the phrases."""
    if not phrases:
        return set()
    clips = [(id, clip["text"]) for id, result in results.items() for clip in result["clips"]]
    flags = Avoid(tuple(phrases)).blocked([t for _, text in clips for t in (text, _BETWEEN_CLIPS)])
    return {id for (id, _), flag in zip(clips, flags[::2], strict=True) if flag}


def _phrases(transaction: sa.Connection, show_id: str) -> tuple[str, ...]:
    """They hold until the transaction ends: a write locks the show in either database."""
    lock = shows.update().where(shows.c.id == show_id).values(paused=shows.c.paused)
    return tuple(transaction.scalar(lock.returning(shows.c.blocked_phrases)) or ())


def is_blocked(transaction: sa.Connection, job: Job, result: dict[str, Any]) -> bool:
    """Of a job that is about to be done: a phrase may have been blocked while it ran."""
    return bool(job.show_id and _holding({job.id: result}, _phrases(transaction, job.show_id)))


def is_blocked_as_corrected(
    transaction: sa.Connection, show_id: str, made: Rendition, result: dict[str, Any]
) -> bool:
    """An edit is not blamed for the phrases that a person chose to have in it."""
    phrases = _phrases(transaction, show_id)
    blocked = sa.select(edits.c.blocked).where(edits.c.id == made.id)
    if isinstance(made, Edit) and not transaction.scalar(blocked):
        phrases = tuple(each for each in phrases if not _holding({made.id: made.result}, [each]))
    return bool(_holding({made.id: result}, phrases))


def screen(database: Database, show: Show, added: Collection[str] = ()) -> None:
    """Marks the show's trailers by its phrases, of which `added` are new.

    An edit is a person's choice, so only a phrase that is blocked after it was made withdraws it.
    """
    own = sa.select(episodes.c.id).where(episodes.c.show_id == show.id)
    with database.begin() as transaction:
        made, edited = (
            transaction.execute(
                sa.select(*table.c["id", "result", "blocked"]).where(
                    table.c.episode_id.in_(own), table.c.result.is_not(None), trailers
                )
            ).all()
            for table, trailers in ((jobs, ~IS_VIDEO), (edits, sa.true()))
        )
    # This takes a second for a thousand trailers, so it is in no transaction.
    liable = {row.id: row.result for row in (*made, *(row for row in edited if row.blocked))}
    found = _holding(liable, show.blocked_phrases)
    found |= _holding({row.id: row.result for row in edited}, added)
    with database.begin() as transaction:
        if (now := _phrases(transaction, show.id)) == show.blocked_phrases:
            _mark(transaction, jobs, made, found)
            _mark(transaction, edits, edited, found)
            return
    # They have changed again, and the screening for that does not know which were added here.
    screen(database, replace(show, blocked_phrases=now), {*added} & {*now})


def _mark(
    transaction: sa.Connection, table: sa.Table, rows: Sequence[Any], blocked: set[str]
) -> None:
    if wrong := [row.id for row in rows if row.blocked != (row.id in blocked)]:
        change = table.update().where(table.c.id == sa.bindparam("which"))
        transaction.execute(change, [{"which": id, "blocked": id in blocked} for id in wrong])


def count_blocked(transaction: sa.Connection, show_ids: Sequence[str]) -> dict[str, int]:
    query = sa.select(episodes.c.show_id, sa.func.count()).where(BLOCKED)
    query = query.where(episodes.c.show_id.in_(show_ids)).group_by(episodes.c.show_id)
    return dict(transaction.execute(query).all())
