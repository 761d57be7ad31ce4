"""Webhooks that have yet to succeed."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa

from coldopen.service.db import due
from coldopen.service.db.database import Database, Now
from coldopen.service.db.rows import Job, new_id
from coldopen.service.db.tables import deliveries, episodes, shows


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    episode_id: str
    client: str
    url: str
    body: str
    tries: int
    due_at: float


def announce(transaction: sa.Connection, job: Job, happened: str | None = None) -> None:
    episode = transaction.execute(episodes.select().where(episodes.c.id == job.episode_id)).one()
    if not episode.webhook_url:
        return
    kind = "video" if job.video else "episode" if job.main else "trailer"
    ids = {"trailer_id": job.video.trailer_id, "video_id": job.id} if job.video else {}
    event = {
        "type": f"{kind}.{happened or job.status}",
        "timestamp": datetime.now(UTC).isoformat(),
        "data": {
            "id": episode.id,
            "external_id": episode.external_id,
            "trailer_id": job.id,
            "status": job.status,
            "error": {"code": job.error_code, "detail": job.error} if job.error else None,
            **ids,
        },
    }
    transaction.execute(
        deliveries.insert().values(
            id=f"msg_{new_id()}",
            episode_id=episode.id,
            client=episode.client,
            url=episode.webhook_url,
            body=json.dumps(event),
            due_at=Now(),
        )
    )


def due_clients(database: Database) -> list[str]:
    return due.clients(database, deliveries.c.due_at)


def take(database: Database, client: str, hold: float) -> Delivery | None:
    """The one that has been due longest. It is due again after `hold`, should its sender die."""
    row = due.take(database, deliveries.c.due_at, client, hold, tries=deliveries.c.tries + 1)
    return Delivery(**row._asdict()) if row else None


def postpone(database: Database, delivery: Delivery, wait: float) -> None:
    with database.begin() as transaction:
        change = deliveries.update().values(due_at=Now() + wait)
        transaction.execute(change.where(deliveries.c.id == delivery.id))


def drop(database: Database, delivery: Delivery) -> None:
    with database.begin() as transaction:
        transaction.execute(deliveries.delete().where(deliveries.c.id == delivery.id))


def disable(database: Database, delivery: Delivery) -> None:
    """Sends nothing more to this address about any show or episode that the client has now."""
    with database.begin() as transaction:
        for table in shows, episodes:
            transaction.execute(
                table.update()
                .where(table.c.client == delivery.client, table.c.webhook_url == delivery.url)
                .values(webhook_url=None)
            )
        transaction.execute(
            deliveries.delete().where(
                deliveries.c.client == delivery.client, deliveries.c.url == delivery.url
            )
        )
