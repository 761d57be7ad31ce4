"""Offers the head of the record's queue to RQ workers.

Redis holds only ids, and only the next few. They are offered again whenever they are missing, and
a worker must still claim each from the record, so Redis may lose or repeat anything.
"""

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue
from rq.serializers import JSONSerializer

from coldopen.errors import ColdopenError, UnavailableError
from coldopen.service.db import fair_queue
from coldopen.service.db.database import Database

OFFERED = 16
TIMEOUT_SECONDS = 5
AWAY = "Redis cannot be reached."


class Dispatch:
    def __init__(self, url: str, database: Database) -> None:
        try:
            self.redis = Redis.from_url(
                url,
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
                retry=Retry(NoBackoff(), 1),
            )
        except ValueError:
            raise ColdopenError("COLDOPEN_REDIS_URL must look like redis://host:6379/0.") from None
        self._database = database
        # RQ's default serializer is pickle.
        self.queue = Queue("coldopen", self.redis, serializer=JSONSerializer)

    def offer(self) -> None:
        if not (wanted := [job.id for job in fair_queue.next_up(self._database, OFFERED)]):
            return
        try:
            offered = self.queue.get_job_ids()
            if offered != wanted[: len(offered)]:  # Another client has joined, say.
                self.queue.empty()  # type: ignore[no-untyped-call]
                offered = []
            for job_id in wanted[len(offered) :]:
                self.queue.enqueue_call("coldopen.job", job_id=job_id)
        except RedisError as error:
            raise UnavailableError(AWAY) from error

    def is_up(self) -> bool:
        try:
            return bool(self.redis.ping())
        except RedisError:
            return False
