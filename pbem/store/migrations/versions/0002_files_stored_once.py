"""Moves the bytes of files to a table of their own, which texts and outgoing mails share."""

from hashlib import sha256

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    contents = op.create_table(
        "contents",
        sa.Column("digest", sa.String(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "enclosures",
        sa.Column(
            "mail", sa.Integer(), sa.ForeignKey("outbox.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column(
            "digest", sa.String(), sa.ForeignKey("contents.digest"), primary_key=True, index=True
        ),
    )
    op.add_column("files", sa.Column("digest", sa.String()))
    op.add_column("files", sa.Column("small", sa.String()))
    _move_bytes(contents)
    with op.batch_alter_table("files") as batch:
        batch.drop_column("data")
        batch.alter_column("digest", nullable=False)
        for column in ("digest", "small"):
            batch.create_foreign_key(f"fk_files_{column}", "contents", [column], ["digest"])


def _move_bytes(contents: sa.Table) -> None:
    """Copy the files one at a time, since together they may not fit in memory."""
    connection, seen = op.get_bind(), set()
    files = sa.table(
        "files", sa.column("id"), sa.column("digest"), sa.column("data", sa.LargeBinary())
    )
    for number in connection.scalars(sa.select(files.c.id)).all():
        data = connection.scalars(sa.select(files.c.data).where(files.c.id == number)).one()
        digest = sha256(data).hexdigest()
        if digest not in seen:
            seen.add(digest)
            connection.execute(contents.insert(), {"digest": digest, "data": data})
        connection.execute(files.update().where(files.c.id == number).values(digest=digest))
