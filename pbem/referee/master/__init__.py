"""The master's commands."""
