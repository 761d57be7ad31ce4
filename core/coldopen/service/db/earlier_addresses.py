"""The public addresses of an episode's trailers that were edited, undone or remade since."""

import sqlalchemy as sa

from coldopen.service.db.database import Database
from coldopen.service.db.edits import lock_episode
from coldopen.service.db.rows import Episode, Status, is_added
from coldopen.service.db.tables import edits, job_of, jobs
from coldopen.service.db.videos import IS_VIDEO


def _tokens(transaction: sa.Connection, episode: Episode) -> list[str]:
    query = jobs.select().where(jobs.c.episode_id == episode.id, ~IS_VIDEO).order_by(jobs.c.id)
    own = [*map(job_of, transaction.execute(query))]
    present = {
        (episode if job.main else job).edit_id or job.id
        for job in own
        if job.main or is_added(job, own[0].id)
    }
    edited = transaction.execute(edits.select().where(edits.c.episode_id == episode.id))
    made = [*(job for job in own if job.status == Status.DONE), *edited]
    public = [each for each in made if not (each.id in present or each.withdrawn or each.blocked)]
    return [each.token for each in sorted(public, key=lambda each: each.id)]


def tokens(database: Database, episode: Episode) -> list[str]:
    """Of those that still play, oldest first."""
    with database.begin() as transaction:
        return _tokens(transaction, episode)


def withdraw(database: Database, episode_id: str, token: str | None) -> int:
    """One or all. If an undo makes one the trailer again, it plays again."""
    with database.begin() as transaction:
        earlier = _tokens(transaction, lock_episode(transaction, episode_id))
        wanted = [each for each in earlier if token in (None, each)]
        for table in jobs, edits:
            transaction.execute(
                table.update().where(table.c.token.in_(wanted)).values(withdrawn=True)
            )
        return len(wanted)
