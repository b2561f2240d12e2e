"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cursors",
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("folder", sa.String(), nullable=False),
        sa.Column("uidvalidity", sa.BigInteger(), nullable=False),
        sa.Column("last_uid", sa.BigInteger(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("account", "folder"),
    )
    op.create_table(
        "inbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("arrived", sa.DateTime(), nullable=False),
        sa.Column("fate", sa.String(), nullable=False),
        sa.Column("oversize", sa.Boolean(), nullable=False),
        sa.Column("direct", sa.Boolean(), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=True),
        sa.Column("sender", sa.String(), nullable=False),
        sa.Column("match", sa.String(), nullable=True),
        sa.Column("seat", sa.String(), nullable=True),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("raw", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_inbox_fate_arrived", "inbox", ["fate", "arrived"])
    op.create_index("ix_inbox_fingerprint", "inbox", ["fingerprint"])
    op.create_table(
        "marks",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "matches",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("format", sa.Integer(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("rules", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("table", sa.String(), nullable=False),
        sa.Column("wake_at", sa.DateTime(), nullable=True),
        sa.Column("over", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_index("ix_matches_wake_at", "matches", ["wake_at"])
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("queued", sa.DateTime(), nullable=False),
        sa.Column("delivery", sa.String(), nullable=False),
        sa.Column("due", sa.DateTime(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("essential", sa.Boolean(), nullable=False),
        sa.Column("recipient", sa.String(), nullable=False),
        sa.Column("match", sa.String(), nullable=True),
        sa.Column("seat", sa.String(), nullable=True),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("raw", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_outbox_delivery_due", "outbox", ["delivery", "due"])
    op.create_table(
        "addresses",
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("match", sa.String(), nullable=False),
        sa.Column("seat", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match"],
            ["matches.name"],
        ),
        sa.PrimaryKeyConstraint("address", "match", "seat"),
    )
    op.create_index("ix_addresses_match", "addresses", ["match"])
    op.create_table(
        "journal",
        sa.Column("match", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("entry", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match"],
            ["matches.name"],
        ),
        sa.PrimaryKeyConstraint("match", "number"),
    )
    op.create_table(
        "keys",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("match", sa.String(), nullable=False),
        sa.Column("seat", sa.String(), nullable=False),
        sa.Column("ticket", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match"],
            ["matches.name"],
        ),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("ix_keys_match", "keys", ["match"])
    op.create_table(
        "snapshots",
        sa.Column("match", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("report", sa.Integer(), nullable=True),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("snapshot", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match"],
            ["matches.name"],
        ),
        sa.PrimaryKeyConstraint("match", "number"),
    )
    op.create_table(
        "tales",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("match", sa.String(), nullable=False),
        sa.Column("relayed", sa.Boolean(), nullable=False),
        sa.Column("tale", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["match"],
            ["matches.name"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_tales_match", "tales", ["match"])
    op.create_table(
        "files",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("tale", sa.Integer(), nullable=False),
        sa.Column("filename", sa.String(), nullable=False),
        sa.Column("content_type", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["tale"],
            ["tales.id"],
        ),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_files_tale", "files", ["tale"])
