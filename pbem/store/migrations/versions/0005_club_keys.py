"""Keeps the keys of the mails that belong to no match."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "club_keys",
        sa.Column("key", sa.String(), primary_key=True),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("sent", sa.DateTime(), nullable=False),
        sa.Column("payer", sa.String(), nullable=False),
        sa.Column("question", sa.String(), nullable=False),
    )
