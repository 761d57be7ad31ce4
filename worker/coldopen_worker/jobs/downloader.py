"""Downloads episodes beside the engine, a little before their turn, so it waits for no host."""

import logging
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa
from cachetools import LRUCache

from coldopen.errors import DownloadError, UnavailableError
from coldopen.limits import MAX_EPISODE_BYTES
from coldopen.service import disk, safe_http
from coldopen.service.db import fair_queue, queue, stats
from coldopen.service.db.database import Database
from coldopen.service.db.rows import Episode, Job, Priority
from coldopen.service.deadline import Deadline
from coldopen.service.episode_files import EpisodeFiles, open_files, require_mark
from coldopen.service.fair_threads import FairThreads, Task
from coldopen.service.periodic import Periodic
from coldopen.settings import Settings
from coldopen.storage import reaching_storage
from coldopen_worker.jobs import offered
from coldopen_worker.jobs.attempts import Attempts, Lost
from coldopen_worker.jobs.messages import ProgressUpdate

log = logging.getLogger(__name__)

AT_ONCE = 16
OF_ONE_CLIENT = 4
OF_ONE_BACKLOG = 2  # So that slow hosts in a back-fill leave the client room for new episodes.
TICK_SECONDS = 0.5


@dataclass
class _Download:
    job: Job
    deadline: Deadline
    fraction: float = 0


class Downloader:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        attempts: Attempts,
        which: sa.ColumnElement[bool],
        on_ready: Callable[[], None],
    ) -> None:
        self._settings, self._database, self._attempts = settings, database, attempts
        self._which, self._on_ready = which, on_ready
        self._threads = FairThreads(AT_ONCE, OF_ONE_CLIENT)
        self._active: dict[tuple[str, int], _Download] = {}
        self._ticks = Periodic(self._tick, min(TICK_SECONDS, settings.lease_seconds / 3))
        self.wake = self._ticks.wake
        # What hosts have declared, so that one is not asked again and again while the disk is full.
        self._sizes: LRUCache[str, int] = LRUCache(1000)
        self._sizing, self._storing = threading.Lock(), threading.Lock()

    @contextmanager
    def running(self) -> Iterator[None]:
        self._ticks.start()
        try:
            yield
        finally:
            self._ticks.end()
            self._ticks.join()
            for download in [*self._active.values()]:
                with suppress(UnavailableError):
                    queue.hand_back(self._database, download.job)
                download.deadline.expire()

    def _renew(self, download: _Download) -> bool:
        return self._attempts.renew(download.job, ProgressUpdate("download", download.fraction))

    def _tick(self) -> None:
        for download in [*self._active.values()]:
            if not self._renew(download):
                download.deadline.expire()
        if self._attempts.stopping.is_set():
            return
        waiting = fair_queue.clients(self._database, fair_queue.TO_DOWNLOAD, self._which)[:AT_ONCE]
        # One a tick for each client: quick downloads then end in order, and slow ones overlap.
        self._threads.fill(waiting, self._take, each=1)

    def _take(self, client: str) -> Task | None:
        database, lease = self._database, self._settings.lease_seconds
        busy = [(each.job.client, each.job.priority) for each in [*self._active.values()]]
        full = busy.count((client, Priority.BACKLOG)) >= OF_ONE_BACKLOG
        which = self._which & ~fair_queue.BACKLOG if full else self._which
        ahead = stats.count_workers(database, "", lease) + 1
        job = fair_queue.next_download(database, client, ahead, which)
        if not (claimed := job and queue.claim(database, job.id, lease, fair_queue.TO_DOWNLOAD)):
            return None
        job, episode = claimed
        self._active[job.id, job.attempt] = _Download(job, Deadline(self._settings.fetch_seconds))
        return partial(self._run, self._active[job.id, job.attempt], episode)

    def _run(self, download: _Download, episode: Episode) -> None:
        job, began = download.job, time.monotonic()
        try:
            with suppress(UnavailableError), self._attempts.settling(job):
                log.info("Download started", extra={"job": job.id})
                digest = episode.digest or self._fetch(download, episode)
                seconds = round(time.monotonic() - began, 3)
                self._attempts.record(
                    partial(queue.note_download, self._database, job, digest, seconds)
                )
                self._on_ready()
        except Exception:  # Its lease runs out, as that of a worker that died would.
            log.exception("A download raised an exception")
        finally:
            del self._active[job.id, job.attempt]
            self.wake()

    def _fetch(self, download: _Download, episode: Episode) -> str:
        """Stores what the episode's address serves, and returns its SHA-256."""
        assert episode.url
        settings = self._settings
        require_mark(store := open_files(settings))
        files = EpisodeFiles.of(store, episode.id)
        for name in files.of_download():  # Of an earlier one, which may be other audio.
            if not self._renew(download):  # A late worker would delete its successor's.
                raise Lost
            files.root.delete(name)

        def progress(received: int, expected: int) -> None:
            download.fraction = min(received / expected, 1) if expected else 0
            with self._sizing:
                size = self._sizes[episode.id] = max(received, expected)
            disk.require_room(settings, 2 * size - received)  # Storing it makes a second copy.

        with self._sizing:
            disk.require_room(settings, 2 * self._sizes.get(episode.id, 0))
        # The file has no name, so even a killed worker leaves nothing.
        with reaching_storage(), tempfile.TemporaryFile(dir=settings.data_dir) as file:
            limits = settings.allow_hosts, MAX_EPISODE_BYTES, download.deadline
            digest = safe_http.download(episode.url, file, *limits, progress)
            if not (size := file.tell()):
                raise DownloadError("The address serves an empty file.")
            file.seek(0)
            with self._storing:
                disk.require_room(settings, size)
                files.source.write(digest, file)
        offered.fetch(episode, files, settings)
        return digest
