"""Connecting to the record, and the little in which SQLite and PostgreSQL differ."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy import exc
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.expression import FunctionElement

from coldopen.errors import ColdopenError, UnavailableError
from coldopen.settings import Settings

MIGRATION_LOCK = 0xC01D
BUSY_SECONDS = 10
# Without these, a connection to a host that has vanished hangs for a quarter of an hour, and a
# process that freezes within a transaction keeps its job's row locked.
POSTGRESQL_LIMITS = {"connect_timeout": "5", "tcp_user_timeout": "15000", "keepalives_idle": "10"}
IDLE_TRANSACTION_LIMIT = "SET idle_in_transaction_session_timeout = '15s'"
NO_JIT = "SET jit = off"  # Compiling takes longer than any of these queries.


class Now(FunctionElement[float]):
    """The database's clock, since the machines' own clocks may differ by more than a lease."""

    type = sa.Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _now_in_sqlite(*args: Any, **kwargs: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400)"


@compiles(Now, "postgresql")
def _now_in_postgresql(*args: Any, **kwargs: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


def upsert(transaction: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    if transaction.dialect.name == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)


def _open_sqlite(path: Path) -> sa.Engine:
    if sqlite3.sqlite_version_info < (3, 35):  # The first with RETURNING.
        raise ColdopenError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the service needs 3.35. Use a "
            "Python that brings its own, such as uv's or conda's, or set COLDOPEN_DATABASE_URL."
        )
    url = sa.URL.create("sqlite", database=str(path))
    engine = sa.create_engine(url, connect_args={"timeout": BUSY_SECONDS}, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON"
        )

    return engine


def _open_postgresql(address: str) -> sa.Engine:
    if not address.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
        raise ColdopenError(
            "COLDOPEN_DATABASE_URL must look like postgresql://user:password@host/database."
        )
    url = sa.make_url(address)
    if "@" in (url.host or ""):  # It is the rest of the password, which no message may repeat.
        raise ColdopenError("Write an @ in the password in COLDOPEN_DATABASE_URL as %40.")
    url = url.set(drivername="postgresql+psycopg", query={**POSTGRESQL_LIMITS, **url.query})
    # A statement that was prepared while the tables were small would go on reading them whole.
    options = {"prepare_threshold": None}
    engine = sa.create_engine(url, connect_args=options, pool_pre_ping=True, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, record: object) -> None:
        connection.execute(IDLE_TRANSACTION_LIMIT)
        connection.execute(NO_JIT)
        connection.commit()

    return engine


class Database:
    def __init__(self, settings: Settings, migrate: bool = True) -> None:
        """Opens the record and brings its schema up to date, unless a parent process has."""
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if settings.database_url:
            self.engine = _open_postgresql(settings.database_url.get_secret_value())
        else:
            self.engine = _open_sqlite(settings.data_dir / "coldopen.sqlite3")
        if not migrate:
            return
        # SQLite does not wait for a busy database while it switches to its write-ahead log.
        with FileLock(settings.data_dir / "start.lock"):
            try:
                self._migrate()
            except UnavailableError as error:  # The operator reads this, and needs the cause.
                cause = str(getattr(error.__cause__, "orig", error)).partition("\n")[0]
                raise UnavailableError(f"The database cannot be opened: {cause}") from error

    @contextmanager
    def begin(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as transaction:
                yield transaction
        except (
            exc.OperationalError,
            exc.InterfaceError,
            exc.InternalError,  # A standby, during a failover.
            exc.TimeoutError,
        ) as error:
            raise UnavailableError("The database is full or cannot be reached.") from error

    def check(self) -> None:
        with self.begin() as transaction:
            transaction.execute(sa.select(1))

    def _migrate(self) -> None:
        from alembic import command, config, util

        setup = config.Config()
        setup.set_main_option("script_location", "coldopen.service.db:migrations")
        with self.begin() as transaction:
            if transaction.dialect.name == "sqlite":
                # The driver opens no transaction for changes of the schema.
                transaction.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                transaction.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            setup.attributes["connection"] = transaction
            try:
                command.upgrade(setup, "head")
            except util.CommandError as error:
                raise ColdopenError("This database is from a newer Coldopen; upgrade.") from error
