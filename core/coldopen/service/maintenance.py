"""The service's recurring chores. Any number of processes may do them at once."""

import logging
from typing import TYPE_CHECKING

from coldopen.service import disk
from coldopen.service.db import episodes, pending_deletes, queue
from coldopen.service.db.database import Database
from coldopen.settings import Settings
from coldopen.storage import Files

if TYPE_CHECKING:
    from coldopen.service.dispatch import Dispatch

log = logging.getLogger(__name__)

UPKEEP_SECONDS = 1.0


def tend_queue(database: Database, dispatch: "Dispatch | None") -> None:
    for job in queue.expire_leases(database):
        details = {"episode": job.episode_id, "job": job.id, "status": job.status}
        log.warning("A worker went silent and lost its job", extra=details)
    if dispatch:
        dispatch.offer()


def tend_files(database: Database, files: Files, settings: Settings) -> None:
    if settings.keep_source_days is not None:
        episodes.expire_sources(database, settings.keep_source_days * 86400)
    pending_deletes.sweep(database, files)
    disk.keep_reserve(settings)
