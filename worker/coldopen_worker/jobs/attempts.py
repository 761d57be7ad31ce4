"""The bookkeeping of a job that is in hand, whether an engine or a download works on it."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from coldopen.errors import ColdopenError, DownloadError, ModelUnavailableError, UnavailableError
from coldopen.service.db import episodes, queue
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Job
from coldopen.service.episode_files import EpisodeFiles, episode_folder, open_files
from coldopen.service.logs import about_episode, log_outage
from coldopen.settings import Settings
from coldopen_worker.jobs.messages import EngineError, ProgressUpdate

log = logging.getLogger(__name__)

ENGINE_TRIES = 3
DOWNLOAD_TRIES = 5
RENEW_SECONDS = 1.0  # Also how soon progress shows, and how soon a cancelled job stops.


class Lost(Exception):
    """The job was cancelled, deleted or given to another worker."""


class TimeToStop(Exception):
    """The worker is shutting down and can wait no longer."""


class Attempts:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.stopping = threading.Event()
        self._settings, self._database = settings, database
        self._deadline = math.inf

    def stop(self, within: float) -> None:
        self._deadline = min(self._deadline, time.monotonic() + within)
        self.stopping.set()

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeToStop

    def pause(self) -> None:
        self.stopping.wait(self._settings.retry_seconds)

    def renew(self, job: Job, step: ProgressUpdate) -> bool:
        """False if it is lost. With the database away, it may well still be ours afterwards."""
        with suppress(UnavailableError):
            lease = self._settings.lease_seconds
            return queue.renew(self._database, job, lease, step.stage, step.fraction)
        return True

    def record(self, change: Callable[[], bool]) -> None:
        """Waits out an outage rather than lose finished work."""
        while True:
            try:
                if change():
                    return
                raise Lost
            except UnavailableError as error:
                log_outage(log, error)
                self.check_time()
                time.sleep(RENEW_SECONDS)

    @contextmanager
    def settling(self, job: Job) -> Iterator[None]:
        """Records whatever keeps the work within from being done."""
        with about_episode(job.episode_id):
            try:
                try:
                    yield
                except ColdopenError as error:
                    self._settle(job, error)
            except Lost:
                log.info("Job is no longer this worker's", extra={"job": job.id})
                queue.pardon(self._database, job)
                if not episodes.exists(self._database, job.episode_id):
                    open_files(self._settings).under(episode_folder(job.episode_id)).clear()
            except TimeToStop:
                queue.hand_back(self._database, job)
                log.info("Job handed back", extra={"job": job.id})

    def _settle(self, job: Job, error: ColdopenError) -> None:
        whose, reason = (self._database, job), (error.code, str(error))
        details = {"job": job.id, "code": error.code}
        wait = self._settings.retry_seconds
        if isinstance(error, UnavailableError | ModelUnavailableError):
            self.record(partial(queue.hand_back, *whose, wait, *reason))
            log.warning("Job parked: %s", error, extra=details)
            self.pause()  # The next job would most likely meet the same outage.
            return
        if isinstance(error, DownloadError):
            again = job.failed_downloads + 1 < DOWNLOAD_TRIES
            later = wait * 3**job.failed_downloads if again else None
            # Retention would never come to it. A late worker would delete its successor's.
            with suppress(UnavailableError):
                if not again and queue.renew(*whose, self._settings.lease_seconds, None, 0):
                    EpisodeFiles.of(open_files(self._settings), job.episode_id).source.clear()
            self.record(partial(queue.reject_download, *whose, later, *reason))
        elif again := isinstance(error, EngineError) and job.strikes + 1 < ENGINE_TRIES:
            self.record(partial(queue.strike, *whose, wait * 3**job.strikes, *reason))
        else:
            self.record(partial(queue.fail, *whose, *reason))
        log.warning(
            "Job %s: %s", "will be tried again" if again else "failed", error, extra=details
        )
