"""Rows whose time has come, such as feeds to poll and webhooks to send, client by client."""

from typing import Any

import sqlalchemy as sa

from coldopen.service.db.database import Database, Now


def clients(
    database: Database, due_at: sa.Column[float], *which: sa.ColumnElement[bool]
) -> list[str]:
    """Those that have a row due, the one that has waited longest first."""
    client = due_at.table.c.client
    query = sa.select(client).where(due_at <= Now(), *which).group_by(client)
    with database.begin() as transaction:
        return list(transaction.execute(query.order_by(sa.func.min(due_at))).scalars())


def take(
    database: Database,
    due_at: sa.Column[float],
    client: str,
    again_in: float,
    *which: sa.ColumnElement[bool],
    **values: Any,
) -> sa.Row[Any] | None:
    """Of any number of processes, one gets the row."""
    table, due = due_at.table, (due_at <= Now(), *which)
    oldest = sa.select(table.c.id).where(table.c.client == client, *due).order_by(due_at).limit(1)
    with database.begin() as transaction:
        if not (id := transaction.execute(oldest).scalar()):
            return None
        change = table.update().where(table.c.id == id, *due).values(values)
        change = change.values({due_at: Now() + again_in})
        return transaction.execute(change.returning(table)).first()
