"""Gives each outgoing mail its key, by which a bounce finds it, and what its fate depends on."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_KEY = re.compile(rb"\r\nMessage-ID: <(k0[a-z2-7]{24})@")
_HEAD_BYTES = 10_000


def upgrade() -> None:
    for name in ("key", "carries"):
        op.add_column("outbox", sa.Column(name, sa.String()))
    for name in ("blocks", "unconfirmed"):
        op.add_column("outbox", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_outbox_key", "outbox", ["key"])
    _fill_keys()


def _fill_keys() -> None:
    connection = op.get_bind()
    outbox = sa.table("outbox", sa.column("id"), sa.column("key"), sa.column("raw"))
    head = sa.func.substr(outbox.c.raw, 1, _HEAD_BYTES, type_=sa.LargeBinary())
    for number in connection.scalars(sa.select(outbox.c.id)).all():
        this = outbox.c.id == number
        if found := _KEY.search(connection.scalar(sa.select(head).where(this)) or b""):
            connection.execute(outbox.update().where(this).values(key=found[1].decode()))
