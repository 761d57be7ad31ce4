"""Downloads as a step of their own, turns for clients, counted remakes, withdrawn trailers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _required(name: str, kind: sa.types.TypeEngine[Any], default: str) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=sa.text(default))


def upgrade() -> None:
    op.create_table(
        "turns",
        sa.Column("client", sa.Text(), primary_key=True),
        sa.Column("last", sa.BigInteger(), nullable=False),
    )
    op.add_column("workers", _required("started_at", sa.Double(), "0"))
    op.add_column("episodes", sa.Column("size", sa.BigInteger()))
    op.add_column("episodes", sa.Column("explicit", sa.Boolean()))
    op.add_column("episodes", _required("any_length", sa.Boolean(), "false"))
    op.add_column("jobs", _required("downloaded", sa.Boolean(), "true"))
    op.add_column("jobs", _required("failed_downloads", sa.Integer(), "0"))
    op.add_column("jobs", sa.Column("download_seconds", sa.Double()))
    op.add_column("jobs", _required("superseded", sa.Boolean(), "false"))
    for table in "jobs", "edits":
        op.add_column(table, _required("blocked", sa.Boolean(), "false"))
        op.add_column(table, _required("withdrawn", sa.Boolean(), "false"))
        op.create_index(f"ix_{table}_blocked", table, ["blocked"])
    op.drop_index("jobs_in_line")
    op.drop_index("jobs_by_show")
    for statement in (
        "INSERT INTO turns SELECT client, 0 FROM jobs UNION SELECT client, 0 FROM shows",
        "UPDATE jobs SET downloaded = false"
        " WHERE episode_id IN (SELECT id FROM episodes WHERE digest IS NULL)",
        "UPDATE jobs SET superseded = true, held = false WHERE remake"
        " AND status IN ('done', 'failed', 'cancelled') AND EXISTS (SELECT 1 FROM jobs later"
        " WHERE later.episode_id = jobs.episode_id AND later.remake AND later.id > jobs.id)",
        # What `newest` left out is no longer for `resume` to take up.
        "UPDATE jobs SET held = false WHERE status = 'cancelled' AND finished_at IS NULL",
        # A retry could race with an opt-out, and leave this wrong.
        "UPDATE jobs SET held = EXISTS (SELECT 1 FROM shows WHERE shows.id = jobs.show_id"
        " AND (opted_out OR (paused AND jobs.priority = 2))) WHERE status = 'queued'",
        # Every feed is read again, for the new columns.
        "UPDATE shows SET conditions = '{}'",
    ):
        op.execute(statement)
    in_line = ["status", "held", "client", "downloaded", "priority", "turn", "id", "queued_at"]
    op.create_index("jobs_in_line", "jobs", in_line)
    by_show = ["show_id", "client", "status", "main", "episode_id", "priority", "held"]
    op.create_index("jobs_by_show", "jobs", [*by_show, "remake", "superseded", "finished_at"])
