"""The database: its tables, queries and migrations."""
