"""The dispatcher for one machine: a thread of `serve` that takes jobs straight from the record."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from coldopen.service.db import fair_queue
from coldopen.service.db.database import Database
from coldopen.service.periodic import Periodic
from coldopen_worker.jobs.runner import Runner

POLL_SECONDS = 0.5


@contextmanager
def working(runner: Runner, database: Database) -> Iterator[Callable[[], None]]:
    """Works until the runner is stopped. Yields the function to call when there is a new job."""

    def empty_queue() -> None:
        while runner.get_ready() and (jobs := fair_queue.next_up(database, 1)):
            runner.run(jobs[0].id)

    loop = Periodic(empty_queue, POLL_SECONDS)
    with runner.on_duty(loop.wake) as downloader:

        def wake() -> None:
            loop.wake()
            downloader.wake()

        loop.start()
        try:
            yield wake
        finally:
            if not runner.stopping.is_set():
                runner.stop(within=0)
            loop.end()
            loop.join()
