"""Takes a job through its attempt: claims it, keeps its lease, and records how it went."""

import logging
import math
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from coldopen.errors import ColdopenError, DownloadError, ModelUnavailableError, UnavailableError
from coldopen.service.db import episodes, queue, shows, stats
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Episode, Job
from coldopen.service.episode_files import episode_folder, open_files
from coldopen.service.logs import about_episode, log_outage
from coldopen.service.periodic import Periodic
from coldopen.settings import Settings
from coldopen_worker.jobs.messages import (
    Answer,
    EngineError,
    Fetch,
    Fetched,
    JobInput,
    JobOutput,
    ProgressUpdate,
    Task,
)
from coldopen_worker.jobs.supervisor import Supervisor

log = logging.getLogger(__name__)

T = TypeVar("T")
A = TypeVar("A", bound=Answer)

TRIES: dict[type[ColdopenError], int] = {EngineError: 3, DownloadError: 5}
RENEW_SECONDS = 1.0  # Also how soon progress shows, and how soon a cancelled job stops.


class _Lost(Exception):
    """The job was cancelled, deleted or given to another worker."""


class _TimeToStop(Exception):
    """The worker is shutting down and can wait no longer."""


def alive_here(settings: Settings, database: Database) -> bool:
    return stats.has_worker(database, f"{socket.gethostname()}:", settings.lease_seconds)


class Runner:
    def __init__(self, settings: Settings, database: Database) -> None:
        self.stopping = threading.Event()
        self._settings = settings
        self._database = database
        self._engine = Supervisor(settings)
        self._deadline = math.inf

    def stop(self, within: float) -> None:
        """Takes no more jobs, and gives the one in hand this many seconds."""
        self._deadline = min(self._deadline, time.monotonic() + within)
        self.stopping.set()
        log.info("Stopping", extra={"within": within})

    @contextmanager
    def on_duty(self) -> Iterator[None]:
        name, lease = f"{socket.gethostname()}:{os.getpid()}", self._settings.lease_seconds
        presence = Periodic(
            lambda: stats.note_worker(self._database, name, self._engine.device), lease / 3
        )
        presence.start()
        try:
            yield
        finally:
            presence.end()
            self._engine.kill()
            presence.join()
            with suppress(UnavailableError):
                stats.forget_worker(self._database, name)

    def get_ready(self) -> bool:
        """Waits for a warm engine, so that no job is taken that cannot start. False if stopping."""

        def watch(step: ProgressUpdate) -> None:
            if self.stopping.is_set():
                raise _TimeToStop

        while not self.stopping.is_set():
            try:
                self._engine.start(watch)
                return True
            except _TimeToStop:
                break
            except (EngineError, OSError) as error:
                log.error("The engine did not start: %s", error)
                self._pause()
        return False

    def run(self, job_id: str) -> None:
        """Does nothing if the job is not to be had, so an id may be offered any number of times."""
        if not self.get_ready():
            return
        if not (claimed := queue.claim(self._database, job_id, self._settings.lease_seconds)):
            return
        job, episode = claimed
        with about_episode(episode.id):
            log.info("Job started", extra={"job": job.id, "attempt": job.attempt})
            try:
                try:
                    self._attempt(job, episode)
                except ColdopenError as error:
                    self._settle(job, error)
            except _Lost:
                log.info("Job is no longer this worker's", extra={"job": job.id})
                queue.pardon(self._database, job)
                if not episodes.exists(self._database, episode.id):
                    open_files(self._settings).under(episode_folder(episode.id)).clear()
            except _TimeToStop:
                queue.hand_back(self._database, job)
                log.info("Job handed back", extra={"job": job.id})

    def _attempt(self, job: Job, episode: Episode) -> None:
        database, fetching = self._database, {}
        if episode.digest is None:
            began = time.monotonic()
            digest = self._perform(job, Fetch(episode), Fetched).digest
            fetching["download"] = round(time.monotonic() - began, 3)
            episode = self._record(partial(queue.note_download, database, job, episode, digest))
        show = shows.find(database, job.client, job.show_id)
        order = JobInput(
            job,
            episode,
            twin=queue.twin_of(database, episode),
            blocked_phrases=show.blocked_phrases if show else (),
            neighbours=shows.neighbours(database, job) if show else [],
        )
        made = self._perform(job, order, JobOutput)
        timings = made.timings | fetching
        result = {**made.description, "timings": timings}
        facts = made.heard, made.duration, made.title
        self._record(partial(queue.finish, database, job, result, *facts))
        log.info("Job done", extra={"job": job.id, "timings": timings})
        with suppress(UnavailableError):  # The show's next episode finds them again.
            episodes.correct(database, made.repetitive, job)

    def _settle(self, job: Job, error: ColdopenError) -> None:
        reason = error.code, str(error)
        details = {"job": job.id, "code": error.code}
        wait = self._settings.retry_seconds
        if isinstance(error, UnavailableError | ModelUnavailableError):
            self._record(partial(queue.hand_back, self._database, job, wait, *reason))
            log.warning("Job parked: %s", error, extra=details)
            self._pause()  # The next job would most likely meet the same outage.
        elif job.strikes + 1 < TRIES.get(type(error), 1):
            self._record(partial(queue.strike, self._database, job, wait * 3**job.strikes, *reason))
            log.warning("Job will be tried again: %s", error, extra=details)
        else:
            self._record(partial(queue.fail, self._database, job, *reason))
            log.warning("Job failed: %s", error, extra=details)

    def _perform(self, job: Job, task: Task, expected: type[A]) -> A:
        lease = self._settings.lease_seconds
        shown, renew_at = ProgressUpdate(), 0.0

        def watch(step: ProgressUpdate) -> None:
            nonlocal shown, renew_at
            if time.monotonic() > self._deadline:
                raise _TimeToStop
            if step.stage == shown.stage and time.monotonic() < renew_at:
                return
            # With the database away the work goes on: the job may well still be ours afterwards.
            with suppress(UnavailableError):
                if not queue.renew(self._database, job, lease, step.stage, step.fraction):
                    raise _Lost
            shown, renew_at = step, time.monotonic() + min(RENEW_SECONDS, lease / 3)

        return self._engine.run(task, expected, watch)

    def _record(self, change: Callable[[], T | None]) -> T:
        """Waits out an outage rather than lose finished work."""
        while True:
            try:
                if outcome := change():
                    return outcome
                raise _Lost
            except UnavailableError as error:
                log_outage(log, error)
                if time.monotonic() > self._deadline:
                    raise _TimeToStop from None
                time.sleep(RENEW_SECONDS)

    def _pause(self) -> None:
        self.stopping.wait(self._settings.retry_seconds)
