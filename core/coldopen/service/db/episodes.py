"""Adding, finding and removing episodes and their jobs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from coldopen.errors import ConflictError, SourceGoneError, UnavailableError
from coldopen.options import Options
from coldopen.service.db import fair_queue, pending_deletes
from coldopen.service.db.database import Database, Now, upsert
from coldopen.service.db.feed_keys import aliases
from coldopen.service.db.queue import read_episode, use_source
from coldopen.service.db.rows import (
    ABANDONED,
    UNFINISHED,
    Episode,
    Job,
    Priority,
    Status,
    is_added,
    new_id,
    new_token,
)
from coldopen.service.db.searching import episode_search
from coldopen.service.db.tables import episode_of, episodes, job_of, jobs, shows, takedowns
from coldopen.service.db.videos import IS_VIDEO
from coldopen.service.episode_files import episode_folder, source_folder

EXPIRED_AT_ONCE = 100
INSERT_JOB = jobs.insert().values(due_at=Now(), queued_at=Now())
# Most requests run these, and building a statement takes as long as running it.
_ID, _CLIENT = (sa.bindparam(name, type_=sa.Text) for name in ("id", "client"))
_EPISODE = episodes.select().where(episodes.c.id == _ID, episodes.c.client == _CLIENT)
_JOBS = jobs.select().where(jobs.c.episode_id == _ID, ~IS_VIDEO).order_by(jobs.c.id)


def new_job(episode: Episode, options: Options, priority: Priority, main: bool) -> dict[str, Any]:
    """Values for `INSERT_JOB`."""
    return {
        "id": new_id(),
        "episode_id": episode.id,
        "client": episode.client,
        "main": main,
        "show_id": episode.show_id,
        "options": options.model_dump(mode="json"),
        "priority": priority,
        "audio_key": episode.audio_key,
        "downloaded": episode.digest is not None,
        "token": new_token(),
        "status": Status.QUEUED,
    }


def _add_job(transaction: sa.Connection, values: dict[str, Any]) -> Job:
    if values["priority"] is Priority.BACKLOG and "turn" not in values:
        values["turn"] = fair_queue.following(transaction, values["client"], values["show_id"])
    job = job_of(transaction.execute(INSERT_JOB.values(values).returning(jobs)).one())
    if not job.show_id:
        return job
    hold = jobs.update().where(jobs.c.id == job.id).values(held=fair_queue.HELD)
    return job_of(transaction.execute(hold.returning(jobs)).one())


def accept(
    database: Database, episode: Episode, options: Options, priority: Priority, hold: str | None
) -> None:
    """Once this returns, the episode will end as done or failed.

    `hold` is from `litter.hold`, for files that were stored beforehand.
    """
    try:
        with database.begin() as transaction:
            if hold and not pending_deletes.reprieve(transaction, hold):
                raise UnavailableError("Storing the upload took too long.")
            search = episode_search(transaction, episode)
            fair_queue.enrol(transaction, episode.client)
            transaction.execute(episodes.insert().values(asdict(episode) | {"search": search}))
            _add_job(transaction, new_job(episode, options, priority, main=True))
    except IntegrityError:
        raise ConflictError("You already have an episode with this external_id.") from None


def add_trailer(database: Database, episode: Episode, options: Options, priority: Priority) -> Job:
    """Asking twice for the same trailer makes one."""
    with database.begin() as transaction:
        fair_queue.lock_show_of(transaction, episode.id)
        # This also locks the episode, against a second request and against its download ending.
        usable = use_source(transaction, episode.id)
        known = _jobs_of(transaction, episode.id)
        for job in known:
            stands = job.main or is_added(job, known[0].id)
            if stands and job.options == options and job.status not in ABANDONED:
                return job
        if not usable:
            raise SourceGoneError
        episode = read_episode(transaction, episode.id)
        return _add_job(transaction, new_job(episode, options, priority, main=False))


def remake(database: Database, episode_id: str) -> None:
    """Makes the main trailer anew. Until that is done, the old one stands."""
    with database.begin() as transaction:
        fair_queue.lock_show_of(transaction, episode_id)
        if not use_source(transaction, episode_id):
            raise SourceGoneError
        if not _remake(transaction, episode_id, Priority.NORMAL):
            raise ConflictError("Only an episode that is done can be remade.")


def correct(database: Database, episode_ids: Sequence[str], after: Job) -> None:
    """Remakes trailers in which `after` found recurring text, in its own turn of the backlog.

    Only a first trailer is remade, since an episode may have nothing else to offer.
    """
    for episode_id in episode_ids:
        with database.begin() as transaction:
            fair_queue.lock_show_of(transaction, episode_id)
            if use_source(transaction, episode_id) and not any(
                job.remake for job in _jobs_of(transaction, episode_id)
            ):
                _remake(transaction, episode_id, Priority.BACKLOG, turn=after.turn)


def _remake(transaction: sa.Connection, episode_id: str, priority: Priority, **values: Any) -> bool:
    known = _jobs_of(transaction, episode_id)
    if not (main := next((job for job in known if job.main and job.status == Status.DONE), None)):
        return False
    if not any(job.remake and job.status in UNFINISHED for job in known):
        job = new_job(read_episode(transaction, episode_id), main.options, priority, main=False)
        _add_job(transaction, job | values | {"remake": True})
        supersede_remakes(transaction, jobs.c.episode_id == episode_id)
    return True


def supersede_remakes(transaction: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    """Those of episodes that have a new one coming are neither counted nor retried."""
    unfinished = jobs.c.status.in_(UNFINISHED)
    coming = sa.select(jobs.c.episode_id).where(which, jobs.c.remake, unfinished).correlate(None)
    ended = jobs.update().where(which, jobs.c.remake, ~unfinished, jobs.c.episode_id.in_(coming))
    transaction.execute(ended.values(superseded=True, held=False))


def set_review(database: Database, episode_id: str, needed: bool) -> None:
    with database.begin() as transaction:
        change = episodes.update().where(episodes.c.id == episode_id)
        transaction.execute(change.values(needs_review=needed))


def _jobs_of(transaction: sa.Connection, episode_id: str) -> list[Job]:
    """Its trailers' jobs."""
    return [job_of(row) for row in transaction.execute(_JOBS, {"id": episode_id})]


def find(database: Database, client: str, episode_id: str) -> tuple[Episode, list[Job]] | None:
    """The episode and its jobs, the main one first."""
    with database.begin() as transaction:
        row = transaction.execute(_EPISODE, {"id": episode_id, "client": client}).first()
        found = _jobs_of(transaction, episode_id) if row else []
    return (episode_of(row), sorted(found, key=lambda job: not job.main)) if row and found else None


def find_by_key(database: Database, client: str, idempotency_key: str) -> Episode | None:
    query = episodes.select().where(
        episodes.c.idempotency_key == idempotency_key, episodes.c.client == client
    )
    with database.begin() as transaction:
        row = transaction.execute(query).first()
    return episode_of(row) if row else None


def exists(database: Database, episode_id: str) -> bool:
    with database.begin() as transaction:
        query = sa.select(episodes.c.id).where(episodes.c.id == episode_id)
        return transaction.execute(query).first() is not None


def delete(database: Database, episode_id: str) -> None:
    """Forgets the episode, all but that its feed must not bring it back."""
    identity = sa.select(shows.c.origin, *episodes.c["feed_key", "url", "title", "published_at"])
    identity = identity.join_from(episodes, shows).where(episodes.c.id == episode_id)
    with database.begin() as transaction:
        transaction.execute(jobs.delete().where(jobs.c.episode_id == episode_id))
        if row := transaction.execute(identity).first():
            keys = [
                {"origin": row.origin, "feed_key": key} for key in (row.feed_key, *aliases(row))
            ]
            transaction.execute(upsert(transaction, takedowns).on_conflict_do_nothing(), keys)
        transaction.execute(episodes.delete().where(episodes.c.id == episode_id))
        pending_deletes.add_all(transaction, [episode_folder(episode_id)])


def expire_sources(database: Database, seconds: float) -> None:
    """Makes litter of the audio that no job has needed for this long."""
    needed = sa.select(jobs.c.episode_id).where(jobs.c.status.in_(UNFINISHED))
    old = episodes.c.source_used_at < Now() - seconds
    unused = sa.select(episodes.c.id).where(
        old, ~needed.where(jobs.c.episode_id == episodes.c.id).exists()
    )
    with database.begin() as transaction:
        seen = transaction.execute(
            unused.add_columns(episodes.c.source_used_at).limit(EXPIRED_AT_ONCE)
        ).all()
    for episode_id, used_at in seen:
        # A job queued since then has moved the time on, and keeps its audio.
        change = episodes.update().where(
            episodes.c.id == episode_id, episodes.c.source_used_at == used_at
        )
        with database.begin() as transaction:
            if transaction.execute(change.values(source_used_at=None)).rowcount:
                pending_deletes.add(transaction, source_folder(episode_id), 0)
