"""Takes jobs through the engine: claims each, keeps its lease, and records how it went."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

import sqlalchemy as sa

from coldopen.errors import UnavailableError
from coldopen.service import disk
from coldopen.service.db import episodes, queue, shows, stats
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Episode, Job
from coldopen.service.periodic import Periodic
from coldopen.settings import Settings
from coldopen_worker.jobs.attempts import RENEW_SECONDS, Attempts, Lost, TimeToStop
from coldopen_worker.jobs.downloader import Downloader
from coldopen_worker.jobs.messages import (
    Answer,
    EngineError,
    JobInput,
    JobOutput,
    ProgressUpdate,
    Task,
    VideoInput,
    VideoOutput,
)
from coldopen_worker.jobs.supervisor import Supervisor

log = logging.getLogger(__name__)

A = TypeVar("A", bound=Answer)

EVERY_JOB = sa.true()


def alive_here(settings: Settings, database: Database) -> bool:
    return stats.count_workers(database, f"{socket.gethostname()}:", settings.lease_seconds) > 0


class Runner:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._database = database
        self._engine = Supervisor(settings)
        self._attempts = Attempts(settings, database)
        self.stopping = self._attempts.stopping

    def stop(self, within: float) -> None:
        """Takes no more jobs, and gives the one in hand this many seconds."""
        self._attempts.stop(within)
        log.info("Stopping", extra={"within": within})

    @contextmanager
    def on_duty(
        self,
        on_download: Callable[[], None] = lambda: None,
        which: sa.ColumnElement[bool] = EVERY_JOB,
    ) -> Iterator[Downloader]:
        """Reports to the database, and downloads the audio of these jobs."""
        name, lease = f"{socket.gethostname()}:{os.getpid()}", self._settings.lease_seconds
        presence = Periodic(
            lambda: stats.note_worker(self._database, name, self._engine.device), lease / 3
        )
        downloader = Downloader(self._settings, self._database, self._attempts, which, on_download)
        presence.start()
        try:
            with downloader.running():
                yield downloader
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
                raise TimeToStop

        while not self.stopping.is_set():
            try:
                self._engine.start(watch)
                return True
            except TimeToStop:
                break
            except (EngineError, OSError) as error:
                log.error("The engine did not start: %s", error)
                self._attempts.pause()
        return False

    def run(self, job_id: str) -> None:
        """Does nothing if the job is not to be had, so an id may be offered any number of times."""
        if not self.get_ready():
            return
        if not (claimed := queue.claim(self._database, job_id, self._settings.lease_seconds)):
            return
        job, episode = claimed
        with self._attempts.settling(job):
            log.info("Job started", extra={"job": job.id, "attempt": job.attempt})
            (self._make_video if job.video else self._attempt)(job, episode)

    def _attempt(self, job: Job, episode: Episode) -> None:
        database = self._database
        fetching = {"download": job.download_seconds} if job.download_seconds else {}
        if job.remake:  # Any other job's audio has been let in, and finishing may free its room.
            disk.require_room(self._settings)
        show = shows.find(database, job.client, job.show_id)
        order = JobInput(
            job,
            episode,
            twin=queue.twin_of(database, episode),
            blocked_phrases=show.blocked_phrases if show else (),
            neighbours=shows.neighbours(database, job) if show else [],
        )
        made = self._perform(order, JobOutput)
        timings = made.timings | fetching
        result = {**made.description, "timings": timings}
        facts = made.heard, made.duration, made.title
        self._attempts.record(partial(queue.finish, database, job, result, *facts))
        log.info("Job done", extra={"job": job.id, "timings": timings})
        with suppress(UnavailableError):  # The show's next episode finds them again.
            episodes.correct(database, made.repetitive, job)

    def _make_video(self, job: Job, episode: Episode) -> None:
        disk.require_room(self._settings)
        show = shows.find(self._database, job.client, job.show_id)
        made = self._perform(VideoInput(job, episode, show.title if show else ""), VideoOutput)
        self._attempts.record(partial(queue.finish_video, self._database, job, made.description))
        log.info("Job done", extra={"job": job.id})

    def _perform(self, order: Task, expected: type[A]) -> A:
        interval = min(RENEW_SECONDS, self._settings.lease_seconds / 3)
        shown, renew_at = ProgressUpdate(), 0.0

        def watch(step: ProgressUpdate) -> None:
            nonlocal shown, renew_at
            self._attempts.check_time()
            if step.stage == shown.stage and time.monotonic() < renew_at:
                return
            if not self._attempts.renew(order.job, step):
                raise Lost
            shown, renew_at = step, time.monotonic() + interval

        return self._engine.run(order, expected, watch)
