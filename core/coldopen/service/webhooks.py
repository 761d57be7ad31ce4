"""Sends the record's pending webhooks, signed as Standard Webhooks lays down."""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus

import requests
from standardwebhooks import Webhook

from coldopen.errors import UnavailableError
from coldopen.service.db import keys, webhook_outbox
from coldopen.service.db.database import Database
from coldopen.service.db.webhook_outbox import Delivery
from coldopen.service.deadline import Deadline
from coldopen.service.fair_threads import FairThreads, Task
from coldopen.service.logs import about_episode
from coldopen.service.safe_http import GuardedSession
from coldopen.settings import Settings

log = logging.getLogger(__name__)

AT_ONCE = 64
OF_ONE_CLIENT = 16
ANSWER_SECONDS = 15
MAX_TRIES = 11  # With waits that triple from 5 s, they span 41 hours.


class Sender:
    """Each call has a thread of its own, so that a slow receiver delays nobody else."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._threads = FairThreads(AT_ONCE, OF_ONE_CLIENT)

    def send_due(self) -> None:
        self._threads.fill(webhook_outbox.due_clients(self._database), self._take)

    def _take(self, client: str) -> Task | None:
        hold = ANSWER_SECONDS + self._settings.lease_seconds
        delivery = webhook_outbox.take(self._database, client, hold)
        return partial(self._deliver, delivery) if delivery else None

    def _deliver(self, delivery: Delivery) -> None:
        database = self._database
        # If the database is away, the delivery simply falls due again.
        with about_episode(delivery.episode_id), suppress(UnavailableError):
            secret = keys.webhook_secret(database, delivery.client)
            status = _post(delivery, secret, self._settings)
            log.info("Webhook sent", extra={"answer": status, "try": delivery.tries})
            if status == HTTPStatus.GONE:
                webhook_outbox.disable(database, delivery)
            elif status and 200 <= status < 300:
                webhook_outbox.drop(database, delivery)
            elif delivery.tries >= MAX_TRIES:
                webhook_outbox.drop(database, delivery)
                log.error("Webhook given up")
            else:
                wait = self._settings.retry_seconds * 3 ** (delivery.tries - 1)
                webhook_outbox.postpone(database, delivery, wait)


def _post(delivery: Delivery, secret: str, settings: Settings) -> int | None:
    now = datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(delivery.id, now, delivery.body),
    }
    try:
        with (
            Deadline(ANSWER_SECONDS) as deadline,
            GuardedSession(settings.allow_hosts, deadline) as session,
            session.post(
                delivery.url,
                data=delivery.body.encode(),
                headers=headers,
                timeout=ANSWER_SECONDS,
                stream=True,  # Only the status matters, so the body is never read.
            ) as response,
        ):
            return response.status_code
    except (requests.RequestException, ValueError) as error:
        # The message would repeat the address, which may hold the receiver's own secret.
        log.warning("Webhook not answered", extra={"cause": type(error).__name__})
        return None
