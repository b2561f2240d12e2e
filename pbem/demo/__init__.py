"""Bots that play whole games by mail."""
