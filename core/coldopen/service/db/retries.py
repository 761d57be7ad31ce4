"""Failed and cancelled jobs, queued again."""

from typing import Any

import sqlalchemy as sa

from coldopen.errors import BadInputError, NoSpeechError, SourceGoneError, TooLargeError
from coldopen.service.db import fair_queue
from coldopen.service.db.database import Database, Now
from coldopen.service.db.rows import ABANDONED, Priority, Status
from coldopen.service.db.tables import episodes, jobs, litter, shows
from coldopen.service.episode_files import source_folder

_AFRESH = {
    "status": Status.QUEUED,
    "held": fair_queue.HELD,
    **dict.fromkeys(("due_at", "queued_at"), Now()),
    **dict.fromkeys(("progress", "strikes", "failed_downloads", "losses"), 0),
    **dict.fromkeys(("stage", "finished_at", "error_code", "error")),
}
_FILE_AT_FAULT = [e.code for e in (BadInputError, NoSpeechError, TooLargeError, SourceGoneError)]


def _forget_downloads(transaction: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    """Audio that is gone or was at fault is downloaded anew, if no trailer rests on its times."""
    own = jobs.alias("own")
    some_job = sa.exists().where(own.c.episode_id == episodes.c.id)
    before, after = source_folder("\n").split("\n")
    being_swept = sa.exists().where(litter.c.folder == before + episodes.c.id + after)
    change = episodes.update().where(
        which,
        episodes.c.url.is_not(None),
        episodes.c.digest.is_not(None),
        episodes.c.source_used_at.is_(None) | some_job.where(own.c.error_code.in_(_FILE_AT_FAULT)),
        ~some_job.where(own.c.status.not_in(ABANDONED)),
        ~being_swept,
    )
    transaction.execute(change.values(digest=None, source_used_at=None))


def revive(transaction: sa.Connection, *which: sa.ColumnElement[bool], **values: Any) -> int:
    """Those whose audio is gone for good stay as they are. Their shows must be locked."""
    which = (*which, jobs.c.status.in_(ABANDONED), ~jobs.c.superseded)
    transaction.execute(sa.select(jobs.c.id).where(*which).with_for_update(key_share=True))
    theirs = episodes.c.id.in_(sa.select(jobs.c.episode_id).where(*which))
    _forget_downloads(transaction, theirs)
    # Moving this time on is what stops a sweep that has already chosen the episode.
    kept = episodes.update().where(theirs, episodes.c.source_used_at.is_not(None))
    transaction.execute(kept.values(source_used_at=Now()))
    stored = sa.exists().where(episodes.c.id == jobs.c.episode_id, episodes.c.digest.is_not(None))
    change = jobs.update().where(*which, ~stored.where(episodes.c.source_used_at.is_(None)))
    audio_key = sa.case((stored, jobs.c.audio_key), else_=jobs.c.episode_id)
    values |= {"downloaded": stored, "audio_key": audio_key}
    return transaction.execute(change.values(_AFRESH | values)).rowcount


def retry(database: Database, episode_id: str) -> bool:
    own = jobs.c.episode_id == episode_id
    with database.begin() as transaction:
        fair_queue.lock_show_of(transaction, episode_id)
        if revive(transaction, own):
            return True
        left = sa.exists().where(own, jobs.c.status.in_(ABANDONED), ~jobs.c.superseded)
        if transaction.scalar(sa.select(left)):
            raise SourceGoneError
        return False


def retry_failed(database: Database, client: str, cause: str | None, show_id: str | None) -> int:
    """Episodes and remakes return as backlog, so that thousands keep no new episode waiting."""
    which = [jobs.c.client == client, jobs.c.status == Status.FAILED, jobs.c.main | jobs.c.remake]
    which += [jobs.c.show_id == show_id] if show_id else []
    which += [jobs.c.error_code == cause] if cause else []
    with database.begin() as transaction:
        own = shows.c.id == show_id if show_id else sa.true()
        fair_queue.lock_shows(transaction, shows.c.client == client, own)
        if retried := revive(transaction, *which, priority=Priority.BACKLOG):
            fair_queue.line_up(transaction, client, show_id)
        return retried
