"""Gives each match a queue of its own, for incoming and for outgoing mail."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("lane", sa.String()))
    op.add_column("inbox", sa.Column("tries", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("inbox", sa.Column("retry_at", sa.DateTime()))
    op.add_column("outbox", sa.Column("place", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("outbox", sa.Column("answer", sa.Boolean(), nullable=False, server_default="0"))
    op.create_index("ix_outbox_order", "outbox", ["delivery", "attempts", "place", "id"])
    op.create_index("ix_outbox_lane", "outbox", ["delivery", "match", "answer", "place"])
