"""Edits of an episode's added trailers, and titles that a person has corrected."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("edit_id", sa.Text()))
    op.add_column("jobs", sa.Column("earlier_edits", sa.JSON(none_as_null=True)))
    op.add_column("edits", sa.Column("job_id", sa.Text()))
    op.add_column(
        "episodes", sa.Column("retitled", sa.Boolean(), nullable=False, server_default=sa.false())
    )
