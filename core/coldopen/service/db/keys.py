"""API keys, of which only a hash is kept, and each client's secret for webhooks."""

import base64
import hashlib
import secrets
from dataclasses import dataclass
from enum import StrEnum

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from coldopen.errors import BadInputError, ConflictError
from coldopen.service.db.database import Database, upsert
from coldopen.service.db.tables import clients, keys

DEFAULT_CLIENT = "default"
# Every request runs it, and building a statement takes as long as running it.
_BY_DIGEST = keys.select().where(keys.c.digest == sa.bindparam("digest"))


class Scope(StrEnum):
    """Each includes those before it."""

    READ = "read"
    WRITE = "write"
    ADMIN = "admin"

    def covers(self, other: "Scope") -> bool:
        return list(Scope).index(self) >= list(Scope).index(other)


@dataclass(frozen=True, slots=True)
class Key:
    name: str
    client: str
    scope: Scope


OPERATOR = Key("operator", DEFAULT_CLIENT, Scope.ADMIN)


def new_secret() -> str:
    return f"co_{secrets.token_urlsafe(32)}"


def digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow hash would only slow every request.
    return hashlib.sha256(secret.encode()).hexdigest()


def create(database: Database, key: Key) -> str:
    secret = new_secret()
    values = {"digest": digest(secret), "name": key.name, "client": key.client, "scope": key.scope}
    try:
        with database.begin() as transaction:
            transaction.execute(keys.insert().values(values))
    except IntegrityError:
        raise ConflictError(f"There is already a key named {key.name}.") from None
    return secret


def _found(database: Database, query: sa.Executable, **values: str) -> list[Key]:
    with database.begin() as transaction:
        rows = transaction.execute(query, values)
        return [Key(row.name, row.client, Scope(row.scope)) for row in rows]


def find_by_digest(database: Database, wanted: str) -> Key | None:
    return next(iter(_found(database, _BY_DIGEST, digest=wanted)), None)


def find(database: Database, secret: str) -> Key | None:
    return find_by_digest(database, digest(secret))


def every(database: Database) -> list[Key]:
    return _found(database, keys.select().order_by(keys.c.name))


def revoke(database: Database, name: str) -> None:
    with database.begin() as transaction:
        if not transaction.execute(keys.delete().where(keys.c.name == name)).rowcount:
            raise BadInputError(f"There is no key named {name}.")


def webhook_secret(database: Database, client: str) -> str:
    fresh = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    with database.begin() as transaction:
        insert = upsert(transaction, clients).values(name=client, webhook_secret=fresh)
        transaction.execute(insert.on_conflict_do_nothing())
        query = sa.select(clients.c.webhook_secret).where(clients.c.name == client)
        return str(transaction.execute(query).scalar_one())
