"""Jobs that render a video, and a show's own sounds and videos."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("video", sa.JSON(none_as_null=True)))
    for part in ("intro", "bed", "outro"):
        op.add_column("shows", sa.Column(part, sa.Text()))
    op.add_column("shows", sa.Column("videos", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("shows", sa.Column("picture", sa.Text(), nullable=False, server_default="source"))
