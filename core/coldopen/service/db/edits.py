"""Which of its edits an episode publishes. Edits are never changed, so undoing renders nothing."""

from dataclasses import asdict

import sqlalchemy as sa

from coldopen.errors import ConflictError
from coldopen.service.db import webhook_outbox
from coldopen.service.db.database import Database
from coldopen.service.db.queue import use_source
from coldopen.service.db.rows import Edit, Episode
from coldopen.service.db.tables import edits, episode_of, episodes, job_of, jobs

UNDO_STEPS = 50


def current(database: Database, episode: Episode) -> Edit | None:
    if episode.edit_id is None:
        return None
    with database.begin() as transaction:
        row = transaction.execute(edits.select().where(edits.c.id == episode.edit_id)).first()
    return Edit(**row._asdict()) if row else None


def _locked(transaction: sa.Connection, episode_id: str) -> Episode:
    change = episodes.update().where(episodes.c.id == episode_id).values(edit_id=episodes.c.edit_id)
    if not (row := transaction.execute(change.returning(episodes)).first()):
        raise ConflictError("The episode has been deleted.")
    return episode_of(row)


def _switch(
    transaction: sa.Connection, episode: Episode, edit_id: str | None, earlier: list[str | None]
) -> None:
    main = jobs.select().where(jobs.c.episode_id == episode.id, jobs.c.main == sa.true())
    job = job_of(transaction.execute(main).one())
    values = {
        "edit_id": edit_id,
        "earlier_edits": earlier[-UNDO_STEPS:],
        "needs_review": bool(edit_id is None and job.result and job.result["review"]),
    }
    transaction.execute(episodes.update().where(episodes.c.id == episode.id).values(values))
    webhook_outbox.announce(transaction, job, "edited")


def publish(database: Database, episode_id: str, edit: Edit | None) -> None:
    """None goes back to the automatic trailer."""
    with database.begin() as transaction:
        episode = _locked(transaction, episode_id)
        if edit:
            transaction.execute(edits.insert().values(asdict(edit)))
            use_source(transaction, episode_id)
        if edit or episode.edit_id:
            earlier = [*(episode.earlier_edits or ()), episode.edit_id]
            _switch(transaction, episode, edit.id if edit else None, earlier)


def undo(database: Database, episode_id: str) -> None:
    with database.begin() as transaction:
        episode = _locked(transaction, episode_id)
        if not episode.earlier_edits:
            raise ConflictError("There is no edit to undo.")
        _switch(transaction, episode, episode.earlier_edits[-1], episode.earlier_edits[:-1])
