"""A server that referees games by email."""

__version__ = "1.0.0"
