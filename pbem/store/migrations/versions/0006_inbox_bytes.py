"""Keeps the bytes of incoming mail apart from what became of it."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "inbox_bytes",
        sa.Column("mail", sa.Integer(), sa.ForeignKey("inbox.id"), primary_key=True),
        sa.Column("raw", sa.LargeBinary(), nullable=False),
    )
    op.execute("INSERT INTO inbox_bytes (mail, raw) SELECT id, raw FROM inbox")
    with op.batch_alter_table("inbox") as inbox:
        inbox.drop_column("raw")
