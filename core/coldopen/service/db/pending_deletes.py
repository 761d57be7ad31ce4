"""Files are removed by first noting them here, so that a crash or an outage only delays it."""

from collections.abc import Iterable

import sqlalchemy as sa

from coldopen.service.db.database import Database, Now
from coldopen.service.db.rows import new_id
from coldopen.service.db.tables import litter
from coldopen.storage import Files

LATE_SECONDS = 3600  # By then a write that was under way has ended.
MARGIN_SECONDS = 60


def add(transaction: sa.Connection, folder: str, wait: float) -> str:
    entry = new_id()
    transaction.execute(litter.insert().values(id=entry, folder=folder, due_at=Now() + wait))
    return entry


def add_all(transaction: sa.Connection, folders: Iterable[str]) -> None:
    """Now, and again once no worker can be late."""
    rows = [
        {"id": new_id(), "folder": folder, "wait": wait}
        for folder in folders
        for wait in (0, LATE_SECONDS)
    ]
    if rows:
        due_at = Now() + sa.bindparam("wait", type_=sa.Double)
        transaction.execute(litter.insert().values(due_at=due_at), rows)


def hold(database: Database, folder: str) -> str:
    """Notes a folder that is about to be written, in case its episode is never accepted."""
    with database.begin() as transaction:
        return add(transaction, folder, LATE_SECONDS)


def reprieve(transaction: sa.Connection, entry: str) -> bool:
    """False when a sweep may already have begun on the folder."""
    removal = litter.delete().where(litter.c.id == entry, litter.c.due_at > Now() + MARGIN_SECONDS)
    return transaction.execute(removal).rowcount > 0


def sweep(database: Database, files: Files) -> None:
    """Each entry is read just before its turn, since another process may be sweeping too."""
    oldest = litter.select().where(litter.c.due_at <= Now()).order_by(litter.c.due_at).limit(1)
    while True:
        with database.begin() as transaction:
            if not (entry := transaction.execute(oldest).first()):
                return
        files.under(entry.folder).clear()
        with database.begin() as transaction:
            transaction.execute(litter.delete().where(litter.c.id == entry.id))
