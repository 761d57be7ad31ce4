"""Shows, episodes, their jobs and edits, and what the service keeps beside them."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "clients",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("webhook_secret", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "history",
        sa.Column("minute", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("done", sa.Double(), nullable=False),
        sa.Column("failed", sa.Double(), nullable=False),
        sa.Column("audio_seconds", sa.Double(), nullable=False),
        sa.Column("download", sa.Double(), nullable=False),
        sa.Column("transcribe", sa.Double(), nullable=False),
        sa.Column("analyze", sa.Double(), nullable=False),
        sa.Column("select", sa.Double(), nullable=False),
        sa.Column("render", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("minute"),
    )
    op.create_table(
        "keys",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_index("ix_keys_name", "keys", ["name"], unique=True)
    op.create_table(
        "litter",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("folder", sa.Text(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_litter_due_at", "litter", ["due_at"])
    op.create_table(
        "shows",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("feed_url", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("search", sa.Text(), nullable=False),
        sa.Column("feed_language", sa.Text()),
        sa.Column("artwork_url", sa.Text()),
        sa.Column("link", sa.Text()),
        sa.Column("author", sa.Text()),
        sa.Column("category", sa.Text()),
        sa.Column("explicit", sa.Boolean(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("style", sa.Text(), nullable=False),
        sa.Column("language", sa.Text()),
        sa.Column("blocked_phrases", sa.JSON(), nullable=False),
        sa.Column("webhook_url", sa.Text()),
        sa.Column("opted_out", sa.Boolean(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("conditions", sa.JSON(), nullable=False),
        sa.Column("polled_at", sa.Double()),
        sa.Column("poll_error", sa.Text()),
        sa.Column("poll_due_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_shows_address", "shows", ["address"], unique=True)
    op.create_index("ix_shows_poll_due_at", "shows", ["poll_due_at"])
    op.create_index("ix_shows_token", "shows", ["token"], unique=True)
    op.create_index("shows_listed", "shows", ["client", "id"])
    op.create_table(
        "takedowns",
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("feed_key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("origin", "feed_key"),
    )
    op.create_table(
        "totals",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", "label"),
    )
    op.create_table(
        "workers",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "episodes",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("external_id", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("language", sa.Text()),
        sa.Column("filename", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("webhook_url", sa.Text()),
        sa.Column("has_transcript", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.Text()),
        sa.Column("source_used_at", sa.Double()),
        sa.Column("idempotency_key", sa.Text()),
        sa.Column("fingerprint", sa.Text()),
        sa.Column("show_id", sa.Text()),
        sa.Column("guid", sa.Text()),
        sa.Column("feed_key", sa.Text()),
        sa.Column("published_at", sa.Double()),
        sa.Column("artwork_url", sa.Text()),
        sa.Column("transcript_url", sa.Text()),
        sa.Column("duration", sa.Double()),
        sa.Column("search", sa.Text(), nullable=False),
        sa.Column("needs_review", sa.Boolean(), nullable=False),
        sa.Column("edit_id", sa.Text()),
        sa.Column("earlier_edits", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(
            ["show_id"],
            ["shows.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("episodes_by_external_id", "episodes", ["external_id", "client"], unique=True)
    op.create_index(
        "episodes_by_idempotency_key", "episodes", ["idempotency_key", "client"], unique=True
    )
    op.create_index("episodes_by_show", "episodes", ["show_id", "client", "id"])
    op.create_index("episodes_searched", "episodes", ["client", "id", "search"])
    op.create_index("episodes_to_review", "episodes", ["client", "needs_review", "id"])
    op.create_index("ix_episodes_source_used_at", "episodes", ["source_used_at"])
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("episode_id", sa.Text(), nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_deliveries_due_at", "deliveries", ["due_at"])
    op.create_index("ix_deliveries_episode_id", "deliveries", ["episode_id"])
    op.create_table(
        "edits",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("episode_id", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_edits_episode_id", "edits", ["episode_id"])
    op.create_index("ix_edits_token", "edits", ["token"], unique=True)
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("episode_id", sa.Text(), nullable=False),
        sa.Column("client", sa.Text(), nullable=False),
        sa.Column("main", sa.Boolean(), nullable=False),
        sa.Column("remake", sa.Boolean(), nullable=False),
        sa.Column("show_id", sa.Text()),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("turn", sa.BigInteger(), nullable=False),
        sa.Column("held", sa.Boolean(), nullable=False),
        sa.Column("audio_key", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text()),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("strikes", sa.Integer(), nullable=False),
        sa.Column("losses", sa.Integer(), nullable=False),
        sa.Column("error_code", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double()),
        sa.Column("result", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(["episode_id"], ["episodes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_jobs_audio_key", "jobs", ["audio_key"])
    op.create_index("ix_jobs_episode_id", "jobs", ["episode_id"])
    op.create_index("ix_jobs_token", "jobs", ["token"], unique=True)
    op.create_index(
        "jobs_by_show",
        "jobs",
        ["show_id", "client", "status", "main", "episode_id", "priority", "held"],
    )
    op.create_index("jobs_counted", "jobs", ["client", "status", "priority", "show_id", "turn"])
    op.create_index(
        "jobs_in_line", "jobs", ["status", "held", "priority", "turn", "id", "queued_at"]
    )
    op.create_index(
        "jobs_listed_by_status", "jobs", ["client", "status", "main", "episode_id", "error_code"]
    )
    op.create_index(
        "jobs_running_once",
        "jobs",
        ["audio_key"],
        unique=True,
        sqlite_where=sa.text("status = 'running'"),
        postgresql_where=sa.text("status = 'running'"),
    )
