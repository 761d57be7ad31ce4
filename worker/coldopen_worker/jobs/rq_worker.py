"""The dispatcher for many machines: an RQ worker that hands each id to the runner.

RQ's own timeouts, retries and registries are left out. They live in Redis, which may be emptied,
and they notice a dead worker only after minutes; the record's leases do that work.
"""

import logging
from typing import Any

from redis import RedisError
from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.worker import WorkerStatus

from coldopen.errors import UnavailableError
from coldopen.service.db.database import Database
from coldopen.service.dispatch import AWAY, Dispatch
from coldopen.service.logs import log_outage
from coldopen.service.maintenance import UPKEEP_SECONDS, tend_queue
from coldopen.service.periodic import OUTAGE_PAUSE_SECONDS, Periodic
from coldopen_worker.jobs.runner import Runner

log = logging.getLogger(__name__)


class _Worker(SimpleWorker):
    max_connection_wait_time = OUTAGE_PAUSE_SECONDS

    def __init__(self, dispatch: Dispatch, runner: Runner, tending: Periodic) -> None:
        super().__init__([dispatch.queue], serializer=JSONSerializer)
        self._runner = runner
        self._tending = tending

    @property
    def dequeue_timeout(self) -> int:
        return 1  # Each time it passes, RQ calls `heartbeat`, which notices a request to stop.

    def heartbeat(self, *args: Any, **kwargs: Any) -> None:
        if not self._runner.get_ready():
            raise StopRequested
        super().heartbeat(*args, **kwargs)

    def execute_job(self, job: Job, queue: Queue) -> None:
        job.delete(remove_from_queue=False)
        queue.intermediate_queue.remove(job.id)  # Where RQ parks what it takes from a lone queue.
        self.set_state(WorkerStatus.BUSY)
        try:
            self._runner.run(job.id)
        except UnavailableError as error:
            log_outage(log, error)
        self._tending.wake()

    def _install_signal_handlers(self) -> None:
        """The command's own handlers stay: RQ's would raise in the middle of a job."""

    def subscribe(self) -> None:
        """Jobs are cancelled through the record, so RQ's command channel is not needed."""


def work(runner: Runner, database: Database, dispatch: Dispatch) -> None:
    """Works until the runner is stopped, through any outage."""
    # The API does this too. Here it keeps the queue moving while the API is down.
    tending = Periodic(lambda: tend_queue(database, dispatch), UPKEEP_SECONDS)
    with runner.on_duty(tending.wake):
        tending.start()
        while runner.get_ready():
            try:
                _Worker(dispatch, runner, tending).work(logging_level="WARNING")
            except RedisError as error:
                log.warning(AWAY, extra={"cause": str(error)})
            runner.stopping.wait(OUTAGE_PAUSE_SECONDS)
        tending.end()
