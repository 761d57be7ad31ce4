"""Changes to what an episode was submitted with: its title, language, address and trailers."""

from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from coldopen.errors import ConflictError
from coldopen.service.db import pending_deletes, videos
from coldopen.service.db.database import Database
from coldopen.service.db.edits import lock_episode
from coldopen.service.db.rows import ABANDONED, Edit, Job
from coldopen.service.db.searching import episode_search
from coldopen.service.db.tables import edits, episodes, jobs
from coldopen.service.episode_files import episode_folder, trailer_folder


def _set_options(transaction: sa.Connection, episode_id: str, **changes: Any) -> None:
    """Remakes and added trailers copy the main job's."""
    query = sa.select(jobs.c.id, jobs.c.options).where(jobs.c.episode_id == episode_id)
    for job_id, options in transaction.execute(query).all():
        change = jobs.update().where(jobs.c.id == job_id)
        transaction.execute(change.values(options=options | changes))


def retitle(database: Database, episode_id: str, title: str) -> None:
    """From now on, neither the file's tag nor a feed changes it."""
    with database.begin() as transaction:
        episode = replace(lock_episode(transaction, episode_id), title=title)
        values = {"title": title, "retitled": True, "search": episode_search(transaction, episode)}
        transaction.execute(episodes.update().where(episodes.c.id == episode_id).values(values))
        _set_options(transaction, episode_id, title=title)


def resubmit(database: Database, episode_id: str, **changes: Any) -> None:
    """Changes fields of an episode that has failed or was cancelled, ahead of its retry."""
    with database.begin() as transaction:
        episode = lock_episode(transaction, episode_id)
        own = jobs.c.episode_id == episode_id
        if transaction.execute(jobs.select().where(own, jobs.c.status.not_in(ABANDONED))).first():
            raise ConflictError("Only an episode without a trailer can be retried differently.")
        if "url" in changes and episode.digest:
            raise ConflictError("The episode's audio has been stored; submit the other anew.")
        if "language" in changes and episode.show_id:
            raise ConflictError("The language of a show's episodes is set on the show.")
        episode = replace(episode, **changes)
        values = changes | {"search": episode_search(transaction, episode)}
        transaction.execute(episodes.update().where(episodes.c.id == episode_id).values(values))
        transaction.execute(jobs.update().where(own).values(audio_key=episode.audio_key))
        if "language" in changes:
            _set_options(transaction, episode_id, language=episode.language)


def delete_trailer(database: Database, job: Job) -> None:
    """An added one, with its edits and videos."""
    with database.begin() as transaction:
        lock_episode(transaction, job.episode_id)
        videos.remove_those_of(transaction, job)
        gone = edits.delete().where(edits.c.episode_id == job.episode_id, edits.c.job_id == job.id)
        made = [
            (id, Edit.attempt) for id in transaction.execute(gone.returning(edits.c.id)).scalars()
        ]
        transaction.execute(jobs.delete().where(jobs.c.id == job.id))
        folders = [trailer_folder(*each) for each in (*made, (job.id, job.attempt))]
        root = episode_folder(job.episode_id)
        pending_deletes.add_all(transaction, [f"{root}/{folder}" for folder in folders])
