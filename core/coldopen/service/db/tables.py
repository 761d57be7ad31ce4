"""The schema. A change here needs a migration. Times are seconds since 1970."""

from typing import Any, get_args

from pydantic import TypeAdapter
from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
    text,
)

from coldopen.progress import Stage
from coldopen.service.db.rows import Episode, Job, Priority, Show

metadata = MetaData()


class Rank(TypeDecorator[Priority]):
    """A priority, stored as a number so that an index sorts by it."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: Priority | None, dialect: Dialect) -> int | None:
        return None if value is None else Priority(value).rank

    def process_result_value(self, value: int | None, dialect: Dialect) -> Priority | None:
        return None if value is None else list(Priority)[value]


shows = Table(
    "shows",
    metadata,
    Column("id", Text, primary_key=True),
    Column("client", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("feed_url", Text, nullable=False),
    Column("address", Text, nullable=False, unique=True, index=True),
    Column("origin", Text, nullable=False),
    Column("token", Text, nullable=False, unique=True, index=True),
    Column("title", Text, nullable=False),
    Column("search", Text, nullable=False),
    Column("feed_language", Text),
    Column("artwork_url", Text),
    Column("link", Text),
    Column("author", Text),
    Column("category", Text),
    Column("explicit", Boolean, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("style", Text, nullable=False),
    Column("language", Text),
    Column("vocabulary", Text),
    Column("blocked_phrases", JSON, nullable=False),
    Column("webhook_url", Text),
    Column("opted_out", Boolean, nullable=False),
    *(Column(part, Text) for part in ("intro", "bed", "outro")),
    Column("videos", JSON, nullable=False, server_default="[]"),
    Column("picture", Text, nullable=False, server_default="source"),
    Column("paused", Boolean, nullable=False, default=False),
    Column("conditions", JSON, nullable=False),
    Column("polled_at", Double),
    Column("poll_error", Text),
    Column("poll_due_at", Double, nullable=False, index=True),
    Index("shows_listed", "client", "id"),
)

# The feed keys of deleted episodes. They outlast the show, so no import brings one back.
takedowns = Table(
    "takedowns",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("feed_key", Text, primary_key=True),
)

episodes = Table(
    "episodes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("client", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("external_id", Text),
    Column("title", Text),
    Column("language", Text),
    Column("filename", Text),
    Column("url", Text),
    Column("webhook_url", Text),
    Column("has_transcript", Boolean, nullable=False),
    Column("digest", Text),
    Column("source_used_at", Double, index=True),
    Column("idempotency_key", Text),
    Column("fingerprint", Text),
    Column("show_id", ForeignKey("shows.id")),
    Column("guid", Text),
    Column("feed_key", Text),
    Column("published_at", Double),
    Column("artwork_url", Text),
    Column("transcript_url", Text),
    Column("size", BigInteger),
    Column("explicit", Boolean),
    Column("any_length", Boolean, nullable=False, default=False),
    Column("duration", Double),
    Column("search", Text, nullable=False),
    Column("needs_review", Boolean, nullable=False, default=False),
    Column("edit_id", Text),
    Column("earlier_edits", JSON(none_as_null=True)),
    Column("retitled", Boolean, nullable=False, server_default=false()),
    Column("description", Text),
    # A search reads only this index, which is far narrower than the table.
    Index("episodes_searched", "client", "id", "search"),
    Index("episodes_to_review", "client", "needs_review", "id"),
    Index("episodes_by_show", "show_id", "client", "id"),
    Index("episodes_by_external_id", "external_id", "client", unique=True),
    Index("episodes_by_idempotency_key", "idempotency_key", "client", unique=True),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("episode_id", ForeignKey("episodes.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("client", Text, nullable=False),
    Column("main", Boolean, nullable=False),
    Column("remake", Boolean, nullable=False, default=False),
    Column("show_id", Text),
    Column("options", JSON, nullable=False),
    Column("priority", Rank, nullable=False),
    Column("turn", BigInteger, nullable=False, default=0),
    Column("held", Boolean, nullable=False, default=False),
    Column("audio_key", Text, nullable=False, index=True),
    Column("token", Text, nullable=False, unique=True, index=True),
    Column("status", Text, nullable=False),
    Column("stage", Text),
    Column("progress", Double, nullable=False, default=0),
    Column("attempt", Integer, nullable=False, default=0),
    Column("strikes", Integer, nullable=False, default=0),
    Column("downloaded", Boolean, nullable=False),
    Column("failed_downloads", Integer, nullable=False, default=0),
    Column("download_seconds", Double),
    Column("superseded", Boolean, nullable=False, default=False),
    Column("losses", Integer, nullable=False, default=0),
    Column("error_code", Text),
    Column("error", Text),
    Column("due_at", Double, nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("finished_at", Double),
    Column("result", JSON(none_as_null=True)),
    Column("edit_id", Text),
    Column("earlier_edits", JSON(none_as_null=True)),
    Column("blocked", Boolean, nullable=False, default=False, index=True),
    Column("withdrawn", Boolean, nullable=False, default=False),
    Column("video", JSON(none_as_null=True)),
    # Columns after an id are there so that counting never reads the table.
    Index(
        "jobs_in_line",
        *("status", "held", "client", "downloaded", "priority", "turn", "id", "queued_at"),
    ),
    Index("jobs_counted", "client", "status", "priority", "show_id", "turn"),
    Index(
        "jobs_by_show",
        *("show_id", "client", "status", "main", "episode_id", "priority", "held"),
        *("remake", "superseded", "finished_at"),
    ),
    Index("jobs_listed_by_status", "client", "status", "main", "episode_id", "error_code"),
    # One job at a time works on the same audio; the next then finds its transcript ready.
    Index(
        "jobs_running_once",
        "audio_key",
        unique=True,
        sqlite_where=text("status = 'running'"),
        postgresql_where=text("status = 'running'"),
    ),
)

edits = Table(
    "edits",
    metadata,
    Column("id", Text, primary_key=True),
    Column("episode_id", ForeignKey("episodes.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("token", Text, nullable=False, unique=True, index=True),
    Column("result", JSON, nullable=False),
    Column("job_id", Text),
    Column("blocked", Boolean, nullable=False, default=False, index=True),
    Column("withdrawn", Boolean, nullable=False, default=False),
)

# The client whose `last` is lowest has waited longest for an engine.
turns = Table(
    "turns",
    metadata,
    Column("client", Text, primary_key=True),
    Column("last", BigInteger, nullable=False, default=0),
)

# Webhooks that have yet to succeed.
deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Text, primary_key=True),
    Column("episode_id", ForeignKey("episodes.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("client", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("tries", Integer, nullable=False, default=0),
    Column("due_at", Double, nullable=False, index=True),
)

# Folders of the storage that are to be removed.
litter = Table(
    "litter",
    metadata,
    Column("id", Text, primary_key=True),
    Column("folder", Text, nullable=False),
    Column("due_at", Double, nullable=False, index=True),
)

clients = Table(
    "clients",
    metadata,
    Column("name", Text, primary_key=True),
    Column("webhook_secret", Text, nullable=False),
)

keys = Table(
    "keys",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True, index=True),
    Column("client", Text, nullable=False),
    Column("scope", Text, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("device", Text, nullable=False),
    Column("seen_at", Double, nullable=False),
    Column("started_at", Double, nullable=False, default=0),
)

# Counters live here because workers serve no HTTP, and so that deleting lowers none.
totals = Table(
    "totals",
    metadata,
    Column("name", Text, primary_key=True),
    Column("label", Text, primary_key=True),
    Column("value", Double, nullable=False),
)

# The same by the minute, for the last week.
history = Table(
    "history",
    metadata,
    Column("minute", BigInteger, primary_key=True, autoincrement=False),
    *(
        Column(name, Double, nullable=False, default=0)
        for name in ("done", "failed", "audio_seconds", *get_args(Stage))
    ),
)

_JOB = TypeAdapter(Job)
_SHOW = TypeAdapter(Show)


def job_of(row: Any) -> Job:
    return _JOB.validate_python(row._asdict())


def show_of(row: Any) -> Show:
    return _SHOW.validate_python(row._asdict())


def episode_of(row: Any) -> Episode:
    """Of a row that starts with the table's columns."""
    return Episode(**dict(zip(episodes.c.keys(), row, strict=False)))
