"""A server that referees games by email."""

__version__ = "1.1.0"
